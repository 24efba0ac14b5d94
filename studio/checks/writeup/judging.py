"""What the write-up's checks share: finding a section, and what to say of missing, unreadable and rival files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from studio.checks.spec import Params, Problems
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.writeup.files import Writeup, handed_in
from studio.writeup.sections import FoundSection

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
            yield (
                path,
                f"unknown section '{name}'; "
                + (f"the choices are {', '.join(sections)}" if sections else "`writeup` declares none"),
            )
        elif lacking := [each for each in fields if each not in declared.get("fields", ())]:
            yield path, f"this check needs the section '{name}' to have the fields {listed(lacking)}"
        elif has_fields and not (declared.get("fields") or declared.get("choices")):
            yield path, f"this check needs the section '{name}' to have `fields` or `choices`"

    return problems


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def together(verdicts: Sequence[Verdict]) -> Verdict:
    """The worst of them, with everything that is wrong."""
    worst = min((each.status for each in verdicts), key=("unmet", "review", "met").index)
    shown = [each for each in verdicts if each.status == worst] + [
        each for each in verdicts if worst == "unmet" and each.status == "review"
    ]
    return Verdict(
        worst,
        " ".join(dict.fromkeys(each.message for each in shown)),
        list(dict.fromkeys(quote for each in shown for quote in each.evidence)),
        " ".join(dict.fromkeys(each.next_step for each in shown if each.next_step)),
        [mistake for each in shown for mistake in each.mistakes],
        provisional=worst == "met" and any(each.provisional for each in verdicts),
    )


def opening(writeup: Writeup) -> Quote:
    return next((line.quote for line in writeup.lines if line.own), Quote(writeup.file, None, ""))


def not_found(writeup: Writeup, name: str) -> Verdict:
    heading = writeup.form.sections[name].heading
    message = f"No section “{heading}” was found, so a person looks for it."
    return review(message, opening(writeup), next_step=f"Put your answer under the heading “{heading}”.")


def blank(found: FoundSection) -> Verdict:
    section = found.section
    if not found.exact and not found.start.kind == "heading":
        return review(
            f"Nothing was found under “{found.start.text}”.",
            found.start.quote,
            next_step=f"Fill in “{section.heading}”.",
        )
    return unmet(f"“{section.heading}” has no answer.", found.start.quote, next_step=f"Fill in “{section.heading}”.")


def no_writeup(facts: Facts, what: str = "write-up", file: str = "") -> Verdict:
    if unreadable := facts.get(handed_in).unreadable:
        message = f"No {what} was found. It may be in {unreadable[0].name}, which {unreadable[0].reason}."
        return review(
            message, *(Quote(each.name, None, each.reason) for each in unreadable[:5]), next_step=_SAVE_AS_TEXT
        )
    file = file or facts.rubric.form.file
    return unmet(
        f"No {what} was found.", next_step=f"Fill in {file}; untouched, it counts as no {what}." if file else ""
    )


def _trusted(verdict: Verdict, writeup: Writeup, facts: Facts) -> Verdict:
    if verdict.status != "unmet":
        return verdict
    unread = [each.name for each in facts.get(handed_in).unreadable if not writeup.size]
    if unread:
        reason = f"The answer may be in {unread[0]}, which could not be read."
    elif any(document.form == "pdf" for document in writeup.documents):
        reason = "A PDF's layout is lost in reading, so a person confirms this."
    else:
        return verdict
    return replace(
        verdict,
        status="review",
        message=f"{verdict.message} {reason}",
        next_step=f"{verdict.next_step} {_SAVE_AS_TEXT}",
    )


def on_writeup(facts: Facts, judge: Callable[[Writeup], Verdict], section: str | None = None) -> Verdict:
    """The verdict if every file that may be the write-up leads to it. Otherwise the choice is a person's."""
    writeups = facts.get(handed_in).holding(section)
    verdicts = [_trusted(judge(each), each, facts) for each in writeups]
    if len({verdict.status for verdict in verdicts}) <= 1:
        return verdicts[0] if verdicts else no_writeup(facts)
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
