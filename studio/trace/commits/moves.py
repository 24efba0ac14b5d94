"""Where the project lay at each commit, since a student may rename its folder or move it up or down."""

from collections import defaultdict
from collections.abc import Callable
from posixpath import join
from typing import TYPE_CHECKING

from studio.trace.commits.history import GitCommit, History
from studio.trace.commits.repositories import below

if TYPE_CHECKING:
    from studio.trace.commits.trees import FileChange, TreeEntry

_MOST_MOVES, _DEEPEST = 10, 8


class Moves:
    def __init__(self, history: History, folder: str, marks: Callable[[str], bool]) -> None:
        """`folder` is where the project lies now. A move keeps at least half of the files whose names `marks` takes."""
        self._history, self._marks = history, marks
        self._folders: dict[str, str] = {}
        self._carried: set[tuple[str, FileChange]] = set()
        self._left: set[FileChange] = set()
        earlier = history.commits
        for _ in range(_MOST_MOVES):
            if (move := self._last_move(earlier, folder)) is None:
                break
            commit, origin = move
            self._note_carried(commit, earlier, origin, folder)
            since = {commit.hash}
            for each in earlier:
                if not since.isdisjoint(each.parents):
                    since.add(each.hash)
            self._folders |= dict.fromkeys(since, folder)
            earlier, folder = [each for each in earlier if each.hash not in since], origin
        self._first = folder

    def folder_at(self, commit: GitCommit) -> str:
        return self._folders.get(commit.hash, self._first)

    def only_moves(self, commit: GitCommit, change: "FileChange") -> bool:
        return change in self._left or (commit.hash, change) in self._carried

    def _last_move(self, commits: list[GitCommit], folder: str) -> tuple[GitCommit, str] | None:
        """The old files may go in another commit. If they stay, this is a copy, as of last week's work."""
        origins: defaultdict[tuple[str, TreeEntry], list[str]] = defaultdict(list)
        found = None
        for commit in commits:
            came_from: defaultdict[str, set[str]] = defaultdict(set)
            for path, old, new in commit.changes or ():
                if new and not old and (name := below(path, folder)) and self._marks(name):
                    for origin in origins.get((name, new), ()):
                        came_from[origin].add(name)
            came_from.pop(folder, None)
            if came_from:
                origin = max(came_from, key=lambda each: len(came_from[each]))
                if 2 * len(came_from[origin]) >= self._marks_in(commit, folder, origin):
                    found = commit, origin
            for path, _, new in commit.changes or ():
                if new and path not in self._history.head_versions:
                    parts = path.split("/", _DEEPEST)
                    for depth in range(len(parts)):
                        origins["/".join(parts[depth:]), new].append("/".join(parts[:depth]))
        return found

    def _marks_in(self, commit: GitCommit, folder: str, origin: str) -> int:
        """The old folder may lie in the new one, and still be there."""
        inside = origin if below(origin, folder) else None
        paths = (path for path, _ in self._history.versions(commit) if not (inside and below(path, inside)))
        return sum(self._marks(name) for path in paths if (name := below(path, folder)))

    def _note_carried(self, commit: GitCommit, commits: list[GitCommit], origin: str, folder: str) -> None:
        latest: dict[str, TreeEntry] = {}
        for each in commits[: commits.index(commit)]:
            latest |= {path: new for path, _, new in each.changes or () if new}
        for change in commit.changes or ():
            if (name := below(change.path, folder)) and (old := latest.get(path := join(origin, name))):
                self._left.add(change._replace(path=path, old=old, new=None))
                if old == change.new:
                    self._carried.add((commit.hash, change))
