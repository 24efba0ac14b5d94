"""What the page can record. Each request may bring an id, which makes it safe to send twice."""

import re
from typing import Any

from flask import abort, request

from studio.gradebook import decisions
from studio.gradebook.decisions import Decision, Receipt
from studio.review.desk import Desk, Snapshot
from studio.review.hiding import HIDDEN
from studio.review.items import all_items, own_comment


def posted(name: str, *kinds: type) -> Any:
    body = request.get_json()
    if not isinstance(body, dict) or not isinstance(body.get(name), kinds):
        abort(400, f"The request has no usable {name}.")
    return body.get(name)


def _request_id() -> str | None:
    given: str | None = posted("id", str, type(None))
    if given is not None and not re.fullmatch("[0-9a-f]{16}", given):
        abort(400, "The request has no usable id.")
    return given


def _student(desk: Desk) -> str:
    return Snapshot(desk, hidden=False).entry(posted("student", str))["id"]


def _unhidden(desk: Desk, comment: str) -> str:
    """The marker's earlier comment was offered with its names blacked out. The student must not get it that way."""
    if HIDDEN not in comment:
        return comment
    now = Snapshot(desk, hidden=True)
    work = now.work(now.entry(posted("student", str)))
    for criterion in (*work.row["criteria"], work.total):
        earlier = own_comment(now, criterion)
        if criterion["id"] == posted("criterion", str) and earlier:
            lines = {now.names.black_out(line): line for line in earlier.split("\n")}
            comment = "\n".join(lines.get(line, line) for line in comment.split("\n"))
    if HIDDEN in comment:
        abort(400, "This comment has a name blacked out, and the student would read it so. Show names and edit it.")
    return comment


def mark(desk: Desk) -> dict[str, Any]:
    decision = Decision(
        student=_student(desk),
        criterion=posted("criterion", str),
        points=posted("points", str, type(None)),
        by=desk.marker,
        comment=_unhidden(desk, posted("comment", str)),
        settles=posted("settles", list),
        key=posted("key", str),
        overrides_need_reason=True,
        id=_request_id(),
    )
    receipt = decisions.record(desk.out, decision)
    now = Snapshot(desk)
    # Other people's marks and a new grading are answered only once they have been on the screen.
    items = [
        {name: value for name, value in item.items() if name not in ("settles", "key")}
        for item in all_items(now, now.work(now.entry(posted("student", str))))
    ]
    return {
        "state": receipt.criterion["state"],
        "score": receipt.criterion["score"],
        "items": items,
        **_answer(receipt),
    }


def adjust(desk: Desk) -> dict[str, Any]:
    if withdrawn := posted("withdraw", str, type(None)):
        return _answer(
            decisions.withdraw_adjustments(desk.out, _student(desk), desk.marker, [withdrawn], _request_id())
        )
    points, reason = posted("points", str), posted("comment", str)
    return _answer(decisions.adjust(desk.out, _student(desk), points, reason, desk.marker, _request_id()))


def resolve(desk: Desk) -> dict[str, Any]:
    flag, note = posted("flag", str), posted("comment", str, type(None))
    return _answer(decisions.resolve_flag(desk.out, _student(desk), flag, note, desk.marker, _request_id()))


def switch_names(desk: Desk) -> dict[str, bool]:
    desk.hide_names = posted("hidden", bool)
    return {"hidden": desk.hide_names}


def _answer(receipt: Receipt) -> dict[str, Any]:
    return {"warning": receipt.warning}
