"""`studio mark`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.base.text import plural
from studio.cli.console import say, warn
from studio.cli.options import OutDir

if TYPE_CHECKING:
    from studio.gradebook.decisions import Decision, Receipt

Marker = Annotated[
    str | None,
    typer.Option("--by", metavar="NAME", envvar="STUDIO_MARKER", help="Who is marking. Default: your login name."),
]


def _show_notices(receipt: "Receipt") -> None:
    for notice in receipt.book.notices if receipt.book else [receipt.warning]:
        warn(f"studio: {notice}")


def show_new_score(receipt: "Receipt") -> None:
    row = receipt.row
    waiting = f"with {row['pending']} still waiting for a person" if row["pending"] else "and waits for a person"
    state = "which is final" if row["state"] == "final" else waiting
    say(f"The score is now {row['score']} of {row['max_score']}, {state}.")
    _show_notices(receipt)


def _mark(out: Path, decision: "Decision") -> None:
    from studio.gradebook.decisions import record
    from studio.gradebook.rows import TOTAL, describe_marks

    receipt = record(out, decision)
    marked, total, withdrawn = receipt.criterion, receipt.row["total"], decision.points is None
    done = "withdrawn" if withdrawn else f"{marked['marks'][-1]['points']} of {marked['max_score']}"
    whole = marked["id"] == TOTAL
    say(
        f"Saved: {decision.student}, {'the whole submission' if whole else marked['id']}, {done}, by {decision.by}.",
        "good",
    )
    if marked["state"] == "conflict":
        say(f"Conflict: {describe_marks(marked, 'current')}. To decide it, mark again with --settle.", "doubt")
    elif not withdrawn and marked["status"] != "review" and not decision.comment.strip():
        say(f"The automatic verdict was {marked['status']}. Your mark is saved with no reason (see --comment).")
    if not whole and total and total["state"] == "marked":
        say("A mark on the whole submission still decides the score. Take it back with `total --withdraw`.", "doubt")
    elif whole and receipt.row["penalty_percent"] and not withdrawn:
        say(f"The late penalty of {receipt.row['penalty_percent']}% is taken from it.")
    elif marked.get("confirms") and receipt.row["confirmed_by"]:
        confirmed = sum(bool(each["confirmed_by"]) for each in receipt.row["criteria"])
        say(f"It confirms {plural(confirmed, 'provisional verdict')}.")
    show_new_score(receipt)


def _mark_from_sheet(out: Path, sheet: Path, by: str, settle: bool) -> None:
    from studio.lms.mark_sheet import record_sheet

    report = record_sheet(out, sheet, by, settle=settle)
    rows = {receipt.row["id"]: receipt.row for receipt in report.receipts}
    say(f"Saved {plural(len(report.receipts), 'mark')} for {plural(len(rows), 'student')}, by {by}.", "good")
    if report.blank:
        say(f"Skipped {plural(len(report.blank), 'row')} with no points, the first at line {report.blank[0]}.", "doubt")
    if conflicts := [student for student, row in rows.items() if row["state"] == "conflict"]:
        say(f"Marks are in conflict for {', '.join(conflicts)}. With --settle, the sheet's replace others'.", "doubt")
    say(f"Final now: {sum(row['state'] == 'final' for row in rows.values())} of those {len(rows)}.")
    _show_notices(report.receipts[0])


def _resolve(out: Path, student: str, flag: str, note: str | None, by: str) -> None:
    from studio.gradebook.decisions import resolve_flag

    receipt = resolve_flag(out, student, flag, note, by)
    say(f"Saved: {student}, {flag} is {'open again' if note is None else 'resolved'}, by {by}.", "good")
    if flag == "late" and note and receipt.row["penalty_percent"]:
        say("The late penalty still counts. To lift it, give an extension in the rubric or use `studio adjust`.")
    _show_notices(receipt)


def _criterion_id(out: Path, typed: str) -> str:
    from studio.gradebook.rows import TOTAL
    from studio.gradebook.store import load_run

    return TOTAL if typed == "total" and all(each["id"] != typed for each in load_run(out)["criteria"]) else typed


def command(
    out: OutDir,
    student: Annotated[str | None, typer.Argument(metavar="ID", help="The student's id, as in grades.csv.")] = None,
    criterion: Annotated[
        str | None, typer.Argument(metavar="CRITERION", help="The criterion's id, or `total` for the whole submission.")
    ] = None,
    points: Annotated[str | None, typer.Argument(metavar="POINTS", help="From 0 to the criterion's points.")] = None,
    comment: Annotated[
        str, typer.Option(metavar="TEXT", help="Your reason. The student reads it, unless it is a note on a flag.")
    ] = "",
    by: Marker = None,
    settle: Annotated[bool, typer.Option("--settle", help="Replace or withdraw other people's marks too.")] = False,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take your mark back. Give no POINTS.")] = False,
    sheet: Annotated[
        Path | None,
        typer.Option("--from", metavar="SHEET", help="A CSV of id, criterion, points and comment. Saves all or none."),
    ] = None,
    resolve: Annotated[
        str | None, typer.Option(metavar="FLAG", help="Resolve this flag, with --comment as the note for staff.")
    ] = None,
) -> None:
    """Save a person's mark, as the review page does.

    It replaces your own earlier mark. If another person's differs, both are kept and the grade waits
    until someone marks it with --settle. A student on the roster who handed in nothing can be given a total.

    \b
    Example:
      studio mark studio-out 1001 explanation 8 --comment "Say what ends the loop." --by ana
      studio mark studio-out 1003 total 0 --comment "Nothing was handed in."
      studio mark studio-out 1005 --resolve duplicate-capture --comment "They were allowed to pair."
      studio mark studio-out --from marks.csv
    """
    from studio.gradebook.decisions import Decision, marker_name

    if sheet is not None:
        if student is not None or withdraw or resolve or comment:
            raise StudioError("--from takes everything from the sheet. Give only OUT, --by and --settle with it.")
        _mark_from_sheet(out, sheet, marker_name(by), settle)
    elif student is not None and resolve and criterion is None:
        _resolve(out, student, resolve, None if withdraw else comment, marker_name(by))
    elif student is None or criterion is None or resolve:
        raise StudioError("give ID CRITERION POINTS, or ID --resolve FLAG, or --from SHEET")
    elif withdraw == (points is not None):
        raise StudioError("give either POINTS or --withdraw")
    else:
        _mark(out, Decision(student, _criterion_id(out, criterion), points, marker_name(by), comment, settle))
