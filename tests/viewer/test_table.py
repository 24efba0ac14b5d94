import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from studio.model.session import Call, Span
from studio.viewer.marks import Marks
from studio.viewer.table import table_rows
from tests.trace.readers.text.helpers import SAMPLES, read
from tests.viewer.helpers import ran, said, session_of

COLUMNS = list("abcdefg")


def body_rows(session):
    """The cells as a Markdown parser sees them."""
    tokens = MarkdownIt().enable("table").parse("\n".join(table_rows(session, Marks(), COLUMNS)))
    cells = [token for token in tokens if token.type == "inline"]
    return [cells[start : start + len(COLUMNS)] for start in range(len(COLUMNS), len(cells), len(COLUMNS))]


def quotations(cell):
    return [child.content for child in cell.children if child.type == "code_inline"]


def test_a_row_for_each_call_and_for_the_answer():
    events = [said("human", "Go", 1, 1), ran("a | b", "x\nBoom", 2, 1, exit_code=1), said("agent", "Done", 4, 2)]
    assert list(table_rows(session_of(*events, requests=2), Marks(), COLUMNS))[2:] == [
        "| Request 1, line 2, line 3 | My message (line 1) | sh: `a \\| b` | `Boom` (exit status 1) "
        "| Continue: the result went back to the model | | |",
        "| Request 2, line 4 | The earlier result (line 3) | None | None (the agent's own message) "
        "| Stop: the model answered without a tool call | | |",
    ]


def test_a_subagents_lines_name_their_file():
    files = ("kit.zip/agents/7/log", "kit.zip/agents/other.jsonl")
    calls = [Call(span=Span(file, 3, 3), name="look", subagent="s") for file in files]
    assert [row[0].content for row in body_rows(session_of(*calls))] == ["7/log line 3", "other.jsonl line 3"]


@given(*[st.text(st.sampled_from(list("ab |`\\*<>\n\t\r\x1b[m")), max_size=30)] * 2)
def test_any_text_stays_in_its_cell_and_is_quoted_exactly(command, output):
    [row] = body_rows(session_of(ran(command, output, 1, 1), requests=1))
    assert all(quoted in command for quoted in quotations(row[2]))
    assert all(quoted in output for quoted in quotations(row[3]))
    assert [cell.content for cell in row[4:]] == ["Stop: the log ends after the call", "", ""]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_each_quotation_is_on_the_cited_lines(path):
    session = read(path.read_bytes())
    lines = session.lines[session.file]
    for row in body_rows(session):
        places = re.findall(r"lines? (\d+)(?:-(\d+))?", row[0].content)
        cited = "\n".join(line for first, last in places for line in lines[int(first) - 1 : int(last or first)])
        assert cited
        assert all(quoted in cited.replace('\\"', '"') for cell in row[2:4] for quoted in quotations(cell))
