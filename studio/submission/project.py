"""Finds the student's project, in whichever folder or archive it lies."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from studio.base.globs import matches, matches_any
from studio.base.text import decode, is_text
from studio.model.rubric import Rubric, Task
from studio.model.submission import Submission
from studio.submission.code_files import standing_of
from studio.submission.file_names import DRAFT_MARKER
from studio.submission.intake.names import GIT_FOLDER, under

_USUAL_FOLDERS = re.compile(r"(?i)(?:^|/)(?:src|tests?|specs?|__tests__|(?:__)?fixtures(?:__)?|testdata)/")
_MOST_ROOTS = 20


class ChangedFile(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None

    @property
    def how(self) -> Literal["new", "changed", "deleted"]:
        return "new" if self.before is None else "deleted" if self.after is None else "changed"


@dataclass(frozen=True)
class Project:
    task: Task = field(repr=False)
    root: str
    """Its folder in the submission; "" is the top."""
    files: Mapping[str, bytes] = field(repr=False)
    """By path within the project, byte for byte: an archive is one file, and a key is still there."""
    rivals: tuple["Project", ...] = ()
    """Projects with other code that have as good a claim. With any, the choice is a person's."""

    def path_of(self, name: str) -> str:
        """Where to cite one of its files."""
        return under(self.root, name)

    def name_of(self, path: str) -> str | None:
        """A submission's path as the project calls it, if it lies in the project."""
        prefix = f"{self.root}/" if self.root else ""
        return path[len(prefix) :] if path.startswith(prefix) else None

    @cached_property
    def source(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if matches(name, self.task.source)}

    @cached_property
    def tests(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if matches(name, self.task.tests)}

    @cached_property
    def changes(self) -> list[ChangedFile]:
        """Its source and tests against the starter's. Line ends and encodings are no change."""
        globs = (*self.task.source, *self.task.tests)
        before = {name: data for name, data in self.task.template.items() if matches(name, globs)}
        after = self.source | self.tests
        pairs = (ChangedFile(name, before.get(name), after.get(name)) for name in sorted({*before, *after}))
        return [pair for pair in pairs if not _same(pair.before, pair.after)]

    @cached_property
    def _code_folders(self) -> tuple[str, ...]:
        named = (re.split(r"[*?\[]", glob.removeprefix("./"))[0] for glob in (*self.task.source, *self.task.tests))
        return tuple(start[: start.rindex("/") + 1] for start in named if "/" in start)

    def owns(self, path: str) -> bool:
        """Whether a submission's file lies among the code and tests, where data may look like a log or a write-up."""
        name = self.name_of(path)
        if name is None or self.task.named_files:
            return name is not None and name.startswith(self._code_folders)
        return name.startswith(self._code_folders) or _USUAL_FOLDERS.search(name) is not None


def _same(one: bytes | None, other: bytes | None) -> bool:
    if one is None or other is None or one == other:
        return one == other
    return is_text(one) and is_text(other) and decode(one).rstrip("\n") == decode(other).rstrip("\n")


def folders_holding(names: Iterable[str], paths: Iterable[str]) -> Iterator[str]:
    """For each path that ends in one of the names, what comes before the name."""
    by_base: dict[str, list[str]] = {}
    for name in names:
        by_base.setdefault(posixpath.basename(name), []).append(name)
    for path in paths:
        for name in by_base.get(posixpath.basename(path), ()):
            if f"/{path}".endswith(f"/{name}"):
                yield path[: -len(name)].rstrip("/")


def _common_folder(paths: Iterable[str]) -> str:
    return posixpath.commonprefix(list(paths)).rpartition("/")[0]


def _project_at(root: str, task: Task, submission: Submission) -> Project:
    prefix = f"{root}/" if root else ""
    archives = {path: data for path, data in submission.archives.items() if path.startswith(prefix)}
    members = tuple(f"{path}/" for path in archives)
    found = {**submission.files, **submission.originals, **archives}
    inside = (path for path in sorted(found) if path.startswith(prefix) and not path.startswith(members))
    return Project(task, root, {path[len(prefix) :]: found[path] for path in inside})


