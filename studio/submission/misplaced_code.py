"""Where code that seems to be missing may be: in another form, or out of its place in the starter."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from studio.base.globs import matches
from studio.model.rubric import Task
from studio.model.submission import Skipped
from studio.submission.file_names import PROSE
from studio.submission.project import Project

_HOLDS_CODE = re.compile(r"(?i)\.(?:ipynb|patch|diff)$")


def in_another_form(wanted: str, others: Mapping[str, bytes]) -> Iterator[Skipped]:
    """A notebook or a patch, or a picture, a shortcut or a damaged file that bears the name."""
    stem = posixpath.splitext(posixpath.basename(wanted))[0].lower()
    for path in others:
        if _HOLDS_CODE.search(path) or re.match(rf"\.?{re.escape(stem)}\b", posixpath.basename(path).lower()):
            yield Skipped(path, f"may hold {wanted} in a form that cannot be run")


def without_the_starter(task: Task, project: Project, files: Mapping[str, bytes]) -> Iterator[Skipped]:
    """Where some of the starter's source is gone. An upload form drops folders, and a student may pick files."""
    gone = [name for name in task.template if matches(name, task.source) and name not in project.files]
    if not gone:
        return
    changed = {change.path for change in project.changes}
    if not project.source:
        by_name = {posixpath.basename(name): name for name in gone}
        for path in files:
            if name := by_name.get(posixpath.basename(path)):
                yield Skipped(path, f"may be {name}, out of its folder")
    elif {name for name in task.template if name in project.files and not PROSE.search(name)} <= changed:
        yield Skipped(project.path_of(next(iter(project.source))), "came without the starter's other files")
