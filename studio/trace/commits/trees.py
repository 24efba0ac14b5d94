"""The files of a commit, and how they differ from another's."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dulwich.errors import ObjectFormatException
from dulwich.objects import parse_tree

from studio.base import limits
from studio.base.errors import LimitError
from studio.trace.commits.objects import ObjectStore

_FOLDER, _FILE, _SUBMODULE = 0o04, 0o10, 0o16
_LONGEST_PATH = 4096
_REMEMBERED = 2_000
_Listing = dict[tuple[bytes, bool], tuple[int, bytes]]


class TreeEntry(NamedTuple):
    """What a path holds. Its permissions are left out, since changing them is no edit."""

    type: int
    hash: str

    @property
    def is_file(self) -> bool:
        return self.type == _FILE

    @property
    def is_submodule(self) -> bool:
        return self.type == _SUBMODULE


class FileChange(NamedTuple):
    path: str
    old: TreeEntry | None
    new: TreeEntry | None


class MissingTree(Exception):
    """The repository does not hold the list of some folder's files."""


class Trees:
    def __init__(self, store: ObjectStore) -> None:
        self._store = store
        self._listings: dict[str, _Listing] = {}
        self._compared = 0

    def _listing(self, name: str | None) -> _Listing:
        if name is None:
            return {}
        if name not in self._listings:
            data = self._store.get(name, "tree")
            if data is None:
                raise MissingTree
            if len(self._listings) > _REMEMBERED:
                self._listings.clear()
            try:
                entries = parse_tree(data, self._store.hash_bytes)
                self._listings[name] = {(part, mode >> 12 == _FOLDER): (mode >> 12, sha) for part, mode, sha in entries}
            except (ObjectFormatException, ValueError):
                raise MissingTree from None
        return self._listings[name]

    def differences(self, old: str | None, new: str) -> Iterator[FileChange]:
        """`changes`, as far as they can be listed."""
        with suppress(MissingTree, LimitError):
            yield from self.changes(old, new)

    def changes(self, old: str | None, new: str | None) -> Iterator[FileChange]:
        """Between two trees. A folder that is the same in both is not opened."""
        pending = [("", old, new)]
        while pending:
            folder, old, new = pending.pop()
            before, after = self._listing(old), self._listing(new)
            differing = {key for key, _ in before.items() ^ after.items()}
            # A few folders that hold each other many times over would list files for ever.
            self._compared += len(differing) + (len(before) + len(after)) // 100
            if self._compared > limits.HISTORY_CHANGES:
                raise LimitError(f"more than {limits.HISTORY_CHANGES:,} changes to files")
            for key in sorted(differing):
                path = folder + key[0].decode("utf-8", "replace")
                if len(path) > _LONGEST_PATH:
                    raise LimitError(f"a path of more than {_LONGEST_PATH:,} characters")
                was, now = (
                    TreeEntry(side[key][0], side[key][1].decode()) if key in side else None for side in (before, after)
                )
                if key[1]:
                    pending.append((f"{path}/", was.hash if was else None, now.hash if now else None))
                else:
                    yield FileChange(path, was, now)
