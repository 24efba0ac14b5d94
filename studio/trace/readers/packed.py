"""Compressed logs, and the archives that a person may point `studio show` or `studio capture` at."""

import io
from collections.abc import Iterator
from typing import IO

from studio.base import limits
from studio.base.errors import LimitError, StudioError

_ZSTD = b"\x28\xb5\x2f\xfd"
_ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b\x08"
_TAR_MARK = slice(257, 262)
_CHUNK = 1 << 16


def too_large() -> LimitError:
    return LimitError(f"holds more than {limits.CAPTURE_BYTES // limits.MB} MB, the limit for a capture")


def expand(data: bytes) -> tuple[bytes, bool]:
    """The content of a zstd or gzip file, any other as it is, and whether all of it could be read."""
    if not data.startswith((_ZSTD, _GZIP)):
        return data, True
    import gzip
    import zlib

    import zstandard

    # dsh writes one frame for each batch of events, and a crash can tear the last.
    stream = (
        zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data), read_across_frames=True)
        if data.startswith(_ZSTD)
        else gzip.GzipFile(fileobj=io.BytesIO(data))
    )
    content = io.BytesIO()
    try:
        while chunk := stream.read1(_CHUNK):
            content.write(chunk)
            if content.tell() > limits.CAPTURE_BYTES:
                raise too_large()
    except (zstandard.ZstdError, zlib.error, EOFError, OSError):
        if content.tell():
            return content.getvalue(), False
    if not content.tell():
        raise StudioError("is compressed, but is empty or damaged")
    return content.getvalue(), True


def members(name: str, data: bytes) -> dict[str, bytes] | None:
    """The files of a zip or tar, under the archive's own name; `None` for any other file."""
    if data.startswith(_GZIP):
        data = expand(data)[0]
    if not data.startswith(_ZIP) and data[_TAR_MARK] != b"ustar":
        return None
    import lzma
    import tarfile
    import zipfile
    import zlib

    files: dict[str, bytes] = {}
    room = limits.CAPTURE_BYTES
    try:
        for count, (path, stream) in enumerate(_zipped(data) if data.startswith(_ZIP) else _tarred(data)):
            if count >= limits.SUBMISSION_FILES:
                raise LimitError(f"holds more than {limits.SUBMISSION_FILES:,} files, the limit")
            content = files[f"{name}/" + path.replace("\\", "/").removeprefix("./")] = stream.read(room + 1)
            room -= len(content)
            if room < 0:
                raise too_large()
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        raise StudioError("is an archive that is damaged or has a password") from None
    return files


def _zipped(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for info in archive.infolist():
            if not info.filename.endswith("/"):
                with archive.open(info) as stream:
                    yield info.filename, stream


def _tarred(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    import tarfile

    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for info in archive:
            if info.isfile() and (stream := archive.extractfile(info)):
                yield info.name, stream
