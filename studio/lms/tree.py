"""One view of a folder and of an archive, so that a download is recognised zipped or unpacked."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from studio.base import limits
from studio.base.compression import COMPRESSED
from studio.base.errors import StudioError
from studio.model.submission import Part, Skipped
from studio.submission.intake import read_submission
from studio.submission.intake.folders import children, is_folder, is_link, open_regular
from studio.submission.intake.item import Unreadable
from studio.submission.intake.kinds import HEAD_BYTES, archive_kind, has_archive_ending
from studio.submission.intake.names import tidy, under
from studio.submission.intake.repacking import content_of, tar_as_zip
from studio.submission.intake.zips import close_shared_zips, shared_zip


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
            path, status = self.path / entry.name, entry.stat(follow_symlinks=False)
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
                path, skipped = tar_as_zip(kind, stream, self._scratch)
                self.skipped += skipped
            elif kind != "zip":
                raise Unreadable("is not a folder, a zip or a tar archive")
        if shared_zip(path).is_document:
            raise Unreadable("is a document, not a folder or an archive")
        return Node(node.name, path, "", is_folder=True)

    def _copied_out(self, archive: Path, member: str) -> Path:
        path = self._scratch()
        path.write_bytes(content_of(shared_zip(archive).item(member, member), limits.SUBMISSION_BYTES))
        return path


@contextmanager
def opening() -> Iterator[Opener]:
    with ExitStack() as cleanup:
        cleanup.callback(close_shared_zips)
        yield Opener(cleanup)
