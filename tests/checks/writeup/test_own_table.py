"""The table that `studio show --table` prints, once filled in, is met for every recorded log."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.trace.readers import read_captures
from studio.viewer.marks import Marks
from studio.viewer.table import table_rows
from tests.checks.writeup.submissions import FAILURE, RUN, TASK, claude_log, on_form, verdict_on

ROOT = Path(__file__).parents[3]
FOLDERS = ("tests/fixtures/captures/json", "tests/fixtures/text", "sample-submissions/a1")
LOGS = sorted(
    path
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*.*")
    if path.suffix in (".json", ".jsonl", ".txt") or ("text" in path.parts[-3:] and path.stem != "README")
)


def filled_in(table):
    header, rule, *rows = table.strip().split("\n")
    own = (re.sub(r"\| \| \|$", f"| I see thing {n}. | I guess thing {n}. |", row) for n, row in enumerate(rows))
    return "\n".join([header, rule, *own])


def problems(table, files):
    files = files | on_form(table=filled_in(table), revision="", decision="")
    found = (verdict_on(name, files, None) for name in ("dissection-table", "citations"))
    return [(verdict.status, verdict.message) for verdict in found if verdict.status != "met"]


@pytest.mark.parametrize("log", LOGS, ids=lambda path: "/".join(path.parts[-3:]))
def test_a_recorded_log(studio, log):
    status, table, _ = studio("show", log, "--table")
    assert status == 0
    assert problems(table, {log.name: log.read_bytes()}) == []


FIX = "sed -i 's/raw.lower()/raw.strip().lower()/' status_label.py"
PIECES = [*'|`"\\\n\t<>*_é行', "line 99", "exit 3", "request 9", "no ", "PASS", "..."]
OUTPUTS = st.lists(st.sampled_from(PIECES)).map("".join)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 3), OUTPUTS), max_size=3), st.booleans())
def test_any_session(asides, in_one_call):
    steps = [("Bash", RUN, f"Exit code 1\n{FAILURE}")]
    if in_one_call:
        steps.append(("Bash", {"command": f"{FIX} && {RUN['command']}"}, TASK.passing_output))
    else:
        steps += [("Bash", {"command": FIX}, ""), ("Bash", RUN, TASK.passing_output)]
    for place, output in asides:
        steps.insert(place, ("Bash", {"command": "cat notes.txt"}, output))
    files = {"session.jsonl": claude_log(steps)}
    [session] = read_captures(files).sessions
    assert problems("\n".join(table_rows(session, Marks(), TASK.table_columns)), files) == []
