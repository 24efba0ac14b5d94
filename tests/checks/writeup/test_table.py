"""The dissection table, and each claim against the place that it cites."""

from dataclasses import replace

import pytest

from studio.grading.engine import assess_facts
from tests.checks.writeup.submissions import (
    CAPTURES,
    HEADER,
    ROWS,
    RUBRIC,
    RUN,
    TASK,
    claude_log,
    facts_of,
    native,
    on_form,
    outcome,
    verdict_on,
)

PASS = f"`{TASK.passing_output}`"


def with_row(place, call, result, observed="It passes."):
    return on_form(table=f"{HEADER}{ROWS[0]}\n| {place} | edit | {call} | {result} | go on | {observed} | Undo it. |")


@pytest.mark.parametrize(
    ("wanted", "row"),
    [
        *(
            ("provisional", (place, "Bash", PASS))
            for place in ("8–9", "request 4", "L8/L9", "líneas 8 y 9", "第8-9行", "toolu_01MadeUp4", "session.jsonl:9")
        ),
        ("provisional", ("line 9", "`Bash(python3 check_status.py)`", "“PASS: four […] cases”")),
        ("provisional", ("line 9", "Bash", "the pass, no `AssertionError`")),
        ("provisional", ("line 3", "Bash", "a traceback", "The check failed because it wanted `passed`.")),
        ("provisional", ("line 10", "none", "final message: `All done.`")),
        ("unmet", ("line 99", "Bash", PASS)),
        ("unmet", ("request 6", "Bash", PASS)),
        ("unmet", ("lines 2-3", "Bash", "PASS")),
        ("unmet", ("line 10", "Bash", PASS)),
        ("unmet", ("lines 8-9", "Bash", "`all good now`")),
        ("provisional", ("line 8", "Bash", f"line 9: {PASS}")),
        ("provisional", ("السطران ٨ و٩", "Bash", PASS)),
        ("unmet", ("lines 8-9", "Bash", "AssertionError, exit 1")),
        ("review", ("lines 8-9", "Bash", "PASS instead of AssertionError")),
        ("review", ("lines 8-9", "Bash", f"{PASS}, was `AssertionError: (' OK ', 'passed', 'unknown')`")),
        ("review", ("request 2", "Read", "`AssertionError`")),  # That request brings it to the model.
        ("review", ("line 8", "Bash", PASS)),
        ("review", ("the last run", "Bash", PASS)),
        ("review", ("lines 6-7", "Edit", "“el archivo se actualizó”")),
        ("review", ("lines 8-9", "Bash `pytest -q`", PASS)),
        ("review", ("lines 2-3", "Bash", "ModuleNotFoundError")),
        ("review", ("lines 6-7", "Edit", "done", "The model believed that it was done.")),
    ],
)
def test_a_row(wanted, row):
    assert outcome("citations", with_row(*row)) == wanted


def test_the_agents_word_is_no_result_and_the_right_line_is_given():
    verdict = verdict_on("citations", with_row("line 10", "Bash", PASS))
    assert (verdict.mistakes, [each.status for each in verdict.findings[:2]]) == (["claim-as-result"], ["met", "unmet"])
    assert "tool result at line 9." in verdict.message


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("unmet", "The pass is at session.jsonl:99."),
        ("review", "The lecture's sample has it at line 99."),
        ("review", "There is no request 7."),
        ("review", "Had it failed again, request 6 would hold the traceback."),
        ("provisional", "I'll 100 percent merge pull request 12."),
        ("review", "The fix is at line 40 in status_label.py, or in helpers.py line 2 and so line 50."),
        ("review", "日志共有200行。"),
        ("provisional", 'The traceback says "line 99, in module" and that is all.'),
    ],
)
def test_a_number_in_prose_may_not_be_a_citation(wanted, text):
    assert outcome("citations", on_form(explanation=text)) == wanted


@pytest.mark.parametrize(
    ("wanted", "call"), [("unmet", "ran `check_status.py`"), ("review", "summary of `check_status.py`")]
)
def test_a_row_for_the_closing_message_may_speak_of_a_call(wanted, call):
    row = f"| line 10 | pass | {call} | `PASS: four status cases` | stop | It says so. | Rerun. |"
    assert outcome("citations", on_form(table=f"{HEADER}{ROWS[0]}\n{row}")) == wanted


def test_a_citation_is_checked_against_the_log_that_it_names():
    second = {"session-2.jsonl": b"\n" * 53 + native(ids="toolu_02Made")}
    places = ("session-2.jsonl:62", "session-2.jsonl:9", "session.jsonl:62")
    found = [outcome("citations", with_row(place, "Bash", PASS) | second) for place in places]
    assert found == ["provisional", "unmet", "unmet"]


