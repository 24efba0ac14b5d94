"""A submission's grade: the automatic verdicts, with people's marks, the late penalty and adjustments applied."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from studio.gradebook.layout import text_digest
from studio.gradebook.marks import Kind, Mark
from studio.gradebook.spreadsheet import tidy
from studio.model.results import (
    Assessment,
    CriterionResult,
    FindingData,
    Flag,
    QuoteData,
    RunCriterion,
    RunEntry,
    bare_result,
    flag,
)

CriterionState = Literal["automatic", "marked", "pending", "stale", "conflict", "covered"]
"""`covered`: it would wait, but a person has marked the whole submission."""
RowState = Literal["final", "pending", "stale", "conflict"]
WAITING: tuple[Literal["conflict", "stale", "pending"], ...] = ("conflict", "stale", "pending")
"""The states that need a person, the most pressing first."""
TOTAL = "(total)"
"""In place of a criterion's id: the whole submission."""
_MOST_FILES_NAMED = 5


class MarkRow(TypedDict):
    id: str
    by: str
    time: str
    points: float | None
    out_of: float
    comment: str
    standing: Literal["current", "stale", "replaced", "withdrawal"]


class CriterionRow(CriterionResult):
    """`status` stays the automatic verdict; `score` is what counts, and is 0 while it waits."""

    state: CriterionState
    automatic_score: float
    pending: float
    comment: str
    """The comments of the marks that count."""
    marks: list[MarkRow]
    unconfirmed: bool
    """Its points are provisional: they count, and the reader of the write-up may still take them away."""
    confirmed_by: list[str]
    changed_files: list[str]
    """For a stale mark: what is different now, such as "REPORT.md changed". Empty if that is not known."""


class Grade(TypedDict):
    """Only one whose `state` is `final` may be sent anywhere."""

    id: str
    name: str
    score: float
    max_score: float
    pending: float
    provisional: float
    """The points, among those earned, that a reader may still take away."""
    state: RowState


class Row(Grade):
    """One submission in `grades.json`."""

    earned: float
    """The score before the late penalty and any adjustments."""
    penalty_percent: float
    submitted: str | None
    attempt: str | None
    aliases: dict[str, str]
    sandbox: str
    flags: list[Flag]
    criteria: list[CriterionRow]
    confirmed_by: list[str]
    """Who confirmed the provisional verdicts."""
    total: CriterionRow | None
    """The marks on the whole submission, if there have been any. One that counts replaces the criteria's sum."""
    adjustments: list[MarkRow]
    """Those that count. Each one's `comment` is its reason."""


def standing(marks: Sequence[Mark], kind: Kind) -> list[Mark]:
    """Those of this kind that are no withdrawal, and that nothing has replaced."""
    replaced = {earlier for mark in marks for earlier in mark.replaces}
    return [mark for mark in marks if mark.kind == kind and mark.points is not None and mark.id not in replaced]


def _mark_row(mark: Mark) -> MarkRow:
    return {
        "id": mark.id,
        "by": mark.by,
        "time": mark.time,
        "points": mark.points,
        "out_of": mark.out_of,
        "comment": mark.comment,
        "standing": "current",
    }


def _bases(result: CriterionResult) -> list[str]:
    return [result["basis"], *result.get("earlier_bases", ())]


def _is_stale(mark: Mark, result: CriterionResult, files: Mapping[str, str], to_confirm: list[CriterionResult]) -> bool:
    if mark.out_of == 0 < result["max_score"]:
        return True
    if files and sorted(mark.files.values()) == sorted(files.values()):
        return False  # The very same work, however this release works out a basis.
    shown = mark.confirms
    unseen = shown is not None and any(shown.get(each["id"]) not in _bases(each) for each in to_confirm)
    return unseen or mark.basis not in _bases(result)


def _changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """A file that was only renamed has not changed."""
    if not before or not now:
        return []
    old, new = set(before.values()), set(now.values())
    changes = [f"{path} {'changed' if path in before else 'is new'}" for path in now if now[path] not in old]
    changes += [f"{path} is gone" for path in before if path not in now and before[path] not in new]
    further = len(changes) - _MOST_FILES_NAMED
    return [*changes[:_MOST_FILES_NAMED], f"{further} more"] if further > 0 else changes


def _worth(mark: MarkRow, max_score: float) -> float:
    """A mark keeps its share of the criterion when the rubric's points change."""
    return tidy((mark["points"] or 0) * max_score / mark["out_of"]) if mark["out_of"] else 0


