"""The autograder zip."""

import re
from collections.abc import Sequence

from studio.base.errors import StudioError
from studio.bundle.packing import WHEEL_NAME, rubric_files, script, wheel, zipped
from studio.model.rubric import Rubric
from studio.rubric.names import RUBRIC_FILE

RUBRIC_FOLDER = "rubric"
_SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(rubric: Rubric, packages: Sequence[str] = ()) -> bytes:
    """`packages` are installed with apt. The reference goes in only where suites are compared with it."""
    for package in packages:
        if not re.fullmatch(r"[a-z0-9][\w.+:=~-]*", package):
            raise StudioError(f"--apt takes the name of one Ubuntu package, such as nodejs, not {package!r}")
    if rubric.used_suites and not rubric.task.reference:
        raise StudioError(f"{rubric.path} has no reference solution here, and its suites cannot be graded without one.")
    files = {name: script(name, wheel=WHEEL_NAME, packages=" ".join(packages)) for name in _SCRIPTS}
    own = rubric_files(rubric, RUBRIC_FILE, with_reference=bool(rubric.used_suites))
    files |= {f"{RUBRIC_FOLDER}/{name}": data for name, data in own.items()}
    return zipped(files | {WHEEL_NAME: wheel({})}, executable=_SCRIPTS)
