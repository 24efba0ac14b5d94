"""`revision-named`: a challenged citation, and a corrected claim that differs from it."""

from difflib import SequenceMatcher

from studio.checks.spec import check
from studio.checks.writeup.judging import SectionId, falls_short, not_found, on_writeup, section_problems
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.citations import find_citations, find_location
from studio.writeup.cues import has_cue
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import sentences, words
from studio.writeup.sections import FoundSection

_NEXT_STEP = (
    "Name the challenged line and give your corrected claim. If nobody challenged you, ask a peer or the instructor, "
    "or challenge your own weakest citation and say that you did."
)
_WORDS_OF_TWO_ANSWERS = 20
_NEARLY_THE_SAME = 0.85


def _compare(challenged: str, corrected: str, evidence: list[Quote]) -> Verdict:
    before, after = words(challenged)[:300], words(corrected)[:300]
    if before == after:
        return unmet("The corrected claim is the same text as the challenged one.", *evidence, next_step=_NEXT_STEP)
    same_numbers = [*filter(str.isdecimal, before)] == [*filter(str.isdecimal, after)]
    if same_numbers and SequenceMatcher(None, before, after).ratio() >= _NEARLY_THE_SAME:
        return review(
            "The corrected claim is nearly the same text as the challenged one.", *evidence, next_step=_NEXT_STEP
        )
    return met(
        "A place in the log is named, and a different text follows as the correction.", *evidence, provisional=True
    )


def _in_prose(writeup: Writeup, found: FoundSection) -> Verdict:
    said = [sentence.quote for sentence in sentences(found.lines)]
    first = next((index for index, text in enumerate(said) if find_citations(text)), len(said))
    later = " ".join(said[first + 1 :])
    if later and (find_citations(later) or has_cue(writeup.form, "fields.corrected", later)) and len(words(later)) > 4:
        return _compare(said[first], later, found.quotes)
    lacking = "a corrected claim after the citation" if first < len(said) else "a place in the log"
    return review(
        f"“{found.section.heading}” is filled in, but {lacking} was not found in it.",
        *found.quotes,
        next_step=_NEXT_STEP,
    )


def _judge(writeup: Writeup, name: str) -> Verdict:
    if (found := writeup.sections.get(name)) is None:
        return not_found(writeup, name)
    if not found.written:
        return falls_short(found, "has no answer", _NEXT_STEP)
    answers = writeup.fields(name)
    challenged, corrected = answers.get("challenged"), answers.get("corrected")
    if not (challenged and corrected and (challenged.text or corrected.text)):
        return _in_prose(writeup, found)
    evidence = [*challenged.quotes, *corrected.quotes]
    for answer, other in ((challenged, corrected), (corrected, challenged)):
        if not answer.text:
            may_hold_both = len(words(other.text)) >= _WORDS_OF_TWO_ANSWERS or len(find_citations(other.text)) > 1
            fails = unmet if answer.exact and not may_hold_both else review
            return fails(f"“{answer.asked.label}” has no answer.", *evidence, next_step=_NEXT_STEP)
    if not find_location(challenged.text):
        message = f"“{challenged.asked.label}” is filled in, but names no place in the log."
        return review(message, *evidence, next_step=_NEXT_STEP) if challenged.exact else _in_prose(writeup, found)
    if len(words(corrected.text)) < 3 and not find_location(corrected.text):
        message = f"“{corrected.asked.label}” is filled in, but is too short to be a claim."
        return review(message, *evidence, next_step=_NEXT_STEP)
    return _compare(challenged.text, corrected.text, evidence)


@check("revision-named", reads=("writeup",), problems=section_problems("revision", "challenged", "corrected"))
def revision_named(facts: Facts, *, section: SectionId = "revision") -> Verdict:
    """The field `challenged` names a place in the log, and the field `corrected` holds a different text."""
    return on_writeup(facts, lambda writeup: _judge(writeup, section), section)
