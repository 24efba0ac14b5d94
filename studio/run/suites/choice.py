"""The sandboxes for suites, and which one this machine should use."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from studio.base.shipped import PACKAGE
from studio.model.rubric import Suite
from studio.run.sandbox.backend import UNCONFINED
from studio.run.sandbox.guest.syscalls import MACHINES
from studio.run.sandbox.runs import SandboxFault
from studio.run.suites.environment import Environment
from studio.run.suites.job import SuiteHost, SuiteUnavailable

PLAIN = UNCONFINED
VARIABLE = "STUDIO_SUITE_SANDBOX"
SANDBOXES = {
    "namespaces": "Linux namespaces and seccomp",
    "podman": "The suite's image, under Podman",
    "docker": "The suite's image, under Docker",
    "landlock": "Landlock and seccomp, without a loopback",
    "account": "A user of its own and seccomp, without a loopback",
}
"""In order of preference."""
WITHOUT_NAMESPACES = ("landlock", "account")
_ENGINES = ("podman", "docker")
_ONLY_WHEN_ASKED = ("account",)  # It can read whatever any user can, so it suits only a container made for it.
_REMEDY = (
    "Use Linux 5.12 or later with user namespaces on, or install Podman or Docker and give the suite an `image`. "
    "To run the code without a sandbox, and only if you trust it, pass --unconfined to `grade`."
)


def environment_for(sandbox: str, suite: Suite, template: Mapping[str, bytes]) -> Environment:
    return Environment(suite, template, sandbox if sandbox in _ENGINES else "")


def open_place(sandbox: str, environment: Environment, rubric_file: Path) -> SuiteHost:
    if sandbox in _ENGINES:
        from studio.run.suites.container import Container

        return Container(environment)
    if sandbox != PLAIN and sys.platform == "linux":
        from studio.run.suites.confined import Confined

        # Either may be installed among the system's libraries, and each may hold a reference solution.
        return Confined(sandbox, environment, [PACKAGE, rubric_file.parent])
    from studio.run.suites.plain import Plain

    return Plain(environment)


def _unmet_need(sandbox: str, suite: Suite) -> str | None:
    if sandbox in _ENGINES:
        return "the suite has no `image`" if not suite.image else None if shutil.which(sandbox) else "not installed"
    if sys.platform == "linux" and os.uname().machine in MACHINES and sys.maxsize > 2**32:
        return None
    return f"it needs 64-bit Linux on {' or '.join(MACHINES)}"


def _obstacle(sandbox: str, suite: Suite, rubric_file: Path) -> str | None:
    from studio.run.suites.probe import prove

    if need := _unmet_need(sandbox, suite):
        return need
    bare = replace(suite, run="sh", pip=(), setup="")
    place = open_place(sandbox, environment_for(sandbox, bare, {}), rubric_file)
    try:
        if sandbox in _ENGINES:
            from studio.run.suites.container import fetch_image

            fetch_image(sandbox, suite.image)
        prove(place, [rubric_file.resolve()])
    except (SandboxFault, OSError) as fault:
        return str(fault)
    finally:
        place.close()
    return None


def choose_suite_sandbox(suite: Suite, rubric_file: Path) -> str:
    """The first that passes its probe, of all or of those that STUDIO_SUITE_SANDBOX lists."""
    asked = os.environ.get(VARIABLE, "").lower().replace(",", " ").split()
    if not SANDBOXES.keys() >= set(asked):
        raise SuiteUnavailable(f"{VARIABLE} is {os.environ[VARIABLE]!r}; it may list {', '.join(SANDBOXES)}.")
    obstacles = []
    for name in asked or [name for name in SANDBOXES if name not in _ONLY_WHEN_ASKED]:
        if (obstacle := _obstacle(name, suite, rubric_file)) is None:
            return name
        obstacles.append(f"  {name}: {obstacle}\n")
    raise SuiteUnavailable(f"no sandbox works for the suite '{suite.name}' here.\n{''.join(obstacles)}{_REMEDY}")
