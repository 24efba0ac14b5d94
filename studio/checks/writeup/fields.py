"""Checks on a section's fields: each is answered, a choice is made, and a fact agrees with the log."""

from collections.abc import Sequence

from studio.base.text import clip, one_line
from studio.checks.spec import check
from studio.checks.writeup.counts import COUNTED, judge_count, numbers_in, stated_counts
from studio.checks.writeup.details import agrees, contradicts, is_of_its_kind, is_stated, log_says
from studio.checks.writeup.judging import (
    SectionId,
    blank,
    listed,
    not_found,
    on_writeup,
    opening,
    section_problems,
    together,
)
from studio.facts import Facts
from studio.model.form import Field, Form, LogFact, Section
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.claims import account_of
from studio.writeup.cues import has_cue
from studio.writeup.fields import FieldAnswer, mentions, ticked, without_boxes
from studio.writeup.files import Writeup
from studio.writeup.languages import denials
from studio.writeup.lines import WrittenLine, sentences, words
from studio.writeup.places import indexed_logs


def judge_choice(text: str, choices: Sequence[str], name: str, evidence: list[Quote], form: Form) -> Verdict:
    """A tick decides. Else the first choice that is named does, unless it is denied or another stands beside it."""
    next_step = f"Tick or write exactly one of {listed(choices)}."
    if boxes := ticked(text, choices, form):
        if len(boxes) > 1:
            return unmet(f"“{name}” has {listed(boxes)} ticked, and needs exactly one.", *evidence, next_step=next_step)
        return met(f"“{name}” is {boxes[0]}.", *evidence)
    said = [
        each.quote
        for each in sentences([WrittenLine("", 0, text, "text", 0, own=one_line(without_boxes(text, choices, form)))])
    ]
    named = [(sentence, found) for sentence in said if (found := mentions(sentence, choices, form))]
    if not named:
        return review(
            f"“{name}” is filled in, but none of {listed(choices)} was found in it.", *evidence, next_step=next_step
        )
    (sentence, (first, *rest)), later = named[0], named[1:]
    rivals = [each for each in rest if each[0] != first[0] and not denials(sentence[first[2] : each[1]])]
    if (
        len(rivals) == 1
        and len(words(sentence[: first[1]] + sentence[first[2] : rivals[0][1]])) <= 1
        and sentence[first[2] :].lstrip("*")[:1] in " /"
    ):
        return unmet(
            f"“{name}” names both {first[0]} and {rivals[0][0]}, and needs exactly one.", *evidence, next_step=next_step
        )
    rivals += [each for text, found in later for each in found if each[0] != first[0] and not denials(text[: each[1]])]
    if rivals or denials(sentence[: first[1]]):
        return review(f"“{name}” does not plainly choose one of {listed(choices)}.", *evidence, next_step=next_step)
    return met(f"“{name}” is {first[0]}.", *evidence, provisional=len(words(text)) > len(words(first[0])))


def unanswered(each: Field, answer: FieldAnswer | None, writeup: Writeup, section: Section) -> Verdict:
    next_step = f"Write your answer after “{each.label}:”."
    if answer and answer.exact:
        return unmet(f"“{each.label}” has no answer.", *answer.quotes, next_step=next_step)
    found = writeup.sections.get(section.id)
    place = answer.label.quote if answer else found.start.quote if found else opening(writeup)
    return review(f"No answer to “{each.label}” was found, so a person looks for it.", place, next_step=next_step)


def _detail(
    each: Field, fact: LogFact, answer: FieldAnswer | None, prose: list[Quote], writeup: Writeup, facts: Facts
) -> Verdict | None:
    sessions = facts.roles.logs
    known = [session for session in sessions if log_says(fact, session)]
    can_check = bool(known) and all(log_says(fact, session) for session in account_of(writeup, facts).sessions[:1])
    for quote, text in [(answer.quotes[0], answer.text)] if answer else [(each, each.quote) for each in prose]:
        if session := next((session for session in known if agrees(fact, text, session)), None):
            return met(f"“{each.label}” agrees with the log.", quote, provisional=session.hand_copied)
        if not can_check and (is_of_its_kind(fact, text) if answer else is_stated(fact, text, writeup.form)):
            return met(f"“{each.label}” is given, but no log says what it is.", quote, provisional=True)
    if not answer:
        return None
    said = f"“{each.label}” is “{clip(one_line(answer.text), 60)}”"
    next_step = f"Correct “{each.label}”. `studio show FILE` prints what the log says."
    if not can_check:
        return review(f"{said}, which was not understood as a {fact}.", *answer.quotes, next_step=next_step)
    firm = answer.exact and len(known) == len(sessions) and contradicts(fact, answer.text, known, writeup.form)
    return (unmet if firm else review)(
        f"{said}, but the log says {log_says(fact, known[0])}.", *answer.quotes, next_step=next_step
    )


def _count(
    each: Field, fact: LogFact, answer: FieldAnswer | None, section: Section, writeup: Writeup, facts: Facts
) -> Verdict | None:
    account, logs = account_of(writeup, facts), facts.get(indexed_logs)
    if answer:
        return judge_count(fact, numbers_in(answer.text), answer.quotes[0], answer.exact, account, logs)
    found, lines = writeup.sections.get(section.id), writeup.outside("prediction")
    stated = (found and stated_counts(each, found.lines, writeup.form)) or stated_counts(each, lines, writeup.form)
    # A sentence that gives both totals is the likeliest to be about the whole session.
    others = {
        quote for other in section.fields if other != each for _, quote in stated_counts(other, lines, writeup.form)
    }
    stated.sort(key=lambda pair: pair[1] not in others)
    if not stated:
        return None
    firm = bool(found and any(line.line == stated[0][1].line for line in found.lines))
    return judge_count(fact, [number for number, _ in stated], stated[0][1], firm, account, logs)


def judge_field(each: Field, answer: FieldAnswer | None, section: Section, writeup: Writeup, facts: Facts) -> Verdict:
    found, given = writeup.sections.get(section.id), answer if answer and answer.text else None
    if answer and answer.exact and not given:
        return unanswered(each, answer, writeup, section)
    prose = [] if given else list(sentences(found.lines if found and not each.equals else writeup.outside()))
    verdict = None
    if each.equals:
        is_count = each.equals in COUNTED
        verdict = (
            _count(each, each.equals, given, section, writeup, facts)
            if is_count
            else _detail(each, each.equals, given, prose, writeup, facts)
        )
    elif given and each.choices:
        verdict = judge_choice(given.text, each.choices, each.label, given.quotes, writeup.form)
    elif (
        quotes := given.quotes
        if given
        else [s for s in prose if has_cue(writeup.form, f"fields.{each.id}", s.quote) and len(words(s.quote)) > 3][:1]
    ):
        verdict = met(f"“{each.label}” is answered.", *quotes, provisional=True)
    return verdict or unanswered(each, answer, writeup, section)


def judge_fields(writeup: Writeup, name: str, facts: Facts) -> Verdict:
    section, found, answers = writeup.form.sections[name], writeup.sections.get(name), writeup.fields(name)
    if found and found.exact and not found.written and not answers:
        return blank(found)
    verdicts = [judge_field(each, answers.get(each.id), section, writeup, facts) for each in section.fields]
    if found and section.choices:
        chosen = judge_choice(found.text, section.choices, section.heading, found.quotes, writeup.form)
        verdicts.append(chosen if found.written else blank(found))
    return together(verdicts) if verdicts and (found or not section.choices) else not_found(writeup, name)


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
