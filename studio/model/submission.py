"""What a student handed in: where it is, and its files once read."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Part:
    """A folder, a file, or one member of an archive, to be read under `name` ("" for the top)."""

    name: str
    path: Path
    member: str | None = None
    problem: str = ""
    """Why it cannot be read, if that is known beforehand: a clause, as in `Skipped.reason`."""


@dataclass(slots=True)
class Entry:
    """One student's graded attempt. Small and picklable: a worker reads the files."""

    id: str
    name: str
    parts: list[Part]
    submitted: datetime | None = None
    marked_late: bool = False
    attempt: str | None = None
    """Which attempt this is and by what rule, when there were several."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Other things that the LMS calls this student or submission, kept for export."""


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    reason: str
    """A clause such as "is a link, and links are not followed"."""
    has_content: bool = True
    """False for a link or a device: nothing of the student's went unread."""
    digest: str = field(default="", compare=False)
    """Changes when its content does, as far as that can be told."""


@dataclass(slots=True)
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)
    """Regular files by POSIX path, sorted. An archive's members are under the archive's own path."""
    skipped: list[Skipped] = field(default_factory=list)
    """What was there but was not read. Environments and caches are not listed."""
    archives: dict[str, bytes] = field(default_factory=dict)
    """The archives inside it as they are, for a project that has one among its own files."""
    history: dict[str, bytes] = field(default_factory=dict)
    """Git's data and bundles, by path. It has no settings or hooks, and a list of alternates is left empty."""
    history_skipped: list[Skipped] = field(default_factory=list)
    originals: dict[str, bytes] = field(default_factory=dict)
    """The files from which a key was taken out, as they were. They are for running, never for showing."""

    @property
    def size(self) -> int:
        return sum(len(data) for group in (self.files, self.archives, self.history) for data in group.values())

    @property
    def unread(self) -> list[Skipped]:
        """Those that may hold some of the student's work."""
        return [each for each in self.skipped if each.has_content]
