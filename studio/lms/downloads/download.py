"""What every download is read into, and the rule for several attempts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timezone

from studio.base.text import plural
from studio.lms.times import show_time
from studio.lms.tree import Node
from studio.model.submission import Entry
from studio.submission.intake import read_submission


@dataclass
class Download:
    lms: str | None = None
    entries: list[Entry] = field(default_factory=list)
    strays: list[Node] = field(default_factory=list)
    """What belongs to no one."""
    notes: list[str] = field(default_factory=list)
    single: bool = False
    """The source is one student's work."""
    partial: dict[str, str] = field(default_factory=dict)
    """By id, a warning where the graded attempt holds less than an earlier one, or may not be the latest."""
    other_times: dict[str, list[datetime]] = field(default_factory=dict)
    """By id, when the attempts that are not graded were handed in."""
    fetch: Callable[[list[Entry]], list[str]] | None = None
    """For work that is not here yet: fills in these entries' parts, once their due times are known, and gives notes."""

    def add_latest(self, attempts: list[Entry]) -> None:
        """Exactly one attempt is graded: the latest, which is also the one that Canvas and Moodle hand over."""
        *earlier, latest = sorted(attempts, key=_order)
        self.entries.append(latest)
        if not earlier:
            return
        if latest.submitted is None or not all(attempt.submitted for attempt in earlier):
            latest.attempt = (
                f"One of {len(attempts)} attempts. Not every date could be read, so it may not be the latest."
            )
            self.notes.append(f"{latest.id} ({latest.name}): {latest.attempt}")
            self.partial[latest.id] = latest.attempt
            return
        latest.attempt = f"The latest of {len(attempts)} attempts, handed in at {show_time(latest.submitted)}."
        self.other_times[latest.id] = [attempt.submitted for attempt in earlier if attempt.submitted]
        held, most = _files_in(latest), max(map(_files_in, earlier))
        if held < most:
            self.partial[latest.id] = (
                f"It holds {plural(held, 'file')} where an earlier one holds {most}:"
                " the student may have sent only what changed."
            )
            latest.attempt += f" {self.partial[latest.id]}"
            self.notes.append(f"{latest.id} ({latest.name}): {latest.attempt}")


def _files_in(attempt: Entry) -> int:
    """With archives opened, since a zip of everything is one upload too."""
    submission = read_submission(attempt.parts)
    return len(submission.files) + len(submission.unread)


def _order(attempt: Entry) -> float:
    if attempt.submitted is None:
        return float("-inf")
    # The local zone has no say: its summer time could reorder two times that were written in another.
    return attempt.submitted.replace(tzinfo=attempt.submitted.tzinfo or timezone.utc).timestamp()
