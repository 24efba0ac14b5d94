"""Whether work is late, and what that costs. Only a recorded time can cost points."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from studio.base.text import clip, plural
from studio.lms.aliases import LMS_DUE, LMS_EXTENSION, identifiers
from studio.lms.times import parse_time, show_time
from studio.model.rubric import Deadline
from studio.model.submission import Entry


@dataclass(frozen=True)
class Lateness:
    message: str
    penalty_percent: float = 0


def lateness(entry: Entry, deadline: Deadline) -> Lateness | None:
    extension = _extension(entry, deadline)
    due = extension or deadline.due
    if due is None or entry.submitted is None:
        return Lateness(_marked_late(entry, extension, deadline)) if entry.marked_late else None
    delay = _delay(entry.submitted, due)
    if delay.total_seconds() <= deadline.grace_minutes * 60:
        return None
    extended = extension and (deadline.due or _granted(entry, deadline))
    message = (
        f"Handed in at {show_time(entry.submitted)}, {_in_words(delay)} after the "
        f"{'extended ' if extended else ''}due time of {show_time(due)}."
    )
    if not _granted(entry, deadline) and not entry.marked_late and LMS_EXTENSION in entry.aliases:
        return Lateness(f"{message} The LMS shows an extension that may cover it, so no penalty is taken.")
    days = math.ceil(delay / timedelta(days=1))
    penalty = min(days * deadline.penalty_percent_per_day, deadline.max_penalty_percent, 100)
    return Lateness(f"{message} The penalty is {penalty:g}%." if penalty else message, penalty)


def _extension(entry: Entry, deadline: Deadline) -> datetime | None:
    """The rubric's, or else the LMS's due time for this student if that is later than the class's."""
    own = parse_time(entry.aliases.get(LMS_DUE, ""))
    later = own and (deadline.due is None or _delay(own, deadline.due).total_seconds() > 0)
    return _granted(entry, deadline) or (own if later else None)


def _granted(entry: Entry, deadline: Deadline) -> datetime | None:
    if entry.id in deadline.extensions:
        return deadline.extensions[entry.id]
    known = identifiers(entry.aliases) | {entry.id.casefold()}
    return next((due for student, due in deadline.extensions.items() if student.casefold() in known), None)


def _delay(submitted: datetime, due: datetime) -> timedelta:
    if (submitted.tzinfo is None) != (due.tzinfo is None):
        submitted, due = submitted.replace(tzinfo=None), due.replace(tzinfo=None)
    # Work due at 23:59 is on time for the whole of that minute.
    return submitted.replace(second=submitted.second if due.second else 0, microsecond=0) - due


def _marked_late(entry: Entry, extension: datetime | None, deadline: Deadline) -> str:
    message = "The LMS marks this as late."
    if entry.submitted:
        message += f" It was handed in at {show_time(entry.submitted)}."
    elif extension:
        message += f" It gives no time to compare with the extension to {show_time(extension)}."
    if deadline.penalty_percent_per_day:
        message += " How late is not known, so no penalty is taken."
    return message


def _in_words(delay: timedelta) -> str:
    hours, minutes = divmod(math.ceil(delay.total_seconds() / 60), 60)
    counts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(plural(count, unit) for unit, count in counts.items() if count)


def deadline_notes(entries: list[Entry], deadline: Deadline) -> list[str]:
    """Ways in which the settings will not do what whoever wrote them expects."""
    notes = []
    known = {name for entry in entries for name in (entry.id.casefold(), *identifiers(entry.aliases))}
    if unknown := [student for student in deadline.extensions if student.casefold() not in known]:
        notes.append(f"These extensions match no submission: {', '.join(unknown)}.")
    if deadline.due is None:
        return notes
    times = [entry.submitted for entry in entries if entry.submitted]
    if untimed := [entry.id for entry in entries if not entry.submitted]:
        which = f" ({clip(', '.join(untimed), 300)})" if times else ""
        notes.append(
            f"No hand-in time is known for {plural(len(untimed), 'submission')}{which}, "
            "so the due date is not applied there."
        )
    if any((time.tzinfo is None) != (deadline.due.tzinfo is None) for time in times):
        notes.append(
            "Of the due date and the LMS's times only one has a zone, so they are compared as written "
            f"(due {show_time(deadline.due)}; handed in, for example, {show_time(times[0])})."
        )
    return notes
