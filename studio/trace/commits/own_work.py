"""Which commits and changes are the student's own, and which came with the starter or from a service."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from studio.base.globs import matches
from studio.trace.commits.history import GitCommit, History
from studio.trace.commits.ordering import parents_first
from studio.trace.commits.repositories import below

# `studio init`, and services that commit by themselves. An agent's own account is not one: its work is the student's.
_NOT_STUDENTS = (
    "studio <studio@example.invalid>",
    "github-classroom[bot] <",
    "github-actions[bot] <",
    "dependabot[bot] <",
)
# What a starter's repository holds that a rubric's template may not.
_HOUSEKEEPING = (".git*", ".github/**", ".devcontainer/**", ".studio.json", "README*", "LICENSE*", "**/.gitkeep")


@dataclass(frozen=True)
class Starter:
    files: Mapping[str, bytes]
    folder: str = ""
    """Where the project lies in the repository."""
    optional: Collection[str] = ()
    """Files that a starter's repository need not have."""

    def has(self, path: str | None, data: bytes | None) -> bool:
        if data is None or path not in self.files:
            return False
        return data.replace(b"\r\n", b"\n") == self.files[path].replace(b"\r\n", b"\n")


@dataclass(frozen=True)
class OwnWork:
    commits: dict[str, GitCommit]
    """By hash and in order, with paths from the project, and without the arrival of the starter's files."""
    starter: set[str]
    """The hashes of the starter's commits."""


def _is_starter(commit: GitCommit, history: History, starter: Starter, needed: set[str]) -> bool:
    found = set()
    for full_path, version in history.versions(commit):
        path = below(full_path, starter.folder)
        if starter.has(path, history.content(version)):
            found.add(path)
        elif path is not None and (path in starter.files or not matches(path, _HOUSEKEEPING)):
            return False
    return needed <= found


def _starter_commits(history: History, starter: Starter) -> set[str]:
    """The first commit that holds the starter and nothing more, and all that came before it."""
    needed = {path for path in starter.files if path not in starter.optional and not matches(path, _HOUSEKEEPING)}
    candidates = history.commits if needed else []
    first = next((commit for commit in candidates if _is_starter(commit, history, starter, needed)), None)
    return {commit.hash for commit in parents_first([first.hash], history.stored)} if first else set()


def _left_behind(history: History) -> set[str]:
    """A rebase, an amend or a cherry-pick copies a commit, and another branch may still hold the original."""
    current = parents_first([history.head.hash] if history.head else [], history.stored)
    hashes = {commit.hash for commit in current}

    def identity(commit: GitCommit) -> object:
        return commit.author, commit.authored, commit.subject, tuple(each.path for each in commit.changes or ())

    copies = set(map(identity, current))
    return {commit.hash for commit in history.commits if commit.hash not in hashes and identity(commit) in copies}


def own_work(history: History, starter: Starter) -> OwnWork:
    given = _starter_commits(history, starter)
    others = given | _left_behind(history)
    own = {}
    for commit in history.commits:
        if commit.hash in others or commit.author.startswith(_NOT_STUDENTS):
            continue
        changes = [
            change._replace(path=below(change.path, starter.folder) or f"../{change.path}")
            for change in commit.changes or ()
            if change.old or not starter.has(below(change.path, starter.folder), history.content(change.new))
        ]
        if changes or not commit.changes:
            own[commit.hash] = replace(commit, changes=None if commit.changes is None else changes)
        else:
            given.add(commit.hash)
    return OwnWork(own, given)
