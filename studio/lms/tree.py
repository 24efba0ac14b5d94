"""One view of a folder and of an archive, so that a download is recognised zipped or unpacked."""

import errno
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from studio.base import limits
from studio.base.errors import StudioError
from studio.model.submission import Part, Skipped
from studio.submission.intake import read_submission
from studio.submission.intake.folders import children, is_folder, is_link, open_regular
from studio.submission.intake.item import Item, Unreadable, too_large
from studio.submission.intake.kinds import COMPRESSED, HEAD_BYTES, archive_kind, has_archive_ending
from studio.submission.intake.names import tidy, under
from studio.submission.intake.zips import close_shared_zips, shared_zip

_LONGEST_NAME = 16_000  # a zip has 16 bits for a name's length in bytes; a tar has no bound


@dataclass(frozen=True, slots=True)
class Node:
    """A file or folder: on disk at `path`, or the `member` of the zip there."""

    name: str
    path: Path
    member: str | None = None
    is_folder: bool = False
    is_link: bool = False
    ignored: frozenset[Path] = frozenset()
    """Paths that lie among the submissions but are no part of them."""

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and has_archive_ending(self.name)

    @property
    def is_from_pack(self) -> bool:
        """It is a zip, opened as a folder, that `studio pack` made."""
        return self.member == "" and shared_zip(self.path).is_from_pack

    def children(self) -> list["Node"]:
        if not self.is_folder:
            return []
        return self._on_disk() if self.member is None else self._in_zip(self.member)

    def _on_disk(self) -> list["Node"]:
        nodes = []
        for entry in children(self.path):
            path, status = Path(entry.path), entry.stat(follow_symlinks=False)
            if path not in self.ignored:
                name = tidy(entry.name).replace("/", "_") or "_"
                nodes.append(Node(name, path, None, is_folder(status), is_link(status), self.ignored))
        return nodes

    def _in_zip(self, folder: str) -> list["Node"]:
        steps = {member[len(folder) :].partition("/")[:2] for member in shared_zip(self.path).names_under(folder)}
        return [Node(name, self.path, folder + name + slash, bool(slash)) for name, slash in sorted(steps) if name]

    def parts(self, name: str = "") -> list[Part]:
        """What reads this node under `name`."""
        if self.member is None and any(self.path in path.parents for path in self.ignored):
            return [part for child in self.children() for part in child.parts(under(name, child.name))]
        if self.member == "":
            return [Part(name, self.path)]
        return [Part(name, self.path, self.member)]

    def read(self) -> bytes:
        """A plain file's content, or nothing if it cannot be read."""
        return read_submission(self.parts(self.name)).files.get(self.name, b"")


class Opener:
    """Opens archives as folders. One that has no index to seek by is copied to a scratch zip, member by member."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self.skipped: list[Skipped] = []

    def _scratch(self) -> Path:
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="studio-"))
        # Windows cannot remove a file that is open.
        self._cleanup.callback(close_shared_zips)
        return Path(folder) / "archive"

    def as_folder(self, node: Node) -> Node:
        """Raises `Unreadable` for anything but a folder, a sound zip or a sound tar."""
        try:
            return node if node.is_folder else self._opened(node)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            # Not the archive's fault, so no caller may take it for a file that cannot be opened.
            raise StudioError(
                f"{node.name} could not be unpacked in {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space there, or set TMPDIR to another folder."
            ) from error

    def _opened(self, node: Node) -> Node:
        path = node.path if node.member is None else self._copied_out(node.path, node.member)
        with open_regular(path) as stream:
            kind = archive_kind(node.name, stream.read(HEAD_BYTES))
            if kind == "tar" or kind in COMPRESSED:
                path = self._tar_as_zip(kind, stream)
            elif kind != "zip":
                raise Unreadable("is not a folder, a zip or a tar archive")
        if shared_zip(path).is_document:
            raise Unreadable("is a document, not a folder or an archive")
        return Node(node.name, path, "", is_folder=True)

    def _copied_out(self, archive: Path, member: str) -> Path:
        path = self._scratch()
        path.write_bytes(_content(shared_zip(archive).item(member, member), limits.SUBMISSION_BYTES))
        return path

    def _tar_as_zip(self, kind: str, stream: BinaryIO) -> Path:
        from studio.submission.intake.tars import copy_up_to, expanding

        if kind == "tar":
            return self._repacked(stream)
        stream.seek(0)
        source = expanding(kind, stream)
        with self._scratch().open("w+b") as plain:
            for size in (HEAD_BYTES, limits.CLASS_TAR_BYTES):
                if not copy_up_to(source, plain, size):
                    raise Unreadable(f"is a damaged or incomplete {kind} file")
                end = plain.tell()
                plain.seek(0)
                if archive_kind("", plain.read(HEAD_BYTES)) != "tar":
                    raise Unreadable("is one compressed file, not an archive")
                plain.seek(end)
            if end > limits.CLASS_TAR_BYTES:
                raise Unreadable(f"{too_large(limits.CLASS_TAR_BYTES)} when unpacked")
            return self._repacked(plain)

    def _repacked(self, stream: BinaryIO) -> Path:
        from studio.submission.intake.tars import Tar

        archive, path = Tar(stream), self._scratch()
        if archive.problem:
            raise Unreadable(archive.problem)
        with zipfile.ZipFile(path, "w") as target:
            for name in archive.names:
                try:
                    data = b"" if name.endswith("/") else _content(archive.item(name, name), limits.FILE_BYTES)
                except Unreadable as error:
                    self.skipped.append(Skipped(name, str(error)))
                else:
                    target.writestr(name[:_LONGEST_NAME], data)
        return path


def _content(item: Item | Skipped, limit: int) -> bytes:
    if isinstance(item, Skipped):
        raise Unreadable(item.reason)
    if item.size > limit:
        raise Unreadable(too_large(limit))
    return item.read()


@contextmanager
def opening() -> Iterator[Opener]:
    with ExitStack() as cleanup:
        cleanup.callback(close_shared_zips)
        yield Opener(cleanup)
