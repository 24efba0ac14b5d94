from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from studio.base.quoting import shell_word
from studio.base.text import plural
from studio.cli.console import say, warn
from studio.cli.options import OutDir


class Format(str, Enum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    BRIGHTSPACE = "brightspace"
    BLACKBOARD = "blackboard"
    CSV = "csv"


def command(
    out: OutDir,
    to: Annotated[Format, typer.Option(case_sensitive=False, help="The LMS, or csv for a general table.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The gradebook or worksheet that the LMS exported.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The assignment's column, if the roster has several.")
    ] = None,
    feedback: Annotated[
        Path | None, typer.Option(metavar="ZIP", help="Also write feedback files for Canvas's or Moodle's re-upload.")
    ] = None,
    scale: Annotated[
        bool | None,
        typer.Option(
            "--scale/--no-scale",
            show_default=False,
            help="If the column's points are not the rubric's: scale each grade to them, or send it unchanged.",
        ),
    ] = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="Only grades that differ from the last export to this LMS and column.")
    ] = False,
) -> None:
    """Write the finished grades as a file for an LMS to import.

    A grade that still waits for a person is left out and listed. So is anyone who handed in nothing:
    no one is sent a blank or a zero that they were not given.

    \b
    Example:
      studio export studio-out --to canvas --roster gradebook.csv --column "A1" --output upload.csv
    """
    from studio.gradebook import current_notices
    from studio.lms.export import ExportRequest, export

    report = export(ExportRequest(out, to.value, output, roster, column, feedback, scale, changed))
    say(
        f"Wrote {plural(len(report.sent), 'grade')}{report.destination} to {output}.",
        "good" if report.sent or report.unchanged else "bad",
    )
    if changed:
        say(f"Skipped {plural(report.unchanged, 'grade')} that an earlier export holds already.")
    if feedback:
        say(f"Wrote {plural(report.feedback_files, 'feedback file')} to {feedback}.")
    sections = {"Left out": report.left_out, "Nothing handed in, and no grade sent": report.missing}
    for heading, lines in (sections | {"Check before uploading": report.notes}).items():
        if lines:
            say(f"\n{heading} ({len(lines)}):", "doubt")
            say("\n".join(f"  {line}" for line in lines))
    if report.missing:
        say(f"\nTo give a zero: grade with --roster, then `studio mark {shell_word(out)} ID total 0`.")
    if report.sent and report.next_step:
        say(f"\n{report.next_step}")
    if report.waiting:
        review = f"studio review {shell_word(out)}"
        say(
            f"\nA person is still needed for {plural(report.waiting, 'grade')}: `{review}`, then export again.", "doubt"
        )
    for notice in current_notices(out):
        warn(f"studio: {notice}")
