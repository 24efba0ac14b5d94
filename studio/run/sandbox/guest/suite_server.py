"""A warm interpreter that forks a keeper for each run of a suite.

The server never sees a job. The keeper reads it from a socket of its own, starts the command confined, and outlives
it. When the command ends, or the grader says so or dies, the keeper ends every process and hands back the reports.
"""

import gc
import json
import marshal
import os
import resource
import select
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from . import kernel, landlock, namespaces, process, project_folder, scratch, seccomp, suite_command

assert sys.platform == "linux"

_FIRST_SPARE_USER, _NOBODY = 2_000_000_000, 65534
_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")


def _spare_user() -> int:
    """A user for root to become. One that no other run shares also shares no limit on processes."""
    wanted = _FIRST_SPARE_USER + os.getpid()
    with open("/proc/self/uid_map", encoding="ascii") as ranges:
        known = any(int(first) <= wanted < int(first) + int(count) for first, _, count in map(str.split, ranges))
    return wanted if known else _NOBODY


def _become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _fork(work: Callable[[], object], errors_to: int) -> int:
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException as error:
        os.write(errors_to, (str(error) or ascii(error)).encode("utf-8", "replace"))
    finally:
        os._exit(0)


class _Keeper:
    """Made once by the server, and used by each of its forks."""

    def __init__(self, setting: dict[str, Any]) -> None:
        self.setting, self.base, self.kind = setting, setting["base"], setting["confinement"]
        self.private = self.kind == "namespaces"
        self.user = _spare_user() if os.geteuid() == 0 else None
        if self.kind == "account" and self.user in (None, _NOBODY):
            raise OSError("it needs root, and a user number that nothing else has")
        self.folder, self.temporary = ("/project", "/tmp") if self.private else (f"{self.base}/p", f"{self.base}/t")
        self.rules = None
        if self.kind == "landlock":
            self.rules = landlock.SuiteRules(self.base, setting["readable"], setting["hidden"], namespaces.DEVICES)
        may_signal = self.rules is None or self.rules.scopes_signals
        program = seccomp.suite_program(os.uname().machine, own_namespaces=self.private, may_signal=may_signal)
        self.calls = seccomp.Filter(program)

    def _confine(self, job: dict[str, Any]) -> None:
        os.setsid()
        limits = dict(self.setting["limits"])
        with suppress(OSError), open("/proc/self/oom_score_adj", "w", encoding="ascii") as first_to_go:
            first_to_go.write("1000")
        # Under Landlock, root stays root so that it can reach a toolchain in its home, but loses its capabilities.
        if self.user and os.geteuid() == 0 and not self.rules:
            _become(self.user)
        namespaces.drop_capabilities()
        if self.rules or os.geteuid() == _NOBODY:
            del limits["NPROC"]  # It would count that user's other processes. The grader counts the run's own.
        kernel.prctl("prctl", kernel.NO_NEW_PRIVILEGES, 1)
        os.mkdir(self.folder)
        os.makedirs(self.temporary, exist_ok=True)
        project_folder.fill(self.folder, job["files"], job["links"])
        os.chdir(self.folder)
        if self.rules:
            self.rules.enter()
        process.limit_resources(limits)
        self.calls.install()

    def _command(self, job: dict[str, Any], output: int) -> NoReturn:
        self._confine(job)
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.closerange(3, 1024)
        os.environ.update(job["variables"], HOME=self.temporary, TMPDIR=self.temporary, PWD=self.folder)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        suite_command.start(job, self.setting["warm"])

    def _end_all(self, command: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(-1 if self.private and os.getpid() == 1 else -command, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.wait()

    def _remove_leavings(self) -> None:
        """With only a user of its own, a run can write wherever anyone can. The next run must not find that."""
        entries = (entry for folder in filter(os.path.isdir, _OPEN_TO_ALL) for entry in list(os.scandir(folder)))
        for entry in entries:
            with suppress(FileNotFoundError):
                if entry.stat(follow_symlinks=False).st_uid == self.user:
                    (scratch.remove if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)

    def _is_full(self) -> bool:
        """Measured here, since the folder is emptied as soon as the answer is sent."""
        if not self.private:
            return scratch.overfull(self.base, self.setting["disk_bytes"], self.setting["files"])
        room = os.statvfs("/")
        return not (room.f_bavail and room.f_favail)

    def _keep(self, channel: socket.socket, output: int) -> None:
        setting = self.setting
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # The first process gets only the signals that it handles.
        if self.private:
            user = os.geteuid() or self.user or _NOBODY
            namespaces.furnish(
                self.base, setting["readable"], setting["hidden"], setting["disk_bytes"], setting["files"], user
            )
        kernel.prctl("prctl", kernel.CHILD_SUBREAPER, 1)
        if not (job := process.read_job(channel.fileno())):
            return
        command = _fork(lambda: self._command(job, output), channel.fileno())
        ended = os.pidfd_open(command)
        while not select.select([channel.fileno(), ended], [], [], 0.05)[0]:
            # Orphans are reaped as they end, or a test that waits for one to go would wait for ever.
            while (gone := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)) and gone.si_pid != command:
                os.waitpid(gone.si_pid, 0)
        status = os.waitid(os.P_PID, command, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        os.kill(command, signal.SIGKILL)
        self._end_all(command)
        if self.kind == "account":
            self._remove_leavings()
        reports = project_folder.read_reports(self.folder, job["report"], setting["report_bytes"])
        answer = {
            "folder": self.folder,
            "reports": [report.decode("latin-1") for report in reports],
            "full": self._is_full(),
            "peak_memory": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024,
            "killed": bool(status and status.si_code == os.CLD_KILLED and status.si_status == signal.SIGKILL),
        }
        channel.sendall(json.dumps(answer).encode("ascii"))

    def run(self, channel: socket.socket, output: int) -> None:
        if self.private:
            namespaces.leave_shared()
            os.waitpid(_fork(lambda: self._keep(channel, output), channel.fileno()), 0)
        else:
            self._keep(channel, output)


def _serve_one(grader: socket.socket, keeper: _Keeper) -> None:
    (ours, theirs), (reading, writing) = socket.socketpair(), os.pipe()
    os.fchmod(writing, 0o666)  # so that /dev/stdout opens after a change of user

    def keep() -> None:
        for other in (grader, ours):
            other.close()
        os.close(reading)
        keeper.run(theirs, writing)

    pid = _fork(keep, theirs.fileno())
    try:
        with ours, theirs:
            socket.send_fds(grader, [marshal.dumps(pid)], [ours.fileno(), reading])
    finally:
        os.close(reading)
        os.close(writing)
        os.waitpid(pid, 0)
        scratch.empty(keeper.base)


def main() -> None:
    grader = socket.socket(fileno=process.take_input())
    try:
        setting = marshal.loads(grader.recv(1 << 17))
        os.umask(0o022)
        os.mkdir(setting["base"], 0o700)
        try:
            keeper = _Keeper(setting)
            if keeper.kind == "account":
                os.chown(keeper.base, 0, keeper.user or 0)
                os.chmod(keeper.base, 0o770)
            process.forget_origins()
            if setting["warm"]:
                suite_command.warm_up()
            gc.freeze()  # a collection in a child would write to, and so copy, every page
            while grader.recv(1):
                _serve_one(grader, keeper)
        finally:
            scratch.remove(setting["base"])
    except (OSError, ImportError, EOFError) as error:
        with suppress(OSError):
            grader.send(str(error).encode("utf-8", "replace"))
    os._exit(0)
