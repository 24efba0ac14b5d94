"""Zip files from any system."""

import bz2
import copy
import io
import lzma
import os
import stat
import struct
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from studio.base import limits
from studio.model.submission import Skipped
from studio.submission.intake.folders import open_regular
from studio.submission.intake.item import LINK, FoundFile, Unreadable, too_many_entries
from studio.submission.intake.kinds import PACK_COMMENT
from studio.submission.intake.names import decode_name, in_git_folders, tidy, under, unused, without_clutter

_ENCRYPTED, _UTF8_NAME, _UNICODE_PATH_FIELD = 0x1, 0x800, 0x7075
_DIRECTORY_RECORD, _SMALLEST_RECORD, _DIRECTORY_TAIL = b"PK\x01\x02", 46, 64 * limits.MB
# `zipfile` reports damage in all of these ways.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, OSError, ValueError, OverflowError)
_DOCUMENT_MARKS = ("[Content_Types].xml", "META-INF/manifest.xml")


class Zip:
    """An open zip, with its members under tidy names and without clutter. A folder's name ends in `/`."""

    def __init__(self, stream: BinaryIO) -> None:
        _refuse_crowded(stream)
        try:
            self._archive = zipfile.ZipFile(stream)
        except (*_DAMAGE, NotImplementedError):
            raise Unreadable("is a damaged or incomplete zip file") from None
        self.entry_count = len(self._archive.infolist())
        self._members = _by_name(self._archive.infolist())
        self.names = without_clutter(list(self._members))

    @property
    def is_document(self) -> bool:
        """Word, Excel and OpenDocument files are zips."""
        return any(mark in self._members for mark in _DOCUMENT_MARKS)

    @property
    def is_from_pack(self) -> bool:
        return self._archive.comment == PACK_COMMENT

    def names_under(self, folder: str) -> Iterator[str]:
        return _under(folder, self.names)

    def items(self, name: str, folder: str = "") -> list[FoundFile | Skipped]:
        """The files in `folder`, renamed to lie under `name`."""
        files = (member for member in self.names_under(folder) if not member.endswith("/"))
        return [self.item(under(name, member[len(folder) :]), member) for member in files]

    @cached_property
    def _git_files(self) -> list[str]:
        return sorted(in_git_folders(self._members, set(self.names)))

    def git_items(self, name: str, folder: str = "") -> list[FoundFile | Skipped]:
        """Likewise for what its `.git` folders hold."""
        return [self.item(under(name, member[len(folder) :]), member) for member in _under(folder, self._git_files)]

    def item(self, name: str, member: str) -> FoundFile | Skipped:
        info = self._members.get(member)
        if info is None:
            return Skipped(name, "is no longer in the archive")
        if stat.S_ISLNK(info.external_attr >> 16):
            return Skipped(name, LINK, has_content=False)
        checksum = f"{info.CRC:08x}{info.file_size:x}"
        if info.flag_bits & _ENCRYPTED:
            return Skipped(name, "is encrypted; it has to be zipped without a password", digest=checksum)
        return FoundFile(name, info.file_size, partial(self._read, info), checksum=checksum)

    def _read(self, info: zipfile.ZipInfo) -> bytes:
        try:
            if info.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
                return self._read_capped(info)
            if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with self._archive.open(info) as member:
                    # One byte more reaches the end, where the checksum exposes an understated size.
                    return member.read(info.file_size + 1)
        except (*_DAMAGE, RuntimeError):
            raise Unreadable("is damaged in the zip file") from None
        raise Unreadable(f"is compressed by a method that is not read (zip method {info.compress_type})")

    def _read_capped(self, info: zipfile.ZipInfo) -> bytes:
        """`zipfile` expands bzip2 and LZMA without a cap, so take the raw bytes and expand them here."""
        stored = copy.copy(info)
        stored.compress_type, stored.file_size = zipfile.ZIP_STORED, info.compress_size
        del stored.CRC
        with self._archive.open(stored) as member:
            raw = member.read(2 * info.file_size + 1024)
        if info.compress_type == zipfile.ZIP_BZIP2:
            data = bz2.BZ2Decompressor().decompress(raw, info.file_size)
        else:
            # Zip's header is a version, a length and five bytes of settings; the .lzma one is those and a size.
            alone = raw[4:9] + b"\xff" * 8 + raw[9:]
            data = lzma.LZMADecompressor(lzma.FORMAT_ALONE, limits.SUBMISSION_BYTES).decompress(alone, info.file_size)
        if zlib.crc32(data) != info.CRC:
            raise zipfile.BadZipFile
        return data


def _under(folder: str, names: list[str]) -> Iterator[str]:
    following = (names[index] for index in range(bisect_left(names, folder), len(names)))
    return takewhile(lambda name: name.startswith(folder), following)


def _refuse_crowded(stream: BinaryIO) -> None:
    """`zipfile` parses every directory record, whatever count is declared, so count them first."""
    size = stream.seek(0, io.SEEK_END)
    if size > limits.ARCHIVE_ENTRIES * _SMALLEST_RECORD:
        stream.seek(max(0, size - _DIRECTORY_TAIL))
        blocks = iter(partial(stream.read, limits.MB), b"")
        if sum(block.count(_DIRECTORY_RECORD) for block in blocks) > limits.ARCHIVE_ENTRIES:
            raise Unreadable(too_many_entries())


def _unicode_path(extra: bytes) -> bytes | None:
    """Info-ZIP and WinRAR put the true name in an extra field, after a version and a checksum."""
    position = 0
    while position + 4 <= len(extra):
        field, length = struct.unpack_from("<HH", extra, position)
        if field == _UNICODE_PATH_FIELD:
            return extra[position + 9 : position + 4 + length]
        position += 4 + length
    return None


def _spelled(info: zipfile.ZipInfo) -> str:
    name = info.orig_filename
    if not info.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 without saying so; Windows writes its DOS code page.
        name = decode_name(_unicode_path(info.extra) or name.encode("cp437"), "cp437")
    return name.partition("\0")[0]


def _by_name(infos: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Of two different members with one name, the later keeps it, as it would on unpacking. Both are read."""
    members: dict[str, zipfile.ZipInfo] = {}
    spelled = [(_spelled(info), info) for info in reversed(infos)]
    repeats = 0
    # A name that had to be stripped of `..` yields to one that had not.
    for raw, info in sorted(spelled, key=lambda pair: ".." in pair[0]):
        name = tidy(raw)
        if name and raw.endswith(("/", "\\")):
            members[f"{name}/"] = info
        elif name and members.setdefault(name, info).CRC != info.CRC:
            repeats += 1
            members[unused(name, members, repeats + 1)] = info
    return members


_open_zips: dict[Path, tuple[tuple[int, int, int], BinaryIO, Zip]] = {}


def shared_zip(path: Path) -> Zip:
    """A class's download, kept open so that its directory is parsed once and not for each student.

    A forked worker opens its own, since an inherited file would share its position with every other process.
    """
    status = path.stat()
    stamp = (os.getpid(), status.st_size, status.st_mtime_ns)
    if path not in _open_zips or _open_zips[path][0] != stamp:
        close_shared_zips()
        stream = open_regular(path, buffering=0)
        try:
            _open_zips[path] = (stamp, stream, Zip(stream))
        except BaseException:
            stream.close()
            raise
    return _open_zips[path][2]


def close_shared_zips() -> None:
    while _open_zips:
        _open_zips.popitem()[1][1].close()
