"""Files on disk, found and opened without following a link or waiting on a pipe."""

import os
import stat
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from studio.base import limits
from studio.model.submission import Skipped
from studio.submission.intake.item import LINK, SPECIAL, FoundFile, Unreadable, reason_for, too_many_entries
from studio.submission.intake.names import GIT_FOLDER, environment_content, is_clutter, tidy, under

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT. Other tags include OneDrive's ordinary files.
_CAUTIOUS_READING = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def is_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_link(status)


def _open_descriptor(path: str | Path) -> int:
    """Checks the file that was really opened, in case the name was swapped since it was listed."""
    descriptor = os.open(path, _CAUTIOUS_READING)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise Unreadable(SPECIAL)
    return descriptor


def open_regular(path: str | Path, buffering: int = -1) -> BinaryIO:
    return os.fdopen(_open_descriptor(path), "rb", buffering)


def _read(path: str | Path, size: int) -> bytes:
    """Without a file object, which costs more than reading a small file does."""
    descriptor, data = _open_descriptor(path), b""
    try:
        while len(data) < size and (block := os.read(descriptor, size - len(data))):
            data += block
    finally:
        os.close(descriptor)
    return data


def file_item(name: str, path: str | Path, status: os.stat_result) -> FoundFile | Skipped:
    if is_link(status):
        return Skipped(name, LINK, has_content=False)
    if not stat.S_ISREG(status.st_mode):
        return Skipped(name, SPECIAL, has_content=False)
    size = status.st_size
    return FoundFile(name, size, partial(_read, path, size), Path(path) if size > limits.FILE_BYTES else None)


def children(folder: str | Path, *, history: bool = False) -> list[os.DirEntry[str]]:
    """What a folder holds, sorted, without its clutter. With `history`, a `.git` folder is no clutter."""
    with os.scandir(folder) as scan:
        found = {entry.name: entry for entry in scan}
    installed = environment_content(found)
    return [
        entry
        for name, entry in sorted(found.items())
        if (history and name == GIT_FOLDER)
        or (
            name.lower() not in installed
            and not is_clutter(name, folder=entry.is_dir(follow_symlinks=False))
            and not (entry.is_symlink() and is_clutter(name, folder=True))
        )
    ]


def list_folder(name: str, path: Path, *, history: bool = False) -> Iterator[FoundFile | Skipped]:
    """Breadth first, so that a huge subfolder is what the limit cuts off."""
    waiting: deque[tuple[str, str | Path]] = deque([(name, path)])
    seen = 0
    while waiting:
        folder, place = waiting.popleft()
        try:
            entries = children(place, history=history)
        except OSError as error:
            yield Skipped(folder or path.name, reason_for(error))
            continue
        seen += len(entries)
        if seen > limits.ARCHIVE_ENTRIES:
            yield Skipped(folder or path.name, too_many_entries())
            return
        for entry in entries:
            child = under(folder, tidy(entry.name) or "_")
            try:
                status = entry.stat(follow_symlinks=False)
            except OSError as error:
                yield Skipped(child, reason_for(error))
                continue
            if is_folder(status):
                waiting.append((child, entry.path))
            else:
                yield file_item(child, entry.path, status)
