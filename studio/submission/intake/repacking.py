"""Copies a class's tar to a zip, since workers each need one student's members and a tar has no index."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from studio.base import limits
from studio.base.compression import Expanding
from studio.model.submission import Skipped
from studio.submission.intake.item import FoundFile, Unreadable, too_large
from studio.submission.intake.kinds import HEAD_BYTES, archive_kind
from studio.submission.intake.tars import Tar

_LONGEST_NAME = 16_000  # a zip has 16 bits for a name's length in bytes; a tar has no bound


def content_of(item: FoundFile | Skipped, limit: int) -> bytes:
    if isinstance(item, Skipped):
        raise Unreadable(item.reason)
    if item.size > limit:
        raise Unreadable(too_large(limit))
    return item.read()


def tar_as_zip(kind: str, stream: BinaryIO, scratch: Callable[[], Path]) -> tuple[Path, list[Skipped]]:
    """The zip, at a path that `scratch` gives, and the members that it lacks."""
    if kind == "tar":
        return _repacked(stream, scratch())
    source = Expanding(kind, stream)
    with scratch().open("w+b") as plain:
        for size in (HEAD_BYTES, limits.CLASS_TAR_BYTES):
            if not source.copy_up_to(plain, size):
                raise Unreadable(f"is a damaged or incomplete {kind} file")
            end = plain.tell()
            plain.seek(0)
            if archive_kind("", plain.read(HEAD_BYTES)) != "tar":
                raise Unreadable("is one compressed file, not an archive")
            plain.seek(end)
        if end > limits.CLASS_TAR_BYTES:
            raise Unreadable(f"{too_large(limits.CLASS_TAR_BYTES)} when unpacked")
        return _repacked(plain, scratch())


def _repacked(stream: BinaryIO, path: Path) -> tuple[Path, list[Skipped]]:
    archive, skipped = Tar(stream), []
    if archive.problem:
        raise Unreadable(archive.problem)
    with zipfile.ZipFile(path, "w") as target:
        for name in (*archive.names, *archive.git_files):
            try:
                data = b"" if name.endswith("/") else content_of(archive.item(name, name), limits.FILE_BYTES)
            except Unreadable as error:
                skipped.append(Skipped(name, str(error)))
            else:
                target.writestr(name[:_LONGEST_NAME], data)
    return path, skipped
