"""What staff should know about marks that do not count just as they were written."""

from collections import Counter

from studio.base.text import plural
from studio.gradebook.marks import MarkLog
from studio.gradebook.rows import TOTAL
from studio.gradebook.spreadsheet import tidy
from studio.model.results import Run

_MOST_UNREADABLE = 20


def mark_notices(run: Run, log: MarkLog) -> list[str]:
    students = {entry["id"] for entry in run["entries"]}
    points = {criterion["id"]: tidy(criterion["points"]) for criterion in run["criteria"]}
    points[TOTAL] = tidy(run["max_score"])
    fates: Counter[str] = Counter()
    for mark in log.standing():
        if mark.student not in students:
            fates[f"kept but not counted: {mark.student} is not among the submissions"] += 1
        elif mark.kind in ("adjustment", "resolution"):
            continue
        elif mark.criterion not in points:
            fates[f"kept but not counted: {mark.criterion} is not in the rubric"] += 1
        elif mark.out_of not in (0, points[mark.criterion]):
            fates[f"scaled: {mark.criterion} was out of {mark.out_of} and is out of {points[mark.criterion]}"] += 1
    notices = log.unreadable[:_MOST_UNREADABLE]
    if further := len(log.unreadable) - len(notices):
        notices.append(f"{plural(further, 'more line')} in the mark files could not be read.")
    return notices + [f"{plural(count, 'mark')} {fate}." for fate, count in fates.items()]
