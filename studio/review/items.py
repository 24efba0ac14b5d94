"""An item is one criterion of one student. This is all that the page needs to mark it before its evidence arrives."""

from string import ascii_uppercase
from typing import TypedDict

from studio.base.text import one_line
from studio.gradebook.layout import text_digest
from studio.gradebook.rows import TOTAL, CriterionRow, describe_marks
from studio.model.results import Materials
from studio.review.desk import Snapshot, Work
from studio.review.names import handle
from studio.review.writeups import lines_about, read_documents


class Item(TypedDict):
    student: str
    label: str
    key: str
    criterion: str
    basis: str
    title: str
    max: float
    status: str
    state: str
    score: float
    automatic: float
    own: bool
    """This marker has a mark on it."""
    comment: str
    """Their comment, while its mark counts. The comment of a stale or disputed mark is never carried over unasked."""
    given: str
    """Who has given what."""
    settles: list[str]
    """The stale or disputed marks whose place a new one takes."""
    answer: str
    """The same for students whose answers are identical."""
    rest: str
    """For a mark that confirms provisional verdicts: the same for students whose verdicts rest on identical text."""
    letter: str
    """The key that overturns a provisional verdict."""
    flagged: bool


def _said(criterion: CriterionRow, materials: Materials) -> str:
    """A person's criterion rests on its section alone. Any other may rest on all the files that its check read."""
    if not (criterion.get("check") == "human" and criterion.get("confirms") and lines_about(criterion, materials)):
        return criterion["basis"]
    passages = (passage for found in read_documents(materials, [criterion]).values() for passage in found)
    return one_line(" ".join(" ".join([each.text, *each.pictures]) for each in passages if each.about))


def _answer(criterion: CriterionRow, materials: Materials) -> str:
    said = _said(criterion, materials)
    if criterion["id"] == TOTAL or said in ("", "lost", "absent"):  # Of such work nothing is known.
        return ""
    return text_digest(repr([criterion["id"], criterion["status"], criterion["message"], said]))[:16]


def _rest(work: Work) -> str:
    provisional = [(each["id"], each["basis"]) for each in work.row["criteria"] if each.get("provisional")]
    return text_digest(repr(provisional))[:16] if provisional else ""


def _letters(work: Work) -> dict[str, str]:
    """By the place in the rubric where the alphabet allows, so that a key means the same for every student."""
    criteria = work.row["criteria"]
    lettered = criteria if len(criteria) <= len(ascii_uppercase) else [each for each in criteria if each["provisional"]]
    return {each["id"]: letter for each, letter in zip(lettered, ascii_uppercase, strict=False) if each["provisional"]}


def own_comment(now: Snapshot, criterion: CriterionRow) -> str:
    own = (mark for mark in criterion["marks"] if mark["standing"] == "current" and now.desk.is_mine(mark["by"]))
    return next((mark["comment"] for mark in own), "") if criterion["state"] == "marked" else ""


def item_of(now: Snapshot, work: Work, criterion: CriterionRow) -> Item:
    standing = [mark for mark in criterion["marks"] if mark["standing"] in ("current", "stale")]
    comment = own_comment(now, criterion)
    return {
        "student": handle(work.entry["id"]),
        "label": now.names.labels[work.entry["id"]],
        "key": work.entry["key"],
        "criterion": criterion["id"],
        "basis": criterion["basis"],
        "title": criterion["title"],
        "max": criterion["max_score"],
        "status": criterion["status"],
        "state": criterion["state"],
        "score": criterion["score"],
        "automatic": criterion["automatic_score"],
        "own": any(now.desk.is_mine(mark["by"]) for mark in standing),
        "comment": comment and now.names.black_out(comment),
        "given": describe_marks(criterion, "stale" if criterion["state"] == "stale" else "current"),
        "settles": [mark["id"] for mark in standing if mark["standing"] == "stale" or criterion["state"] == "conflict"],
        "answer": _answer(criterion, work.materials),
        "rest": _rest(work) if criterion.get("confirms") else "",
        "letter": _letters(work).get(criterion["id"], ""),
        "flagged": any(flag["id"] != "late" and "resolved" not in flag for flag in work.row["flags"]),
    }


def all_items(now: Snapshot, work: Work) -> list[Item]:
    return [item_of(now, work, criterion) for criterion in (*work.row["criteria"], work.total)]


def markable(work: Work) -> list[CriterionRow]:
    """The criteria, and the whole submission when its marks need another look."""
    return [*work.row["criteria"], *([work.total] if work.total["state"] in ("conflict", "stale") else [])]
