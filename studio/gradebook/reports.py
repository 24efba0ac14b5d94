"""The whole class for people to read: the static overview and the spreadsheet."""

from collections.abc import Iterator
from typing import Any

from studio.gradebook.layout import FEEDBACK, file_stem
from studio.gradebook.overview import ListedStudent, labels, overview
from studio.gradebook.rows import WAITING
from studio.gradebook.spreadsheet import Cell, csv_bytes
from studio.gradebook.summary import Summary
from studio.model.results import Run

PAGE_START = "<!doctype html><!-- written by studio -->"
_NO_SCORE = (*WAITING, "covered")
# After the criteria, so that a script that counts columns keeps working.
_LATER_COLUMNS = ("adjustment", "provisional", "a_reader_may_take_away")


def static_page(template: str, **values: Any) -> str:
    from studio.base.html import page_environment  # Workers import this package, and never render.

    return PAGE_START + page_environment("studio.gradebook").get_template(template).render(values)


def overview_page(run: Run, summaries: list[Summary], notices: list[str]) -> str:
    students = [
        ListedStudent(label, f"{FEEDBACK}/{file_stem(summary['id'])}.html", summary)
        for label, summary in zip(labels(summaries), summaries, strict=True)
    ]
    return static_page(
        "overview.html", title=run["title"], view=overview(run, students), notices=notices, anonymous=False
    )


def _csv_rows(run: Run, summaries: list[Summary]) -> Iterator[list[Cell]]:
    criteria = [criterion["id"] for criterion in run["criteria"]]
    yield [
        "id",
        "name",
        "score",
        "max_score",
        "pending",
        "state",
        "penalty_percent",
        "flags",
        *criteria,
        *_LATER_COLUMNS,
    ]
    for each in summaries:
        outcomes = [each["criteria"].get(criterion) for criterion in criteria]
        yield [
            *(each["id"], each["name"], each["score"], each["max_score"], each["pending"], each["state"]),
            *(each["penalty_percent"], " ".join(each["flags"])),
            *(None if outcome is None or outcome.state in _NO_SCORE else outcome.score for outcome in outcomes),
            *(each["adjustment"], each["provisional"], " ".join(each["unconfirmed"])),
        ]


def grades_csv(run: Run, summaries: list[Summary]) -> bytes:
    return csv_bytes(_csv_rows(run, summaries))
