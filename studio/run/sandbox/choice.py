"""The back ends by name, and which one this machine should use."""

import errno
import importlib.util
import os
import sys
from contextlib import suppress

from studio.base.errors import StudioError
from studio.run.sandbox.backend import UNCONFINED, Backend, NoBackend
from studio.run.sandbox.guest.syscalls import MACHINES
from studio.run.sandbox.interface import Sandbox
from studio.run.sandbox.runs import SandboxFault
from studio.run.suites.runner import Confinement, SuiteRunner

CONFINED = ("landlock", "chroot", "wasi")
"""In order of preference."""
VARIABLE = "STUDIO_SANDBOX"

_REMEDY = (
    "Use Linux 5.13 or later with Landlock on, or install the portable sandbox with Python 3.12 or later: "
    "`pip install pyeryx`. To run the code without a sandbox, and only if you trust it, pass --unconfined to `grade`."
)
_FULL_DISK_REMEDY = "Free some space in the temporary folder, or set TMPDIR to another."


def _backend(name: str) -> Backend:
    if name == UNCONFINED:
        from studio.run.sandbox.unconfined import Unconfined

        return Unconfined()
    if name == "wasi":
        from studio.run.sandbox.wasi import Wasi

        return Wasi()
    if sys.platform == "linux" and name in CONFINED:
        from studio.run.sandbox.linux import Forked

        return Forked(name)
    raise StudioError(f"there is no sandbox called {name!r} on this system")


def open_sandbox(name: str, suites: SuiteRunner | None = None) -> Sandbox:
    """Starts nothing until the first run, and does not probe. With `suites`, the name may be that of their sandbox."""
    only_suites = suites is not None and name not in (UNCONFINED, *CONFINED)
    return Sandbox(name, NoBackend() if only_suites else _backend(name), suites)


def _unmet_need(name: str) -> str | None:
    if name == "wasi":
        return None if importlib.util.find_spec("eryx") else "pyeryx is not installed"
    if sys.platform == "linux" and os.uname().machine in MACHINES and sys.maxsize > 2**32:
        return "it needs root" if name == "chroot" and os.geteuid() != 0 else None
    return f"it needs 64-bit Linux on {' or '.join(MACHINES)}"


def _proved(name: str, suites: SuiteRunner | None) -> Sandbox:
    from studio.run.sandbox.probe import prove

    if need := _unmet_need(name):
        raise SandboxFault(need)
    backend = _backend(name)
    try:
        prove(Sandbox(name, backend))
    except BaseException:
        backend.close()
        raise
    return Sandbox(name, backend, suites)


def own_code_sandbox(for_suites: Confinement = "none") -> Sandbox:
    """One's own code needs no sandbox, so none is proved. Where Landlock starts, it shows what the TA will see."""
    suites = SuiteRunner(for_suites)
    if os.environ.get(VARIABLE):
        return proved_sandbox(suites=suites)
    if _unmet_need(CONFINED[0]) is None:
        sandbox = open_sandbox(CONFINED[0], suites)
        with suppress(SandboxFault):
            if sandbox.run_script({"empty.py": b""}, "empty.py").exit_code == 0:
                return sandbox
        sandbox.close()
    return open_sandbox(UNCONFINED, suites)


def proved_sandbox(unconfined: bool = False, suites: SuiteRunner | None = None) -> Sandbox:
    """The first back end that passes its probe, or the one that STUDIO_SANDBOX names."""
    if unconfined:
        return open_sandbox(UNCONFINED, suites)
    asked = os.environ.get(VARIABLE, "").strip().lower()
    if asked and asked not in CONFINED:
        # A variable left in a shell's profile must not be enough to run a class's code in the open.
        raise StudioError(
            f"{VARIABLE} is {asked!r}; it may be {', '.join(CONFINED)}. For no sandbox, pass --unconfined to `grade`."
        )
    obstacles = []
    for name in [asked] if asked else CONFINED:
        try:
            return _proved(name, suites)
        except (SandboxFault, OSError) as obstacle:
            obstacles.append(f"  {name}: {obstacle}\n")
    subject = f"the sandbox that {VARIABLE} asks for does not work" if asked else "no sandbox works"
    causes = "".join(obstacles)
    remedy = _FULL_DISK_REMEDY if os.strerror(errno.ENOSPC) in causes else _REMEDY
    raise StudioError(f"{subject} on this machine.\n{causes}{remedy}")


def choose_sandbox(unconfined: bool = False) -> str:
    with proved_sandbox(unconfined) as sandbox:
        return sandbox.name
