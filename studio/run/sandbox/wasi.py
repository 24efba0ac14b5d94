"""The portable back end: CPython compiled to WebAssembly, hosted by `guest.wasi_worker`."""

import os

from studio.base import limits
from studio.run.sandbox.backend import RawRun, guest_command
from studio.run.sandbox.guest.runner import Job
from studio.run.sandbox.helper import Helper
from studio.run.sandbox.runs import SandboxFault
from studio.run.sandbox.watch import START_SECONDS, TICK, ran_out_of_time, watch

# The same work costs more CPU here, and each import is compiled afresh.
SLOWDOWN = 3


class _Worker:
    def __init__(self) -> None:
        mark = os.urandom(8).hex()
        sizes = map(str, (limits.CODE_MEMORY_BYTES, limits.CODE_DISK_BYTES, limits.CODE_FILES))
        self.helper = Helper(guest_command("wasi_worker", mark, *sizes, site_packages=True))
        self.mark = mark.encode("ascii")
        self._tail = b""

    @property
    def idle(self) -> bool:
        return self._tail[:-1] == self.mark

    def read(self) -> bytes | None:
        """Ends at the worker's mark, as a process's output would at its exit."""
        chunk = b"" if self.idle else self.helper.read()
        self._tail = (self._tail + (chunk or b""))[-len(self.mark) - 1 :]
        return chunk

    def await_start(self) -> None:
        said = b""
        for _ in range(int(START_SECONDS / TICK)):
            if (chunk := self.read()) == b"":
                break
            said += chunk or b""
        if not self.idle:
            cause = said.decode("utf-8", "replace").strip().rpartition("\n")[2]
            raise SandboxFault(f"the WASI runtime did not start: {cause or 'it gave no answer'}")

    def send(self, job: Job) -> None:
        self._tail = b""
        self.helper.send(job)


class Wasi:
    def __init__(self) -> None:
        self._worker: _Worker | None = None

    def execute(self, job: Job) -> RawRun:
        try:
            if self._worker is None:
                self._worker = _Worker()
                self._worker.await_start()
            worker = self._worker
            worker.send(job | {"seconds": job["seconds"] * SLOWDOWN})
            stream, limit = watch(worker.read, worker.helper.pid, None, job["seconds"])
        except BaseException:
            self.close()
            raise
        if worker.idle and not limit:
            output, _, status = stream.rpartition(worker.mark)
            return RawRun(output, int(status), "disk" if output.endswith(f"{job['mark']}overfull".encode()) else None)
        self._worker = None
        exit_status = worker.helper.stop()
        if not limit and not ran_out_of_time(exit_status):
            raise SandboxFault(f"the WASI runtime ended with status {exit_status}")
        return RawRun(stream, exit_status, limit or "time")

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.helper.dismiss()
