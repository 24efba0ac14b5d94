"""Answers given in sentences, without the template. What is not plain goes to a person."""

import pytest

from tests.checks.writeup.submissions import PREDICTION, complete, outcome, writeup

CRITERIA = {
    "Details": "session-details",
    "Visibility": "visibility-limit",
    "Counts": "counts",
    "Verification": "own-verification",
    "Revision": "revision",
    "AI_use": "ai-use-note",
    "Decision": "decision",
}


@pytest.mark.parametrize(
    ("wanted", "section", "text"),
    [
        ("provisional", "Details", "Claude Code (2.1.40), 2026-09-14T10:00Z\nTask: whitespace repair"),
        ("provisional", "Details", "Agent/version: Claude Code/2.1.40\nWhen: 14-09-26\nTask - map padded statuses"),
        ("review", "Details", "Claude Code, 2026-09-14, Python 3.11.4. Task: repair status_label.py."),
        ("provisional", "Visibility", "No system or developer message appears, and no tool list."),
        ("provisional", "Visibility", "The full request was unavailable."),
        ("review", "Visibility", "Nothing is hidden: the system prompt and tool definitions are both in the log."),
        ("review", "Visibility", "The vendor keeps the system prompt and the tool list under wraps."),
        ("review", "Visibility", "The tool list is not visible."),
        ("met", "Counts", "There were 4 tool calls (2 Bash calls) and 5 requests, 4 of which asked for a tool."),
        ("met", "Counts", "Requests (model responses): **5**\n\nTool calls (tool_use blocks): **4**"),
        ("met", "Counts", "There were five (5) requests and four (4) tool calls."),
        ("met", "Counts", "requests=5 calls=4"),
        ("unmet", "Counts", "4 requests and 5 tool calls."),
        ("review", "Counts", "Requests/tool calls: 5/4"),
        ("review", "Counts", "Four requests carried a tool call and one did not, so four tool calls."),
        ("review", "Counts", "Round and round it went, five laps with four errands."),
        ("provisional", "Revision", "Dr. Lee objected to l. 10. The pass is in l. 9."),
        ("provisional", "Revision", "TA challenged L10. had: it passed.\nnow: L10 only says so, and L9 shows it."),
        ("provisional", "Revision", "Bo doubted line 10 for “it is fixed.” My corrected claim cites line 9."),
        ("review", "Revision", "A peer challenged line 10."),
        ("provisional", "Decision", "I would not stop here: narrow. Line 9 has four cases."),
    ],
)
def test_a_section(wanted, section, text):
    assert outcome(CRITERIA[section], complete(**{section: text})) == wanted


@pytest.mark.parametrize("section", [name for name in CRITERIA if name != "Details"])
def test_a_part_that_is_not_found_is_looked_for_by_a_person(section):
    assert outcome(CRITERIA[section], complete(**{section: None})) == "review"


@pytest.mark.parametrize("title", ["## Prediction", "PREDICTION (copied from my sheet, filled in before the launch)"])
def test_a_prediction_inside_the_writeup(title):
    assert outcome("prediction", {"A1.md": f"{title}\n{PREDICTION}\n{writeup()}"}) == "provisional"