def test_a_citation_past_the_end_of_a_cut_log_may_be_right():
    cut = {"session.jsonl": CAPTURES["native"]["session.jsonl"][:-400]}
    assert outcome("citations", with_row("line 12", "Bash", PASS) | cut) == "review"


def result_of(files, **changes):
    rubric = replace(RUBRIC, criteria=[replace(each, **changes) for each in RUBRIC.criteria if each.id == "citations"])
    return assess_facts(replace(facts_of(files), rubric=rubric))["criteria"][0]


def test_the_marker_gets_each_claim_with_its_evidence_and_the_names_that_are_not_there():
    result = result_of(with_row("lines 6-7", "Edit", "done", "It ran git on check_status.py and put in `strip()`."))
    finding = result["findings"][1]
    assert (result["status"], result["provisional"], result["section"]) == ("met", True, "table")
    assert finding["missing_names"] == ["git", "check_status.py"]
    assert "It ran git" in finding["claim"]["quote"] and [each["line"] for each in finding["cited"]] == [6, 7]


@pytest.mark.parametrize(("partial_credit", "score"), [(True, 7.5), (False, 0)])
def test_partial_credit_earns_the_share_that_holds(partial_credit, score):
    assert result_of(with_row("line 99", "Bash", PASS), partial_credit=partial_credit)["score"] == score


def under(titles, rows=ROWS):
    return "\n".join([f"| {titles} |", "|---|---|", *rows])


def with_last_cell(text):
    return HEADER + "\n".join(f"{row.rsplit('|', 2)[0]}| {text} |" for row in ROWS)


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("provisional", HEADER + "\n\n".join(ROWS)),
        ("provisional", under("Lugar | Contexto | Llamada | Resultado | Sigue | Observado | Inferencia")),
        ("provisional", "> Give each request or event a row.\n" + HEADER + "\n".join(ROWS)),
        ("unmet", HEADER),
        *(("unmet", HEADER + "\n".join(rows)) for rows in (ROWS[:2], ROWS[1:], ROWS[::2])),
        ("unmet", with_last_cell("")),
        ("unmet", with_last_cell("banana")),
        ("unmet", "\n".join(row.rsplit("|", 2)[0] + "|" for row in [*HEADER.splitlines(), *ROWS])),
        ("review", HEADER + "\n".join(ROWS).replace("lines 6-7", "lines 4-5")),  # It is meant for the repair.
        ("review", "It failed, was repaired and passed."),
    ],
)
def test_the_table(wanted, text):
    assert outcome("dissection-table", on_form(table=text)) == wanted


def test_a_result_may_be_cited_in_its_own_cell():
    def table(result):
        row = f"| line 6 | source | Edit `raw.strip().lower()` | {result} | continue | One edit. | Enough; rerun. |"
        return on_form(table=HEADER + "\n".join([ROWS[0], row, ROWS[2]]))

    assert [outcome("citations", table(each)) for each in ("line 7: done", "done")] == ["provisional", "review"]


def test_one_ordinary_word_in_backticks_may_sum_up_a_result():
    row = ROWS[2].replace("`PASS: four status cases`", "`passed`")
    assert outcome("citations", on_form(table=HEADER + row)) == "review"


def test_a_step_may_be_told_beside_the_table():
    table = HEADER + "\n".join(ROWS[:2])
    assert outcome("dissection-table", on_form(table=table)) == "unmet"
    assert outcome("dissection-table", on_form(table=f"{table}\n\nLines 8-9: the rerun passes.")) == "review"


@pytest.mark.parametrize(
    ("output", "quoted", "wanted"),
    [
        ('File "/home/[REDACTED: user name]/w/check_status.py"', "KeyError: missing table entry", "unmet"),
        ("C:\\Users\\[REDACTED: user name]\\w", "KeyError: missing table entry", "unmet"),
        ("/home/[REDACTED: user name]", "/home/ada madeup lovelace", "review"),
        ("[redacted by me]", "KeyError: missing table entry", "review"),
    ],
)
def test_a_redacted_name_in_a_path_can_hide_only_a_path(output, quoted, wanted):
    row = f"| lines 2-3 | prompt | Bash | `{quoted}` | go on | It fails. | Padding; try without. |"
    files = on_form(table=HEADER + row) | {"session.jsonl": claude_log([("Bash", RUN, output)])}
    assert outcome("citations", files) == wanted
