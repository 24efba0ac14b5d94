"""The pages, and the routes to them."""

from collections import Counter
from functools import partial
from typing import Any

from flask import Blueprint, request

from studio.base.text import plural
from studio.gradebook.overview import ListedStudent, overview
from studio.gradebook.publishing import Gradebook, open_gradebook
from studio.gradebook.rows import WAITING
from studio.gradebook.students import is_absent
from studio.review import pieces, queue, saving
from studio.review.comparing import shared_stretches
from studio.review.desk import Desk, Snapshot
from studio.review.names import handle
from studio.review.templates import render


def _page(template: str, now: Snapshot, book: Gradebook, **values: Any) -> str:
    desk, notices = now.desk, book.notices
    if notices and desk.hide_names:  # They quote lines of the mark files.
        notices = [f"{plural(len(notices), 'notice')} about the mark files. Show names to read them."]
    absent = sum(map(is_absent, now.names.entries.values()))
    return render(template, desk=desk, title=book.run["title"], notices=notices, absent=absent, **values)


def _asked_queue(now: Snapshot, book: Gradebook) -> queue.Queue:
    if student := request.args.get("sheet"):
        return queue.one_sheet(now, now.entry(student))
    if student := request.args.get("student"):
        return queue.one_student(now, now.entry(student))
    if criterion := request.args.get("criterion"):
        return queue.one_criterion(now, criterion)
    if (grouping := request.args.get("by")) == "missing":
        return queue.absentees(now)
    return queue.waiting(now, book.summaries, grouping if grouping in ("student", "criterion") else "sheet")


def queue_page(desk: Desk) -> str:
    book, now = open_gradebook(desk.out), Snapshot(desk)
    mine = (summary["criteria"] for summary in book.summaries if desk.share.holds(summary["id"]))
    return _page(
        "queue.html",
        now,
        book,
        data={
            **_asked_queue(now, book)._asdict(),
            "comments": queue.reusable_comments(now),
            "students": [*now.names.entries],
        },
        criteria=book.run["criteria"],
        waiting=Counter(name for outcomes in mine for name, each in outcomes.items() if each.state in WAITING),
        names=now.names,
        asked=request.args,
        here=request.args.get("by", "" if request.args else "sheet"),
    )


def overview_page(desk: Desk) -> str:
    book, now = open_gradebook(desk.out), Snapshot(desk)
    summaries = {summary["id"]: summary for summary in book.summaries}
    students = [
        ListedStudent(now.names.labels[entry["id"]], f"./?sheet={student}", summaries[entry["id"]])
        for student, entry in now.names.entries.items()
        if entry["id"] in summaries
    ]
    return _page("class.html", now, book, view=overview(book.run, students), anonymous=desk.hide_names, here="overview")


def comparison_page(desk: Desk) -> str:
    book, now = open_gradebook(desk.out), Snapshot(desk)
    works = [now.shown(now.work(now.entry(request.args.get(side, "")))) for side in ("student", "with")]
    parts = {
        "Write-up": ["\n\n".join(each["text"] for each in work.materials["documents"]) for work in works],
        "Log": ["\n".join(f"{row['kind']}: {row['text']}" for row in work.materials["outline"]) for work in works],
        "Changes": [work.materials["diff"] for work in works],
    }
    return _page(
        "compare.html",
        now,
        book,
        here="",
        sides=[(now.names.labels[work.entry["id"]], handle(work.entry["id"])) for work in works],
        parts={name: [shared_stretches(a, b), shared_stretches(b, a)] for name, (a, b) in parts.items() if a or b},
    )


def blueprint(desk: Desk) -> Blueprint:
    routes = Blueprint("desk", __name__)
    pages = {"": queue_page, "overview": overview_page, "compare": comparison_page}
    for path, view in (pages | {"sheet": pieces.sheet, "item": pieces.item, "log": pieces.raw_log}).items():
        routes.add_url_rule(f"/{path}", view.__name__, partial(view, desk))
    routes.add_url_rule("/alive", "alive", lambda: "")
    changes = {"mark": saving.mark, "adjust": saving.adjust, "resolve": saving.resolve, "names": saving.switch_names}
    for path, change in changes.items():
        routes.add_url_rule(f"/{path}", path, partial(change, desk), methods=["POST"])
    return routes
