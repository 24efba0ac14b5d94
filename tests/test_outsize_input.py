"""Input that is huge in one way. Nothing is timed: work that runs away would hold the suite up for minutes."""

import pytest

from studio.base import limits
from studio.trace.readers import read_captures
from studio.writeup.files import handed_in
from tests.checks.writeup.submissions import HEADER, ROWS, complete, facts_of, not_met, verdicts
from tests.trace.sessions import FAILS, PASSES, REPAIR, shell, task_log_of


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"Dissection": HEADER + f"{ROWS[0]}\n" * limits.DOCUMENT_ROWS}, "2,000 table rows"),
        ({"Dissection": HEADER + ROWS[0].replace("It fails.", "it ran and `x` failed, " * 20_000)}, "row of more than"),
        ({"Counts": "a\n" * limits.DOCUMENT_BLOCKS}, "20,000 lines"),
        ({"Counts": "&#" + "9" * 5_000}, "character reference"),
    ],
    ids=["rows", "cell", "lines", "reference"],
)
def test_a_writeup_past_a_limit_goes_to_a_person_with_the_cause(changes, cause):
    verdict = verdicts(complete(**changes))["dissection-table"]
    assert verdict.status == "review"
    assert cause in verdict.message


def test_documents_past_the_allowance_are_named_and_the_writeup_is_read_first(monkeypatch):
    monkeypatch.setattr(limits, "ALL_DOCUMENTS_CHARACTERS", 5_000)
    files = complete() | {f"more/{number}.md": "Lorem ipsum. " * 400 for number in range(3)}
    unread = [each.name for each in facts_of(files).get(handed_in).unreadable if "other documents" in each.reason]
    assert unread == ["more/1.md"]
    assert not_met(files) == {}


def test_a_file_of_spaces_is_no_capture():
    captures = read_captures({f"{number}.txt": b" " * 16_000 + b"x" for number in range(200)})
    assert (captures.sessions, captures.refused) == ([], [])


def test_a_long_awk_program_is_replayed():
    task_log = task_log_of(FAILS, REPAIR, shell(f"awk '{'>' * 190_000}' notes.txt"), PASSES)
    assert task_log.baseline.status == "met"


def test_a_row_of_many_quotations_is_judged():
    row = ROWS[0].replace("It fails.", "it ran and `x` failed, " * 800)
    verdict = verdicts(complete(Dissection=HEADER + "\n".join([row, *ROWS[1:]])))["dissection-table"]
    assert verdict.status == "met"
