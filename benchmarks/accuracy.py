"""Grades the labelled write-ups in benchmarks/writeups, and prints how many verdicts are right, left open or wrong."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from studio.grading.engine import assess  # noqa: E402
from studio.model.submission import Submission  # noqa: E402
from studio.rubric import load_rubric  # noqa: E402
from studio.run.sandbox import own_code_sandbox  # noqa: E402
from tests.submission.documents.office_files import docx  # noqa: E402

FOLDER = ROOT / "benchmarks/writeups"
CRITERIA = (
    *("prediction", "session-details", "dissection-table", "citations", "visibility-limit"),
    *("counts", "own-verification", "revision", "ai-use-note", "decision"),
)


def submission(name: str, about: str) -> Submission:
    """The sample student's code and log, with this write-up in place of their own."""
    student = ROOT / "sample-submissions/a1" / about
    paths = sorted(path for path in student.rglob("*") if path.suffix in (".py", ".jsonl"))
    files = {path.relative_to(student).as_posix(): path.read_bytes() for path in paths}
    text = (FOLDER / name).read_text("utf-8")
    written = {"A1.docx": docx(text)} if name.endswith(".docx.md") else {name: text.encode()}
    return Submission(files | written)


def outcomes() -> Iterator[tuple[str, str, str, str]]:
    """The outcome, the write-up, the criterion and the verdict's message."""
    rubric = load_rubric("a1")
    with own_code_sandbox() as sandbox:
        for name, labels in yaml.safe_load((FOLDER / "labels.yaml").read_text("utf-8")).items():
            results = assess(rubric, submission(name, labels["about"]), sandbox)["criteria"]
            for result in (each for each in results if each["id"] in CRITERIA):
                needs_reader, status = result["id"] in labels.get("meaning", ()), result["status"]
                truth = "unmet" if needs_reader or result["id"] in labels.get("unmet", ()) else "met"
                if needs_reader and result.get("provisional"):
                    outcome = "provisional"
                else:
                    outcome = "right" if status == truth else "review" if status == "review" else "wrong"
                yield outcome, name, result["id"], result["message"]


def main() -> int:
    found = list(outcomes())
    for outcome, name, criterion, message in sorted(each for each in found if each[0] != "right"):
        print(f"{outcome}: {name}, {criterion}: {message}")
    counts = Counter(outcome for outcome, *_ in found)
    print(", ".join(f"{counts[outcome]} {outcome}" for outcome in ("right", "provisional", "review", "wrong")))
    return int(counts["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
