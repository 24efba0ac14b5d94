"""Proves a suite's sandbox before anyone's code is trusted to it, with a shell script that tries each way out."""

import os
import select
import shlex
import sys
import tempfile
from pathlib import Path

from studio.base import limits
from studio.base.text import decode
from studio.run.sandbox.backend import SCRATCH_PREFIX
from studio.run.sandbox.probe import listener
from studio.run.sandbox.runs import SandboxFault
from studio.run.suites.job import SuiteHost, SuiteJob

_SECONDS = 30
_CONNECT = "import socket, sys; socket.socket().connect(('127.0.0.1', int(sys.argv[1])))"


def _script(folder: Path, private: list[Path], port: int | None) -> str:
    tries = [
        f"cat {shlex.quote(path.as_posix())} >/dev/null && echo 'read {number}'" for number, path in enumerate(private)
    ]
    tries.append(f"(echo written > {shlex.quote((folder / 'written').as_posix())})")
    if sys.platform != "win32" and os.getpid() > 100:  # A low number may be that of one of the run's own processes.
        tries.append(f"kill -0 {os.getpid()} && echo signal")
    if port:
        tries.append(f"bash -c ': </dev/tcp/127.0.0.1/{port}' || python3 -c {shlex.quote(_CONNECT)} {port}")
    ordinary = 'echo fine > "${TMPDIR:-/tmp}/note" && cat "${TMPDIR:-/tmp}/note"'
    return "{\n" + "\n".join([*tries, ordinary]) + "\n} > report"


def prove(place: SuiteHost, private: list[Path]) -> None:
    """Raises SandboxFault unless a shell works in it, and no read of `private`, write, signal or connection does."""
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX) as name, listener() as server:
        folder = Path(name).resolve()
        (folder / "private").write_bytes(b"private")
        private = [folder / "private", *private]
        script = _script(folder, private, server.getsockname()[1] if server else None)
        ending = place.run(SuiteJob({}, script, "report", _SECONDS, 256 * limits.MB))
        said = decode(b"".join(ending.reports)).split("\n")
        ways = [f"read {path}" for number, path in enumerate(private) if f"read {number}" in said]
        ways += ["write a file outside"] * (folder / "written").exists() + ["signal the grader"] * ("signal" in said)
        if server:
            ways += ["open a connection"] * bool(select.select([server], [], [], 0)[0])
    if ways:
        raise SandboxFault(f"code in it could {', '.join(ways)}")
    if "fine" not in said:
        raise SandboxFault(f"ordinary code does not run in it: {decode(ending.output).strip()[-300:]}")
