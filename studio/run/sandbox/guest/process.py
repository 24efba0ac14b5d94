"""Turns a native process into one that does a job: its streams, its limits and its end."""

import _thread
import marshal
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

from . import runner, scratch

OUT_OF_TIME = 124
"""The exit status for CPU time used up, where there is no signal to say so."""
_LEAVING = _thread.allocate_lock()


def take_input() -> int:
    """Moves standard input, which leads to the grader, out of the way of the code under test."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return lifeline


def _read(descriptor: int, size: int) -> bytes:
    pieces = []
    while size and (piece := os.read(descriptor, size)):
        pieces.append(piece)
        size -= len(piece)
    return b"" if size else b"".join(pieces)


def read_job(descriptor: int) -> Any:
    """The next job, or None once the grader has gone."""
    data = _read(descriptor, int.from_bytes(_read(descriptor, 4), "big"))
    return marshal.loads(data) if data else None


def leave(folder: str) -> NoReturn:
    """For when the grader has gone without tidying up."""
    _LEAVING.acquire()  # two threads may notice at once, and the first to finish would cut the other short
    with suppress(OSError):
        os.chdir(os.path.dirname(folder))
        scratch.remove(folder)
    os._exit(1)


def forget_origins() -> None:
    """Leaves no trace of the grader's environment, and frees this package's name for a student's module."""
    os.environ.clear()
    del sys.path[-1]
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]


def prepare(limits: dict[str, int], **variables: str) -> None:
    """All that comes before a job, and is the same for every job."""
    forget_origins()
    os.environ.update(variables)
    limit_resources(limits)
    runner.prepare()


if sys.platform == "win32":
    import threading
    import time

    _timers: list[threading.Event] = []

    def limit_time(seconds: float) -> None:
        """0 lifts the limit. A thread can only act between bytecodes; the grader's limit on waiting covers the rest."""
        while _timers:
            _timers.pop().set()
        lifted, end = threading.Event(), time.process_time() + seconds

        def watch() -> None:
            while not lifted.wait(0.05):
                if time.process_time() > end:
                    os._exit(OUT_OF_TIME)

        if seconds:
            _timers.append(lifted)
            threading.Thread(target=watch, daemon=True).start()

    def limit_resources(limits: dict[str, int]) -> None:
        """Windows has no rlimits."""

else:
    import resource
    import signal

    def limit_time(seconds: float) -> None:
        """0 lifts the limit. The timer's signal ends the process even in the middle of a C call."""
        signal.setitimer(signal.ITIMER_PROF, seconds)

    def limit_resources(limits: dict[str, int]) -> None:
        for name, most in limits.items():
            kind = getattr(resource, f"RLIMIT_{name}")
            # A limit that is lower already stays, and macOS refuses any limit on address space.
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


def do_job(job: runner.Job) -> NoReturn:
    reports = os.dup(1)

    def write(line: str) -> None:
        data = line.encode("ascii")
        while data:
            data = data[os.write(reports, data) :]

    limit_time(job["seconds"])
    try:
        runner.run(job, write)
    except BaseException as error:
        os.write(reports, ascii(error).encode("ascii"))
        os._exit(1)
    os._exit(0)
