"""Small made-up classes, stored as `studio grade` would store them."""

import json

from studio.gradebook import publish, store_assessment
from studio.gradebook.decisions import Decision, record
from studio.gradebook.layout import text_digest

WRITEUP = "# A1\n\nThe check **failed** first.\n\n| Location | Claim |\n|---|---|\n| line 3 | It failed on padding |\n"
DIFF = "--- a/label.py\n+++ b/label.py\n@@ -1 +1 @@\n-raw.lower()\n+raw.strip().lower()\n"


def quote(file, line, text):
    return {"file": file, "line": line, "quote": text}


def criterion(name, status, points, **changes):
    return {
        "id": name,
        "title": f"Title of {name}",
        "status": status,
        "score": points if status == "met" else 0,
        "max_score": points,
        "optional": False,
        "message": f"Automatic reason for {name}.",
        "next_step": "",
        "evidence": [],
        "findings": [],
        "mistakes": [],
        "staff_note": "",
        "basis": "first",
    } | changes


def assessment(*criteria, flags=(), writeup=WRITEUP):
    """By default: 15 points earned by `run`, and 10 waiting on `essay`."""
    kinds = ["human", "call", "result", "call", "result", "agent"]
    return {
        "format": 1,
        "sandbox": "test",
        "repeatable": True,
        "criteria": list(criteria) or [criterion("run", "met", 15), criterion("essay", "review", 10)],
        "flags": list(flags),
        "fingerprints": [],
        "materials": {
            "documents": [{"file": "A1.md", "text": writeup}],
            "diff": DIFF,
            "capture": "A made-up agent, in log.jsonl",
            "outline": [
                {"file": "log.jsonl", "line": line, "end": line, "kind": kind, "text": f"synthetic {kind} {line}"}
                for line, kind in enumerate(kinds, 1)
            ],
        },
    }


def entry(student, key, **changes):
    return {
        "id": student,
        "name": f"Madeup {student.title()}son",
        "key": key,
        "submitted": None,
        "attempt": None,
        "aliases": {},
        "penalty_percent": 0,
        "flags": [],
    } | changes


def run_of(entries, criteria):
    return {
        "format": 1,
        "studio": "0",
        "rubric": "demo",
        "title": "Demo",
        "caveat": "A pass proves little.",
        "max_score": sum(each["max_score"] for each in criteria if not each["optional"]),
        "criteria": [
            {"id": c["id"], "title": c["title"], "points": c["max_score"], "optional": c["optional"], "requires": []}
            for c in criteria
        ],
        "mistakes": {"slip": {"name": "A common slip", "correction": "Do it the other way."}},
        "sandbox": "test",
        "lms": None,
        "entries": entries,
        "missing": [],
        "unmatched": [],
    }


def grade(out, students, **entry_changes):
    """`students` maps ids to assessments, or lists ids that get the default one."""
    assessments = students if isinstance(students, dict) else {student: assessment() for student in students}
    entries = []
    for student, result in assessments.items():
        key = text_digest(student + json.dumps(result))[:32]
        store_assessment(out, key, result)
        entries.append(entry(student, key, **entry_changes))
    run = run_of(entries, next(iter(assessments.values()), assessment())["criteria"])
    publish(out, run)
    return run


def mark(out, student, points, by="ana", name="essay", **options):
    return record(out, Decision(student, name, None if points is None else str(points), by, **options))


def published(out):
    return json.loads((out / "grades.json").read_text("utf-8"))


def rows(out):
    return {row["id"]: row for row in published(out)["submissions"]}


def standing(out, student):
    row = rows(out)[student]
    return row["score"], row["pending"], row["state"], [flag["id"] for flag in row["flags"]]
