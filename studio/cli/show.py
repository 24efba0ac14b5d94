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
from studio.cli.options import AsJson, RubricName

if TYPE_CHECKING:
    from studio.model.session import Session


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An agent's log, export or copied transcript.")],
    request: Annotated[
        int | None, typer.Option("--request", metavar="N", help="Show all that went into request N and came back.")
    ] = None,
    table: Annotated[bool, typer.Option("--table", help="Print the dissection table, as Markdown.")] = False,
    html: Annotated[Path | None, typer.Option("--html", metavar="OUT", help="Write one self-contained page.")] = None,
    as_json: AsJson = False,
    rubric: RubricName = None,
) -> None:
    """Read a capture, with the line numbers to cite.

    It shows each request, call and result. The file is never changed, and any key in it is left out of what is shown.

    \b
    Examples:
      studio show evidence/session.jsonl
      studio show evidence/session.jsonl --request 2
      studio show evidence/session.jsonl --table
    """
    from studio.trace.readers import open_capture
    from studio.viewer.redaction import redact_session

    if (request is not None) + table + as_json > 1:
        raise StudioError("choose one of --request, --table and --json.")
    if html and html.exists() and html.samefile(file):
        raise StudioError(f"--html would overwrite the capture. Name another file, such as {file.stem}-view.html.")
    session = open_capture(file)
    redact_session(session)
    if as_json:
        from studio.viewer.as_json import session_json

        say_json(session_json(session))
    if html or not as_json:
        _show(session, rubric, request, html, table=table, as_json=as_json)


def _show(
    session: "Session", rubric: str | None, request: int | None, html: Path | None, *, table: bool, as_json: bool
) -> None:
    from studio.student.draft import open_draft
    from studio.viewer.marks import marks_for
    from studio.viewer.request import request_view
    from studio.viewer.summary import cautions_of
    from studio.viewer.table import table_rows
    from studio.viewer.terminal import overview

    task = open_draft(None, rubric).rubric.task
    marks = marks_for(session, task)
    if request is not None:
        _say_sections(request_view(session, request, marks))
    elif table:
        if not task.table_columns:
            raise StudioError("this assignment has no table. Name one that has with --rubric.")
        say("\n".join(table_rows(session, marks, task.table_columns)))
        for caution in cautions_of(session):
            warn(caution)
    elif not html:
        _say_sections(overview(session, marks))
    if html:
        from studio.base.storage import write_atomically
        from studio.viewer.page import render_page

        write_atomically(html, render_page(session, marks))
        (warn if table or as_json else say)(f"Wrote {html}. Open it in a browser.")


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
