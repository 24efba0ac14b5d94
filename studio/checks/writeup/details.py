"""Whether the agent's name, its version, the model and the date agree with the log."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, timezone
from itertools import pairwise

from studio.base.text import clip, one_line
from studio.facts import Facts
from studio.model.form import Field, Form, LogFact, Section
from studio.model.session import Session
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.claims import LinkedWriteup
from studio.writeup.cues import cue_pattern
from studio.writeup.dates import dates_in
from studio.writeup.fields import FieldAnswer
from studio.writeup.lines import words

_VERSION = re.compile(r"(?<![\d.])\d{1,4}(?:\.\d{1,5}){1,3}")
_TELL_NOTHING = {"cli", "code", "agent", "ai"}
_DAYS_TO_WRITE = 30


def _days(session: Session) -> set[date]:
    times = [time for time in (session.started, *(event.time for event in session.events)) if time and 0 < time < 2**33]
    days = {datetime.fromtimestamp(time, timezone.utc).date() for time in (*times[:2], *times[-1:])}
    return days or set(sorted(dates_in(session.date or ""))[:2])


def _log_says(fact: LogFact, session: Session) -> str | None:
    if fact == "date":
        return min(_days(session)).isoformat() if _days(session) else None
    return {"agent": session.agent, "version": session.agent_version, "model": session.model}[fact]


def _names_agent(text: str, session: Session) -> bool:
    own = {*words(session.agent or ""), *words(session.format)[:1]} - _TELL_NOTHING
    said = words(text)
    return bool(own & {*said, *map("".join, pairwise(said))})


def _agrees(fact: LogFact, text: str, session: Session) -> bool:
    if fact == "agent":
        return _names_agent(text, session)
    if fact == "version":
        own = _VERSION.findall(session.agent_version or "") or [session.agent_version or ""]
        said = _VERSION.findall(unicodedata.normalize("NFKC", text))
        return any(f"{own[0]}.".startswith(f"{each}.") for each in said) or own[0] in text.split()
    if fact == "date":
        # A log keeps its times in UTC, and the student's day may be the next or the last.
        days = _days(session) if any(map(str.isnumeric, text)) else ()
        return any(abs((said - day).days) <= 1 for day in days for said in dates_in(text, day.year))
    model = set(words(session.model or ""))
    return 2 * len(model & set(words(text))) > len(model)


def _is_of_its_kind(fact: LogFact, text: str) -> bool:
    """For a log that does not say: it is at least a date, or a version."""
    if fact == "date":
        return bool(dates_in(text, 2000))
    return any(map(str.isdecimal, text)) if fact == "version" else bool(words(text))


def _values(fact: LogFact, text: str, form: Form) -> list[str]:
    """What is plainly some date, some version or some agent's name."""
    if fact == "version":
        return [each for each in _VERSION.findall(text) if each.count(".") > 1 and not re.search(r"\d{4}", each)]
    if fact == "date":
        return (re.findall(r"\d{4}", text) or [text]) if dates_in(text) else []
    return re.findall(rf"\b(?:{cue_pattern(form, 'names.agents')})\b", text.lower()) if fact == "agent" else []


def _contradicts(fact: LogFact, text: str, sessions: Sequence[Session], form: Form) -> bool:
    """It is plainly another value, and not the model's name or version, nor the day of the writing."""
    if fact == "date":
        gaps = [(said - day).days for session in sessions for day in _days(session) for said in dates_in(text)]
        return bool(gaps) and not any(0 <= gap <= _DAYS_TO_WRITE for gap in gaps)
    of_models = {word for session in sessions for word in words(session.model or "") if word.isalpha()}
    return bool(_values(fact, text, form)) and of_models.isdisjoint(words(text))


def judge_detail(
    each: Field, fact: LogFact, answer: FieldAnswer | None, _: Section, linked: LinkedWriteup, facts: Facts
) -> Verdict | None:
    """Without the form's own label, any sentence may give it. `None` if none does."""
    form, name, sessions = linked.writeup.form, f"“{each.label}”", facts.roles.logs
    if answer and len(_values(fact, answer.text, form)) > 2:  # A second may be the model's or the editor's.
        return review(f"{name} gives several answers.", *answer.quotes, next_step=f"Give one {fact}.")
    known = [session for session in sessions if _log_says(fact, session)]
    can_check = bool(known) and all(_log_says(fact, session) for session in linked.sessions[:1])
    if answer and (session := next((each for each in known if _agrees(fact, answer.text, each)), None)):
        return met(f"{name} agrees with the log.", answer.quotes[0], provisional=session.hand_copied)
    if answer and not can_check and _is_of_its_kind(fact, answer.text):
        return met(f"{name} is given, but no log says what it is.", answer.quotes[0], provisional=True)
    is_answered = answer and (answer.exact or _contradicts(fact, answer.text, known, form))
    for said in () if is_answered else linked.writeup.sentences_outside():
        if any(_agrees(fact, said.quote, session) for session in known):
            return met(f"A sentence gives the {fact} that the log has.", said, provisional=True)
        if not can_check and _values(fact, said.quote, form):
            return met(f"A sentence gives some {fact}, but no log says what it is.", said, provisional=True)
    if not answer:
        return None
    given = f"{name} is “{clip(one_line(answer.text), 60)}”"
    next_step = f"Correct {name}. `studio show` prints what the log says."
    if not can_check or (fact == "date" and not _is_of_its_kind(fact, answer.text)):
        return review(f"{given}, which was not understood as a {fact}.", *answer.quotes, next_step=next_step)
    fails = (
        unmet
        if answer.exact and len(known) == len(sessions) and _contradicts(fact, answer.text, known, form)
        else review
    )
    return fails(f"{given}, but the log says {_log_says(fact, known[0])}.", *answer.quotes, next_step=next_step)
