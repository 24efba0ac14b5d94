"""The same run reads the same in every form, however the file was saved."""

import gzip
import json

import pytest
import zstandard

from studio.model.session import Command, FileEdit
from tests.trace.readers.logs import FORMS, actions, fixture, hidden, outline, read, runs

WITH_TEXT = [name for name in FORMS if name != "course-trajectory.jsonl"]
LINE_FORMS = [name for name in WITH_TEXT if name.endswith(".jsonl")]


@pytest.mark.parametrize("name", WITH_TEXT)
def test_the_failure_the_repair_and_the_pass_are_read_in_order(name):
    session = read(fixture(name))
    steps = [each for each in actions(session, (Command, FileEdit)) if not getattr(each, "text", "").startswith("cat")]
    failing, repair, passing = steps
    assert (failing.text, failing.outcome, failing.exit_code) == ("python3 check_status.py", "finished", 1)
    assert failing.output.startswith("Traceback")
    assert failing.output.rstrip().endswith("AssertionError: (' OK ', 'passed', 'unknown')")
    assert repair.applied
    assert repair.path.endswith("status_label.py")
    assert name == "codex-stream.jsonl" or "raw.strip().lower()" in repair.replacements[0].new
    assert (passing.output.strip(), passing.exit_code) == ("PASS: four status cases", 0)
    assert (hidden(session), session.warnings, session.remedy) == ([], [], None)


@pytest.mark.parametrize("name", FORMS)
def test_requests_are_counted_apart_from_calls(name):
    session = read(fixture(name))
    assert (session.request_count, session.tool_call_count) == ((None, None) if "codex-stream" in name else (5, 4))


@pytest.mark.parametrize("name", WITH_TEXT)
def test_every_line_that_holds_the_failure_belongs_to_its_result_or_to_the_agents_words(name):
    session = read(fixture(name))
    result = next(session.calls()).result
    owners = [result, *session.messages("agent")]
    cited = {line for each in owners for span in (each.span, *each.echoes) for line in range(span.line, span.end + 1)}
    holding = {number for number, line in enumerate(session.lines["log"], 1) if "AssertionError" in line}
    assert result.span.line <= min(line for line in holding if line >= result.span.line) <= result.span.end
    assert holding <= cited


@pytest.mark.parametrize("name", WITH_TEXT)
def test_a_prompt_is_told_from_injected_text(name):
    prompts = [message.text[:12] for message in read(fixture(name)).messages("human")]
    assert prompts == ([] if "stream" in name else ["Work only in"])


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.rstrip(),
        gzip.compress,
        lambda data: zstandard.compress(data[:500]) + zstandard.compress(data[500:]),
    ],
)
def test_encoding_and_compression_change_nothing(name, save):
    assert outline(read(save(fixture(name)))) == outline(read(fixture(name)))


@pytest.mark.parametrize("name", LINE_FORMS)
@pytest.mark.parametrize("shape", ["reindented", "array", "minified array", "fenced"])
def test_a_reshaped_log_shows_the_same_runs(name, shape):
    rows = [json.loads(line) for line in fixture(name).splitlines()]
    text = {
        "reindented": "\n".join(json.dumps(row, indent=2) for row in rows),
        "array": json.dumps(rows, indent=4),
        "minified array": json.dumps(rows),
        "fenced": f"```json\n{fixture(name).decode()}```\n",
    }[shape]
    assert runs(read(text.encode())) == runs(read(fixture(name)))


@pytest.mark.parametrize("name", LINE_FORMS)
def test_a_torn_last_line_loses_that_line_and_whatever_followed(name):
    session = read(fixture(name) + b'{"type": "user", "message": {"con')
    assert outline(session)[:-1] == outline(read(fixture(name)))
    assert session.events[-1].unseen.may_talk
    assert "cut off" in session.warnings[0]


@pytest.mark.parametrize("name", LINE_FORMS)
def test_a_damaged_line_in_the_middle_is_hidden_work(name):
    lines = fixture(name).splitlines(keepends=True)
    session = read(b"".join([*lines[:3], b'{"type": "assist\n', *lines[3:]]))
    assert hidden(session) == ["a damaged line"]
    assert "studio capture" in session.remedy
    assert runs(session) == runs(read(fixture(name)))


@pytest.mark.parametrize("name", LINE_FORMS)
def test_unknown_records_are_kept_and_hide_work_only_if_they_hold_words(name):
    session = read(fixture(name) + b'{"type": "weather", "kind": "weather", "data": {"sky": "grey"}}\n' * 2)
    assert not hidden(session)
    assert len(session.warnings) == 1
    assert session.warnings[0].startswith("2 records not understood")
    assert hidden(read(fixture(name) + b'{"type": "novel", "data": {"command": "rm x"}}\n'))


def test_a_trajectory_names_calls_but_shows_no_work():
    session = read(fixture("course-trajectory.jsonl"))
    assert len(hidden(session)) == 4
    assert "own log" in session.remedy
