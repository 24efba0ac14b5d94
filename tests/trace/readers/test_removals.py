import pytest

from studio.trace.readers.completeness import LOST_END
from tests.trace.readers.logs import fixture, gaps, read

LINKED = ["claude-code", "codex", "codex-stream", "copilot-cli", "course-session", "dsh", "pi", "qwen-code"]
REMOVED = "lines that were taken out of the log"


@pytest.mark.parametrize("form", LINKED)
def test_a_call_taken_out_with_its_result_leaves_a_gap(form):
    lines = fixture(f"{form}.jsonl").splitlines(keepends=True)
    assert not gaps(read(b"".join(lines)))
    calls = list(read(b"".join(lines)).calls())
    first, last = calls[1].span.line, calls[1].result.span.end
    session = read(b"".join(lines[: first - 1] + lines[last:]))
    assert REMOVED in [gap.what for gap in gaps(session)]
    assert any(warning.startswith("Lines are missing just before line") for warning in session.warnings)


def test_a_codex_stream_without_the_end_of_its_turn_is_cut():
    lines = fixture("codex-stream.jsonl").splitlines(keepends=True)
    assert [gap.what for gap in gaps(read(b"".join(lines[:4])))] == [LOST_END]
