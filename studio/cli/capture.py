"""`studio capture`"""

import shlex
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.base.text import clip, one_line, plural
from studio.cli.console import say, warn
from studio.cli.options import RubricName

if TYPE_CHECKING:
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
        int | None, typer.Option("--pick", metavar="N", min=1, help="Of several sessions, take the Nth newest.")
    ] = None,
    rubric: RubricName = None,
) -> None:
    """Copy your agent's log into the draft's evidence folder.

    Keys, e-mail addresses and your user name become [REDACTED: ...] marks. Line numbers stay the same, and
    the agent's own log is never changed.

    \b
    Examples:
      studio capture
      studio capture ~/Downloads/session.json --dir my-draft
    """
    from studio.student.capture import copy_capture, open_record
    from studio.student.draft import open_draft

    draft = open_draft(directory, rubric)
    if not (draft.path / draft.rubric.task.check).is_file():
        raise StudioError(
            f"{draft.path.resolve()} is not a draft: it has no {draft.rubric.task.check}. "
            "Go to your draft or name it with --dir; `studio init` makes one."
        )
    if file is None:
        found = _choose(_search(draft.path), pick)
        origin, session = found.origin, found.session
    else:
        origin, session = str(file), open_record(file, draft.rubric.task)
    say(f"Read {origin}")
    copy = copy_capture(session, draft, file)
    _report_copy(copy)
    if file and copy.redactions and draft.path.resolve() in file.resolve().parents:
        say(f"{file} is not redacted and is inside the draft. Move it out before you hand in.", "doubt")
    _report_baseline(copy, draft)


def _search(directory: Path) -> list["Found"]:
    from studio.student.log_search import logs_recorded_in
    from studio.trace.readers.locations import known_locations

    found, problems = logs_recorded_in(directory)
    for problem in problems:
        warn(problem)
    if found:
        return found
    lines = [f"no agent's log was recorded in {directory.resolve()}. These places were searched:"]
    lines += [f"  {place.agent}: {place.folder}" for place in known_locations()]
    if nearby := logs_recorded_in(directory.resolve().parent)[0][:3]:
        lines.append("These were recorded one folder up, and may hold unrelated work:")
        lines += [f"  {_describe(each)}" for each in nearby]
    lines.append("Start the agent inside the draft, or name a log or export: studio capture FILE")
    raise StudioError("\n".join(lines))


def _describe(found: "Found") -> str:
    session = found.session
    when = f"{datetime.fromtimestamp(session.started):%Y-%m-%d %H:%M}" if session.started else "no date"
    prompt = next((clip(one_line(message.text), 50) for message in session.messages("human")), "")
    calls = plural(session.tool_call_count or 0, "tool call")
    return f'{session.agent}, {when}, {calls}, "{prompt}"\n     {found.origin}'


def _choose(found: list["Found"], pick: int | None) -> "Found":
    if pick is None and len(found) > 1:
        say(f"{len(found)} sessions were recorded in this draft, newest first:")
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


def _report_copy(copy: "Copy") -> None:
    from studio.base.redaction import EMAIL_MARK, USER_MARK, count_marks

    log, *subagents = copy.files
    opening = {"new": "Copied it to", "same": "It is already in", "longer": "The session has grown, so updated"}
    say(f"{opening[copy.change]} {log}" + (f", with {plural(len(subagents), 'subagent file')}." if subagents else "."))
    for path in copy.kept:
        say(f"{path} was kept as it is. Delete it if you do not want it graded.", "doubt")
    marks = ", ".join(f"{kind} ({count:,})" for kind, count in copy.redactions.most_common())
    say(f"Redacted: {marks or 'nothing found'}. Read the copy for anything else that is private.")
    if copy.redactions.keys() - count_marks(EMAIL_MARK + USER_MARK).keys():
        say("A key was in the session, and is still in the original. Revoke it with its vendor.", "doubt")
    for warning in copy.session.warnings:
        say(warning)


def _report_baseline(copy: "Copy", draft: "Draft") -> None:
    from studio.checks.runs.failing import judge_failing_run
    from studio.trace.task_log import read_task_log

    baseline = judge_failing_run(read_task_log(copy.session, draft.rubric.task))
    say()
    if copy.session.provenance == "practice":
        say("This is the course's practice sample. It does not count as a session of your own.", "bad")
        return
    if baseline.status == "met":
        say("The baseline failure is in the record.", "good")
    elif baseline.status == "unmet":
        say("The baseline failure is NOT in the record.", "bad")
    else:
        say("The record does not show whether the baseline failure happened.", "doubt")
    say(baseline.message)
    if copy.session.remedy and copy.session.remedy not in baseline.message:
        say(copy.session.remedy, "doubt")
    if baseline.status == "unmet":
        say("Put the starter back, and record a session in which the check fails before anything is repaired.")
    else:
        log = shlex.quote(copy.files[0].as_posix())
        say(f"Next: `studio show {log}` gives the lines to cite, and `studio verify` checks the rest.")
