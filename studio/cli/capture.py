"""`studio capture`"""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.base.quoting import shell_word
from studio.base.text import clip, one_line, plural
from studio.cli.console import say, warn
from studio.cli.options import Assignment, chosen_draft

if TYPE_CHECKING:
    from studio.model.session import Session
    from studio.student.capture import Copy
    from studio.student.draft import Draft
    from studio.student.log_search import Found


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A log or export to use. Default: look for this draft's.")
    ] = None,
    directory: Annotated[
        Path | None,
        typer.Option("--dir", metavar="DIR", help="The draft. Default: found as for `studio verify`."),
    ] = None,
    pick: Annotated[
        int | None, typer.Option("--pick", metavar="N", min=1, help="Of several sessions, take only the Nth newest.")
    ] = None,
    rubric: Assignment = None,
) -> None:
    """Copy your agent's log into the draft's evidence folder.

    For a project, every session that was started in the draft is copied.
    Keys, e-mail addresses and your user name become [REDACTED: ...] marks. Line numbers stay the same, and
    the agent's own log is never changed.

    \b
    Examples:
      studio capture
      studio capture ~/Downloads/session.json --dir my-draft
    """
    from studio.student.capture import copy_capture, other_logs

    if file and file.is_dir():
        directory, file = directory or (None if file.samefile(".") else file), None
    draft = _open(directory, rubric)
    copies = []
    for found in _wanted(draft, file, pick):
        say(f"Read {found.origin}")
        copies.append(copy_capture(found.session, draft, file))
        _report_copy(copies[-1], found)
    for path in other_logs(draft, copies) if draft.rubric.task.check else ():
        say(f"{path} was kept as it is. Delete it if you do not want it graded.", "doubt")
    _report_redactions(sum((copy.redactions for copy in copies), Counter[str]()))
    (_report_baseline if draft.rubric.task.check else _report_project)(copies, draft)


def _open(directory: Path | None, rubric: str | None) -> "Draft":
    from studio.student.draft import MARKER

    draft = chosen_draft(directory, rubric)
    check = draft.rubric.task.check
    # Any folder can be the draft of an assignment that has no starter, if the student names the assignment.
    if not ((draft.path / check).is_file() if check else (draft.path / MARKER).is_file() or rubric):
        raise StudioError(
            f"{draft.path.resolve()} is not a draft: it has no {check or MARKER}. "
            "Go to your draft, or make one with `studio init`. To copy one log, name its file and not its folder."
        )
    return draft


def _wanted(draft: "Draft", file: Path | None, pick: int | None) -> list["Found"]:
    """Oldest first. A task with one check is done in one session, and a project in many."""
    from studio.student.capture import open_log_to_copy
    from studio.student.log_search import Found, with_forked_from

    if file:
        in_draft = draft.path.resolve() in file.resolve().parents
        return with_forked_from(Found(str(file), open_log_to_copy(file, draft.rubric.task), in_draft))
    found = _search(draft.path)
    if draft.rubric.task.check or pick:
        forked = {each.session.forked_from for each in found} - {None}
        found = [_choose([each for each in found if each.session.id not in forked] or found, pick)]
    return list({each.origin: each for last in reversed(found) for each in with_forked_from(last)}.values())


def _search(directory: Path) -> list["Found"]:
    from studio.student.log_search import logs_recorded_in
    from studio.trace.readers.locations import known_locations

    found, problems = logs_recorded_in(directory)
    for problem in problems:
        warn(problem)
    if found:
        return found
    lines = [f"no agent's log was found for {directory.resolve()}."]
    if nearby := logs_recorded_in(directory.resolve().parent)[0][:3]:
        lines.append("These were started one folder up, and may hold unrelated work:")
        lines += [f"  {_describe(each)}" for each in nearby]
        lines.append("To take one, run `studio capture FILE` with its path. Next time, start the agent in the draft.")
    else:
        lines.append("These places were searched:")
        lines += [f"  {place.agent}: {place.folder}" for place in known_locations()]
        lines.append("Start the agent inside the draft, or name a log or export: studio capture FILE")
    raise StudioError("\n".join(lines))


