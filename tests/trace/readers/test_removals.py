import json

import pytest

from studio.trace.readers.completeness import LOST_END, LOST_START
from tests.checks.writeup.submissions import verdict_on
from tests.trace.readers.logs import DRAFT, fixture, gaps, jsonl, read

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


@pytest.mark.parametrize(
    ("totals", "removed"), [([10, 20, 20, 30], False), ([10, 20, 10, 20], False), ([10, 20, 40, 50], True)]
)
def test_a_response_taken_out_of_an_older_codex_log_is_missed_from_its_tokens(totals, removed):
    rows = [json.loads(line) for line in fixture("codex-0.145.0.jsonl").splitlines()]
    counts = [row["payload"] for row in rows if row["payload"].get("type") == "token_count"]
    for count, total in zip(counts, totals, strict=False):
        count["info"] = {"total_token_usage": {"total_tokens": total}, "last_token_usage": {"total_tokens": 10}}
    assert (REMOVED in [gap.what for gap in gaps(read(jsonl(*rows)))]) == removed


def test_a_codex_stream_without_the_end_of_its_turn_is_cut():
    lines = fixture("codex-stream.jsonl").splitlines(keepends=True)
    assert [gap.what for gap in gaps(read(b"".join(lines[:4])))] == [LOST_END]


@pytest.mark.parametrize("form", [*LINKED, "codex-0.145.0", "codex-0.50.0", "dsh-v0"])
def test_a_log_that_ends_before_its_last_call_is_never_whole(form):
    lines = fixture(f"{form}.jsonl").splitlines(keepends=True)
    calls = list(read(b"".join(lines)).calls())
    for end in range(calls[0].span.end, calls[-1].span.line):
        assert gaps(read(b"".join(lines[:end]))), end


def test_the_head_of_a_log_is_no_whole_log():
    lines = fixture("pi.jsonl").splitlines(keepends=True)
    assert [gap.what for gap in gaps(read(b"".join(lines[:3])))] == [LOST_END]


def test_a_blanked_directory_that_one_call_chose_may_be_any():
    def rerun(*directories):
        rows = [json.loads(line) for line in fixture("codex-0.50.0.jsonl").splitlines()]
        calls = [row["payload"] for row in rows if "python3 check_status.py" in row["payload"].get("arguments", "")]
        for call, directory in zip(calls, directories, strict=True):
            call["arguments"] = json.dumps(json.loads(call["arguments"]) | {"workdir": directory})
        return verdict_on("passing-rerun", {"log.jsonl": jsonl(*rows)}, None).status

    assert rerun(DRAFT, DRAFT) == "met"
    assert rerun(DRAFT, "[REDACTED]") == "review"


def test_a_later_run_in_a_stream_does_not_stand_for_its_lost_start():
    lines = fixture("claude-code-stream.jsonl").splitlines(keepends=True)
    assert LOST_START in [gap.what for gap in gaps(read(b"".join([lines[-1], *lines])))]
