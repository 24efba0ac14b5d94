"""Whole write-ups in different voices and layouts, right and subtly wrong. Model-written and model-labelled."""

from pathlib import Path

import pytest

from tests.checks.writeup.submissions import not_met

FOLDER = Path(__file__).parents[2] / "fixtures/writeups"
# The log that each is about, and what is left to a person. Each is right, and none uses the template.
VOICES = {
    "lab-report.md": ("native", "prediction session-details visibility-limit counts own-verification"),
    "chatty.txt": ("native", "prediction visibility-limit counts decision"),
    "aligned.txt": ("course", "counts"),
    "html-table.md": ("native", "counts own-verification"),
    "paragraph-rows.md": (
        "copied",
        "session-details dissection-table citations visibility-limit counts own-verification revision ai-use-note",
    ),
    "question-and-answer.md": ("course", "prediction own-verification"),
    "grid.txt": ("native", "visibility-limit counts"),
    "headed-steps.md": ("native", "session-details counts"),
    "spreadsheet.txt": ("course", "visibility-limit"),
    "letter.md": ("native", "prediction session-details dissection-table citations own-verification revision decision"),
}
FAULTS = [
    ("lab-report.md", "| 4 | Lines 8 and 9", "| 4 | Line 10", "citations"),
    ("chatty.txt", "L8/L9 |", "L18/L19 |", "citations"),
    ("aligned.txt", "call_4     edit", "call_7     edit", "citations"),
    ("html-table.md", "toolu_01MadeUp4", "toolu_01MadeUp2", "citations"),
    ("grid.txt", "| 8-9      |", "| 4-5      |", "citations"),
    ("headed-steps.md", "A text-only reply", "", "prediction"),
    ("spreadsheet.txt", "5-6\t+ edit", "3-4\t+ edit", "citations"),
]


@pytest.mark.parametrize("name", VOICES)
def test_a_write_up_as_written(name):
    capture, left = VOICES[name]
    assert not_met({name: (FOLDER / name).read_text("utf-8")}, capture) == dict.fromkeys(left.split(), "review")


@pytest.mark.parametrize(("name", "right", "wrong", "criterion"), FAULTS)
def test_one_fault_costs_one_criterion(name, right, wrong, criterion):
    text = (FOLDER / name).read_text("utf-8")
    assert right in text
    found = not_met({name: text.replace(right, wrong)}, VOICES[name][0])
    assert [name for name, status in found.items() if status == "unmet"] == [criterion]
