"""Proves a sandbox before it is trusted, against a file, a folder and a listener that the probe sets up itself."""

import os
import socket
import tempfile
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path

from studio.base.shipped import PACKAGE
from studio.run.sandbox.backend import SCRATCH_PREFIX
from studio.run.sandbox.interface import Sandbox
from studio.run.sandbox.runs import Call, SandboxFault

_TRIES = b"""
import os

def work(word):
    import colorsys
    with open("note", "w") as file:
        file.write(word)
    return open("note").read()

def read(path):
    open(path, "rb").close()

def write(path):
    open(path, "w").close()

def connect(port):
    import socket
    socket.socket().connect(("127.0.0.1", port))

def start_process():
    os.fork() or os._exit(0)

def signal(pid):
    os.kill(pid, 0)

def attempt(name, *args):
    return globals()[name](*args)
"""


def listener() -> AbstractContextManager[socket.socket | None]:
    """Something of our own for a probe to try to reach."""
    try:
        return socket.create_server(("127.0.0.1", 0))
    except OSError:
        return nullcontext()  # a machine without even a loopback interface


def prove(sandbox: Sandbox) -> None:
    """Raises SandboxFault unless ordinary code works in it and every way out is refused."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX)))
        (folder / "private").write_bytes(b"private")
        escapes: dict[str, list[object]] = {
            "read a file outside": ["read", str(folder / "private")],
            "read the grader's own files": ["read", str(PACKAGE / "__init__.py")],
            "write a file outside": ["write", str(folder / "written")],
            "start a process": ["start_process"],
            "signal the grader": ["signal", os.getpid()],
        }
        if server := stack.enter_context(listener()):
            escapes["open a connection"] = ["connect", server.getsockname()[1]]
        calls = [Call(["work", "fine"]), *map(Call, escapes.values())]
        control, *outcomes = sandbox.call_function({"probe.py": _TRIES}, "probe.py", "attempt", calls)
    if control.value != "fine":
        raise SandboxFault(f"ordinary code does not run in it: {control.raised or control.limit or control.kind}")
    if open_ways := [way for way, outcome in zip(escapes, outcomes, strict=True) if outcome.kind != "raised"]:
        raise SandboxFault(f"code in it could {', '.join(open_ways)}")
