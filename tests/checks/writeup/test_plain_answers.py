"""Answers that any reader finds plain, their look-alikes, and answers that lean on the question above them."""

import pytest

from tests.checks.writeup.submissions import HEADER, ROWS, SECTIONS, TASK, complete, not_met, verdicts, writeup

RUN = "`python3 check_status.py`"
SHOWN = "`PASS: four status cases`. The line now has `raw.strip().lower()`."
FORETOLD = (
    "The first tool will be a viewer. The check will raise an error. It will recover by trimming. "
    "The loop will end when the agent, having rerun it, replies."
)


def opening_with(text, **changes):
    return complete() | {"A1.md": writeup(**changes).replace("# A1\n", f"# A1\n\n{text}\n", 1)}


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        (None, "How many requests and tool calls were there?\n\n5 and 4."),
        ("review", "How many requests were there?\n\nMaybe five."),
        ("review", "I went through the requests. Five. And the tool calls. Four."),
        ("review", "## Requests\n\nA handful."),
        ("unmet", ""),
    ],
)
def test_a_count_may_stand_apart_from_its_noun(wanted, text):
    assert not_met(opening_with(text, Counts=None)).get("counts") == wanted


def test_an_answer_under_a_question_is_not_called_missing():
    assert not_met(opening_with("## Any help from a chatbot?\n\nNope.", AI_use=None)) == {"ai-use-note": "review"}


def test_a_part_in_the_tables_last_row_is_not_called_missing():
    table = SECTIONS["Dissection"] + "\n| Totals | five | four | - | - | - | - |"
    assert not_met(complete(Dissection=table, Counts=None))["counts"] == "review"


def test_an_empty_table_may_be_filled_in_a_file_that_is_not_read():
    files = complete(Dissection=HEADER)
    assert not_met(files)["dissection-table"] == "unmet"
    assert not_met(files | {"rows.xlsx": b"PK\x03\x04\x00\x00"})["dissection-table"] == "review"


@pytest.mark.parametrize("lead", ["Prediction made at breakfast: ", "## Before I pressed go\n\n"])
def test_a_prediction_under_a_label_of_the_students_own(lead):
    assert not_met({"A1.md": opening_with(lead + FORETOLD)["A1.md"]}) == {}


@pytest.mark.parametrize(
    ("is_own", "text"),
    [
        (True, f"## Then I ran it\n\n{RUN} gives {SHOWN}"),
        (True, f"I did: {RUN} gave {SHOWN}"),
        (True, f"I opened a new tab and ran {RUN}: {SHOWN}"),
        (False, f"## It ran it\n\n{RUN} gives {SHOWN}"),
        (False, f"I made the agent retry and ran out of patience. {SHOWN}"),
        (False, f"I ran Claude Code on it. {SHOWN}"),
    ],
)
def test_whose_rerun(is_own, text):
    assert ("own-verification" not in not_met(opening_with(text, Verification=None))) == is_own


@pytest.mark.parametrize(
    "changes",
    [
        {"Decision": "Accept ✅ since line 9 passes."},
        {"Revision": "Bo doubted line 10. Rephrased: line 9 holds the pass."},
        {"Visibility": "The system prompt and tool list were not exported, so I hold part of the task_log."},
    ],
)
def test_plain_wording(changes):
    assert not_met(complete(**changes)) == {}


def test_a_crossed_out_option_is_not_chosen():
    assert not_met(complete(Decision="Accept ❌ since line 3 fails.")) == {"decision": "review"}


def test_a_motive_given_as_observed_fails_one_criterion():
    table = HEADER + "\n".join(ROWS).replace("One edit.", "The model believed it was done.")
    assert not_met(complete(Dissection=table)) == {"citations": "unmet", "dissection-table": "review"}


def test_an_untouched_draft_is_told_which_files_to_fill_in():
    found = verdicts(dict(TASK.template))
    assert (found["prediction"].status, found["counts"].status) == ("unmet", "unmet")
    assert found["prediction"].message == "The prediction form, prediction.md, is unanswered."
    assert found["counts"].next_step.startswith("Fill in A1.md")
    assert verdicts({})["prediction"].message == "No prediction was found."
