"""Whether the agent's name, its version, the model and the date agree with the log."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, timezone
from itertools import pairwise

from studio.base.text import clip, one_line
from studio.facts import Facts
from studio.model.form import Field, Form, LogFact
from studio.model.session import Session
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.claims import LinkedWriteup
from studio.writeup.cues import cues_in
from studio.writeup.dates import date_numbers, dates_in
from studio.writeup.fields import FieldAnswer
from studio.writeup.lines import without_asides, words

_VERSION = re.compile(r"(?<![\d.])\d{1,4}(?:\.\d{1,5}){1,3}")
_IN_ANY_NAME = {"cli", "code", "agent", "ai"}
_DAYS_TO_WRITE = 30
_DAYS_TO_ANOTHER_CALENDAR = 50 * 365  # Some count their years from a little earlier.


class _Logged:
    """What one log says of one fact."""

    def __init__(self, fact: LogFact, session: Session) -> None:
        self.fact, self.session = fact, session
        self.days = _days(session) if fact == "date" else set()
        day = min(self.days).isoformat() if self.days else None
        self.value = {"agent": session.agent, "version": session.agent_version, "model": session.model}.get(fact, day)
        self.agent = {*words(session.agent or ""), *words(session.format)[:1]} - _IN_ANY_NAME
        self.model = set(words(session.model or ""))

    def is_in(self, text: str) -> bool:
        if self.fact == "version":
            own = next(iter(_VERSION.findall(self.value or "")), self.value)
            said = _VERSION.findall(unicodedata.normalize("NFKC", text))
            return any(f"{own}.".startswith(f"{each}.") for each in said) or own in text.split()
        if self.fact == "date":
            # A log keeps its times in UTC, and the student's day may be the next or the last.
            return any(abs((said - day).days) <= 1 for day in self.days for said in dates_in(text, day.year))
        said = words(text)
        if self.fact == "model":
            return 2 * len(self.model.intersection(said)) > len(self.model)
        return not self.agent.isdisjoint((*said, *map("".join, pairwise(said))))

    def has_day_and_year_of(self, text: str) -> bool:
        """For a date in a language whose words we do not know."""
        forms = (sorted(parts) for day in self.days for parts in (day.timetuple()[:3], (day.year, day.day)))
        return date_numbers(text) in forms


def _days(session: Session) -> set[date]:
    times = [time for time in (session.started, *(event.time for event in session.events)) if time and 0 < time < 2**33]
    days = {datetime.fromtimestamp(time, timezone.utc).date() for time in (*times[:2], *times[-1:])}
    return days or set(sorted(dates_in(session.date or ""))[:2])


def is_logged(fact: LogFact, text: str, facts: Facts) -> bool:
    return any(log.value and log.is_in(text) for log in (_Logged(fact, session) for session in facts.roles.logs))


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
    return cues_in(form, "names.agents", text) if fact == "agent" else []


def _agrees(text: str, log: _Logged, form: Form) -> bool:
    """Of several agents, the one that is named first is the answer. It may also be the model that is named first."""
    first = _values("agent", text, form)[:1] if log.fact == "agent" else []
    return log.is_in(text) and all(log.is_in(name) or name in log.model for name in first)


def _contradicts(fact: LogFact, text: str, logs: Sequence[_Logged], form: Form) -> bool:
    """It is another value and little else, and not the model's name or version, nor the day of the writing."""
    if fact == "date":
        # A year of two digits may be an hour, or of another calendar. A month's name may be of another language.
        dates = [said for said in dates_in(text) if said.year in date_numbers(text)]
        gaps = [(said - day).days for log in logs for day in log.days for said in dates]
        is_near = any(0 <= gap <= _DAYS_TO_WRITE for gap in gaps) or any(log.has_day_and_year_of(text) for log in logs)
        return any(gap < _DAYS_TO_ANOTHER_CALENDAR for gap in gaps) and not is_near
    main = without_asides(text)
    values = _values(fact, main, form)
    known = {fact, *values, *_IN_ANY_NAME, *(word for log in logs for word in log.agent)}
    others = [word for word in words(main) if word.isalpha() and len(word) > 1 and word not in known]
    of_models = {word for log in logs for word in log.model if word.isalpha()}
    # An agent's name may come with its maker's.
    return len(values) == 1 and len(others) <= (fact == "agent") and of_models.isdisjoint(words(text))


def judge_detail(
    each: Field, fact: LogFact, answer: FieldAnswer | None, linked: LinkedWriteup, facts: Facts
) -> Verdict | None:
    """Without the form's own label, any sentence may give it. `None` if none does."""
    form, name, text = linked.writeup.form, f"“{each.label}”", answer.text if answer else ""
    known = [log for session in facts.roles.logs if (log := _Logged(fact, session)).value]
    can_check = any(log.session is session for log in known for session in linked.sessions[:1])
    if answer:
        if len(set(_values(fact, without_asides(text), form))) > 2:  # A second may be the model's or the editor's.
            return review(f"{name} gives several answers.", *answer.quotes, next_step=f"Give one {fact}.")
        if same := next((log for log in known if _agrees(text, log, form)), None):
            return met(f"{name} agrees with the log.", answer.quotes[0], provisional=same.session.hand_copied)
        if any(log.has_day_and_year_of(text) for log in known) and not dates_in(text):
            return met(f"{name} has the log's day and year.", answer.quotes[0], provisional=True)
        if not can_check and _is_of_its_kind(fact, text):
            return met(f"{name} is given, but no log says what it is.", answer.quotes[0], provisional=True)
    is_false = answer is not None and _contradicts(fact, text, known, form)
    for said in () if is_false or (answer and answer.exact) else linked.writeup.sentences_outside():
        if any(log.is_in(said.quote) for log in known):
            return met(f"A sentence gives the {fact} that the log has.", said, provisional=True)
        if not can_check and _values(fact, said.quote, form):
            return met(f"A sentence gives some {fact}, but no log says what it is.", said, provisional=True)
    if not answer:
        return None
    given, next_step = f"{name} is “{clip(one_line(text), 60)}”", "Give what the log says. `studio show` prints it."
    if not can_check or (fact == "date" and not _is_of_its_kind(fact, text)):
        return review(f"{given}, which was not understood as a {fact}.", *answer.quotes, next_step=next_step)
    fails = unmet if is_false and answer.exact and len(known) == len(facts.roles.logs) else review
    return fails(f"{given}, but the log says {known[0].value}.", *answer.quotes, next_step=next_step)
