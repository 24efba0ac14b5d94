"""Wording that no cue was written for lands in `review`, and what is plain is still decided."""

import pytest

from studio.checks.writeup.visibility import visibility_true
from studio.model.session import Message, Note, Span
from studio.writeup.cases import cases
from studio.writeup.citations import find_citations
from studio.writeup.places import Capture
from tests.checks.writeup.submissions import (
    HEADER,
    PREDICTION,
    ROWS,
    SECTIONS,
    complete,
    facts_of,
    not_met,
    verdicts,
    writeup,
)

CRITERIA = {
    "Details": "session-details",
    "Dissection": "dissection-table",
    "Visibility": "visibility-limit",
    "Counts": "counts",
    "Verification": "own-verification",
    "Revision": "revision",
    "AI_use": "ai-use-note",
    "Decision": "decision",
}


def status(section, text, capture="native"):
    return verdicts(complete(**{section: text}), capture)[CRITERIA[section]].status


def row_status(row):
    return verdicts(complete(Dissection=f"{HEADER}{ROWS[0]}\n| {row} | x; y |"))["citations"].status


@pytest.mark.parametrize(
    ("section", "text"),
    [
        ("Visibility", "Whatever gets bolted on ahead of my words never reaches the file."),
        ("Counts", "Round and round it went, five laps with four errands."),
        ("Verification", "A second go at home came out the same, and one expression is longer."),
        ("Revision", "Over coffee Sam talked me out of the last row, which is humbler now."),
        ("AI_use", "The robot touched the code and kept its paws off these pages."),
        ("Decision", "Stopping seems right to me."),
    ],
)
def test_a_part_in_unknown_words_under_an_unknown_heading_is_not_missing(section, text):
    without = complete(**{section: None})
    assert verdicts(without)[CRITERIA[section]].status == "unmet"
    without["A1.md"] += f"## Odds and ends\n\n{text}\n"
    assert verdicts(without)[CRITERIA[section]].status == "review"


@pytest.mark.parametrize(
    ("section", "text"),
    [
        ("Visibility", "The vendor keeps the system prompt and the tool list under wraps."),
        ("Visibility", "In some exports the system prompt and the tool list are hidden."),
        ("Counts", "4 tool calls from 4 requests, then a fifth to finish."),
        ("Counts", "4 or 5 requests, and 4 tool calls."),
        ("Verification", "I ran it myself: PASS: four status cases. Squinting at it, a tidy job."),
        ("Verification", "I ran it myself: PASS: four status cases. The agent says that it put in `.strip()`."),
        ("Revision", "If Sam challenged line 10, my corrected claim is that line 9 shows the pass."),
        ("AI_use", "An AI-use note is hereby included."),
        ("Decision", "Options: accept or narrow. I choose narrow, for line 9."),
        ("Decision", "Accept.\n\n## Grounds\n\nLine 9 passes."),
    ],
)
def test_a_sentence_that_could_go_either_way(section, text):
    assert status(section, text) == "review"


@pytest.mark.parametrize(
    ("wanted", "section", "text"),
    [
        ("met", "Details", "Claude Code v2.1.40, Sept. 14, 2026, trimming the input of status_label.py"),
        ("met", "Counts", "API hits: 2 + 3 = 5. Four tools ran."),
        (
            "met",
            "Verification",
            "The agent never reran it, so I ran it: PASS: four status cases. `raw.strip().lower()`",
        ),
        ("met", "Revision", "Dr. Lee objected to l. 10. The pass is in l. 9."),
        ("met", "Decision", "I would not stop here: narrow. Line 9 has four cases."),
        (
            "unmet",
            "Verification",
            "The agent ran it at line 9 and got PASS: four status cases, with `raw.strip().lower()`.",
        ),
        ("unmet", "Verification", "I ran it myself: PASS: four status cases. I never looked at the diff."),
        ("unmet", "Decision", "Either narrow or stop, see line 9."),
        ("unmet", "Decision", "- [x] accept\n- [ ] narrow\n- [x] stop\n\nLine 9 passes."),
    ],
)
def test_what_is_plain_is_decided(wanted, section, text):
    assert status(section, text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "The system message is not missing, and neither is the tool list.",
        "The system message is there, and so is the tool list.",
    ],
)
def test_an_ellipsis_repeats_what_was_just_said(text):
    assert (status("Visibility", text, "course"), status("Visibility", text)) == ("met", "review")


@pytest.mark.parametrize("tools", ["The tool list is on line 1.", "The tool list is not shown."])
def test_names_alone_may_be_called_a_tool_list_or_not(tools):
    case = cases(facts_of(complete(Visibility=f"There is no system message. {tools}")))[0]
    case.session.tools, case.session.tool_names_only = ["Bash", "Read"], True
    assert visibility_true(case).status == "met"


