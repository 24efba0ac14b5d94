"""The figures of the class overview, which both the static page and the review page draw."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from studio.gradebook.spreadsheet import tidy
from studio.gradebook.summary import Summary, credit
from studio.gradebook.wording import called
from studio.model.results import Run, RunCriterion

_BANDS = 10
# What differs between students who made the same slip: quotations, files' names and numbers.
_PARTICULARS = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”|[\w./-]{1,200}\.[A-Za-z]\w{0,7}\b|\d+(?:(?:, | and )\d+)*')


class ListedStudent(NamedTuple):
    label: str
    link: str
    summary: Summary


class Band(NamedTuple):
    """A column of the score distribution, in percent of the maximum."""

    label: str
    size: int
    final: int


class Group(NamedTuple):
    name: str
    students: list[ListedStudent]


class Rate(NamedTuple):
    """How many students stand where on one criterion."""

    id: str
    title: str
    full: int
    part: int
    none: int
    waiting: int
    reasons: list[Group]
    """Those who did not earn it in full, by the reason."""


@dataclass(frozen=True)
class Overview:
    students: list[ListedStudent]
    final: int
    median: float
    mean: float
    max_score: float
    bands: list[Band]
    rates: list[Rate]
    mistakes: list[Group]
    flags: list[Group]
    missing: list[str]
    unmatched: list[str]
    sandbox: str


def _bands(summaries: list[Summary]) -> list[Band]:
    counts = Counter(
        (min(int(each["score"] * _BANDS / (each["max_score"] or 1)), _BANDS - 1), each["state"] == "final")
        for each in summaries
    )
    width = 100 // _BANDS
    labels = [f"{low}–{low + width - 1}" for low in range(0, 100 - width, width)] + [f"{100 - width}+"]
    return [
        Band(label, counts[band, True] + counts[band, False], counts[band, True]) for band, label in enumerate(labels)
    ]


def _by_reason(criterion_id: str, students: list[ListedStudent]) -> list[Group]:
    """Reasons that differ only in their particulars are one group, shown with those left out."""
    reasons = [(reason, each) for each in students if (reason := each.summary["reasons"].get(criterion_id))]
    outlines = {reason: _PARTICULARS.sub("…", reason) for reason in {reason for reason, _ in reasons}}
    uses = Counter(outlines.values())
    return _groups([(outlines[reason] if uses[outlines[reason]] > 1 else reason, each) for reason, each in reasons])


def _rate(criterion: RunCriterion, students: list[ListedStudent]) -> Rate:
    counts: Counter[str] = Counter()
    for outcome, size in Counter(each.summary["criteria"].get(criterion["id"]) for each in students).items():
        if outcome:
            counts[credit(outcome, criterion["points"])] += size
    sizes = (counts["full"], counts["part"], counts["none"], counts["waiting"])
    return Rate(criterion["id"], criterion["title"], *sizes, _by_reason(criterion["id"], students))


def _groups(members: list[tuple[str, ListedStudent]]) -> list[Group]:
    """The largest first."""
    groups: dict[str, list[ListedStudent]] = {}
    for name, student in members:
        groups.setdefault(name, []).append(student)
    return sorted((Group(*group) for group in groups.items()), key=lambda group: (-len(group.students), group.name))


def labels(summaries: list[Summary]) -> list[str]:
    """Each student's name, with the id where two share one."""
    uses = Counter(each["name"].casefold() for each in summaries)
    return [
        each["name"] if each["name"] and uses[each["name"].casefold()] == 1 else called(each["id"], each["name"])
        for each in summaries
    ]


def overview(run: Run, students: list[ListedStudent]) -> Overview:
    summaries = [student.summary for student in students]
    scores = [summary["score"] for summary in summaries] or [0]
    names = {mistake: data["name"] for mistake, data in run["mistakes"].items()}
    return Overview(
        students=students,
        final=sum(summary["state"] == "final" for summary in summaries),
        median=tidy(statistics.median(scores)),
        mean=tidy(round(statistics.fmean(scores), 1)),
        max_score=tidy(run["max_score"]),
        bands=_bands(summaries),
        rates=[_rate(criterion, students) for criterion in run["criteria"]],
        mistakes=_groups([(names.get(id_, id_), each) for each in students for id_ in each.summary["mistakes"]]),
        flags=_groups([(flag, each) for each in students for flag in each.summary["flags"]]),
        missing=[called(person["id"], person["name"]) for person in run["missing"]],
        unmatched=run["unmatched"],
        sandbox=run["sandbox"],
    )
