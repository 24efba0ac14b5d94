"""Worker processes that outlive each other's deaths.

`concurrent.futures` gives up on every task when one worker dies, and cannot stop one that hangs.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import IO, Any, Generic, TypeVar

from studio.base import limits
from studio.base.crashes import record_crash

Task = TypeVar("Task")
Done = TypeVar("Done")
Setup = Callable[[], AbstractContextManager[Callable[[list[Task]], list[Done]]]]
"""Gives a worker the function that does one share of the tasks."""

_QUEUED_AHEAD = 2  # so that a worker never waits for the parent to be scheduled
_MOST_WORKERS = 60  # Windows cannot wait on more
_FILES_FOR_EACH_WORKER = 5
_SECONDS_TO_WRITE_A_STACK = 0.5
_FILES_KEPT_FREE = 40
_SMALL_TASKS_IN_A_SHARE = 10
_LEAST_SMALL_TASKS = 50  # For each worker, to pay for its start.


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of a task that killed or stalled its worker."""

    cause: str
    details: str = field(default="", compare=False)
    """Says where the traceback is, if there was one."""


@dataclass(eq=False)
class _Worker:
    process: BaseProcess
    connection: Any
    stack: IO[bytes] | None
    """Where a forked worker writes its traceback when a fault kills it, or when it is ended for hanging."""
    core: int | None
    held: deque[list[int]] = field(default_factory=deque)
    """The shares that it was sent, as indexes of tasks."""
    since: float = field(default_factory=time.monotonic)


