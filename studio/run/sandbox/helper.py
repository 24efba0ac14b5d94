"""A helper process in a folder of its own, spoken to over its standard streams, as any system allows."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from studio.run.sandbox.backend import SCRATCH_PREFIX, framed, guest_environment
from studio.run.sandbox.guest import scratch
from studio.run.sandbox.guest.runner import Job
from studio.run.sandbox.watch import TICK

_LEAVING_SECONDS = 30


class Helper:
    def __init__(self, command: list[str]) -> None:
        self.folder = tempfile.mkdtemp(prefix=SCRATCH_PREFIX)
        self._process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=guest_environment() | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), self.folder),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.pid = self._process.pid
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._stopped = False
        threading.Thread(target=self._pump, daemon=True).start()

    def _pump(self) -> None:
        """Windows cannot wait on a pipe with a timeout, so a thread does the waiting."""
        assert self._process.stdout
        with self._process.stdout as stream:
            while not self._stopped:
                chunk = os.read(stream.fileno(), 65536)
                self._chunks.put(chunk)
                if not chunk:
                    return

    def send(self, job: Job) -> None:
        assert self._process.stdin
        with suppress(OSError):  # a helper that has died says why in its output
            self._process.stdin.write(framed(job))
            self._process.stdin.flush()

    def read(self, timeout: float = TICK) -> bytes | None:
        try:
            return self._chunks.get(timeout=timeout)
        except queue.Empty:
            return None

    def dismiss(self) -> None:
        """Lets an idle helper remove its own folder, which then goes even if this process is killed meanwhile."""
        assert self._process.stdin
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(_LEAVING_SECONDS)
        self.stop()

    def stop(self) -> int:
        """Ends the helper and its children, removes its folder, and gives its exit status."""
        assert self._process.stdin
        if sys.platform == "win32":
            self._process.kill()
        elif self._process.returncode is None:  # once it is reaped, its number may be another's
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        status = self._process.wait()
        self._stopped = True
        while self.read(0) is not None:
            pass
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(OSError):
            scratch.remove(self.folder)
        return status
