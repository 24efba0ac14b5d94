"""What a marker is shown, and in which order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from studio.gradebook.rows import WAITING, CriterionRow
from studio.gradebook.students import is_absent
from studio.gradebook.summary import Summary
from studio.model.results import RunEntry
from studio.review.desk import Snapshot, Work
from studio.review.items import Item, item_of, markable

_MOST_COMMENTS = 40
_MOST_DOUBTFUL_FIRST = (*WAITING, "unmet", "met", "marked", "covered")


class Queue(NamedTuple):
    grouping: str
    """`sheet`, `student` or `criterion`."""
    items: list[Item]
    aside: list[Item]
    """Such as provisional verdicts: keys can reach them at once, but the queue does not stop at them."""


def _doubt(item: Item) -> int:
    return _MOST_DOUBTFUL_FIRST.index(item["status"] if item["state"] == "automatic" else item["state"])


def _doubtful_first(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: (_doubt(item), not item["flagged"]))


def _together(items: Iterable[Item], group_of: Callable[[Item], object]) -> list[list[Item]]:
    groups: dict[object, list[Item]] = {}
    for item in items:
        groups.setdefault(group_of(item), []).append(item)
    return list(groups.values())


def _same_answers_together(items: Iterable[Item]) -> list[Item]:
    groups = _together(items, lambda item: (item["answer"] or id(item), item["state"]))
    return [item for group in groups for item in group]


def _is_for_me(now: Snapshot, work: Work, criterion: CriterionRow) -> bool:
    """A marker's own conflicts are theirs to settle, in whichever share the student is."""
    own = (mark for mark in criterion["marks"] if mark["standing"] == "current" and now.desk.is_mine(mark["by"]))
    return now.desk.share.holds(work.entry["id"]) or (criterion["state"] == "conflict" and any(own))


def _works(now: Snapshot, ids: set[str]) -> Iterator[Work]:
    """One at a time, since a class's write-ups and logs need not fit in memory."""
    return (now.work(entry) for entry in now.names.entries.values() if entry["id"] in ids and not is_absent(entry))


def waiting(now: Snapshot, summaries: list[Summary], grouping: str) -> Queue:
    """What needs a person, with each student's or each criterion's items together."""
    items, aside = [], []
    for work in _works(now, {each["id"] for each in summaries if _waits(each)}):
        asked = [each for each in _reading_order(work) if each["state"] in WAITING and _is_for_me(now, work, each)]
        asked = [work.total] if asked and grouping == "sheet" and work.has_nothing_to_read else asked
        items += [item_of(now, work, each) for each in asked]
        aside += _provisional(now, work, asked) if asked and grouping == "sheet" else []
    # A student with many open criteria is a doubtful case. A criterion that is open for everyone is routine.
    if grouping == "criterion":
        groups = _together(_doubtful_first(items), lambda item: (item["criterion"], _doubt(item)))
        groups.sort(key=lambda group: (_doubt(group[0]), len(group)))
        return Queue(grouping, _same_answers_together(item for group in groups for item in group), [])
    groups = _together(items, lambda item: item["student"])
    groups.sort(key=lambda group: (min(map(_doubt, group)), -len(group), not group[0]["flagged"]))
    return Queue(grouping, [item for group in groups for item in group], aside)


def _waits(summary: Summary) -> bool:
    return summary["state"] != "final" or any(each.state in WAITING for each in summary["criteria"].values())


def _reading_order(work: Work) -> list[CriterionRow]:
    """The mark that confirms the rest comes last."""
    return sorted(markable(work), key=lambda criterion: bool(criterion.get("confirms")))


def _provisional(now: Snapshot, work: Work, asked: list[CriterionRow]) -> list[Item]:
    return [item_of(now, work, each) for each in work.row["criteria"] if each.get("provisional") and each not in asked]


def one_sheet(now: Snapshot, entry: RunEntry) -> Queue:
    work = now.work(entry)
    criteria = _reading_order(work)
    asked = [each for each in criteria if each["state"] in WAITING or each["status"] == "review"] or criteria[-1:]
    asked = [work.total] if work.has_nothing_to_read else asked
    others = [item_of(now, work, each) for each in (*work.row["criteria"], work.total) if each not in asked]
    return Queue("sheet", [item_of(now, work, each) for each in asked], others)


def absentees(now: Snapshot) -> Queue:
    works = (now.work(entry) for entry in now.names.entries.values() if is_absent(entry))
    return Queue("sheet", [item_of(now, work, work.total) for work in works], [])


def one_student(now: Snapshot, entry: RunEntry) -> Queue:
    work = now.work(entry)
    return Queue("student", _doubtful_first(item_of(now, work, each) for each in markable(work)), [])


def one_criterion(now: Snapshot, criterion_id: str) -> Queue:
    items = (
        item_of(now, work, criterion)
        for work in _works(now, set(now.names.labels))
        for criterion in work.row["criteria"]
        if criterion["id"] == criterion_id and _is_for_me(now, work, criterion)
    )
    return Queue("criterion", _same_answers_together(_doubtful_first(items)), [])


def reusable_comments(now: Snapshot) -> dict[str, list[str]]:
    """The lines of everyone's comments, the most used first. While names are hidden, none that holds one."""
    marks = (mark for mark in now.marks.standing() if mark.kind in ("mark", "total"))
    uses = Counter((mark.criterion, line.strip()) for mark in marks for line in mark.comment.split("\n"))
    comments: dict[str, list[str]] = {}
    for (criterion, comment), _ in uses.most_common():
        known = comments.setdefault(criterion, [])
        if comment and len(known) < _MOST_COMMENTS and now.names.black_out(comment) == comment:
            known.append(comment)
    return comments
