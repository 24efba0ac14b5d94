"""Which commits and changes are the student's own, and which came with the starter or from a service."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from studio.base.globs import matches
from studio.model.rubric import Rubric
from studio.trace.commits.history import GitCommit, History
from studio.trace.commits.moves import Moves
from studio.trace.commits.ordering import parents_first
from studio.trace.commits.repositories import below

if TYPE_CHECKING:
    from studio.trace.commits.trees import FileChange, TreeEntry

_INIT = "studio <studio@example.invalid>"
# Services that commit by themselves. An agent's own account is not one: its work is the student's.
_SERVICES = ("github-classroom[bot] <", "github-actions[bot] <", "dependabot[bot] <")
_GENERATED = ("GitHub <noreply@github.com>", "Initial commit")
# What a starter's repository holds that a rubric's template may not.
_HOUSEKEEPING = (".git*", ".github/**", ".devcontainer/**", ".studio.json", "README*", "LICENSE*", "**/.gitkeep")
_FIRST_LINES = 4096  # Bytes.


def _names(commit: GitCommit) -> set[str]:
    name, _, address = commit.author.casefold().partition("<")
    return {name.strip(), address.strip("> "), commit.author.casefold()} - {""}


class Starter(NamedTuple):
    files: Mapping[str, bytes]
    folder: str = ""
    """Where the project lies in the repository."""
    optional: Collection[str] = ()
    """Files that a starter's repository need not have."""
    authors: Collection[str] = ()
    """The names or addresses of the course's staff."""

    @classmethod
    def of(cls, rubric: Rubric, folder: str = "") -> "Starter":
        return cls(rubric.task.template, folder, [rubric.form.file], rubric.task.staff_authors)

    @property
    def needed(self) -> set[str]:
        return {path for path in self.files if path not in self.optional and not matches(path, _HOUSEKEEPING)}

    def wrote(self, commit: GitCommit) -> bool:
        return any(each.casefold() in _names(commit) for each in self.authors)

    def has(self, path: str | None, data: bytes | None) -> bool:
        if data is None or path is None or path not in self.files:
            return False
        return data.replace(b"\r\n", b"\n") == self.files[path].replace(b"\r\n", b"\n")


class OwnWork(NamedTuple):
    commits: dict[str, GitCommit]
    """By hash and in order, with paths from the project, and without the arrival of the starter's files.

    A squash has the form of a merge, while its branch is still there.
    """
    starter: set[str]
    """The hashes of the starter's commits."""
    doubted: Collection[str] = ()
    """The hashes of those `commits` that may be the course's after all."""


def _is_starter(commit: GitCommit, history: History, starter: Starter, needed: set[str]) -> bool:
    found = set()
    for full_path, version in history.versions(commit):
        path = below(full_path, starter.folder)
        if starter.has(path, history.content(version)):
            found.add(path)
        elif path is not None and (path in starter.files or not matches(path, _HOUSEKEEPING)):
            return False
    return needed <= found


def _is_generated(commit: GitCommit, starter: Starter, needed: set[str]) -> bool:
    """GitHub's copy of a template repository, which may be of an earlier version than the rubric has."""
    if commit.parents or (commit.committer, commit.subject) != _GENERATED:
        return False
    return 2 * len(needed & {below(change.path, starter.folder) for change in commit.changes or ()}) > len(needed)


def _is_from_init(commit: GitCommit, history: History, starter: Starter) -> bool:
    """Amending keeps a commit's author, so work may have been added to the one that `studio init` made."""
    return commit.author == _INIT and (commit.committer == _INIT or _is_starter(commit, history, starter, set()))


def _is_elsewhere(commit: GitCommit, history: History, starter: Starter) -> bool:
    """It is other work in a larger repository. Only a starter marks the project's folder surely enough to say so."""
    changes = history.brought_by(commit) if starter.folder and starter.files else []
    return bool(changes) and all(below(change.path, starter.folder) is None for change in changes)


def _starter_commits(history: History, placed: list[tuple[GitCommit, Starter]], needed: set[str]) -> set[str]:
    """The first commit that holds the starter and nothing more, and all that came before it."""
    found = set()
    for commit, starter in placed if needed else ():
        if _is_elsewhere(commit, history, starter):
            continue
        if _is_starter(commit, history, starter, needed):
            return {each.hash for each in parents_first([commit.hash], history.stored)}
        if _is_generated(commit, starter, needed):
            found.add(commit.hash)
    return found


