"""Single compressed streams: gzip, bzip2, xz and zstd. Nothing is expanded past a stated size."""

import io
import re
from typing import BinaryIO, cast

from studio.base import limits
from studio.base.errors import LimitError, StudioError

_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\x00)|(?P<zstd>\x28\xb5\x2f\xfd)"
)
COMPRESSED = tuple(_SIGNATURE.groupindex)
_BLOCK = 1 << 16


def compression_of(head: bytes) -> str | None:
    found = _SIGNATURE.match(head)
    return found.lastgroup if found else None


class Expanding:
    """A compressed stream, read from its start."""

    def __init__(self, kind: str, stream: BinaryIO) -> None:
        import bz2
        import gzip
        import lzma
        import zlib

        stream.seek(0)
        self._damage: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error, lzma.LZMAError)
        self._source: io.BufferedIOBase
        if kind == "zstd":
            import zstandard

            # A log may have one frame for each batch of events.
            reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True, closefd=False)
            self._source, self._damage = cast(io.BufferedIOBase, reader), (zstandard.ZstdError,)
        elif kind == "gzip":
            self._source = gzip.GzipFile(fileobj=stream, mode="rb")
        else:
            self._source = (bz2.BZ2File if kind == "bzip2" else lzma.LZMAFile)(stream)

    def copy_up_to(self, target: BinaryIO, size: int) -> bool:
        """Copies until the end or just past `size` bytes. False if damage cut it short; what came before is kept."""
        try:
            while target.tell() <= size and (block := self._source.read1(_BLOCK)):
                target.write(block)
        except self._damage as error:
            if isinstance(error, OSError) and error.errno:
                raise
            return False
        return True


def log_too_large() -> LimitError:
    return LimitError(f"holds more than {limits.LOG_BYTES // limits.MB} MB, the limit for a log")


def expand(data: bytes) -> tuple[bytes, bool]:
    """The content of a compressed log, any other file as it is, and whether all of it could be read."""
    if (kind := compression_of(data)) is None:
        return data, True
    content = io.BytesIO()
    whole = Expanding(kind, io.BytesIO(data)).copy_up_to(content, limits.LOG_BYTES)
    if content.tell() > limits.LOG_BYTES:
        raise log_too_large()
    if not content.tell():
        raise StudioError("is compressed, but is empty or damaged")
    return content.getvalue(), whole
