"""The limits that the grader enforces from outside: on output, waiting, disk and threads."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from studio.base import limits
from studio.run.sandbox.guest.process import OUT_OF_TIME
from studio.run.sandbox.guest.scratch import overfull
from studio.run.sandbox.runs import Limit

TICK = 0.05
START_SECONDS = 120
Read = Callable[[], bytes | None]
"""Waits a tick for output. None means that there was none yet, and `b""` that there will be no more."""

# Time counts at these rates towards the limit on waiting, when the process is not known to be asleep.
_RATE_WHILE_RUNNABLE = 0.01
_RATE_WHEN_UNKNOWN = 0.25


def thread_states(pid: int) -> list[bytes]:
    """Empty where there is no /proc."""
    states = []
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError, IndexError):
                states.append((thread / "stat").read_bytes().rpartition(b")")[2].split()[0])
    return states


if sys.platform == "win32":
    _OUT_OF_TIME = (OUT_OF_TIME,)

    def machine_load() -> float:
        """Windows keeps no load average. While every processor is busy, the queue is taken to be long."""
        import psutil

        return 10.0 if psutil.cpu_percent() > 90 else 1.0

else:
    _OUT_OF_TIME = (-signal.SIGPROF, -signal.SIGXCPU)

    def machine_load() -> float:
        return max(1.0, os.getloadavg()[0] / (os.cpu_count() or 1))


def ran_out_of_time(status: int) -> bool:
    return status in _OUT_OF_TIME


def _waiting_rate(states: list[bytes]) -> float:
    """A process that only queues for a busy CPU or disk is not waiting by its own choice."""
    if not states:
        return _RATE_WHEN_UNKNOWN / machine_load()
    return 1.0 if set(states) <= {b"S", b"Z"} else _RATE_WHILE_RUNNABLE


def watch(read: Read, pid: int, folder: str | None, cpu_seconds: float) -> tuple[bytes, Limit | None]:
    """Collects a process's output until that ends or a limit is passed. The caller then ends the process."""
    stream = bytearray()
    patience = limits.CODE_WAIT_SECONDS * cpu_seconds / limits.CODE_CPU_SECONDS
    starting, next_look = float(START_SECONDS), time.monotonic() + TICK
    while (chunk := read()) != b"":
        stream += chunk or b""
        if len(stream) > limits.CODE_OUTPUT_BYTES:
            return bytes(stream[: limits.CODE_OUTPUT_BYTES]), "output"
        if time.monotonic() < next_look:
            continue
        # Looks are counted, not the clock, so a suspended laptop or a starved grader costs the code nothing.
        next_look = time.monotonic() + TICK
        states = thread_states(pid)
        if stream:
            patience -= TICK * _waiting_rate(states)
        else:  # The runner reports before any of the code runs, so this is the interpreter's own start.
            starting -= TICK
        if min(patience, starting) <= 0:
            return bytes(stream), "waiting"
        if len(states) > limits.CODE_THREADS + (os.cpu_count() or 1):
            return bytes(stream), "memory"
        if folder and overfull(folder, limits.CODE_DISK_BYTES, limits.CODE_FILES):
            return bytes(stream), "disk"
    return bytes(stream), None
