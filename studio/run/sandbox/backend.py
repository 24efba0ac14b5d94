"""What every back end provides, and what the native ones share."""

import marshal
import os
import sys
from pathlib import Path
from typing import NamedTuple, Protocol

from studio.base import limits
from studio.run.sandbox.guest.runner import Job
from studio.run.sandbox.runs import Limit, SandboxFault

UNCONFINED = "unconfined"
SCRATCH_PREFIX = "studio-sandbox-"
RESOURCE_LIMITS = {
    "AS": limits.CODE_MEMORY_BYTES,
    "FSIZE": limits.CODE_DISK_BYTES,
    "CPU": limits.CODE_CPU_SECONDS + 1,  # for code that turns the exact timer off
    "NOFILE": 64,
    "CORE": 0,
}


class RawRun(NamedTuple):
    stream: bytes
    """The code's output with the runner's reports in it."""
    status: int
    """The process's exit status, negative for a signal."""
    limit: Limit | None


class Backend(Protocol):
    def execute(self, job: Job) -> RawRun:
        """Runs `guest.runner.run(job)` in a process or instance of its own, within the limits."""

    def close(self) -> None: ...


class NoBackend:
    """For a rubric whose code runs only in suites, or not at all."""

    def execute(self, job: Job) -> RawRun:
        raise SandboxFault("the rubric names no `candidates`, so there is no sandbox for scripts")

    def close(self) -> None:
        """Nothing was started."""


def framed(job: Job) -> bytes:
    """For `guest.process.read_job`. Marshal only ever travels towards the untrusted side."""
    data = marshal.dumps(job)
    return len(data).to_bytes(4, "big") + data


def guest_command(module: str, *args: str, site_packages: bool = False, python: str = sys.executable) -> list[str]:
    """Starts `guest.MODULE.main(*args)` in a new interpreter that imports nothing from the current directory."""
    start = (
        f"import sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; "
        f"from guest.{module} import main; main(*sys.argv[2:])"
    )
    flags = [] if site_packages else ["-S"]
    return [python, *flags, "-X", "utf8", "-c", start, str(Path(__file__).resolve().parent), *args]


def guest_environment() -> dict[str, str]:
    """What an interpreter needs to start. Sets keep one order, and libraries are linked once, not in each fork."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
    kept = {name: os.environ[name] for name in needed if name in os.environ}
    return kept | {"PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1", "LD_BIND_NOW": "1"}
