"""What `run_autograder` starts: grades one upload. What it prints goes to staff alone."""

import json
import sys
import traceback
from pathlib import Path

from studio.base.keys import redact_keys
from studio.base.storage import write_atomically
from studio.base.text import printable
from studio.bundle import results
from studio.bundle.gradescope import RUBRIC_FOLDER
from studio.gradebook.rows import submission_row
from studio.grading.engine import assess
from studio.grading.readiness import ready_sandbox
from studio.model.submission import Part
from studio.rubric import load_rubric
from studio.submission.history import wants_history
from studio.submission.intake import read_submission


def _tell_staff(text: str) -> None:
    print(printable(redact_keys(text)))


def _grade(root: Path) -> results.Results:
    rubric = load_rubric(root / "source" / RUBRIC_FOLDER)
    submission = read_submission([Part("", root / "submission")], history=wants_history(rubric))
    with ready_sandbox(rubric) as sandbox:
        assessment = assess(rubric, submission, sandbox)
    _tell_staff(f"sandbox: {assessment['sandbox']}")
    for flag in assessment["flags"]:
        _tell_staff(f"flag {flag['id']}: {flag['message']}")
    for criterion in assessment["criteria"]:
        if criterion["staff_note"]:
            _tell_staff(f"{criterion['id']}: {criterion['staff_note']}")
    row = submission_row("", "", assessment)
    if advice := results.staff_advice(row):
        _tell_staff(advice)
    return results.graded(rubric, row)


def main(root: Path) -> None:
    try:
        outcome = _grade(root)
    except Exception:
        # Without a sandbox in particular, nothing is run: the code could read the rubric and write its own score.
        _tell_staff(traceback.format_exc())
        outcome = results.ungraded()
    (root / "results").mkdir(exist_ok=True)
    write_atomically(root / "results" / "results.json", json.dumps(outcome, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
