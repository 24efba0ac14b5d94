"""Tar files, once any compression is taken off."""

import io
import tarfile
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from studio.base import limits
from studio.model.submission import Skipped
from studio.submission.intake.item import LINK, SPECIAL, FoundFile, Unreadable, too_many_entries
from studio.submission.intake.names import in_git_folders, tidy, under, without_clutter

_HEADER_DAMAGE = (tarfile.TarError, ValueError, OverflowError, IndexError, RecursionError)
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


class _Headers(io.RawIOBase):
    """What `tarfile` reads. It would load a header of any size, and older Pythons hang on a long run of digits."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        if not 0 <= size <= limits.MB:
            raise tarfile.ReadError
        block = self._stream.read(size)
        if size > tarfile.BLOCKSIZE and b"0" * 100 in block.translate(_DIGITS_AS_ZEROS):
            raise tarfile.ReadError
        return block

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()


class Tar:
    """An uncompressed tar, listed as far as it is sound. A folder's name ends in `/`."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._members: dict[str, tarfile.TarInfo] = {}
        self.entry_count = 0
        self.problem: str | None = None
        """Why the list stops early, if it does."""
        try:
            self._list()
        except _HEADER_DAMAGE:
            self.problem = "is a damaged or incomplete tar file"
        self.names = without_clutter(list(self._members))

    def _list(self) -> None:
        self._stream.seek(0)
        with tarfile.open(fileobj=_Headers(self._stream), mode="r:", encoding="utf-8") as archive:
            for info in archive:
                self.entry_count += 1
                if self.entry_count > limits.ARCHIVE_ENTRIES:
                    self.problem = too_many_entries()
                    return
                if info.size < 0:
                    raise tarfile.ReadError
                # Appending is how a tar is updated, so a later member replaces an earlier one.
                if name := tidy(info.name):
                    self._members[f"{name}/" if info.isdir() else name] = info
            # `tarfile` takes a bad header for the end. The true end is a block of zeros.
            self._stream.seek(archive.offset)
            if self._stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError

    def items(self, name: str) -> Iterator[FoundFile | Skipped]:
        return (self.item(under(name, member), member) for member in self.names if not member.endswith("/"))

    @property
    def git_files(self) -> list[str]:
        return in_git_folders(self._members, set(self.names))

    def git_items(self, name: str) -> Iterator[FoundFile | Skipped]:
        return (self.item(under(name, member), member) for member in self.git_files)

    def item(self, name: str, member: str) -> FoundFile | Skipped:
        info = self._members[member]
        if info.issym() or info.islnk():
            return Skipped(name, LINK, has_content=False)
        if not info.isreg() or info.issparse():
            return Skipped(name, SPECIAL, has_content=info.issparse())
        return FoundFile(name, info.size, partial(self._read, info))

    def _read(self, info: tarfile.TarInfo) -> bytes:
        self._stream.seek(info.offset_data)
        data = self._stream.read(info.size)
        if len(data) < info.size:
            raise Unreadable("is cut short in the tar file")
        return data
