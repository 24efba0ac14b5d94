"""`unmet` needs all of the evidence. Every verdict passes through here.

Inside a log or a history, what is hidden is a gap in the trace, and rules weigh it. This module answers for whole
files: a verdict that something is missing stands only if no file that we could not read may be that thing.
"""

from collections.abc import Sequence
from dataclasses import replace

from studio.base.text import first_few
from studio.checks.spec import Source
from studio.facts import Facts
from studio.model.session import Note
from studio.model.submission import Skipped
from studio.model.verdict import Quote, Verdict, review
from studio.submission.intake.item import UNMERGED
from studio.writeup import found_sections, unreadable_writeups, writeup_files

_MOST_CITED = 5
_HAND_IN = "Hand in your whole draft as ordinary files; `studio pack` zips it."
_MERGE = "If that branch holds your work, merge it before you hand in."


def _is_witnessed(verdict: Verdict) -> bool:
    """It quotes the student's own text, which no further file can undo, unless it is a part of the same program."""
    return any(each.line and each.quote for each in verdict.evidence)


def _unread_logs(facts: Facts) -> list[Skipped]:
    roles = facts.roles
    has_own = any(session.provenance == "student" for session in roles.sessions)
    gaps = (session.events[0] for session in (*roles.unread_logs, *roles.possible_logs(likely=has_own)))
    named = {each.name: each for each in (*roles.captures.refused, *roles.unread)}
    return [
        named.get(gap.span.file) or Skipped(gap.span.file, "may be a log in a form that is not read")
        for gap in gaps
        if isinstance(gap, Note)
    ]


def _may_hold(facts: Facts, sought: Source) -> list[Skipped]:
    roles = facts.roles
    if sought == "capture":
        return _unread_logs(facts)
    if sought in ("writeup", "prediction"):
        return unreadable_writeups(facts)
    if sought == "history":
        return [*facts.submission.history_skipped, *roles.unread_code] if facts.history is None else []
    return roles.unread_code if sought == "code" else roles.unread


def given_unread_files(verdict: Verdict, reads: Sequence[Source], facts: Facts) -> Verdict:
    """The first of `reads` is what the check is about."""
    if verdict.status != "unmet":
        return verdict
    if _is_witnessed(verdict):
        unread = facts.roles.missing_pieces if reads[0] == "code" else []
    else:
        unread = _may_hold(facts, reads[0])
    if not unread:
        return verdict
    first = unread[0]
    remedy = _MERGE if first.reason.startswith(UNMERGED) else _HAND_IN
    doubted = review(
        f"{verdict.message} But {first.name} {first.reason}, so a person looks there first.",
        *(Quote(each.name, None, each.reason) for each in unread[:_MOST_CITED]),
        next_step=f"{remedy} {verdict.next_step}".rstrip(),
    )
    return replace(doubted, findings=verdict.findings, staff_note=verdict.staff_note, repeatable=verdict.repeatable)


def _is_hollow(facts: Facts) -> bool:
    """As when files that are still in the cloud are zipped: the names are there, and nothing else."""
    return not any(data.strip(b"\0 \r\n") for data in facts.submission.files.values())


def _has_work(facts: Facts) -> bool:
    roles = facts.roles
    if _is_hollow(facts):
        return bool(facts.history)
    if roles.has_code or roles.logs or roles.has_given_files or facts.history:
        return True
    return bool(found_sections(facts) if facts.rubric.form.sections else facts.get(writeup_files))


def without_work(facts: Facts) -> Verdict | None:
    """The verdict of every criterion, if no part of the assignment is here. That is a slip more often than a zero."""
    if _has_work(facts):
        return None
    unread = [*facts.roles.unread, *facts.submission.skipped, *facts.submission.history_skipped]
    names = list(facts.submission.files)
    if unread:
        found = f"{unread[0].name} {unread[0].reason}"
    elif names and _is_hollow(facts):
        found = "all its files are empty"
    else:
        found = f"it holds only {first_few(names, _MOST_CITED)}" if names else "it holds no files"
    evidence = dict.fromkeys(names, "") | {each.name: each.reason for each in unread}
    return review(
        f"No work on this assignment was found in what was handed in: {found}. A person decides.",
        *(Quote(name, None, reason) for name, reason in list(evidence.items())[-_MOST_CITED:]),
        next_step="Hand in the work itself. `studio pack` zips it.",
    )
