"""The pieces that a page loads for the student on the screen: their sheet, one item, or lines of their log."""

from typing import Any

from flask import request

from studio.base import limits
from studio.gradebook import markup
from studio.gradebook.decisions import find_criterion
from studio.gradebook.rows import TOTAL, WAITING, CriterionRow, evidence_beyond
from studio.gradebook.students import is_absent
from studio.grading.raw_logs import lines_around
from studio.review import excerpts, writeups
from studio.review.desk import Desk, Snapshot
from studio.review.items import all_items
from studio.review.names import handle
from studio.review.templates import render


def _group_of(criterion: CriterionRow) -> str:
    if criterion["status"] == "review" or (criterion["state"] in WAITING and not criterion["provisional"]):
        return "asked"
    return "provisional" if criterion["provisional"] else criterion["status"]


def _groups(criteria: list[CriterionRow]) -> dict[str, list[CriterionRow]]:
    """As in the queue, the mark that confirms the rest comes last."""
    groups: dict[str, list[CriterionRow]] = {"asked": [], "provisional": [], "unmet": [], "met": []}
    for criterion in sorted(criteria, key=lambda each: bool(each.get("confirms"))):
        groups[_group_of(criterion)].append(criterion)
    return groups


def _values(now: Snapshot) -> dict[str, Any]:
    work = now.work(now.entry(request.args.get("student", "")))
    entry, row, materials, total = now.shown(work)
    documents, items = writeups.read_documents(materials, row["criteria"]), all_items(now, work)
    passages = [passage for found in documents.values() for passage in found]
    return {
        "row": row,
        "total": total,
        "materials": materials,
        "absent": is_absent(entry),
        "only_total": work.has_nothing_to_read,
        "groups": _groups(row["criteria"]),
        "tested": [each for each in row["criteria"] if excerpts.runs_tests(each)],
        "claims": excerpts.claims(row["criteria"]),
        "documents": documents,
        "placed": [finding for passage in passages for finding in passage.findings],
        "placed_verdicts": {name for passage in passages for name in passage.ends},
        "log_files": {log["file"] for log in materials.get("logs", ())},
        "items": items,
        "letters": {item["criterion"]: item["letter"] for item in items},
        "own": {item["criterion"] for item in items if item["own"]},
        "student": handle(entry["id"]),
        "label": now.names.labels[entry["id"]],
        "labels": now.names.labels,
        "anonymous": now.names.hidden,
        "run": now.run,
        "longest_comment": limits.COMMENT_CHARACTERS,
        "handle": handle,
        "evidence_beyond": evidence_beyond,
        "excerpts": excerpts,
        "styled": writeups.styled,
        "markup": markup,
    }


def sheet(desk: Desk) -> str:
    return render("sheet.html", **_values(Snapshot(desk)))


def item(desk: Desk) -> str:
    """Everything that one mark rests on."""
    values, asked = _values(Snapshot(desk)), request.args.get("criterion", "")
    criterion = values["total"] if asked == TOTAL else find_criterion(values["row"], asked)
    return render("item.html", criterion=criterion, key=values["items"][0]["key"], **values)


def raw_log(desk: Desk) -> str:
    now = Snapshot(desk)
    work = now.work(now.entry(request.args.get("student", "")))
    file, line = request.args.get("file", ""), request.args.get("line", 1, int)
    window = lines_around([log for log in now.shown(work).materials.get("logs", ()) if log["file"] == file], line)
    black_out = now.names.black_out_for(work.entry, work.row, work.materials, list(window.lines.values()))
    return render("log.html", file=file, line=line, window=window, black_out=black_out)
