"""Whatever is done to a text, reading it never crashes and never cites a line that is not there."""

from hypothesis import given, settings
from hypothesis import strategies as st

from studio.model.session import Call
from studio.trace.readers.text.shell_text import command_length
from tests.trace.readers.text.helpers import SAMPLES, commands, read, try_reading

TEXTS = [path.read_text("utf-8").split("\n") for path in SAMPLES]
ROWS = sorted({row for rows in TEXTS for row in rows})
printed_rows = st.lists(
    st.sampled_from(ROWS) | st.text(st.characters(categories=["L", "P", "Zs"]), max_size=20), max_size=12
)


@st.composite
def mutated(draw):
    rows = list(draw(st.sampled_from(TEXTS)))
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(rows)))
        cut = [row[: draw(st.integers(0, 30))] for row in rows[at : at + 1]]
        rows[at : at + draw(st.integers(0, 6))] = draw(printed_rows | st.just(cut))
    return "\n".join(rows)


def assert_spans_exist(session):
    results = [event.result for event in session.events if isinstance(event, Call) and event.result]
    for located in (*session.events, *results, *(session.requests or ())):
        assert 1 <= located.span.line <= located.span.end <= len(session.lines[located.span.file])


@settings(max_examples=300)
@given(mutated())
def test_a_mutated_text_is_read_or_left(text):
    if session := try_reading(text):
        assert_spans_exist(session)


@given(printed_rows)
def test_no_output_makes_a_call_where_output_is_indented(rows):
    claude = "❯ Go.\n\n● Bash(cat a)\n  ⎿  top\n" + "".join(f"     {row}\n" for row in rows)
    codex = "# Codex conversation\n\n## User\n\nGo.\n\n## Activity\n\n    $ cat a\n    top\n" + "".join(
        f"    {row}\n" for row in rows
    )
    for text in (claude, codex):
        assert [command.text for command in commands(read(text))] == ["cat a"]


@given(st.lists(st.text("ab '\"\\<|&#", max_size=8), min_size=1, max_size=6))
def test_a_command_takes_at_least_one_row_and_no_more_than_there_are(rows):
    assert 1 <= command_length(rows) <= len(rows)
