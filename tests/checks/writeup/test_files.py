"""Which files are the write-up, the prediction and the capture that they are about."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.writeup import prediction_document, unreadable_writeups, writeup_files
from tests.checks.writeup.submissions import (
    CAPTURES,
    CLOSING,
    PREDICTION,
    SECTIONS,
    TASK,
    complete,
    facts_of,
    not_met,
    on_form,
    verdicts,
    writeup,
)
from tests.submission.documents.office_files import docx, pdf

WRONG_COUNT = writeup(Counts="4 requests, 4 tool calls.")
TRANSCRIPT = f"You\n{TASK.prompt}\n\nHelper\nI ran the check first.\n{CLOSING}\n"


def statuses(files, capture="native"):
    return {verdict.status for verdict in verdicts(files, capture).values()}


def test_any_name_and_depth():
    facts = facts_of({"x/y/notes": writeup(), "x/before.txt": PREDICTION, "README.md": "# Course\nRun the tests.\n"})
    assert (writeup_files(facts)[0].file, prediction_document(facts).file) == ("x/y/notes", "x/before.txt")


def test_a_prediction_section_is_the_same_document():
    facts = facts_of({"A1.md": f"## Prediction\n{PREDICTION}\n{writeup()}"})
    assert prediction_document(facts) is writeup_files(facts)[0]


def test_a_log_is_no_write_up():
    assert statuses({}, capture="copied") == {"unmet"}


def test_a_write_up_may_share_its_file_with_a_pasted_log():
    log = CAPTURES["copied"]["session.txt"].decode()
    files = {"report.md": f"{log}\n# My report\n\n{on_form(counts=['4', '3'])['A1.md']}"}
    assert verdicts(files, None)["decision"].status == "met"


def test_a_write_up_may_share_the_predictions_file():
    found = verdicts({"prediction.md": f"{PREDICTION}\nThe check passed at line 9.\n"})
    assert {each.status for each in found.values()} == {"met", "review"}


@pytest.mark.parametrize("backup", ["A1.md.bak", "A1.md~", "old/A1.md", "A1 - Copy.md"])
def test_a_backup_loses(backup):
    assert not_met(complete() | {backup: WRONG_COUNT}) == {}


def test_rival_files_are_named_where_they_disagree():
    files = complete() | {"A1 (1).md": WRONG_COUNT}
    assert not_met(files) == {"counts": "review"}
    assert "A1 (1).md: unmet" in verdicts(files)["counts"].message


def test_a_write_up_in_several_files():
    rest = writeup(Dissection=None, Decision=None)
    apart = {"table.md": SECTIONS["Dissection"], "last.md": f"# Decision\n{SECTIONS['Decision']}"}
    assert not_met(complete() | {"A1.md": rest} | apart) == {}


def test_a_template_that_was_only_begun_does_not_fail_an_essay_beside_it():
    begun = TASK.template["A1.md"].decode().replace("- Agent:", "- Agent: Claude Code")
    essay = (
        f"# Bericht\n\n{SECTIONS['Dissection']}\n\n" + "Ich habe den Test selbst wiederholt, und er lief durch. " * 3
    )
    found = not_met({"A1.md": begun, "bericht.md": essay, "prediction.md": PREDICTION})
    assert set(found.values()) == {"review"}


def test_an_essay_typed_below_the_blank_form():
    essay = "Ich habe den Test selbst wiederholt, und er lief durch. " * 10
    found = not_met({"A1.md": TASK.template["A1.md"].decode() + f"\n{essay}", "prediction.md": PREDICTION})
    assert set(found.values()) == {"review"}


def test_the_work_may_be_in_a_copy():
    begun = TASK.template["A1.md"].decode().replace("- Agent:", "- Agent: Claude Code")
    assert not_met(on_form() | {"A1.md": begun, "A1 copy.md": on_form()["A1.md"]}) == {}


def test_docx_is_graded_like_markdown():
    assert not_met({"A1.docx": docx(writeup()), "prediction.md": PREDICTION}) == {}
    assert not_met({"A1.docx": docx(WRONG_COUNT), "prediction.md": PREDICTION}) == {"counts": "unmet"}


def test_a_pdfs_table_is_for_a_person():
    files = {"A1.pdf": pdf(on_form()["A1.md"]), "prediction.md": PREDICTION}
    assert not_met(files) == {"dissection-table": "review", "citations": "review"}
    assert not_met(files | complete()) == {}


@pytest.mark.parametrize("name", ["A1.doc", "A1.odt", "A1.pages", "A1.rtf", "scan.jpg", "A1.pdf"])
def test_an_unreadable_file_is_for_a_person(name):
    files = {name: pdf("") if name.endswith("pdf") else b"\xd0\0\x11\xe0\0\0\xff" * 9}
    assert statuses(files) == {"review"} and unreadable_writeups(facts_of(files))


def test_another_language_is_for_a_person():
    text = "Der Agent hat zuerst geprüft, dann wurde die Datei geändert und erneut geprüft. " * 6
    assert statuses({"A1.md": text}) == {"review"}


def test_of_several_captures_the_cited_one_is_used():
    others = {"first-try.jsonl": CAPTURES["course"]["session.jsonl"], "a.txt": CAPTURES["copied"]["session.txt"]}
    assert not_met(complete() | others) == {}


def test_without_a_capture():
    left = dict.fromkeys(("dissection-table", "visibility-limit", "counts"), "review")
    assert not_met(on_form(), None) == left | {"citations": "unmet"}
    assert not_met(on_form() | {"chat.txt": TRANSCRIPT}, None) == left | {"citations": "review"}


def test_a_claim_to_have_seen_hidden_instructions_is_named():
    verdict = verdicts(on_form(visibility=["visible", "not visible"]))["visibility-limit"]
    assert (verdict.status, verdict.mistakes) == ("unmet", ["hidden-instructions"])


@given(st.data())
def test_any_edit_of_a_write_up_gets_cited_verdicts(data):
    text = writeup()
    for _ in range(data.draw(st.integers(1, 6))):
        start = data.draw(st.integers(0, len(text)))
        junk = data.draw(st.sampled_from(["|", "\n", "`", '"', "0", " line 0 ", " not ", "İ", ": ", "\n## ", "?", ""]))
        text = text[:start] + junk + text[start + data.draw(st.integers(0, 60)) :]
    found = verdicts({"A1.md": text, "prediction.md": PREDICTION})
    assert all(each.evidence and (each.status == "met" or each.next_step) for each in found.values())


@pytest.mark.parametrize("unit", ["accept ", "[x] accept ", "line 3. ", "5 requests ", "a: b. ", "\nline 3 passes"])
def test_a_long_repetition_changes_no_verdict(unit):
    assert not_met(complete(Decision=SECTIONS["Decision"] + " " + unit * 1500)) == {}


def test_a_count_is_not_called_too_high_against_a_log_that_is_cut_off():
    log = CAPTURES["native"]["session.jsonl"].rstrip()
    assert verdicts(complete() | {"session.jsonl": log[:-20]})["counts"].status == "review"
