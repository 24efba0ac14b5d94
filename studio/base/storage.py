"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PARTIAL_SUFFIX = ".studio-partial"
_ABANDONED_AFTER_SECONDS = 60
_PAUSES = (0.01, 0.03, 0.1, 0.3)


def _open_unnamed(folder: Path) -> BinaryIO | None:
    """Linux has files that get their name last, so that nothing is left of one when its writer is killed."""
    with suppress(OSError):
        if flag := getattr(os, "O_TMPFILE", 0):
            return os.fdopen(os.open(folder, flag | os.O_RDWR, 0o666), "w+b")
    return None


def _give_name(stream: BinaryIO, path: Path) -> None:
    try:
        # Given a descriptor, Python calls `linkat`, which alone can follow this link.
        os.link(f"/proc/self/fd/{stream.fileno()}", path, src_dir_fd=stream.fileno())
    except OSError:
        stream.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
            copy.flush()
            os.fsync(copy.fileno())


def _remove_abandoned(folder: Path) -> None:
    for partial in folder.glob(f".*{PARTIAL_SUFFIX}"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                partial.unlink()


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while either file is open. A virus scanner or another reader soon lets go."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(pause)
    try:
        partial.replace(path)
    except PermissionError as error:
        error.strerror = f"{error.strerror}. If another program has it open, close it and try again."
        raise


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without an error.

    A `durable` file outlives a power cut, and writing one clears away what killed writers left in its folder.
    """
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident():x}-{path.name[:100]}{PARTIAL_SUFFIX}")
    try:
        unnamed = _open_unnamed(path.parent) if durable else None
        with unnamed or partial.open("wb") as stream:
            yield stream
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
            if unnamed:
                _give_name(stream, partial)
        _replace(partial, path)
    except BaseException as error:
        partial.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    if durable:
        _remove_abandoned(path.parent)


def write_atomically(path: Path, content: bytes | str, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace"))