def _left_behind(history: History) -> set[str]:
    """A rebase, an amend or a cherry-pick copies a commit, and another branch may still hold the original."""
    current = (commit for commit in history.commits if commit.hash not in history.unmerged)

    def marks(commit: GitCommit) -> tuple[object, ...]:
        """A copy keeps its author and date, and its subject or its files."""
        paths = tuple(each.path for each in commit.changes or ())
        return tuple((commit.author, commit.authored, kept) for kept in (commit.subject, paths))

    copies, latest = set(map(marks, current)), defaultdict[object, int](int)
    for commit in history.commits:
        for mark in marks(commit):
            latest[mark] = max(latest[mark], commit.committed)
    return {
        commit.hash
        for commit in history.commits
        if commit.hash in history.unmerged
        and (marks(commit) in copies or any(latest[mark] > commit.committed for mark in marks(commit)))
    }


def _perhaps_from_staff(history: History, own: list[GitCommit], given: set[str]) -> set[str]:
    """Whoever began the repository and then left the work to another may be a teacher, or the student renamed."""
    first = next((each for each in history.commits if not each.author.startswith(_SERVICES)), None)
    if first is None:
        return set()
    by_founder = {each.hash for each in own if _names(each) & _names(first)}
    # On GitHub's pages, one person often goes by another name.
    others = [at for at, each in enumerate(own) if each.hash not in by_founder and each.committer != _GENERATED[0]]
    never_returned = not given and others and by_founder.isdisjoint(each.hash for each in own[others[0] :])
    if len(by_founder) <= len(others) or never_returned:
        return by_founder
    return {first.hash} if not given and (first.committer, first.subject) == _GENERATED else set()


def _line_ends_only(history: History) -> "Callable[[FileChange], bool]":
    """An editor or a git on Windows may change them in every file."""

    @cache
    def text(version: "TreeEntry") -> object:
        data = history.content(version)
        return version if data is None else sha256(data.replace(b"\r\n", b"\n")).digest()

    def applies(change: "FileChange") -> bool:
        if not (change.old and change.new):
            return False
        has_return = any(b"\r" in (history.content(each) or b"")[:_FIRST_LINES] for each in (change.old, change.new))
        return has_return and text(change.old) == text(change.new)

    return applies


def _squashes(history: History, own: Mapping[str, GitCommit]) -> dict[str, str]:
    """Each commit that only brings in what an unmerged branch had made, with the last commit that it takes in."""
    made: dict[tuple[str, TreeEntry | None], int] = {}
    hashes, found = list(own), {}
    for place, commit in enumerate(own.values()):
        versions = [(path, new) for path, _, new in commit.changes or ()]
        if commit.hash in history.unmerged:
            made |= dict.fromkeys(versions, place)
        elif versions and all(version in made for version in versions):
            found[commit.hash] = hashes[max(made.pop(version) for version in versions)]
    return found


def _marks(starter: Starter) -> Callable[[str], bool]:
    """Without a starter, a file must keep a folder: moving `src/a.py` to the top does not move the project."""
    needed = starter.needed
    return needed.__contains__ if needed else lambda name: "/" in name and not matches(name, _HOUSEKEEPING)


def own_work(history: History, starter: Starter) -> OwnWork:
    moves, line_ends_only = Moves(history, starter.folder, _marks(starter)), _line_ends_only(history)
    placed = [(commit, starter._replace(folder=moves.folder_at(commit))) for commit in history.commits]
    given = _starter_commits(history, placed, starter.needed)
    given |= {each.hash for each, there in placed if starter.wrote(each) or _is_from_init(each, history, there)}
    others = given | _left_behind(history)
    own = {}
    for commit, there in placed:
        if commit.hash in others or commit.author.startswith(_SERVICES) or _is_elsewhere(commit, history, there):
            continue
        changes = [
            change
            for change in commit.changes or ()
            if change.old or not starter.has(below(change.path, there.folder), history.content(change.new))
        ]
        edits = [
            change._replace(path=below(change.path, there.folder) or f"../{change.path}")
            for change in changes
            if not (moves.only_moves(commit, change) or line_ends_only(change))
        ]
        if changes or not commit.changes:
            own[commit.hash] = replace(commit, changes=None if commit.changes is None else edits)
        else:
            given.add(commit.hash)
    doubted = () if starter.authors else _perhaps_from_staff(history, list(own.values()), given)
    for name, last in _squashes(history, own).items() if history.unmerged else ():
        own[name] = replace(own[name], parents=[*own[name].parents, last], changes=[])
    return OwnWork(own, given, doubted)