def _criterion_row(
    result: CriterionResult, marks: list[Mark], files: Mapping[str, str], to_confirm: list[CriterionResult]
) -> CriterionRow:
    """`marks` are this criterion's, and `to_confirm` the provisional verdicts that they speak for."""
    row: CriterionRow = {
        **result,
        "provisional": result.get("provisional", False),
        "score": tidy(result["score"]),
        "max_score": tidy(result["max_score"]),
        "state": "pending" if result["status"] == "review" else "automatic",
        "automatic_score": tidy(result["score"]),
        "pending": 0,
        "comment": "",
        "marks": [_mark_row(mark) for mark in marks],
        "unconfirmed": False,
        "confirmed_by": [],
        "changed_files": [],
    }
    replaced = {earlier for mark in marks for earlier in mark.replaces}
    for mark, shown in zip(marks, row["marks"], strict=True):
        if mark.points is None:
            shown["standing"] = "withdrawal"
        elif mark.id in replaced:
            shown["standing"] = "replaced"
        elif _is_stale(mark, result, files, to_confirm):
            shown["standing"], row["changed_files"] = "stale", _changed_files(mark.files, files)
    current = [mark for mark in row["marks"] if mark["standing"] == "current"]
    worths = {_worth(mark, result["max_score"]) for mark in current}
    if len(worths) == 1:
        row["state"], row["score"] = "marked", worths.pop()
        row["comment"] = "\n".join(dict.fromkeys(mark["comment"] for mark in current if mark["comment"]))
    elif worths:
        row["state"] = "conflict"
    elif any(mark["standing"] == "stale" for mark in row["marks"]):
        row["state"] = "stale"
    if row["state"] in WAITING:
        row["score"], row["pending"] = 0, row["max_score"]
    return row


def evidence_beyond(criterion: CriterionResult, findings: list[FindingData]) -> list[QuoteData]:
    """What is left to show of its evidence once these findings are shown."""
    shown = [quote for finding in findings for quote in (finding["claim"], *finding["cited"])]
    return [quote for quote in criterion["evidence"] if quote not in shown]


def describe_marks(criterion: CriterionRow, standing: str) -> str:
    return " and ".join(
        f"{mark['by']} gave {mark['points']} of {mark['out_of']}"
        for mark in criterion["marks"]
        if mark["standing"] == standing
    )


def _mark_flags(criteria: list[CriterionRow]) -> list[Flag]:
    flags = []
    for criterion in criteria:
        place = "the whole submission" if criterion["id"] == TOTAL else criterion["id"]
        if criterion["state"] == "conflict":
            flags.append(flag("mark-conflict", f"On {place}, {describe_marks(criterion, 'current')}."))
        elif criterion["state"] == "stale":
            given, changes = describe_marks(criterion, "stale"), ", ".join(criterion["changed_files"])
            since = f"since then {changes}" if changes else "what was marked has changed since"
            flags.append(flag("stale-mark", f"On {place}, {given}, but {since}."))
    return flags


def work_basis(assessment: Assessment) -> str:
    """Changes when anything that was handed in does."""
    parts = assessment.get("files", {}).values() or [result["basis"] for result in assessment["criteria"]]
    return text_digest(" ".join(sorted(parts)))[:16]


def flag_basis(raised: Flag, entry: RunEntry, assessment: Assessment) -> str:
    """A resolved flag is open again when the work changes, or when it comes to concern other students."""
    concerned = sorted(raised.get("students", ()))
    return text_digest(repr([work_basis(assessment), concerned, entry.get("class_basis")]))[:16]


def _with_resolution(raised: Flag, entry: RunEntry, assessment: Assessment, resolutions: list[Mark]) -> Flag:
    for mark in reversed(resolutions):
        if mark.criterion == raised["id"] and mark.basis == flag_basis(raised, entry, assessment):
            return {**raised, "resolved": {"by": mark.by, "time": mark.time, "note": mark.comment}}
    return raised


def total_row(assessment: Assessment, marks: Sequence[Mark]) -> CriterionRow:
    """The whole submission as one more criterion, so that its marks can conflict and go stale like any others."""
    most = sum(result["max_score"] for result in assessment["criteria"] if not result["optional"])
    whole: RunCriterion = {
        "id": TOTAL,
        "title": "The whole submission",
        "points": most,
        "optional": False,
        "requires": [],
    }
    result = bare_result(whole, "review", "", work_basis(assessment))
    return _criterion_row(result, [mark for mark in marks if mark.kind == "total"], assessment.get("files", {}), [])


def _criterion_rows(assessment: Assessment, marks: Sequence[Mark]) -> list[CriterionRow]:
    marked = {mark.criterion for mark in standing(marks, "mark")}
    to_confirm = [each for each in assessment["criteria"] if each.get("provisional") and each["id"] not in marked]
    return [
        _criterion_row(
            result,
            [mark for mark in marks if mark.kind == "mark" and mark.criterion == result["id"]],
            assessment.get("files", {}),
            to_confirm if result.get("confirms") else [],
        )
        for result in assessment["criteria"]
    ]


