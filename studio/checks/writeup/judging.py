"""What the write-up's checks share: finding a section, and what to say of missing, unreadable and rival files."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from studio.base.text import listed
from studio.checks.spec import Params, Problems
from studio.facts import Facts
from studio.model.verdict import Finding, Quote, Verdict, review, unmet
from studio.writeup.claims import Claim
from studio.writeup.cues import has_cue
from studio.writeup.files import handed_in
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import words
from studio.writeup.sections import FoundSection, title_words

SectionId = Annotated[str, "The id of a section under `writeup`."]
_SAVE_AS_TEXT = "Hand in the write-up as Markdown, plain text or .docx, so that it can be checked."


def section_problems(
    default: str | None = None, *fields: str, has_fields: bool = False
) -> Callable[[Params, Mapping[str, Any]], Problems]:
    """The section must be declared, with these fields."""

    def problems(params: Params, rubric: Mapping[str, Any]) -> Problems:
        name, sections = params.get("section", default), rubric.get("writeup", {}).get("sections", {})
        path = ("section",) if "section" in params else ()
        declared = sections[name] if isinstance(sections.get(name), Mapping) else {}
        if name is not None and name not in sections:
            choices = f"the choices are {', '.join(sections)}" if sections else "`writeup` declares none"
            yield path, f"unknown section '{name}'; {choices}"
        elif lacking := [each for each in fields if each not in declared.get("fields", ())]:
            yield path, f"this check needs the section '{name}' to have the fields {listed(lacking)}"
        elif has_fields and not (declared.get("fields") or declared.get("choices")):
            yield path, f"this check needs the section '{name}' to have `fields` or `choices`"

    return problems


def worst_of(verdicts: Sequence[Verdict]) -> Verdict:
    """The worst of them, with everything that is wrong."""
    worst = min((each.status for each in verdicts), key=("unmet", "review", "met").index)
    shown = [each for status in ("unmet", "review") for each in verdicts if each.status == status] or verdicts
    # Advice that several share is given once, after the last of them.
    steps = [step for each in shown for step in re.split(r"(?<=\.) ", each.next_step) if step]
    return Verdict(
        worst,
        " ".join(dict.fromkeys(each.message for each in shown)),
        list(dict.fromkeys(quote for each in shown for quote in each.evidence)),
        " ".join(reversed(dict.fromkeys(reversed(steps)))),
        [mistake for each in shown for mistake in each.mistakes],
        provisional=worst == "met" and any(each.provisional for each in verdicts),
    )


def dead_end(claim: Claim) -> Finding | None:
    for citation, place in sorted(claim.dead_ends, key=lambda each: not each[1].certain):
        note = f"“{citation.text}” {'leads' if place.certain else 'may lead'} nowhere: {place.problem}."
        return Finding("unmet" if place.certain else "review", claim.quote, claim.quotes, note)
    return None


def evidence_of(findings: Sequence[Finding]) -> list[Quote]:
    return list(dict.fromkeys(quote for each in findings[:4] for quote in (each.claim, *each.cited[:1])))


def first_line(writeup: Writeup) -> Quote:
    return next((line.quote for line in writeup.lines if line.own), Quote(writeup.file, None, ""))


def not_found(writeup: Writeup, name: str) -> Verdict:
    heading = writeup.form.sections[name].heading
    message = f"No section “{heading}” was found, so a person looks for it."
    return review(message, first_line(writeup), next_step=f"Put your answer under the heading “{heading}”.")


def falls_short(found: FoundSection, problem: str, next_step: str) -> Verdict:
    """`unmet`, unless the answer may go on where it was not looked for."""
    message = f"“{found.section.heading}” {problem}."
    if found.is_whole:
        return unmet(message, *found.quotes, next_step=next_step)
    doubt = "It may go on under the next heading" if found.may_go_on else "It lacks the form's heading"
    return review(f"{message} {doubt}, so a person looks.", *found.quotes, next_step=next_step)


def blank(found: FoundSection) -> Verdict:
    return falls_short(found, "has no answer", f"Fill in “{found.section.heading}”.")


def no_writeup(facts: Facts, what: str = "write-up", file: str = "") -> Verdict:
    if unreadable := facts.get(handed_in).unreadable:
        message = f"No {what} was found. It may be in {unreadable[0].name}, which {unreadable[0].reason}."
        return review(message, *(Quote(each.name, None, "") for each in unreadable[:5]), next_step=_SAVE_AS_TEXT)
    file = file or facts.rubric.form.file
    return unmet(
        f"No {what} was found.", next_step=f"Fill in {file}; untouched, it counts as no {what}." if file else ""
    )


def _other_places(writeup: Writeup, name: str | None, facts: Facts) -> list[str]:
    """Where an answer may be, if its own section is blank."""
    found, part = facts.get(handed_in), writeup.sections.get(name or "")
    unread = [each.name for each in found.unreadable]
    if part and (note := next((line for line in part.lines if line.may_be_own), None)):
        return [f"line {note.line}, which looks like a note to yourself"]
    if not writeup.size or part is None or part.written:
        return [] if writeup.size else unread
    if title_words(part.start.text).startswith(f"{title_words(part.section.heading)} "):
        return ["its heading"]
    is_named = any(has_cue(writeup.form, f"paragraphs.{name}", line.own) for line in writeup.lines if line.is_prose)
    if is_named or writeup.is_beside_the_form:
        return ["another part of the write-up"]
    files = [*unread, *(each.file for each in found.others)]
    # A project holds many files, so there the name must point to the section.
    names = set(words(f"{name} {part.section.heading}"))
    return [
        file
        for file in files
        if facts.rubric.task.named_files or any(len(word) > 3 for word in names & set(words(file)))
    ]


def _with_doubts(verdict: Verdict, writeup: Writeup, name: str | None, facts: Facts) -> Verdict:
    """`unmet` becomes `review` where the answer may stand elsewhere, or may have been misread."""
    if verdict.status != "unmet":
        return verdict
    if others := _other_places(writeup, name, facts):
        reason, advice = f"The answer may be in {others[0]}.", ""
    elif writeup.is_pdf:
        reason, advice = "A PDF's layout is lost in reading, so a person confirms this.", _SAVE_AS_TEXT
    else:
        return verdict
    message, next_step = f"{verdict.message} {reason}", f"{verdict.next_step} {advice}".strip()
    return replace(verdict, status="review", message=message, next_step=next_step)


def on_writeup(facts: Facts, judge: Callable[[Writeup], Verdict], section: str | None = None) -> Verdict:
    """The verdict if every file that may be the write-up leads to it. Otherwise the choice is a person's."""
    writeups = facts.get(handed_in).holding(section)
    if not writeups:
        return no_writeup(facts)
    verdicts = [_with_doubts(judge(each), each, section, facts) for each in writeups]
    if len({verdict.status for verdict in verdicts}) == 1:
        verdicts[0].section = section
        return verdicts[0]
    outcomes = "; ".join(f"{each.file}: {verdict.status}" for each, verdict in zip(writeups, verdicts, strict=True))
    evidence = [quote for verdict in verdicts for quote in verdict.evidence[:1]]
    return review(
        f"The verdict depends on which file is meant ({outcomes}).",
        *evidence,
        next_step="Hand in only the one that you want graded.",
    )


def on_section(facts: Facts, name: str, judge: Callable[[Writeup, FoundSection], Verdict]) -> Verdict:
    """`judge` gets only a section that was found and has something in it."""

    def judge_section(writeup: Writeup) -> Verdict:
        found = writeup.sections.get(name)
        if found is None:
            return not_found(writeup, name)
        return judge(writeup, found) if found.written else blank(found)

    return on_writeup(facts, judge_section, name)
