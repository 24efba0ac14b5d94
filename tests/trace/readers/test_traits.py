"""What real people's logs have and scripted ones lack."""

import pytest

from studio.model.session import Command, Note
from studio.submission.opening import open_capture
from studio.trace.readers import read_captures
from studio.trace.readers.completeness import LOST_END
from tests.student.test_capture import draft, put, task
from tests.trace.readers import test_codex as codex
from tests.trace.readers.claude_rows import result, row, use
from tests.trace.readers.logs import DRAFT, actions, fixture, gaps, hidden, indented, jsonl, read, runs
from tests.trace.readers.test_atif import step, trajectory
from tests.trace.readers.text.helpers import fixture as text_fixture

__all__ = ["draft", "task"]


def prompts(session):
    return [message.text for message in session.messages("human")]


def said(text):
    return codex.item("message", role="user", content=[{"type": "input_text", "text": text}])


def test_a_result_written_before_its_call_is_paired():
    session = read(jsonl(row("user", "Go."), result("a", "done"), use("a", command="ls")))
    assert (runs(session), hidden(session)) == ([("ls", "finished", 0, "done")], [])


def test_a_queued_prompt_counts_once_whether_or_not_it_is_written_again():
    queued = {"type": "queue-operation", "operation": "enqueue", "content": "Also this."}
    for rest in ([], [row("user", "Also this.")]):
        assert prompts(read(jsonl(row("user", "Go."), queued, *rest))) == ["Go.", "Also this."]


def test_a_slash_command_is_a_prompt_only_if_it_asks_for_something():
    def slash(name, arguments):
        return row("user", f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>")

    assert prompts(read(jsonl(slash("/model", "opus"), slash("/plan", "fix the bill")))) == ["/plan fix the bill"]


def test_a_prompt_with_a_picture_is_the_persons():
    parts = [{"text": "<image name=[Image #1]>"}, {"type": "input_image"}, {"text": "</image>"}, {"text": "Fix this."}]
    assert prompts(read(jsonl(codex.META, codex.item("message", role="user", content=parts)))) == ["Fix this."]


def test_rolled_back_turns_are_marked_and_what_ran_in_them_still_ran():
    work = [codex.function("a", "exec_command", cmd="rm x"), codex.output("a", "Exit code: 0\nOutput:\n")]
    back = codex.event("thread_rolled_back", num_turns=1)
    session = read(jsonl(codex.META, said("One."), said("Two."), *work, back, back))
    notes = [event.text for event in session.events if isinstance(event, Note) and event.kind == "rewind"]
    assert ["from line 3 on" in notes[0], "from line 2 on" in notes[1]] == [True, True]
    assert runs(session) == [("rm x", "finished", 0, "")]


def test_a_codex_result_may_start_with_its_command():
    text = "Command: /bin/zsh -lc 'echo exited with code 3\nmake'\nChunk ID: 1\nProcess exited with code 2\nOutput:\nno"
    session = read(
        jsonl(codex.META, said("Go."), codex.function("a", "exec_command", cmd="x"), codex.output("a", text))
    )
    assert runs(session) == [("x", "finished", 2, "no")]


def test_a_fork_hides_its_start_until_its_parent_is_handed_in():
    meta = {"type": "session_meta", "payload": {"id": "fork", "history_base": {"thread_id": "s"}}}
    done = codex.item("message", role="assistant", content="Done.")
    fork = jsonl(meta, said("Two."), done)
    assert hidden(read(fork)) == ["the work before this session was forked"]
    joined = read(fork, parent=jsonl(codex.META, said("One."), done))
    assert (prompts(joined), hidden(joined)) == (["One.", "Two."], [])


@pytest.mark.parametrize("name", ["opencode.json", "opencode-2.json"])
def test_status_text_before_the_json_is_skipped(name):
    assert runs(read(b"Exporting session: ses_1" + fixture(name))) == runs(read(fixture(name)))


def test_a_fence_left_open_in_a_prompt_swallows_no_call():
    text = text_fixture("copilot.md")
    assert runs(read(text.replace("Work only", "```python\nWork only").encode())) == runs(read(text.encode()))


@pytest.mark.parametrize("name", ["gemini-cli.jsonl", "opencode.json", "qwen-code.jsonl"])
def test_powershell_is_noticed_on_windows(name):
    data = fixture(name).replace(DRAFT.encode(), b"C:/lab").replace(b"python3 check", b"if ($?) { ls }; python check")
    assert {command.dialect for command in actions(read(data), Command)} == {"powershell"}


def test_the_bracketed_hand_copy_is_read():
    text = '[user] Go.\n[assistant] tool_use id=c1 bash {"command": "ls"}\n[tool] result for c1:\na.py\n'
    text += "[assistant] Done.\n"
    assert [(text, output) for text, _, _, output in runs(read(text.encode()))] == [("ls", "a.py")]


def test_a_legacy_encoding_is_warned_of():
    text = fixture("pi.jsonl").decode().replace("Work only", "Café. Work only")
    assert read(text.encode()).warnings == []
    assert "not saved as UTF-8" in read(text.encode("cp1252")).warnings[0]


def test_an_atif_subagents_file_is_joined_when_handed_in_opened_and_captured(studio, draft, tmp_path):
    asked = {"source": "user", "message": "Go."}
    handing_over = step("delegate", {}, {"subagent_trajectory_ref": [{"trajectory_path": "parts/kid.json"}]})
    files = {
        "main.json": indented(trajectory(asked, handing_over)),
        "parts/kid.json": indented(trajectory(asked, step("bash", {"command": "x"}, {"content": "ok"}))),
    }
    main, _ = (put(tmp_path / name, data) for name, data in files.items())
    studio("capture", main, "--dir", draft)
    for session in (*read_captures(files).sessions, open_capture(main), open_capture(draft / "evidence/session.json")):
        assert (len(runs(session)), session.tool_call_count, hidden(session)) == (1, 1, [])


def test_a_log_that_stops_before_an_answer_is_cut_unless_the_person_stopped_it():
    def is_cut(*rows):
        return any(gap.what == LOST_END for gap in gaps(read(jsonl(row("user", "Go."), *rows))))

    work = [use("a", command="ls"), result("a", "done")]
    assert [is_cut(), is_cut(work[0]), is_cut(*work)] == [True, True, True]
    assert not is_cut(*work, row("assistant", "Done."))
    assert not is_cut(*work, use("b", command="cd draft && studio capture"))
    assert is_cut(use("b", command="studio verify"), result("b", "Nothing is missing."))
    assert not is_cut(*work, row("user", "[Request interrupted by user]"))
    assert not is_cut(work[0], result("a", "The user doesn't want to proceed with this tool use.", failed=True))


def test_a_copilot_log_cut_just_above_a_prompt_has_lost_its_start():
    lines = fixture("copilot-cli.jsonl").splitlines(keepends=True)
    first = next(index for index, line in enumerate(lines) if b'"user.message"' in line)
    assert hidden(read(b"".join(lines[first:]))) == ["the start of the log, which is missing"]
