"""Checks that a section is written."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from studio.base.text import plural
from studio.checks.spec import Params, Problems, check
from studio.checks.writeup.judging import SectionId, falls_short, on_section, section_problems
from studio.facts import Facts
from studio.model.verdict import Verdict, met, review
from studio.writeup.filled_form import Writeup
from studio.writeup.languages import UNSPACED
from studio.writeup.lines import is_placeholder
from studio.writeup.sections import FoundSection

_LINK_TARGET = re.compile(r"\]\([^)\s]{0,2000}\)")
_WORDS_OF_A_NOTE = 3


def _word_count(text: str, characters_in_a_word: int) -> int:
    text = _LINK_TARGET.sub("", text)
    spaced, unspaced = (text, 0) if text.isascii() else re.subn(f"[{UNSPACED}]", " ", text)
    return sum(any(map(str.isalnum, word)) for word in spaced.split()) + unspaced // characters_in_a_word


def _length_problems(params: Params, rubric: Mapping[str, Any]) -> Problems:
    yield from section_problems()(params, rubric)
    if params.get("min_words", 1) > params.get("max_words", float("inf")):
        yield ("min_words",), "`min_words` is more than `max_words`, so no one can meet this"


@check("section-written", reads=("writeup",), problems=_length_problems)
def section_written(
    facts: Facts,
    *,
    section: SectionId,
    min_words: Annotated[int, {"minimum": 1}, "The fewest words allowed."] = 1,
    max_words: Annotated[int | None, {"minimum": 1}, "The most words allowed. Code and subheadings are free."] = None,
) -> Verdict:
    """The student has written enough words under this heading. Guidance and placeholders do not count."""

    def judge(_: Writeup, found: FoundSection) -> Verdict:
        # Where words are not spaced, their number is a guess, so each bound takes the guess that favours the student.
        most = _word_count(found.text, 1)
        least = _word_count("\n".join(line.own for line in found.written if line.kind not in ("code", "heading")), 4)
        has = f"has {plural(most, 'word')} of your own"
        if most < min_words:
            return falls_short(found, f"{has}, and needs {min_words}", f"Write at least {plural(min_words, 'word')}.")
        if max_words and least > max_words:
            problem = f"has {plural(least, 'word')}, and may have {max_words}"
            return falls_short(replace(found, may_go_on=False), problem, f"Shorten it to {plural(max_words, 'word')}.")
        return met(f"“{found.section.heading}” {has}.", *found.quotes, provisional=True)

    return on_section(facts, section, judge)


@check("ai-use-noted", reads=("writeup",), problems=section_problems("ai_use"))
def ai_use_noted(facts: Facts, *, section: SectionId = "ai_use") -> Verdict:
    """The note on the use of AI is written. One of a word or two is left to a person."""

    def judge(_: Writeup, found: FoundSection) -> Verdict:
        heading = f"“{found.section.heading}”"
        if _word_count(found.text, 1) < _WORDS_OF_A_NOTE or is_placeholder(found.text.rpartition(":")[2]):
            next_step = "Say in a sentence what AI did, and what is your own work."
            return review(f"{heading} is filled in, but is very short.", *found.quotes, next_step=next_step)
        return met(f"{heading} is filled in.", *found.quotes, provisional=True)

    return on_section(facts, section, judge)
