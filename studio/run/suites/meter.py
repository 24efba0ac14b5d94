"""Holds a run to its limits, from outside. Time spent queueing for a busy processor or disk is not counted."""

import time
from contextlib import suppress

from studio.base import limits
from studio.run.sandbox.guest.scratch import overfull
from studio.run.sandbox.watch import machine_load, thread_states
from studio.run.suites.job import SuiteEnding, SuiteJob
from studio.run.suites.results import Overrun

TICK = 0.1
_FIRST_LOOK = 0.3
_LONGEST_TICK = 0.5  # A suspended laptop or a starved grader costs the code nothing.
_RATE_WHILE_QUEUEING = 0.02
_OUTPUT_KEPT = 20_000


class Meter:
    """`pid` is the top of the run's processes, and `folder` where it writes. Either may be out of sight."""

    def __init__(self, job: SuiteJob, pid: int | None, folder: str | None) -> None:
        self._job, self._pid, self._folder = job, pid, folder
        self._looked = time.monotonic()
        self._next_look = self._looked + _FIRST_LOOK
        self._cpu_seconds = self._seconds = self._queued = 0.0
        self._output, self._printed = b"", 0
        self.overrun: Overrun | None = None

    def hear(self, output: bytes) -> None:
        self._output, self._printed = (self._output + output)[-_OUTPUT_KEPT:], self._printed + len(output)

    def _count_unseen(self, passed: float, used: float) -> None:
        """Where queueing cannot be told from sleeping, the code gets the benefit of the doubt."""
        load = machine_load()
        self._seconds += max(min(used, passed), passed / load / 2)
        self._queued += passed - passed / load

    def _look_at_processes(self, pid: int, passed: float) -> Overrun | None:
        import psutil

        unseen = (psutil.Error, OSError)  # On Windows, psutil passes on the errors that it has no name for.
        cpu_seconds, memory, states = 0.0, {}, []
        with suppress(*unseen):
            top = psutil.Process(pid)
            for each in (top, *top.children(recursive=True)):
                with suppress(*unseen), each.oneshot():
                    cpu_seconds += sum(each.cpu_times()[:4])
                    memory[each] = each.memory_info().rss
                    states += thread_states(each.pid)
        used, self._cpu_seconds = cpu_seconds - self._cpu_seconds, cpu_seconds
        if not states:
            self._count_unseen(passed, used)
        elif b"R" in states or b"D" in states:
            self._seconds += max(min(used, passed), passed * _RATE_WHILE_QUEUEING)
            self._queued += max(passed - used, 0)
        else:
            self._seconds += passed
        if max(len(states), len(memory)) > limits.SUITE_PROCESSES:
            return "processes"
        if sum(memory.values()) > self._job.memory_bytes:
            # Pages that processes share were counted for each. Sharing them out is slow, so it is done only now.
            for each in memory:
                with suppress(*unseen):
                    memory[each] = getattr(each.memory_full_info(), "pss", memory[each])
        return "memory" if sum(memory.values()) > self._job.memory_bytes else None

    def _look(self) -> Overrun | None:
        now = time.monotonic()
        passed, self._looked, self._next_look = min(now - self._looked, _LONGEST_TICK), now, now + TICK
        if self._pid is None:
            self._count_unseen(passed, 0)
        elif overrun := self._look_at_processes(self._pid, passed):
            return overrun
        if self._folder and overfull(self._folder, limits.SUITE_DISK_BYTES, limits.SUITE_FILES):
            return "disk"
        return "time" if self._seconds > self._job.seconds else None

    def within_limits(self) -> bool:
        """To be asked at least once a tick."""
        if self._printed > limits.SUITE_OUTPUT_BYTES:
            self.overrun = "output"
        elif time.monotonic() >= self._next_look:
            self.overrun = self._look()
        return self.overrun is None

    def ending(self, reports: list[bytes], folder: str, full: bool | None = None, peak_memory: int = 0) -> SuiteEnding:
        """A run can fill its folder, its memory or its report between two looks. `full` is for one who knows."""
        if full is None and self._folder:
            full = overfull(self._folder, limits.SUITE_DISK_BYTES, limits.SUITE_FILES)
        if peak_memory > self._job.memory_bytes:
            self.overrun = self.overrun or "memory"
        if self._printed > limits.SUITE_OUTPUT_BYTES:
            self.overrun = self.overrun or "output"
        if full:
            self.overrun = self.overrun or "disk"
        if sum(map(len, reports)) > limits.SUITE_REPORT_BYTES:
            self.overrun, reports = self.overrun or "output", []
        return SuiteEnding(
            reports, self._output, self.overrun, self._seconds, folder, self._queued > max(self._seconds, _FIRST_LOOK)
        )
