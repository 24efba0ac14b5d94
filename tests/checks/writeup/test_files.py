"""Which files are the write-up, the prediction and the capture that they are about."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.writeup import has_unreadable_writeup, prediction_document, writeup_document
from tests.checks.writeup.submissions import (
    CAPTURES,
    CLOSING,
    HEADER,
    PREDICTION,
    ROWS,
    SECTIONS,
    TASK,
    complete,
    facts_of,
    not_met,
    verdicts,
    writeup,
)
from tests.submission.documents.office_files import docx, pdf

WRONG_COUNT = writeup(Counts="4 requests, 4 tool calls.")
TRANSCRIPT = f"You\n{TASK.prompt}\n\nHelper\nI ran the check first.\n{CLOSING}\n"


def statuses(files, capture="native"):
    return {verdict.status for verdict in verdicts(files, capture).values()}


@pytest.mark.parametrize("save", [bytes, lambda data: data.replace(b"\n", b"\r\n"), lambda data: data + b"\nTODO\n"])
def test_untouched_templates_earn_nothing(save):
    files = {name: save(TASK.template[name]) for name in ("A1.md", "prediction.md")}
    assert statuses(files) == {"unmet"}
    assert writeup_document(facts_of(files)) is None


def test_the_template_filled_in_is_met():
    text = TASK.template["A1.md"].decode().replace("|  |  |  |  |  |  |  |", "\n".join(ROWS))
    answers = {
        "- Agent:": " Claude Code",
        "- Version:": " 2.1.40",
        "- Date:": " 2026-09-14",
        "- Task:": " fix the padding bug",
        "messages:": " not visible",
        "- Tool list:": " not visible",
        "- Model requests:": " 5",
        "- Tool calls:": " 4",
        "- Challenged citation:": " line 10",
        "- Corrected claim:": " the check passed at line 9",
        "that changed.": f"\n\n{SECTIONS['Verification']}",
        "your own work.": f"\n{SECTIONS['AI use']}",
        "rests on.": f"\n\n{SECTIONS['Decision']}",
    }
    for prompt, answer in answers.items():
        text = text.replace(prompt, prompt + answer)
    form = TASK.template["prediction.md"].decode().replace(":\n", ": bash, then an error, a strip and a pass\n")
    assert not_met({"A1.md": text, "prediction.md": form}) == {}


def test_any_name_and_depth():
    facts = facts_of({"x/y/notes": writeup(), "x/before.txt": PREDICTION, "README.md": "# Course\nRun the tests.\n"})
    assert (writeup_document(facts).file, prediction_document(facts).file) == ("x/y/notes", "x/before.txt")


def test_a_prediction_section_is_the_same_document():
    facts = facts_of({"A1.md": f"## Prediction\n{PREDICTION}\n{writeup()}"})
    assert prediction_document(facts) is writeup_document(facts)


def test_a_transcript_is_no_write_up():
    assert statuses({"A1.txt": TRANSCRIPT}, capture=None) == {"unmet"}


def test_the_assignments_own_words_are_no_answer():
    pasted = writeup(Decision="End with accept, narrow, re-check or stop plus supporting evidence.")
    assert not_met(complete() | {"A1.md": pasted}) == {"decision": "unmet"}


@pytest.mark.parametrize("backup", ["A1.md.bak", "A1.md~", "old/A1.md", "A1 - Copy.md", "A1_draft.md"])
def test_a_backup_loses(backup):
    assert not_met(complete() | {backup: WRONG_COUNT}) == {}


def test_rival_files_are_named_where_they_disagree():
    files = complete() | {"A1 (1).md": WRONG_COUNT}
    assert not_met(files) == {"counts": "review"}
    assert "A1 (1).md: unmet" in verdicts(files)["counts"].message


def test_a_write_up_in_several_files():
    rest = writeup(Dissection=None, Decision=None, AI_use=None)
    apart = {"table.md": SECTIONS["Dissection"], "decision.txt": SECTIONS["Decision"], "ai-use.md": SECTIONS["AI use"]}
    assert not_met(complete() | {"A1.md": rest} | apart) == {}


def test_docx_is_graded_like_markdown():
    assert not_met({"A1.docx": docx(writeup()), "prediction.md": PREDICTION}) == {}
    assert not_met({"A1.docx": docx(WRONG_COUNT), "prediction.md": PREDICTION}) == {"counts": "unmet"}


def test_a_pdfs_table_is_for_a_person():
    files = {"A1.pdf": pdf(writeup()), "prediction.md": PREDICTION}
    assert not_met(files) == {"dissection-table": "review", "citations": "review"}
    assert not_met(files | complete()) == {}


@pytest.mark.parametrize("name", ["A1.doc", "A1.odt", "A1.pages", "A1.rtf", "scan.jpg", "A1.pdf"])
def test_an_unreadable_file_is_for_a_person(name):
    files = {name: pdf("") if name.endswith("pdf") else b"\xd0\0\x11\xe0\0\0\xff" * 9}
    assert statuses(files) == {"review"} and has_unreadable_writeup(facts_of(files))


def test_a_picture_excuses_an_absence_but_not_an_error():
    files = complete(Verification=None, Counts="4 requests, 4 tool calls.") | {"shot.png": b"\x89PNG\0\0\0"}
    assert not_met(files) == {"own-verification": "review", "counts": "unmet"}


def test_another_language_is_for_a_person():
    text = "Der Agent hat zuerst geprüft, dann wurde die Datei geändert und erneut geprüft. " * 6
    assert statuses({"A1.md": text}) == {"review"}


def test_of_several_captures_the_cited_one_is_used():
    others = {"first-try.jsonl": CAPTURES["course"]["session.jsonl"], "a.txt": CAPTURES["copied"]["session.txt"]}
    assert not_met(complete() | others) == {}


def test_without_a_capture():
    assert not_met(complete(), None) == {"citations": "unmet", "visibility-limit": "review", "counts": "review"}
    unknown = not_met(complete() | {"chat.txt": TRANSCRIPT}, None)
    assert unknown == {"citations": "review", "visibility-limit": "review", "counts": "review"}


@pytest.mark.parametrize(
    ("change", "criterion", "mistake"),
    [
        ({"Dissection": HEADER + ROWS[2].replace("lines 8-9", "line 10")}, "citations", "claim-as-result"),
        ({"Dissection": HEADER + ROWS[2].replace("It passes", "It felt unsure")}, "citations", "inference-as-observed"),
        ({"Visibility": "I saw the system prompt and the tool list."}, "visibility-limit", "hidden-instructions"),
    ],
)
def test_common_mistakes_are_named(change, criterion, mistake):
    verdict = verdicts(complete(**change))[criterion]
    assert (verdict.status, verdict.mistakes) == ("unmet", [mistake])


@pytest.mark.parametrize("place", ["line 10", "lines 4-5", "line 99"])
def test_a_wrong_citation_says_where_the_right_line_is(place):
    verdict = verdicts(complete(Dissection=f"{HEADER}{ROWS[0]}\n{ROWS[2].replace('lines 8-9', place)}"))["citations"]
    right, wrong = verdict.findings[:2]
    assert (right.status, wrong.status, wrong.claim.line) == ("met", "unmet", right.claim.line + 1)
    assert "at line 9" in wrong.note and wrong.cited[-1].quote == TASK.passing_output


@given(st.data())
def test_any_edit_of_a_write_up_gets_cited_verdicts(data):
    text = writeup()
    for _ in range(data.draw(st.integers(1, 6))):
        start = data.draw(st.integers(0, len(text)))
        junk = data.draw(st.sampled_from(["|", "\n", "`", '"', "0", " line 0 ", " not ", "İ", ": ", "\n## ", "?", ""]))
        text = text[:start] + junk + text[start + data.draw(st.integers(0, 60)) :]
    found = verdicts({"A1.md": text, "prediction.md": PREDICTION})
    assert all(each.evidence and (each.status == "met" or each.next_step) for each in found.values())


def test_a_prediction_heading_does_not_swallow_an_essay():
    essay = "\n\n".join(SECTIONS.values())
    assert not_met({"A1.md": f"## Prediction\n{PREDICTION}\n{essay}"}) == {}


@pytest.mark.parametrize("unit", ["accept ", "5 requests ", "a: b. ", "\nline 3 passes"])
def test_a_long_repetition_is_still_judged(unit):
    found = verdicts(complete(Decision=SECTIONS["Decision"] + " " + unit * 1500))
    assert found["ai-use-note"].status == "met"


def test_a_count_is_not_called_too_high_against_a_log_that_is_cut_off():
    log = CAPTURES["native"]["session.jsonl"].rstrip()
    assert verdicts(complete() | {"session.jsonl": log[:-20]})["counts"].status == "review"
