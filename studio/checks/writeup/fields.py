"""Checks on a section's fields: each is answered, a choice is made, and a fact agrees with the log."""

from collections.abc import Sequence

from studio.base.text import listed
from studio.checks.spec import check
from studio.checks.writeup.counts import COUNTED, judge_count
from studio.checks.writeup.details import is_logged, judge_detail
from studio.checks.writeup.judging import (
    SectionId,
    blank,
    first_line,
    not_found,
    on_writeup,
    section_problems,
    worst_of,
)
from studio.facts import Facts
from studio.model.form import Field, Form, Section
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.choices import ticked, without_boxes, written_choices
from studio.writeup.claims import link_to_log
from studio.writeup.cues import has_cue
from studio.writeup.fields import FieldAnswer
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import BOX, sentences, wording, words


def judge_choice(text: str, choices: Sequence[str], name: str, evidence: list[Quote], form: Form) -> Verdict:
    """A tick decides. Else exactly one choice must be written."""
    next_step = f"Tick or write exactly one of {listed(choices)}."
    boxes = ticked(text, choices, form)
    chosen = list(boxes) or written_choices(text, choices, form)
    if len(chosen) == 1:
        is_bare = bool(boxes) or wording(text) == wording(chosen[0])
        return met(f"“{name}” is {chosen[0]}.", *evidence, provisional=not is_bare)
    if not chosen:
        return review(f"“{name}” is filled in, but chooses none of {listed(choices)}.", *evidence, next_step=next_step)
    # Of two different marks, one may mean no. Boxes with more words beside them may be some other list.
    remarks = (words(without_boxes(line, choices, form)) for line in text.split("\n") if BOX.search(line))
    fails = unmet if len(set(boxes.values())) == 1 and not any(remarks) else review
    return fails(f"“{name}” gives {listed(chosen)}, and needs exactly one.", *evidence, next_step=next_step)


def unanswered(each: Field, answer: FieldAnswer | None, writeup: Writeup, section: Section) -> Verdict:
    found, next_step = writeup.sections.get(section.id), "Write each answer after its label and a colon."
    if answer and answer.exact and not writeup.is_beside_the_form:
        return unmet(f"“{each.label}” has no answer.", *answer.quotes, next_step=next_step)
    place = answer.lines[0].quote if answer else found.start.quote if found else first_line(writeup)
    return review(f"No answer to “{each.label}” was found, so a person looks for it.", place, next_step=next_step)


def judge_field(each: Field, answer: FieldAnswer | None, section: Section, writeup: Writeup, facts: Facts) -> Verdict:
    found, given = writeup.sections.get(section.id), answer if answer and answer.text else None
    if answer and answer.exact and not given:
        # It may stand in another field, as in "Agent: Claude Code 2.1".
        is_beside = found and each.equals and is_logged(each.equals, found.text, facts)
        return unanswered(each, None if is_beside else answer, writeup, section)
    verdict = None
    if each.equals and each.equals in COUNTED:
        verdict = judge_count(each, each.equals, given, section, link_to_log(writeup, facts), facts)
    elif each.equals:
        verdict = judge_detail(each, each.equals, given, link_to_log(writeup, facts), facts)
    elif given and each.choices:
        verdict = judge_choice(given.text, each.choices, each.label, given.quotes, writeup.form)
    elif given:
        verdict = met(f"“{each.label}” is answered.", *given.quotes, provisional=True)
    else:
        for said in sentences(found.lines) if found else writeup.sentences_outside():
            if has_cue(writeup.form, f"fields.{each.id}", said.quote) and len(words(said.quote)) > 3:
                return met(f"A sentence seems to answer “{each.label}”.", said, provisional=True)
    return verdict or unanswered(each, answer, writeup, section)


def judge_fields(writeup: Writeup, name: str, facts: Facts) -> Verdict:
    section, found, answers = writeup.form.sections[name], writeup.sections.get(name), writeup.fields(name)
    if found and found.exact and not found.written and not (answers and found.is_whole):
        return blank(found)
    verdicts = [judge_field(each, answers.get(each.id), section, writeup, facts) for each in section.fields]
    if found and section.choices:
        chosen = judge_choice(found.text, section.choices, section.heading, found.quotes, writeup.form)
        verdicts.append(chosen if found.written else blank(found))
    return worst_of(verdicts) if verdicts and (found or not section.choices) else not_found(writeup, name)


@check("fields-filled", reads=("writeup", "capture"), problems=section_problems(has_fields=True))
def fields_filled(facts: Facts, *, section: SectionId) -> Verdict:
    """Each field of the section is answered, each choice is made once, and each `equals` agrees with the log."""
    return on_writeup(facts, lambda writeup: judge_fields(writeup, section, facts), section)


@check("details-given", reads=("writeup", "capture"), problems=section_problems("details", has_fields=True))
def details_given(facts: Facts, *, section: SectionId = "details") -> Verdict:
    """`fields-filled`, for the section `details`."""
    return fields_filled(facts, section=section)


@check("counts-true", reads=("writeup", "capture"), problems=section_problems("counts", has_fields=True))
def counts_true(facts: Facts, *, section: SectionId = "counts") -> Verdict:
    """`fields-filled`, for the section `counts`."""
    return fields_filled(facts, section=section)
