"""`studio adjust`."""

from typing import Annotated

import typer

from studio.base.errors import StudioError
from studio.cli.console import say
from studio.cli.mark import Marker, show_new_score
from studio.cli.options import OutDir


def command(
    out: OutDir,
    student: Annotated[str, typer.Argument(metavar="ID", help="The student's id, as in grades.csv.")],
    points: Annotated[str | None, typer.Option(metavar="N", help="Points to add, or with a minus to take.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The student reads it.")] = "",
    by: Marker = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take back all this student's adjustments.")] = False,
) -> None:
    """Add to a student's total, or take from it.

    Adjustments add up, count after any late penalty, and are kept with the marks. No score goes below 0.

    \b
    Example:
      studio adjust studio-out 1001 --points=-20 --reason "Shared a log" --by ana
    """
    from studio.gradebook.decisions import adjust, marker_name, withdraw_adjustments

    if withdraw == (points is not None):
        raise StudioError("give either --points with --reason, or --withdraw")
    marker = marker_name(by)
    receipt = (
        withdraw_adjustments(out, student, marker) if points is None else adjust(out, student, points, reason, marker)
    )
    say(f"Saved. {student} has {'these adjustments:' if receipt.row['adjustments'] else 'no adjustment now.'}", "good")
    for each in receipt.row["adjustments"]:
        say(f"  {each['points']:+} by {each['by']}: {each['comment']}")
    if receipt.row["adjustments"] and receipt.row["score"] > receipt.row["max_score"]:
        say("That is above the maximum.", "doubt")
    show_new_score(receipt)
