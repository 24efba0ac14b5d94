"""Looks over this machine's set-up. It changes nothing, and opens no agent's log."""

import os
import platform
import shutil
import subprocess
import sys

from studio.base.errors import StudioError
from studio.base.shipped import VERSION
from studio.base.text import decode, plural
from studio.doctor.item import ONLY_FOR_GRADING, ReportLine, problem
from studio.doctor.suites import examine_suites
from studio.model.rubric import Rubric
from studio.run.sandbox import choose_sandbox
from studio.trace.readers.locations import known_locations

_GIT_SECONDS = 20
_SANDBOXES = {
    "landlock": "Landlock and seccomp",
    "chroot": "A chroot, an unprivileged user and seccomp",
    "wasi": "Python under WebAssembly",
}


def _python() -> ReportLine:
    value = f"{platform.python_version()} at {sys.executable}"
    if shutil.which("python3"):
        return ReportLine("python", value)
    other = next((name for name in ("python", "py") if shutil.which(name)), None)
    remedy = f"Type `{other}` wherever the handout says `python3`." if other else "Add Python's folder to PATH."
    return ReportLine("python", value, (f"There is no `python3` on PATH. {remedy}",), problem=True)


def _git() -> ReportLine:
    remedy = ("Install it from https://git-scm.com/downloads to have `git diff` in a draft.",)
    if not (git := shutil.which("git")):
        return ReportLine("git", "not found", remedy, problem=True)
    try:
        answer = subprocess.run([git, "--version"], capture_output=True, check=True, timeout=_GIT_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return ReportLine("git", f"{git} does not run", remedy, problem=True)
    return ReportLine("git", f"{decode(answer.stdout).strip().removeprefix('git version ')} at {git}")


def _sandbox() -> ReportLine:
    try:
        name = choose_sandbox()
    except StudioError as error:
        return problem("sandbox", "none", error, ONLY_FOR_GRADING)
    return ReportLine("sandbox", name, (f"{_SANDBOXES[name]}. It passed its probe just now.",))


def _agent_logs() -> ReportLine:
    notes, agents = [], []
    for location in known_locations():
        if count := sum(1 for _ in location.logs()):
            agents.append(location.agent)
        readable = not location.folder.exists() or os.access(location.folder, os.R_OK)
        found = plural(count, "file") if count else "none" if readable else "no permission to look"
        notes.append(f"{location.agent}: {found} in {location.folder}")
    if not agents:
        notes.append("Run your agent in the draft first, or export its session and use `studio capture FILE`.")
    return ReportLine("agent logs", ", ".join(agents) or "none found", tuple(notes), problem=not agents)


def examine(rubric: Rubric | None = None) -> list[ReportLine]:
    own = ReportLine("studio", f"{VERSION} on {platform.system()} {platform.machine()}")
    return [own, _python(), _git(), _sandbox(), *examine_suites(rubric), _agent_logs()]