@pytest.mark.parametrize(
    ("wanted", "files"),
    [
        ("review", {"prediction.md": PREDICTION.replace("after a pass", "time will reveal")}),
        ("unmet", {"prediction.md": PREDICTION.replace("add strip()", "no clue, moving on")}),
        ("met", {"prediction.md": "1) first tool: ls 2) a traceback 3) it adds strip 4) the loop ends on a reply"}),
        (
            "met",
            {"A1.md": writeup(Doodle="Jotted in advance: Bash first, a traceback, a strip, and it quits on a pass.")},
        ),
        ("review", {"A1.md": writeup(Doodle="Bash first, a traceback, a strip, and it quits on a pass.")}),
        ("unmet", {"A1.md": writeup(Doodle="I never wrote a prediction.")}),
    ],
)
def test_a_prediction_is_known_by_its_answers(wanted, files):
    assert verdicts({"A1.md": writeup()} | files)["prediction"].status == wanted


@pytest.mark.parametrize(
    ("wanted", "row"),
    [
        ("review", "lines 4-5 | x | Read | source | go on | It rewrote the function."),
        ("review", "lines 4-5 | x | Read | source | go on | It opened check_status.py."),
        ("review", "lines 6-7 | x | Edit | done | go on | The patch was refused."),
        ("review", "lines 6-7 | x | Edit | done | go on | It used the Write tool."),
        ("review", "lines 6-7 | x | Edit | done | go on | It put casefold() in."),
        ("review", "lines 6-7 | x | Edit | done | go on | The model is proud of it."),
        ("review", "lines 8-9 | x | Bash | PASS | go on | It passes before any edit."),
        ("review", "lines 8-9 | x | Bash | some output | go on | Still in a bad way."),
        ("unmet", "lines 2-3 | x | Bash | success | go on | Every case went through."),
        ("met", "lines 8/9 | x | Bash | PASS | go on | It reran the check after it edited the file."),
    ],
)
def test_what_a_row_says_was_done(wanted, row):
    assert row_status(row) == wanted


def table(titles, rows):
    return "\n".join([f"| {titles} |", "|---|---|", *rows])


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("met", table("Spot | Backdrop | Call | Result | Onward | Observed | Musings", ROWS)),
        (
            "met",
            table(
                "Place | Context | Call → result | Next | Observed | Inference",
                [row.replace("` | `", "` → `") for row in ROWS],
            ),
        ),
        (
            "unmet",
            table("Place | Context | Call | Result | Next | Notes", [row.rsplit("|", 2)[0] + "|" for row in ROWS]),
        ),
        (
            "unmet",
            table(
                "Place | Context | Call | Result | Next | Observed and inferred",
                [row.rsplit("|", 2)[0] + "|" for row in ROWS],
            ),
        ),
        ("review", table("Place | Context | Call | Result | Next | Notes | Comments", ROWS)),
        ("review", SECTIONS["Dissection"].replace("One edit.", "The model knew that tabs matter.")),
    ],
)
def test_columns(wanted, text):
    assert status("Dissection", text) == wanted


def test_html_inside_markdown_and_a_table_in_a_file_of_its_own():
    folded = f"<details><summary>AI use</summary>{SECTIONS['AI use']}</details>\n"
    assert not_met({"A1.md": folded + writeup(AI_use=None), "prediction.md": PREDICTION}) == {}
    prose = "\n\n".join(text for name, text in SECTIONS.items() if name != "Dissection")
    assert not_met({"steps.md": SECTIONS["Dissection"], "README.md": prose, "prediction.md": PREDICTION}) == {}


def test_a_subagents_log_is_told_from_the_main_log_by_its_folder():
    session = cases(facts_of(complete()))[0].session
    session.lines["kid/session.jsonl"] = ["{}"] * 20
    session.events.append(Message(span=Span("kid/session.jsonl", 18, 18), role="agent", text="From the subagent."))
    follow = Capture(session).follow
    assert follow(find_citations("logs/kid/session.jsonl line 18")[0]).pieces[0].text == "From the subagent."
    assert follow(find_citations("session.jsonl line 18")[0]).problem


def test_a_hint_points_at_a_run_and_not_at_the_checks_source():
    case = cases(facts_of(complete(Dissection=HEADER + ROWS[2].replace("lines 8-9", "line 10"))))[0]
    task = case.facts.rubric.task
    list(case.session.calls())[1].result.text = task.template[task.check].decode()
    assert "tool result at line 9." in case.checked[0].finding.note


def test_a_folded_command_gets_no_hint_from_its_neighbour():
    case = cases(facts_of(complete(Dissection=f"{HEADER}| line 6 | x | Bash | some text | go on | x | x; y |")))[0]
    edit = list(case.session.calls())[2]
    edit.span = edit.result.span
    case.session.events.append(
        Note(span=Span(edit.span.file, 6, 6), kind="gap", text="1 command", request=edit.request)
    )
    assert case.checked[0].finding.status == "review"
    assert "line 7" not in case.checked[0].finding.note
