"""Whether a stated number of requests, tool calls or prompts is the log's."""

import re

from studio.base.text import plural
from studio.facts import Facts
from studio.model.form import Field, Form, LogFact, Section
from studio.model.session import Session
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.citations import find_citations
from studio.writeup.claims import LinkedWriteup
from studio.writeup.cues import cue_pattern, has_cue, whole_words
from studio.writeup.fields import FieldAnswer
from studio.writeup.languages import NUMBER, denials, number_of
from studio.writeup.lines import sentences, without_asides, words
from studio.writeup.places import LogIndex, indexed_logs

COUNTED: dict[LogFact, str] = {"requests": "model requests", "calls": "tool calls", "prompts": "prompts"}
_NUMBER = re.compile(NUMBER)
_HEAD_END = re.compile(r"[:：=。—]|\.\s|\s[-–]\s")
_LIST = re.compile(r"[+,;，、；\n]")
_SEVERAL = rf"\W*{NUMBER}[ ,/+–-]+(?:[a-z]{{1,2}} )?{NUMBER}(?! [a-z]{{3}})"
_BEFORE_NOUN = rf"({NUMBER})(?: \(\d+\))?\**\s(?:(?!and |of |per )[a-z]{{3,9}} )?$"
_AFTER_NOUN = rf"(?: count)?\**\s?[:=(]\**\s?({NUMBER})"
_SEE = "`studio show` counts them."
_MOST_WORDS_AROUND = 6  # With more, the number may be one part of the answer.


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


def _numbers_in(text: str) -> list[str]:
    """Without those that cite a place."""
    for citation in find_citations(text):
        text = text.replace(citation.text, " ")
    return _NUMBER.findall(text.lower())


def _stated(each: Field, prose: list[Quote], form: Form) -> list[tuple[int, Quote]]:
    """As in "5 requests" or "requests = 5"."""
    noun = f"{cue_pattern(form, f'fields.{each.id}')}|{re.escape(each.label.lower())}"
    stated = []
    for sentence in prose:
        low = sentence.quote.lower()
        for found in whole_words(noun, low):
            before = re.search(_BEFORE_NOUN, low[max(found.start() - 40, 0) : found.start()])
            after = re.match(_AFTER_NOUN, low[found.end() : found.end() + 40])
            # In "requests=5 calls=4", the 5 has a label already.
            is_taken = before and after and before.string[: before.start()].rstrip("* ").endswith((":", "="))
            readings = (after, before) if is_taken else (before or after,)
            stated += [(number_of(number[1]), sentence) for number in readings if number]
    return stated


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


def _total(fact: LogFact, facts: Facts) -> int | None:
    """Over several logs. A task with a check script is about one run, so there they are separate tries."""
    counts = [_count(fact, session) for session in facts.roles.logs]
    return None if facts.rubric.task.check or len(counts) < 2 or None in counts else sum(filter(None, counts))


def _against_log(
    fact: LogFact, numbers: list[int], quote: Quote, firm: bool, linked: LinkedWriteup, facts: Facts
) -> Verdict:
    """The first of the numbers is the answer. `firm`: it surely is meant as the total."""
    logs, total = facts.get(indexed_logs), _total(fact, facts)
    if numbers and numbers[0] == total:
        typed = any(log.session.hand_copied for log in logs)
        return met(f"The logs have {total} {COUNTED[fact]} in all, as stated.", quote, provisional=typed)
    if not linked.log:
        return review(f"No log could be read, so the number of {COUNTED[fact]} cannot be checked.", quote)
    session = linked.log.session
    if (true := _count(fact, session)) is None:
        return _uncountable(fact, numbers, quote, session)
    if not numbers:
        return review(f"No plain number of {COUNTED[fact]} is given.", quote, next_step=f"Give it in digits. {_SEE}")
    if any(numbers[0] == _count(fact, log.session) for log in linked.logs):
        return met(f"The log has {numbers[0]} {COUNTED[fact]}, as stated.", quote, provisional=session.hand_copied)
    arguable = _other_counts(fact, logs) & set(numbers) or any(log.is_cut for log in logs) or session.hand_copied
    has = f"the log has {true}" if total is None else f"the logs have {total} in all"
    message = f"The write-up gives {plural(numbers[0], COUNTED[fact][:-1])}, but {has}."
    return (unmet if firm and not arguable else review)(message, quote, next_step=f"Count again. {_SEE}")


def _in_field(fact: LogFact, answer: FieldAnswer, linked: LinkedWriteup, facts: Facts) -> Verdict:
    text = re.sub(r".*\+.*=", "", answer.text.lower())  # A sum is read from its total.
    main, written = without_asides(text), _numbers_in(text)
    in_main, head = _numbers_in(main), _HEAD_END.split(main)[0]
    item, known = _LIST.split(head)[0], {*in_main, *words(answer.asked.label)}
    # Other words may change what it means, as in "at least 4" or "4 Bash". A measure word of one character does not.
    is_bare = [len(word) for word in words(item) if word not in known] in ([], [1], [1, 1])
    # A total is set off from its parts, as in "4 in all: 2 Bash" or "4 calls, 2 of Bash". The first of a list is not.
    is_set_off = _numbers_in(item) == in_main[:1] and (is_bare or _numbers_in(head) == in_main[:1])
    if len(in_main) > 1 and (not is_set_off or re.match(_SEVERAL, main)):
        message = f"“{answer.asked.label}” gives more than one number."
        return review(message, *answer.quotes, next_step="Give the total first, and any parts of it in brackets.")
    if in_main and denials(item.partition(in_main[0])[0]):
        in_main = written = []  # "Not 5" gives no number.
    firm = answer.exact and is_bare and len(written) == len(in_main) == 1 and words(item) == words(main)
    verdict = _against_log(fact, [*map(number_of, in_main + written)], answer.quotes[0], firm, linked, facts)
    may_be_a_part = not is_bare and bool(_numbers_in(item)) and words(item) != words(head)  # "4 Bash, a Read"
    verdict.provisional |= verdict.status == "met" and may_be_a_part
    return verdict


def judge_count(
    each: Field, fact: LogFact, answer: FieldAnswer | None, section: Section, linked: LinkedWriteup, facts: Facts
) -> Verdict | None:
    """`None` if neither a label nor a sentence gives the number."""
    writeup = linked.writeup
    if answer:
        return _in_field(fact, answer, linked, facts)
    found = writeup.sections.get(section.id)
    own = list(sentences(found.lines)) if found else []
    prose = own
    if not (stated := _stated(each, own, writeup.form)):
        prose = writeup.sentences_outside("prediction")
        stated = _stated(each, prose, writeup.form)
    others = [quote for other in section.fields if other != each for _, quote in _stated(other, prose, writeup.form)]
    # A sentence that gives both totals is the likeliest to be about the whole session.
    stated.sort(key=lambda pair: pair[1] not in others)
    if not stated:
        named = (said for said in prose if has_cue(writeup.form, f"fields.{each.id}", said.quote))
        denial = next((said for said in named if denials(said.quote) and not _numbers_in(said.quote)), None)
        is_hidden = linked.log is not None and _count(fact, linked.log.session) is None
        return _against_log(fact, [], denial, False, linked, facts) if denial and is_hidden else None
    # With any further number beside it, this one may be a part of the total.
    quote = stated[0][1]
    is_bare = quote in others and len(words(quote.quote)) <= _MOST_WORDS_AROUND and len(stated) == 1
    firm = is_bare or (found is not None and prose is own and len(_numbers_in(found.text)) == 1 + len(others))
    return _against_log(fact, [number for number, _ in stated], quote, firm, linked, facts)
