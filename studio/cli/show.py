"""`studio show`."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.cli.console import say, say_json, warn
from studio.cli.options import AsJson, Assignment, check_page_path

if TYPE_CHECKING:
    from studio.model.rubric import Rubric
    from studio.model.session import Session
    from studio.viewer.marks import Marks


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A log, or a folder of them. Default: your draft's log.")
    ] = None,
    request: Annotated[
        int | None, typer.Option("--request", metavar="N", help="Show all that went into request N and came back.")
    ] = None,
    table: Annotated[bool, typer.Option("--table", help="Print the dissection table, as Markdown.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="List the events as a rubric's rules see them.")] = False,
    html: Annotated[Path | None, typer.Option("--html", metavar="OUT", help="Write one self-contained page.")] = None,
    as_json: AsJson = False,
    rubric: Assignment = None,
) -> None:
    """Read a log, with the line numbers to cite.

    It shows each request, call and result. The file is never changed, and any key in it is left out of what is shown.

    \b
    Examples:
      studio show
      studio show evidence/session.jsonl --request 2
      studio show evidence/session.jsonl --trace
    """
    from studio.submission.unknown_logs import UNKNOWN_FORM

    if (request is not None) + table + (as_json or trace) > 1:
        raise StudioError("choose one of --request, --table, --trace and --json. Only --trace goes with --json.")
    if file and not file.exists():
        from studio.student.logs import as_cited

        file = as_cited(file, rubric)
    if file is None or file.is_dir():
        file = _log_in(file, rubric)
    if html:
        check_page_path(html, file)
    session = _open(file, rubric)
    if session.format == UNKNOWN_FORM and not (as_json or html):
        _say_lines(session)
        return
    if as_json and not trace and not html:
        _say_session_json(session)
        return

    from studio.student.logs import rubric_near
    from studio.viewer.marks import all_marks

    assignment = rubric_near(file, rubric)
    marks = all_marks(session, assignment)
    if trace:
        _say_trace(session, assignment, as_json=as_json)
    elif as_json:
        _say_session_json(session)
    elif table:
        _say_table(session, marks, assignment)
    elif request is not None or not html:
        from studio.viewer.request import request_view
        from studio.viewer.terminal import overview

        _say_sections(overview(session, marks) if request is None else request_view(session, request, marks))
    if html:
        from studio.base.storage import write_atomically
        from studio.viewer.page import render_page

        write_atomically(html, render_page(session, marks))
        (warn if table or as_json or trace else say)(f"Wrote {html}. Open it in a browser.")


def _log_in(folder: Path | None, rubric: str | None) -> Path:
    from studio.student.logs import logs_in

    first, *others = logs_in(folder, rubric)
    if others:
        warn(f"This is the newest log. To see another, name it: {', '.join(map(str, others))}")
    return first


def _open(file: Path, rubric: str | None) -> "Session":
    from studio.submission.opening import NotALog, open_log, open_unknown_form

    try:
        return open_log(file)
    except NotALog:
        from studio.student.logs import rubric_near

        if session := open_unknown_form(file, rubric_near(file, rubric)):
            return session
        raise


def _say_lines(session: "Session") -> None:
    lines = session.lines[session.file]
    say("\n".join(f"{number:>{len(str(len(lines)))}}  {line}" for number, line in enumerate(lines, 1)))
    warn(f"{session.file} is in a form that studio does not read, so a person will. You can cite these line numbers.")
    warn(session.remedy or "")


def _say_session_json(session: "Session") -> None:
    from studio.viewer.as_json import session_json

    say_json(session_json(session))


def _say_trace(session: "Session", rubric: "Rubric", *, as_json: bool) -> None:
    from studio.trace.merging import trace_under
    from studio.viewer.trace_view import trace_json, trace_rows

    trace = trace_under(session, rubric)
    if as_json:
        say_json({"format": 1, "events": trace_json(trace)})
    else:
        say("\n".join(trace_rows(trace)))


def _say_table(session: "Session", marks: "Marks", rubric: "Rubric") -> None:
    from studio.viewer.summary import cautions_of
    from studio.viewer.table import table_rows

    if not rubric.task.table_columns:
        raise StudioError("this assignment has no table. Name one that has with --assignment.")
    say("\n".join(table_rows(session, marks, rubric.task.table_columns)))
    for caution in cautions_of(session):
        warn(caution)


def _say_sections(sections: Iterable[tuple[str, list[str]]]) -> None:
    for index, (heading, rows) in enumerate(sections):
        if sys.stdout.isatty():
            rows = [_wrapped(row, shutil.get_terminal_size().columns) for row in rows]
        say("\n" * bool(index) + heading, "heading")
        say("\n".join(rows))


def _wrapped(row: str, width: int) -> str:
    """A terminal would break a long row in mid-word and lose its indentation."""
    margin = " " * min(len(row) - len(row.lstrip()) + 2, width // 2)
    return (
        row
        if len(row) < width
        else textwrap.fill(row, width - 1, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False)
    )