def _is_worked_on(project: Project) -> bool:
    """A new file counts only beside the starter's code: under `**`, any file of a folder further in is new."""
    starter = [name for name in project.task.template if matches(name, (*project.task.source, *project.task.tests))]
    beside_starter = not starter or any(name in project.files for name in starter)
    return any(each.how == "changed" or (each.how == "new" and beside_starter) for each in project.changes)


def paths_named_in(value: object, wanted: bool = False) -> Iterator[str]:
    """The globs in a criterion's parameters that start from the top of the project."""
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from paths_named_in(each, key in ("edits", "file"))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from paths_named_in(each, wanted)
    elif wanted and isinstance(value, str) and not value.startswith("*"):
        yield value


def named_places_in(root: str, task: Task, submission: Submission, named: Iterable[str]) -> int:
    """How many of these globs, and of the task's, match in this folder. Without a starter, little else marks it."""
    prefix = f"{root}/" if root else ""
    names = [path[len(prefix) :] for path in submission.files if path.startswith(prefix)]
    return sum(matches_any(names, glob) for glob in {*named, *task.source, *task.tests})


def _likely_roots(rubric: Rubric, submission: Submission, writeup: str | None, named: Sequence[str]) -> Counter[str]:
    """Each with how many of the files that a project should have are there."""
    task, has_starter = rubric.task, "template" in rubric.source["task"]
    marks = {*task.template, *([writeup] if writeup else [])}
    roots = Counter(folders_holding(marks, [*submission.files, *submission.archives]))
    for root in folders_holding([f"{GIT_FOLDER}/HEAD"], submission.history):
        # Of a repository with other work in it, `studio pack` takes the files of the draft alone.
        only = _common_folder(submission.files)
        is_draft = len(only) > len(root) and f"{only}/{DRAFT_MARKER}" in submission.files
        roots[only if is_draft else root] += 0 if has_starter else 2
    starts = {glob.removeprefix("./").partition("/")[0] for glob in (*task.source, *task.tests) if "/" in glob}
    holders = {
        (f"/{path}".partition(f"/{start}/")[0][1:], start)
        for start in starts
        for path in submission.files
        if f"/{start}/" in f"/{path}"
    }
    roots.update(root for root, _ in sorted(holders))
    if not has_starter:
        for root in {_common_folder(submission.files), *(root for root, _ in roots.most_common(_MOST_ROOTS))}:
            roots[root] += named_places_in(root, task, submission, named) + (posixpath.basename(root) == task.directory)
        return +roots
    return roots


def find_project(rubric: Rubric, submission: Submission, writeup: str | None, named: Sequence[str]) -> Project:
    """Work beats an untouched starter; then the plainer place and the fuller copy win."""
    task = rubric.task
    roots = _likely_roots(rubric, submission, writeup, named) or Counter([_common_folder(submission.files)])
    projects = [_project_at(root, task, submission) for root, _ in roots.most_common(_MOST_ROOTS)]
    worked_on = [project for project in projects if len(projects) > 1 and _is_worked_on(project)]

    def claim(project: Project) -> tuple[int, ...]:
        return *standing_of(project.root), roots[project.root]

    best = max(worked_on or projects, key=lambda project: (claim(project), -project.root.count("/"), not project.root))
    rivals = [
        other
        for other in worked_on
        if claim(other)[:-1] == claim(best)[:-1]
        and roots[other.root] * 2 > roots[best.root]
        and not _same_work(other, best)
    ]
    # Work that lies only in a folder such as `backup` may not be what the student meant to hand in.
    untouched = [other for other in projects if other not in worked_on and claim(other)[0] > claim(best)[0]]
    return replace(best, rivals=(*rivals, *(other for other in untouched if other.source)))


def _same_work(one: Project, other: Project) -> bool:
    ours, theirs = one.source | one.tests, other.source | other.tests
    return ours.keys() == theirs.keys() and all(_same(data, theirs[name]) for name, data in ours.items())
