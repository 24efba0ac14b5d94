"""Whether a stated number of requests, tool calls or prompts is the log's."""

import re
from collections.abc import Iterable

from studio.model.form import Field, Form, LogFact
from studio.model.session import Session
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.citations import find_citations
from studio.writeup.claims import Account
from studio.writeup.cues import cue_pattern
from studio.writeup.languages import END, NUMBER, START, denials, number_of
from studio.writeup.lines import WrittenLine, sentences
from studio.writeup.places import LogIndex

COUNTED: dict[LogFact, str] = {"requests": "model requests", "calls": "tool calls", "prompts": "prompts"}
_NUMBER = re.compile(NUMBER)
_SEE = "`studio show FILE` counts them."


def _count(fact: LogFact, session: Session) -> int | None:
    if fact == "prompts":
        return len(list(session.messages("human"))) if session.prompts_shown else None
    return session.request_count if fact == "requests" else session.tool_call_count


def _other_counts(fact: LogFact, logs: list[LogIndex]) -> set[int]:
    """What a student could fairly have counted in its place."""
    counts = [_count(fact, log.session) or 0 for log in logs]
    if fact == "calls":
        return {*counts, sum(counts), *(len(list(log.session.calls())) for log in logs)}
    return {*counts, sum(counts), *(sum(not each.failed for each in log.session.requests or ()) for log in logs)}


def numbers_in(text: str) -> list[int]:
    """Without those that cite a place. Digits win over words, which may be other words too."""
    for citation in find_citations(text):
        text = text.replace(citation.text, " ")
    found = _NUMBER.findall(text.lower())
    return [number_of(each) for each in ([each for each in found if each.isdecimal()] or found)]


def stated_counts(each: Field, lines: Iterable[WrittenLine], form: Form) -> list[tuple[int, Quote]]:
    """In prose: "5 requests", "requests = 5"."""
    noun = f"{START}(?:{cue_pattern(form, f'fields.{each.id}')}|{re.escape(each.label.lower())}){END}"
    pattern = re.compile(
        rf"({NUMBER})\**\s(?:(?!and |of |per )[a-z]{{3,9}} )?{noun}|{noun}(?: count)?\**\s?[:=(]\**\s?(?P<after>{NUMBER})"
    )
    found = ((match, sentence) for sentence in sentences(lines) for match in pattern.finditer(sentence.quote.lower()))
    return [(number_of(match[1] or match["after"]), sentence) for match, sentence in found]


def _uncountable(fact: LogFact, numbers: list[int], quote: Quote, session: Session) -> Verdict:
    hidden = f"This log does not mark its {COUNTED[fact]}"
    if session.format != "unknown" and denials(quote.quote) and not numbers:
        return met(f"{hidden}, and no number is claimed.", quote)
    calls, prompts = _count("calls", session), _count("prompts", session)
    if fact == "requests" and calls is not None and prompts and numbers[:1] == [calls + prompts]:
        return met(f"{hidden}. {numbers[0]} is one for each call and each closing answer.", quote)
    return review(
        f"{hidden}, so a person checks the number.",
        quote,
        next_step="Hand in your agent's own log, or say that this one cannot show it.",
    )


def judge_count(
    fact: LogFact, numbers: list[int], quote: Quote, firm: bool, account: Account, logs: list[LogIndex]
) -> Verdict:
    """The first of the numbers is the answer. `firm`: it surely is meant as the total."""
    if not account.log:
        return review(f"No log could be read, so the number of {COUNTED[fact]} cannot be checked.", quote)
    session = account.log.session
    if (true := _count(fact, session)) is None:
        return _uncountable(fact, numbers, quote, session)
    if not numbers:
        return review(f"The answer on {COUNTED[fact]} holds no number.", quote, next_step=f"Give it in digits. {_SEE}")
    if any(numbers[0] == _count(fact, log.session) for log in account.logs):
        return met(f"The log has {numbers[0]} {COUNTED[fact]}, as stated.", quote, provisional=session.hand_copied)
    arguable = _other_counts(fact, logs) & set(numbers) or any(log.is_cut for log in logs) or session.hand_copied
    message = f"The write-up gives {numbers[0]} {COUNTED[fact]}, but the log has {true}."
    return (unmet if firm and not arguable else review)(message, quote, next_step=f"Count again. {_SEE}")
