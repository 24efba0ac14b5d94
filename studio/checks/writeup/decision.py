"""`decision-made`: one choice, and something that it rests on."""

from studio.checks.spec import check
from studio.checks.writeup.fields import judge_choice
from studio.checks.writeup.judging import SectionId, falls_short, on_section, section_problems
from studio.facts import Facts
from studio.model.verdict import Verdict, met, review
from studio.writeup.choices import mentions, without_boxes
from studio.writeup.citations import find_citations
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import words
from studio.writeup.sections import FoundSection

_WORDS_OF_A_REASON = 8
_NEXT_STEP = "Follow your choice with its evidence, such as a line of your log and your own run."


def _judge(writeup: Writeup, found: FoundSection, facts: Facts) -> Verdict:
    section, task, form = found.section, facts.rubric.task, writeup.form
    choice = judge_choice(found.text, section.choices, section.heading, found.quotes, form)
    if choice.status != "met":
        return choice
    rest = without_boxes(found.text, section.choices, form)
    named = [word for _, start, end in mentions(rest, section.choices, form) for word in words(rest[start:end])]
    if len(words(rest)) <= len(named):
        return falls_short(found, "makes a choice, but gives no evidence for it", _NEXT_STEP)
    if find_citations(rest):
        return met(f"{choice.message} It cites the log.", *found.quotes, provisional=True)
    of_the_task = (*words(task.passing_output), *words(task.check)[:1])
    if len(words(rest)) >= _WORDS_OF_A_REASON and (
        writeup.on_form or any(word.startswith(of_the_task) for word in words(rest))
    ):
        return met(f"{choice.message} More text follows it.", *found.quotes, provisional=True)
    return review(
        f"{choice.message} It cites nothing, so a person judges its evidence.", *found.quotes, next_step=_NEXT_STEP
    )


@check("decision-made", reads=("writeup",), problems=section_problems("decision", has_fields=True))
def decision_made(facts: Facts, *, section: SectionId = "decision") -> Verdict:
    """Exactly one of the section's `choices` is ticked or written, and a citation or a reason follows it."""
    return on_section(facts, section, lambda writeup, found: _judge(writeup, found, facts))
