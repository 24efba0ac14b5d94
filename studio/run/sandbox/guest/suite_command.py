"""Starts a suite's command in a process that is confined already."""

import atexit
import importlib
import os
import runpy
import signal
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

assert sys.platform == "linux"

# What pytest would import only once it has started.
_LATE_IMPORTS = ("pdb", "faulthandler", "readline", "unittest", "getpass", "tomllib", "tomli", "_pytest._argcomplete")


def warm_up() -> None:
    """Importing pytest takes most of a short run. Other plug-ins are left alone: pytest must see them load."""
    plugins = importlib.import_module("_pytest.config").default_plugins
    for name in ("pytest", *(f"_pytest.{plugin}" for plugin in plugins), *_LATE_IMPORTS):
        with suppress(ImportError):
            importlib.import_module(name)


def _shadows_a_loaded_module(files: dict[str, bytes]) -> bool:
    """A new interpreter would import the project's module where this one has another of that name already."""
    return any(name.partition("/")[0].removesuffix(".py") in sys.modules for name in files if name.endswith(".py"))


def _run_pytest(arguments: list[str]) -> NoReturn:
    """As `python -m pytest` would."""
    sys.argv = ["pytest", *arguments]
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True
    for name, descriptor in (("stdout", 1), ("stderr", 2)):
        stream = open(descriptor, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
        vars(sys).update({name: stream, f"__{name}__": stream})
    try:
        runpy.run_module("pytest", run_name="__main__", alter_sys=True)
    except SystemExit:
        pass
    except BaseException:
        traceback.print_exc()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(0)


def start(job: dict[str, Any], warm: bool) -> NoReturn:
    if warm and job["pytest"] is not None and not _shadows_a_loaded_module(job["files"]):
        _run_pytest(job["pytest"])
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv("/bin/sh", ["sh", "-c", job["command"]])
