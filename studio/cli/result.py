"""`studio result`."""

from typing import TYPE_CHECKING, Annotated

import typer

from studio.cli.console import say, say_json, warn
from studio.cli.options import AsJson, OutDir

if TYPE_CHECKING:
    from studio.gradebook.rows import CriterionRow, Row

_STATES = {
    "final": "final",
    "pending": "waits for a person",
    "stale": "waits: a mark is stale",
    "conflict": "waits: marks are in conflict",
}


def _show_criterion(criterion: "CriterionRow") -> None:
    state = criterion["state"]
    score = criterion["score"] if state in ("automatic", "marked") else "?"
    word = "provisional" if criterion["unconfirmed"] else criterion["status"] if state == "automatic" else state
    say(f"{f'{score}/' + str(criterion['max_score']):>9}  {word:<11}  {criterion['title']} ({criterion['id']})")
    details = [criterion["message"]] if criterion["message"] and (word, criterion["status"]) != ("met", "met") else []
    details += [criterion["staff_note"]] if criterion["staff_note"] else []
    for mark in criterion["marks"]:
        if mark["standing"] in ("current", "stale"):
            stale = " before the work changed" if mark["standing"] == "stale" else ""
            comment = f": {mark['comment']}" if mark["comment"] else "."
            details.append(f"{mark['by']} gave {mark['points']} of {mark['out_of']}{stale}{comment}")
    for line in "\n".join(details).splitlines():
        say(f"{'':24}{line}")


def _show(row: "Row") -> None:
    from studio.gradebook.wording import called, score_steps

    heading = f"{called(row['id'], row['name'])}: {row['score']} of {row['max_score']}, {_STATES[row['state']]}"
    say(heading, "good" if row["state"] == "final" else "doubt")
    for line in filter(None, (row["attempt"], *score_steps(row))):
        say(line)
    if row["confirmed_by"]:
        say(f"The provisional verdicts were confirmed by {' and '.join(row['confirmed_by'])}.")
    say()
    for criterion in row["criteria"]:
        _show_criterion(criterion)
    if row["total"] and row["total"]["state"] != "pending":
        _show_criterion(row["total"])
    for flag in row["flags"]:
        say(f"\nFlag {flag['id']}: {flag['message']}", None if "resolved" in flag else "doubt")
        if resolved := flag.get("resolved"):
            say(f"  Resolved by {resolved['by']}: {resolved['note']}")


def command(
    out: OutDir,
    student: Annotated[str, typer.Argument(metavar="ID", help="The student's id, as in grades.csv.")],
    as_json: AsJson = False,
) -> None:
    """Show one student's result, with its marks and flags. It is for staff.

    \b
    Example:
      studio result studio-out 1001
    """
    from studio.base.errors import StudioError
    from studio.gradebook import feedback_path
    from studio.gradebook.publishing import open_gradebook, open_student

    book = open_gradebook(out)
    row = open_student(out, student)[-1]
    if any(person["id"] == student for person in book.run["missing"]):
        raise StudioError(
            f"{student} handed in nothing and has no grade. To give a zero: `studio mark OUT ID total 0`."
        )
    if as_json:
        say_json(row)
    else:
        _show(row)
        say(f"\nThe student's page is {feedback_path(out, student)}")
    for notice in book.notices:
        warn(f"studio: {notice}")