def _cores() -> set[int]:
    if sys.platform == "linux":
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def usable_workers(asked: int | None) -> int:
    workers = min(asked or len(_cores()), _MOST_WORKERS)
    if sys.platform != "win32":
        import resource

        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        if most_files != resource.RLIM_INFINITY:
            workers = min(workers, (most_files - _FILES_KEPT_FREE) // _FILES_FOR_EACH_WORKER)
    return max(workers, 1)


def _serve(
    setup: Setup[Task, Any],
    tasks: Sequence[Task],
    connection: Any,
    inherited: list[Any],
    stack: IO[bytes] | None,
    core: int | None,
) -> None:
    """It has every task, and is sent only indexes. With more than a pipe holds, each end would wait for the other."""
    if core is not None and sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(0, {core})
    if stack and sys.platform == "linux":
        faulthandler.enable(stack)
        faulthandler.register(signal.SIGUSR1, stack, chain=True)
    # Ctrl-C is the parent's to handle. With its ends of the pipes closed here, its death ends this loop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in inherited:
        other.close()
    with setup() as work, suppress(EOFError, ConnectionError):
        while True:
            share = [tasks[index] for index in connection.recv()]
            reply: tuple[bool, object]
            try:
                reply = (True, work(share))
            except OSError as error:
                reply = (False, error)
            except Exception as error:
                reply = (True, Lost(type(error).__name__, record_crash(error)))
            connection.send(reply)


def _lost(worker: _Worker, cause: str) -> Lost:
    stack = b""
    if worker.stack and worker.process.pid and sys.platform == "linux":
        if worker.process.is_alive():
            os.kill(worker.process.pid, signal.SIGUSR1)
        worker.process.join(_SECONDS_TO_WRITE_A_STACK)
        stack = os.pread(worker.stack.fileno(), limits.MB, 0)
    return Lost(cause, record_crash(f"{cause}; exit code {worker.process.exitcode}\n{stack.decode(errors='replace')}"))


class Pool(Generic[Task, Done]):
    """An `OSError` from a task ends the whole batch: a full disk would fail the others too.

    `in_turns`: a worker only waits while its children run. With a worker for each core, each then keeps to its own.
    Otherwise a child is often woken on the core that another worker is using, and its own stands idle.
    """

    def __init__(
        self, setup: Setup[Task, Done], size: int, seconds: float | None = None, *, in_turns: bool = False
    ) -> None:
        self.setup, self.size, self.seconds = setup, size, seconds or limits.SUBMISSION_SECONDS
        self.cores = _cores() if in_turns and len(_cores()) == size else set()
        self.workers: list[_Worker] = []

    def _start(self, tasks: Sequence[Task]) -> _Worker:
        forking = sys.platform == "linux"
        context: Any = multiprocessing.get_context("fork" if forking else "spawn")
        ours, theirs = context.Pipe()
        inherited = [ours, *(worker.connection for worker in self.workers)] if forking else []
        stack = tempfile.TemporaryFile(buffering=0) if forking else None  # noqa: SIM115 - `_stop` closes it
        core = min(self.cores - {worker.core for worker in self.workers}, default=None)
        process = context.Process(target=_serve, args=(self.setup, tasks, theirs, inherited, stack, core), daemon=True)
        process.start()
        theirs.close()
        self.workers.append(_Worker(process, ours, stack, core))
        return self.workers[-1]

    def _stop(self, worker: _Worker, patience: float = 0) -> None:
        worker.connection.close()
        worker.process.join(patience)
        worker.process.kill()
        worker.process.join()
        worker.process.close()
        if worker.stack:
            worker.stack.close()
        self.workers.remove(worker)

    def _feed(self, tasks: Sequence[Task], waiting: deque[list[int]]) -> None:
        while waiting:
            worker = min(self.workers, key=lambda worker: len(worker.held), default=None)
            if worker is None or (worker.held and len(self.workers) < self.size):
                worker = self._start(tasks)
            if len(worker.held) >= (_QUEUED_AHEAD if len(waiting) > self.size else 1):
                return
            if not worker.held:
                worker.since = time.monotonic()
            worker.held.append(waiting.popleft())
            with suppress(OSError):  # A dead worker shows as the end of its pipe.
                worker.connection.send(worker.held[-1])

    def _receive(self, worker: _Worker, ready: bool) -> list[Done] | Lost | None:
        if not ready:
            stalled = time.monotonic() - worker.since > self.seconds
            return _lost(worker, f"it took more than {self.seconds:.0f} seconds") if stalled else None
        try:
            succeeded, value = worker.connection.recv()
        except (EOFError, OSError):
            return _lost(worker, "the worker process died")
        if not succeeded:
            raise value
        worker.since = time.monotonic()
        results: list[Done] | Lost = value
        return results

    def _shares(self, count: int, largest: int) -> Iterator[list[int]]:
        """The last ones are small, so that the workers finish together."""
        start = 0
        while start < count:
            size = max(1, min(largest, (count - start) // (_QUEUED_AHEAD * self.size)))
            yield list(range(start, start + size))
            start += size

    def run(self, tasks: Sequence[Task], largest_share: int = 1) -> Generator[tuple[int, Done | Lost], None, None]:
        """Each task's index and result, as they finish. The tasks of a lost share are tried again, one by one."""
        waiting, retried = deque(self._shares(len(tasks), largest_share)), set[int]()
        try:
            while waiting or any(worker.held for worker in self.workers):
                self._feed(tasks, waiting)
                busy = [worker for worker in self.workers if worker.held]
                ready = wait([worker.connection for worker in busy], timeout=1)
                for worker in busy:
                    if (results := self._receive(worker, worker.connection in ready)) is None:
                        continue
                    share = worker.held.popleft()
                    if not isinstance(results, Lost):
                        yield from zip(share, results, strict=True)
                        continue
                    waiting.extend(worker.held)
                    self._stop(worker)
                    if share[0] in retried:
                        yield share[0], results
                    else:
                        retried.update(share)
                        waiting.extend([index] for index in share)
        finally:
            for worker in self.workers:
                worker.connection.close()
            for worker in list(self.workers):
                self._stop(worker, patience=0.3 if worker.held else 2)


def _work_through(work: Callable[[Task], Done], tasks: Sequence[Task]) -> list[Done]:
    return [work(task) for task in tasks]


def shared_map(jobs: int | None, work: Callable[[Task], Done], tasks: Sequence[Task]) -> Iterator[Done]:
    """`map`, for many small tasks that may be done twice. Only a fork starts quickly enough to be worth it."""
    workers = min(usable_workers(jobs), len(tasks) // _LEAST_SMALL_TASKS)
    if workers < 2 or sys.platform != "linux":
        yield from map(work, tasks)
        return
    first, *others = tasks
    yield work(first)  # The workers inherit whatever this has loaded.
    pool = Pool(lambda: nullcontext(partial(_work_through, work)), workers, in_turns=True)
    early: dict[int, Done | Lost] = {}
    with closing(pool.run(others, _SMALL_TASKS_IN_A_SHARE)) as finished:
        for index, task in enumerate(others):
            while index not in early:
                early.update([next(finished)])
            done = early.pop(index)
            yield work(task) if isinstance(done, Lost) else done
