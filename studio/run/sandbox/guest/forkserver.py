"""A warm interpreter that forks one confined child for each job.

It never sees a job, an answer or a file's name: the grader talks to each child over a socket of the child's own.
It ends when the grader does, however that happens, and takes its child and its folder with it.
What is the same for every job is done once, before the first fork: a child pays for each page that it touches.
"""

import _socket
import marshal
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from . import jail, kernel, landlock, process, scratch, seccomp, warm_up

assert sys.platform == "linux"

_Files = landlock.Landlock | jail.Jail
_end_with_parent = kernel.prepared_prctl("prctl", kernel.PARENT_DEATH_SIGNAL, signal.SIGKILL)


def _child(channel: int, files: _Files, calls: seccomp.Filter, limits: dict[str, int], server: int) -> NoReturn:
    try:
        os.dup2(channel, 1)
        os.dup2(channel, 2)
        files.confine_child()
        _end_with_parent()  # Asked for after the change of user, which would cancel it.
        os.closerange(3, 1024)
        process.limit_resources(limits)
        calls.install()
        if os.getppid() == server and (job := process.read_job(1)):
            process.do_job(job)
    except BaseException as error:
        os.write(1, ascii(error).encode("ascii"))
    finally:
        os._exit(1)


def _reap(pid: int) -> tuple[int | None, float]:
    """The child's exit status, or None if it had to be killed; and the CPU time that it used."""
    os.kill(pid, signal.SIGSTOP)
    _, status, usage = os.wait4(pid, os.WUNTRACED)
    if not os.WIFSTOPPED(status):
        return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return None, 0.0


def _serve(grader: _socket.socket, files: _Files, limits: dict[str, int]) -> None:
    calls, server = seccomp.Filter(seccomp.program(os.uname().machine)), os.getpid()
    kernel.prctl("prctl", kernel.NO_NEW_PRIVILEGES, 1)
    each_child = {"CPU": limits.pop("CPU")}  # The server's own time adds up.
    process.prepare(limits, TMPDIR=files.folder_inside)
    files.confine_server()
    os.chdir(files.folder)
    warm_up.run()
    while True:
        ours, theirs = _socket.socketpair()
        if not (pid := os.fork()):
            _child(theirs.fileno(), files, calls, each_child, server)
        try:
            theirs.close()
            descriptor = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, ours.fileno().to_bytes(4, sys.byteorder))
            grader.sendmsg([marshal.dumps((pid, files.folder))], [descriptor])
            ours.close()
            grader.recv(1)
        finally:
            ending = _reap(pid)
        grader.send(marshal.dumps(ending))


def main(confinement: str, base: str, *limits: str) -> None:
    grader = _socket.socket(fileno=process.take_input())
    try:
        os.mkdir(base, 0o700)
        if server := os.fork():
            os.waitpid(server, 0)
            scratch.remove(base)  # The server may have given up the right to.
        else:
            _end_with_parent()
            files = jail.Jail(base) if confinement == "chroot" else landlock.Landlock(base)
            _serve(grader, files, {name: int(most) for name, most in (limit.split("=") for limit in limits)})
    except OSError as error:
        with suppress(OSError):  # the usual way out: the grader has gone
            grader.send(str(error).encode("utf-8", "replace"))
    os._exit(0)
