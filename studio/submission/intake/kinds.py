"""Tells an archive by its first bytes, and knows the endings that archives' names have."""

import re

from studio.base.compression import compression_of

HEAD_BYTES = 512
PACK_COMMENT = b"One student's work, from studio pack"
"""The comment of a zip, which is also its last bytes."""

_SIGNATURE = re.compile(
    rb"(?P<zip>PK\x03\x04|PK\x05\x06|PK\x07\x08)|(?P<RAR>Rar!\x1a\x07)|(?P<sevenzip>7z\xbc\xaf\x27\x1c)"
    rb"|(?s:.{257})(?P<tar>ustar(?:\x00|  \x00))"
)
_ARCHIVE_ENDING = re.compile(r"(?i)(?<=.)\.(?:tar\.(?:gz|bz2|xz|zstd?)|tzst|zip|tar|tgz|tbz2?|txz|gz|bz2|xz|rar|7z)\Z")
# Zips that are one thing to their owner.
_PACKAGED = (".docx", ".docm", ".odt", ".xlsx", ".ods", ".pptx", ".odp", ".pages", ".epub", ".jar", ".whl")


def archive_kind(name: str, head: bytes) -> str | None:
    """`zip`, `tar`, a kind of compression, `RAR` or `7z`. None for a file that is to be kept as it is."""
    if compression := compression_of(head):
        return compression
    found = _SIGNATURE.match(head)
    if found is None or (found.lastgroup == "zip" and name.lower().endswith(_PACKAGED)):
        return None
    return "7z" if found.lastgroup == "sevenzip" else found.lastgroup


def has_archive_ending(name: str) -> bool:
    return _ARCHIVE_ENDING.search(name) is not None


def without_archive_ending(name: str) -> str:
    return _ARCHIVE_ENDING.sub("", name)
