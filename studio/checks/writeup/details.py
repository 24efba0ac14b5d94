"""Whether the agent's name, its version, the model and the date agree with the log."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timezone

from studio.model.form import Form, LogFact
from studio.model.session import Session
from studio.writeup.cues import has_cue
from studio.writeup.dates import dates_in
from studio.writeup.lines import words

_VERSION = re.compile(r"(?<![\d.])\d{1,4}(?:\.\d{1,5}){1,3}")
_TELL_NOTHING = {"cli", "code", "agent", "ai"}


def _days(session: Session) -> set[date]:
    times = [time for time in (session.started, *(event.time for event in session.events)) if time and 0 < time < 2**33]
    days = {datetime.fromtimestamp(time, timezone.utc).date() for time in (*times[:2], *times[-1:])}
    return days or set(sorted(dates_in(session.date or ""))[:2])


def log_says(fact: LogFact, session: Session) -> str | None:
    if fact == "date":
        return min(_days(session)).isoformat() if _days(session) else None
    return {"agent": session.agent, "version": session.agent_version, "model": session.model}[fact]


def _names_agent(text: str, session: Session) -> bool:
    own = {*words(session.agent or ""), *words(session.format)[:1]} - _TELL_NOTHING
    said = words(text)
    return bool(own & {*said, *map("".join, zip(said, said[1:], strict=False))})


def agrees(fact: LogFact, text: str, session: Session) -> bool:
    if fact == "agent":
        return _names_agent(text, session)
    if fact == "version":
        own = _VERSION.findall(session.agent_version or "") or [session.agent_version or ""]
        return any(f"{own[0]}.".startswith(f"{each}.") for each in _VERSION.findall(text)) or own[0] in text.split()
    if fact == "date":
        # A log keeps its times in UTC, and the student's day may be the next or the last.
        return any(abs((said - day).days) <= 1 for day in _days(session) for said in dates_in(text, day.year))
    model = set(words(session.model or ""))
    return 2 * len(model & set(words(text))) > len(model)


def is_of_its_kind(fact: LogFact, text: str) -> bool:
    """For a log that does not say: it is at least a date, or a version."""
    if fact == "date":
        return bool(dates_in(text, 2000))
    return any(map(str.isdecimal, text)) if fact == "version" else bool(words(text))


def is_stated(fact: LogFact, text: str, form: Form) -> bool:
    """The text plainly holds some date, some version or some agent's name."""
    if fact == "version":
        return any(each.count(".") > 1 and not dates_in(each) for each in _VERSION.findall(text))
    return bool(dates_in(text)) if fact == "date" else fact == "agent" and has_cue(form, "names.agents", text)


def contradicts(fact: LogFact, text: str, sessions: Sequence[Session], form: Form) -> bool:
    """For an answer that agrees with no log: it is plainly another value. Students often name the model instead."""
    of_models = {word for session in sessions for word in words(session.model or "") if word.isalpha()}
    return is_stated(fact, text, form) and (fact == "date" or of_models.isdisjoint(words(text)))