def _describe(found: "Found") -> str:
    session = found.session
    when = f"{datetime.fromtimestamp(session.started):%Y-%m-%d %H:%M}" if session.started else session.date or "no date"
    prompt = next((clip(one_line(message.text), 50) for message in session.messages("human")), "")
    calls = "" if session.tool_call_count is None else f", {plural(session.tool_call_count, 'tool call')}"
    return f'{session.agent or session.format}, {when}{calls}, "{prompt}"\n     {found.origin}'


def _choose(found: list["Found"], pick: int | None) -> "Found":
    if pick is None and len(found) > 1:
        say(f"{len(found)} sessions were started in this draft, newest first:")
        for number, each in enumerate(found, 1):
            say(f"  {number}. {_describe(each)}")
        try:
            pick = int(input(f"Which one, 1 to {len(found)}? "))
        except (EOFError, ValueError):
            say()
            raise StudioError("no session was chosen. Type its number, or run `studio capture --pick N`.") from None
    if pick is not None and not 1 <= pick <= len(found):
        raise StudioError(f"there is no session {pick}: this draft has {plural(len(found), 'session')}.")
    return found[(pick or 1) - 1]


def _report_copy(copy: "Copy", found: "Found") -> None:
    log, *subagents = copy.files
    opening = {"new": "Copied it to", "same": "It is already in", "longer": "The session has grown, so updated"}
    say(f"{opening[copy.change]} {log}" + (f", with {plural(len(subagents), 'subagent file')}." if subagents else "."))
    for warning in copy.session.warnings:
        say(warning)
    if found.in_draft and copy.redactions:
        say(f"{found.origin} is not redacted. `studio pack` redacts its copy, but do not commit or share it.", "doubt")


def _report_redactions(redactions: Counter[str]) -> None:
    from studio.base.redaction import EMAIL_MARK, USER_MARK, count_marks

    marks = ", ".join(f"{kind} ({count:,})" for kind, count in redactions.most_common())
    say(f"Redacted: {marks or 'nothing found'}. Read the copy for anything else that is private.")
    if redactions.keys() - count_marks(EMAIL_MARK + USER_MARK).keys():
        say("A key was in the session, and is still in the original. Revoke it with its vendor.", "doubt")


def _sessions(copies: list["Copy"]) -> list["Session"]:
    from studio.trace.readers.forks import join_forks

    return join_forks([copy.session for copy in copies])


def _report_project(copies: list["Copy"], draft: "Draft") -> None:
    from studio.student.capture import other_logs
    from studio.student.draft import EVIDENCE

    say()
    say(f"{draft.path / EVIDENCE} holds {plural(len(copies) + len(other_logs(draft, copies)), 'log')}.", "good")
    for remedy in dict.fromkeys(session.remedy for session in _sessions(copies) if session.remedy):
        say(remedy, "doubt")
    say("Next: `studio verify` checks your work. Run `studio capture` again after each further session.")


def _report_baseline(copies: list["Copy"], draft: "Draft") -> None:
    from studio.checks.runs.failing import judge_failing_run
    from studio.trace.task_log import read_task_log

    session = _sessions(copies)[-1]
    baseline = judge_failing_run(read_task_log(session, draft.rubric.task))
    say()
    if session.provenance == "practice":
        say("This is the course's practice sample. It does not count as a session of your own.", "bad")
        return
    if baseline.status == "met":
        say("The baseline failure is in the log.", "good")
    elif baseline.status == "unmet":
        say("The baseline failure is NOT in the log.", "bad")
    else:
        say("The log does not show whether the baseline failure happened.", "doubt")
    say(baseline.message)
    if session.remedy and session.remedy not in baseline.message:
        say(session.remedy, "doubt")
    if baseline.status == "unmet":
        say("Put the starter back, and start a session in which the check fails before anything is repaired.")
    else:
        log = shell_word(copies[0].files[0])
        say(f"Next: `studio show {log}` gives the lines to cite, and `studio verify` checks the rest.")
