"""The numbers of requests and of tool calls that a write-up states."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from studio.writeup.citations import find_citations
from studio.writeup.cues import Cues
from studio.writeup.passages import Passage
from studio.writeup.report import Report

_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_NUMBER = rf"(\d{{1,4}}(?![\w-]|[.:/]\d)|(?:twenty-)?(?:{'|'.join(_WORDS)})\b)"
ANY_NUMBER = re.compile(rf"(?<![\w.#-]){_NUMBER}")
_BEFORE = re.compile(
    rf"(?<![\w.#-]){_NUMBER}(?: \(\d{{1,4}}\))? ?(?:x |× )?"
    r"((?!(?:and|for|the|with|its|then|plus|times|were|are) )[a-z-]{3,12} )?$"
)
_LINK = (
    r"(?: (?:count|total|made|sent|number|overall"
    r"|in (?:total|all|(?:the|this|my) \w{3,10})|to the model|by the \w{3,8}))"
)
_AFTER = re.compile(
    rf"{_LINK}{{0,3}}(?: \([^)\d]{{1,60}}\))?"
    r"(?: ?[:=?] ?| \(| -> | - | (?:was|were|is|are|has|have|came to|totall?ed|number(?:ed)?) |(?<=s) )"
    rf"(?:[~≈×x]|about |only |just |exactly |also )?{_NUMBER}"
)
_PAIR = re.compile(rf"(?<![\w.#-]){_NUMBER}(?: and | ?/ ?|, | vs\.? | to ){_NUMBER}")
_TIMES = re.compile(rf" {_NUMBER} times")
_CLAUSE_BREAK = re.compile(r"[;()]|, | but | because | since | so |: ")
_CITED = re.compile(r"\b(?:lines?|l|request|req|turn|step|row|exit|code|status) ?$")
_NEXT_NOUN = re.compile(r" (?:model |tool )?(?:requests|calls)\b(?! ?[:=\d])")
_SUM = re.compile(r"\d{1,4}(?: ?\+ ?\d{1,4}){1,9} ?= ?")
_DOZEN = re.compile(r"\b(half )?a dozen")


@dataclass(frozen=True, slots=True)
class Count:
    what: str
    """Either "requests" or "calls"."""
    value: int
    passage: Passage
    total: bool
    """False when it may be about a part of the session, or be a first guess that was given up."""
    exact_noun: bool = True
    """False for "turns", "shell calls" and the like, which may or may not mean the total."""


def _value(number: str) -> int:
    return int(number) if number.isdigit() else sum(_WORDS.index(word) for word in number.split("-"))


def number_in(low: str) -> int | None:
    found = ANY_NUMBER.search(low)
    return _value(found[1]) if found else None


def _number_for(low: str, noun: re.Match[str], is_verb: bool) -> re.Match[str] | None:
    """The number is its first group. A second is a word between it and the noun, as in "2 shell calls"."""
    if is_verb:
        return _TIMES.match(low, noun.end())
    before = _BEFORE.search(low, max(0, noun.start() - 40), noun.start())
    after = _AFTER.match(low, noun.end())
    if before and _CITED.search(low, max(0, before.start() - 12), before.start()):
        before = None
    if after and _NEXT_NOUN.match(low, after.end()):
        after = None
    # In "requests: 5 tool calls: 4" the 5 is not the calls'.
    if after and (not before or low[noun.end() : noun.end() + 2].strip()[:1] in (":", "=")):
        is_singular = not noun.group().endswith("s") and not re.match(r" (?:count|total|is|have)|:", after.group())
        return None if is_singular else after
    return before


def _paired(low: str, cues: Cues) -> list[tuple[str, int]]:
    """Both nouns and then both numbers, as in "requests/calls: 5/4"."""
    pair = _PAIR.search(low)
    if not pair or ANY_NUMBER.search(low, 0, pair.start()):
        return []
    nouns = {what: cues[f"counts.{what}"].search(low, 0, pair.start()) for what in ("requests", "calls")}
    order = sorted((noun.start(), what) for what, noun in nouns.items() if noun)
    return (
        [(what, _value(number)) for (_, what), number in zip(order, pair.groups(), strict=True)]
        if len(order) == 2
        else []
    )


def _in_numbers(low: str) -> str:
    """Without the working of a sum, and with dozens as figures."""
    low = _SUM.sub("", low) if "+" in low else low
    return _DOZEN.sub(lambda found: "6" if found[1] else "12", low) if "dozen" in low else low


def unexplained_numbers(passages: list[Passage], counts: list[Count]) -> list[tuple[int, Passage]]:
    """Those that were read neither as a count nor as a citation."""
    counted = Counter((count.passage.line, count.value) for count in counts)
    spare = []
    for sentence in passages:
        cited = {citation.first for citation in find_citations(sentence.text)}
        for value in (_value(found[1]) for found in ANY_NUMBER.finditer(_in_numbers(sentence.low))):
            if counted[sentence.line, value]:
                counted[sentence.line, value] -= 1
            elif value not in cited:
                spare.append((value, sentence))
    return spare


def _counts_in(sentence: Passage, cues: Cues) -> Iterator[Count]:
    low = _in_numbers(sentence.low).replace("`", "")
    if not cues["counts.about"].search(low):
        return
    if paired := _paired(low, cues):
        yield from (Count(what, value, sentence, True) for what, value in paired)
        return
    for cue, what in (
        ("requests", "requests"),
        ("request_like", "requests"),
        ("asked", "requests"),
        ("calls", "calls"),
        ("called", "calls"),
    ):
        if cue in ("asked", "called") and " times" not in low:
            continue
        for noun in cues[f"counts.{cue}"].finditer(low):
            if number := _number_for(low, noun, is_verb=cue in ("asked", "called")):
                lead = _CLAUSE_BREAK.split(low[max(0, noun.start() - 80) : noun.start()])[-1]
                tail = _CLAUSE_BREAK.split(low[noun.end() : noun.end() + 24])[0]
                partial = cues["counts.partial"].search(f"{lead}{noun.group()}{tail}") or cues["words.supposed"].search(
                    lead
                )
                denied = cues["words.negation"].search(lead[-14:])
                exact = cue != "request_like" and number.lastindex == 1
                yield Count(what, _value(number[1]), sentence, not partial and not denied, exact)


def stated_counts(report: Report) -> list[Count]:
    counts: list[Count] = []
    label = ""
    for sentence in report.passages:
        if sentence not in report.foretelling and (number := ANY_NUMBER.search(_in_numbers(sentence.low))):
            # A bare number answers the heading or label above it.
            end = (_PAIR.match(sentence.low) or number).end()
            is_bare = label and number.start() == 0 and not sentence.low[end:][:2].strip().isalpha()
            counts += _counts_in(
                replace(sentence, low=f"{label}: {sentence.low}") if is_bare else sentence, report.cues
            )
        label = sentence.low.rstrip(":?") if sentence.kind == "title" or sentence.low.endswith((":", "?")) else ""
    return counts