def _markers(criteria: list[CriterionRow]) -> list[str]:
    current = (mark for each in criteria for mark in each["marks"] if mark["standing"] == "current")
    return list(dict.fromkeys(mark["by"] for mark in current))


def _confirm(criteria: list[CriterionRow]) -> bool:
    """Applies the reader's mark to the provisional verdicts. Returns whether any still waits for that mark."""
    readers = [each for each in criteria if each.get("confirms")]
    provisional = [each for each in criteria if each["provisional"] and each["state"] == "automatic"]
    if not readers or not provisional:
        return False
    names = _markers(readers)
    for criterion in provisional:
        criterion["confirmed_by"], criterion["unconfirmed"] = names, not names
    if not names and not any(each["state"] in WAITING for each in readers):
        # With no write-up there is nothing to judge, yet someone must still read, say, a log typed by hand.
        readers[0]["state"] = "pending"
    return not names


def _hold_lost_points(criteria: list[CriterionRow]) -> None:
    """What one attempt lacks may be in another. One that loses no points need not wait."""
    for each in criteria:
        if each["state"] == "automatic" and each["status"] == "unmet":
            each["state"], each["score"], each["pending"] = "pending", 0, each["max_score"]
            each["message"] += " There is another attempt, so this waits until the flag `partial-attempt` is resolved."


def _as_upgraded(entry: RunEntry, assessment: Assessment) -> Assessment:
    """The first release overlooked new and unread files, so its bases cannot show every later change."""
    at_upgrade = entry.get("bases_at_upgrade", {})
    criteria: list[CriterionResult] = [
        each if at_upgrade.get(each["id"]) in (None, each["basis"]) else {**each, "earlier_bases": []}
        for each in assessment["criteria"]
    ]
    return {**assessment, "criteria": criteria}


def graded_row(entry: RunEntry, assessment: Assessment, marks: Sequence[Mark]) -> Row:
    """`marks` are all of one student's."""
    criteria, total = _criterion_rows(_as_upgraded(entry, assessment), marks), total_row(assessment, marks)
    adjustments, resolutions = standing(marks, "adjustment"), standing(marks, "resolution")
    raised = [
        _with_resolution(each, entry, assessment, resolutions) for each in (*assessment["flags"], *entry["flags"])
    ]
    if any(each["id"] == "partial-attempt" and "resolved" not in each for each in raised):
        _hold_lost_points(criteria)
    counted = criteria
    if total["state"] == "marked":
        counted = [total]
        for criterion in criteria:
            if criterion["state"] in WAITING:
                criterion["state"], criterion["pending"] = "covered", 0
    unconfirmed = counted is criteria and _confirm(criteria)
    waits = {each["state"] for each in criteria if each["pending"] or (unconfirmed and each.get("confirms"))}
    waits |= {total["state"]} - {"pending"}
    earned = sum(each["score"] for each in counted)
    score = earned * (100 - min(entry["penalty_percent"], 100)) / 100 + sum(mark.points or 0 for mark in adjustments)
    return {
        "id": entry["id"],
        "name": entry["name"],
        "score": tidy(max(score, 0)),
        "max_score": total["max_score"],
        "pending": tidy(sum(each["pending"] for each in criteria)),
        "provisional": tidy(sum(each["score"] for each in criteria if each["unconfirmed"])),
        "state": next((state for state in WAITING if state in waits), "final"),
        "earned": tidy(earned),
        "penalty_percent": tidy(entry["penalty_percent"]),
        "submitted": entry["submitted"],
        "attempt": entry["attempt"],
        "aliases": entry["aliases"],
        "sandbox": assessment["sandbox"],
        "flags": [*raised, *_mark_flags([*criteria, total])],
        "criteria": criteria,
        "confirmed_by": next((each["confirmed_by"] for each in criteria if each["confirmed_by"]), []),
        "total": total if total["marks"] else None,
        "adjustments": [_mark_row(mark) for mark in adjustments],
    }


def bare_entry(student_id: str, name: str) -> RunEntry:
    """For a student who has no stored result."""
    return {
        "id": student_id,
        "name": name,
        "key": "",
        "submitted": None,
        "attempt": None,
        "aliases": {},
        "penalty_percent": 0,
        "flags": [],
    }


def submission_row(student_id: str, name: str, assessment: Assessment) -> Row:
    """The row as its student may see it before anyone has marked it."""
    row = graded_row(bare_entry(student_id, name), assessment, ())
    for criterion in row["criteria"]:
        criterion["staff_note"] = ""
    return row
