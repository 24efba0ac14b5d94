"""A file that has been found but not yet read, and the ways in which reading can go wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from studio.base import limits

LINK = "is a link, and links are not followed"
UNMERGED = "has a later version on a branch that was not merged"
SPECIAL = "is not a regular file"


class Unreadable(Exception):
    """The message is a clause that follows the file's name, as in `Skipped.reason`."""


@dataclass(slots=True)
class FoundFile:
    name: str
    size: int
    """As declared. `read` never returns more."""
    read: Callable[[], bytes]
    path: Path | None = None
    """Set for a file on disk, so that a large archive can be opened where it is."""
    checksum: str = ""
    """As its archive declares it."""


def megabytes(size: int) -> str:
    return f"{size / limits.MB:,.4g} MB"


def too_large(limit: int) -> str:
    return f"is larger than the limit of {megabytes(limit)}"


def too_many_entries() -> str:
    return f"holds more than the limit of {limits.ARCHIVE_ENTRIES:,} entries"


def reason_for(error: Unreadable | OSError) -> str:
    return f"could not be read ({error.strerror or error})" if isinstance(error, OSError) else str(error)
