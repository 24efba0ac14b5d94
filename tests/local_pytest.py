"""An environment for suites that ask pip for pytest. It is a copy of this pytest, so no test needs a network."""

import importlib.util
import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from studio.model.rubric import Suite
from studio.run.suites.choice import VARIABLE, choose_suite_sandbox
from studio.run.suites.environment import Environment
from studio.run.suites.job import SuiteUnavailable

_SUITE = Suite("unit", "python -m pytest", "report.xml", pip=("pytest",))
_MODULES = "pytest _pytest py pluggy iniconfig packaging pygments colorama exceptiongroup tomli typing_extensions"


def _copy_pytest(environment):
    folder = environment.folder / "python"
    venv.create(folder, symlinks=sysconfig.get_platform()[:3] != "win")
    packages = next(folder.rglob("site-packages"))
    for spec in filter(None, map(importlib.util.find_spec, _MODULES.split())):
        source = Path(spec.origin)
        if spec.submodule_search_locations:
            shutil.copytree(source.parent, packages / spec.name)
        else:
            shutil.copy(source, packages)
    return ()


def prepare(cache):
    """The variables that make studio use it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STUDIO_CACHE", str(cache))
        patch.setattr(Environment, "_steps", _copy_pytest)
        try:
            sandbox = choose_suite_sandbox(_SUITE, Path(__file__))
        except SuiteUnavailable:
            pytest.skip("this machine has no sandbox for suites without a container")
        Environment(_SUITE, {}).build()
    return {"STUDIO_CACHE": str(cache), VARIABLE: sandbox, "PIP_NO_INDEX": "1"}
