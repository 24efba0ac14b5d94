"""The Linux back ends: each job runs in a confined fork of `guest.forkserver`."""

import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from studio.base import limits
from studio.run.sandbox.backend import (
    RESOURCE_LIMITS,
    SCRATCH_PREFIX,
    RawRun,
    framed,
    guest_command,
    guest_environment,
)
from studio.run.sandbox.guest import scratch
from studio.run.sandbox.guest.runner import Job
from studio.run.sandbox.guest.scratch import overfull
from studio.run.sandbox.runs import SandboxFault
from studio.run.sandbox.watch import TICK, ran_out_of_time, watch

assert sys.platform == "linux"

_ANSWER_SECONDS = 120


def new_base() -> Path:
    """A server makes this folder and removes it, so there is no moment at which killing the grader leaves it."""
    return Path(tempfile.gettempdir(), SCRATCH_PREFIX + os.urandom(8).hex()).resolve()


class Server:
    """A process that forks, with a socket to it as its standard input."""

    def __init__(self, command: list[str], base: Path) -> None:
        self.base = base
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.control.settimeout(_ANSWER_SECONDS)
        with theirs:
            self._process = subprocess.Popen(
                command,
                cwd="/",
                env=guest_environment(),
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),  # `sys.stdout` is set up once, and must find a socket as each child does
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # a signal to the grader's group must leave it alive to tidy up
            )

    def receive(self, count: int) -> tuple[Any, list[int]]:
        """What it says of its next child, and the descriptors that lead to that child."""
        try:
            message, descriptors, _, _ = socket.recv_fds(self.control, 8192, count)
        except ConnectionResetError:  # It ended with a request unread. Its last words come after this error.
            message, descriptors = self.control.recv(8192), []
        if not descriptors:
            raise SandboxFault(message.decode("utf-8", "replace") or "the sandbox's helper process has ended")
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        return marshal.loads(message), descriptors

    def stop(self) -> None:
        with self.control, suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        try:
            self._process.wait(_ANSWER_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        with suppress(OSError):
            scratch.remove(str(self.base))


def _await_end(channel: socket.socket) -> None:
    """Most jobs are over within a tick. Sleeping through their writes saves a switch of process for each."""
    poll = select.poll()
    poll.register(channel, select.POLLRDHUP)
    poll.poll(TICK * 1000)


def _receive(channel: socket.socket) -> bytes | None:
    try:
        return channel.recv(65536)
    except TimeoutError:
        return None
    except ConnectionResetError:
        return b""


class Forked:
    def __init__(self, confinement: str) -> None:
        self._confinement = confinement
        self._server: Server | None = None

    def _start(self) -> Server:
        base, most = new_base(), (f"{name}={most}" for name, most in RESOURCE_LIMITS.items())
        return Server(guest_command("forkserver", self._confinement, str(base), *most), base)

    def execute(self, job: Job) -> RawRun:
        try:
            self._server = self._server or self._start()
            return self._execute(self._server, job)
        except BaseException as error:
            self.close()  # the next job gets a new server
            if isinstance(error, OSError | EOFError):
                raise SandboxFault(f"the sandbox's helper process failed: {error}") from error
            raise

    def _execute(self, server: Server, job: Job) -> RawRun:
        (pid, folder), (descriptor,) = server.receive(1)
        with socket.socket(fileno=descriptor) as channel:
            with suppress(ConnectionError):  # a child that could not confine itself says why
                channel.sendall(framed(job))
                channel.shutdown(socket.SHUT_WR)
            _await_end(channel)
            channel.settimeout(TICK)
            stream, limit = watch(lambda: _receive(channel), pid, folder, job["seconds"])
            server.control.send(b".")
            status, cpu_seconds = marshal.loads(server.control.recv(8192))
        # Most jobs are over before the first look at their folder.
        limit = limit or ("disk" if overfull(folder, limits.CODE_DISK_BYTES, limits.CODE_FILES) else None)
        scratch.empty(folder)
        if status == -signal.SIGKILL and cpu_seconds < job["seconds"]:
            raise SandboxFault("the code's process was killed from outside, perhaps because memory is short")
        if status is not None and (ran_out_of_time(status) or status == -signal.SIGKILL):
            limit = limit or "time"
        return RawRun(stream, -signal.SIGKILL if status is None else status, limit)

    def close(self) -> None:
        if server := self._server:
            self._server = None
            server.stop()
