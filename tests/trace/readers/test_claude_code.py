import pytest

from studio.model.session import Command, FileEdit, Replacement
from studio.submission.opening import open_capture
from studio.trace.readers import read_captures
from tests.trace.readers.claude_rows import CHILD, PARENT, result, row, streamed, use
from tests.trace.readers.logs import actions, edits, hidden, jsonl, read, runs


@pytest.mark.parametrize(
    ("text", "failed", "ending"),
    [
        ("Exit code 2\nboom", True, ("finished", 2, "boom")),
        ("Exit code 2", False, ("finished", 0, "Exit code 2")),
        ("(Bash completed with no output)", False, ("finished", 0, "")),
        ("ok\nShell cwd was reset to /p", False, ("finished", 0, "ok")),
        ("The user doesn't want to proceed with this tool use.", True, ("not-run", None, "")),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", True, ("not-run", None, "")),
        ("Exit code 143\nCommand timed out after 2m", True, ("unknown", None, "Command timed out after 2m")),
    ],
)
def test_how_a_command_ended(text, failed, ending):
    assert runs(read(jsonl(use("a", command="x"), result("a", text, failed)))) == [("x", *ending)]


def test_one_response_is_one_request_however_many_rows_it_has():
    thought = row("assistant", [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Both."}], {"id": "m"})
    error = row("assistant", "API Error", {"id": "e", "model": "<synthetic>"}, isApiErrorMessage=True)
    filler = row("assistant", "No response requested.", {"id": "f", "model": "<synthetic>"})
    session = read(
        jsonl(thought, use("a", request="m", command="x"), use("b", request="m", command="y"), error, filler)
    )
    assert [request.failed for request in session.requests] == [False, True]
    assert [message.role for message in session.messages("agent", "reasoning")] == ["reasoning", "agent"]
    assert runs(session) == [("x", "unknown", None, ""), ("y", "unknown", None, "")]


def test_the_second_of_two_calls_starts_where_the_first_left_off():
    calls = use("a", request="m", command="cd sub"), use("b", request="m", command="ls")
    session = read(jsonl(*calls, result("a", "", cwd="/p/sub"), result("b", "", cwd="/p/sub")))
    assert [command.cwd for command in actions(session, Command)] == ["/p", "/p/sub"]


def test_a_stream_follows_cd_until_the_shell_is_put_back():
    rows = [use("a", command="cd .."), result("a", "Shell cwd was reset to /p")]
    rows += [use("b", command="cd sub"), result("b", ""), use("c", command="ls"), result("c", "")]
    found = actions(read(jsonl(*map(streamed, rows))), Command)
    assert [(each.cwd, each.persistent_shell) for each in found] == [(None, True), ("/p", True), (None, True)]


def test_a_background_command_gets_the_output_of_a_later_poll():
    started = use("a", command="x", run_in_background=True), result("a", "Command running in background with ID: b1")
    polled = "<status>failed</status>\n\n<exit_code>1</exit_code>\n\n<stderr>\nboom\n</stderr>"
    session = read(jsonl(*started, use("b", "BashOutput", bash_id="b1"), result("b", polled)))
    assert runs(session) == [("x", "finished", 1, "boom")]
    assert actions(session, Command)[0].span.line == 4
    notice = row("user", "<task-notification><task-id>b1</task-id><summary>x failed with exit code 1</summary>")
    (unread,) = actions(read(jsonl(*started, notice)), Command)
    assert (unread.exit_code, unread.truncated) == (1, True)


def test_a_command_that_the_student_typed_is_a_run_but_not_a_tool_call():
    shown = row("user", "<bash-stdout></bash-stdout><bash-stderr>in &lt;module&gt;</bash-stderr>")
    session = read(jsonl(row("user", "<bash-input>python3 c.py</bash-input>"), shown))
    assert runs(session) == [("python3 c.py", "finished", None, "in <module>")]
    assert (session.tool_call_count, list(session.messages("human"))) == (0, [])


def test_an_edit_that_the_student_changed_is_taken_from_the_patch():
    details = {"originalFile": "a\n", "userModified": True, "structuredPatch": [{"lines": ["-a", "+c"]}]}
    edit = use("a", "Edit", file_path="f", old_string="a", new_string="b")
    (found,) = actions(read(jsonl(edit, result("a", "ok", toolUseResult=details))), FileEdit)
    assert (found.before, found.replacements) == ("a\n", [Replacement("a", "c")])
    assert edits(read(jsonl(edit, result("a", "<tool_use_error>No match", True)))) == [("f", False)]


def test_compaction_hides_work_only_when_the_file_starts_with_it():
    summary = row("user", "Earlier, the check failed.", isCompactSummary=True)
    work = use("a", command="x"), result("a", "")
    assert not hidden(read(jsonl(*work, summary)))
    assert hidden(read(jsonl(summary, *work))) == ["work that was replaced by a summary"]


def test_rows_written_again_on_resume_are_echoes():
    rows = use("a", row_fields={"uuid": "1"}, command="x"), result("a", "", uuid="2")
    (call,) = read(jsonl(*rows, *rows)).calls()
    assert ([span.line for span in call.echoes], [span.line for span in call.result.echoes]) == ([3], [4])


def test_a_subagents_work_stands_where_it_ran():
    session = read(PARENT, child=CHILD)
    assert [run[0] for run in runs(session)] == ["early", "child", "late"]
    assert (session.request_count, session.tool_call_count, hidden(session), session.remedy) == (3, 3, [], None)
    assert set(session.lines) == {"log", "child"}


def test_a_missing_subagent_file_is_hidden_work_and_a_lone_one_is_a_session():
    session = read(PARENT)
    assert hidden(session) == ["a subagent's work"]
    assert "subagents" in session.remedy
    assert read(CHILD).tool_call_count == 1


def test_two_copies_of_a_log_each_get_the_subagent_once():
    sessions = read_captures({"a/log": PARENT, "a/kid": CHILD, "b/log": PARENT, "b/kid": CHILD}).sessions
    assert [sorted(session.lines) for session in sessions] == [["a/kid", "a/log"], ["b/kid", "b/log"]]


def test_opening_a_log_picks_up_its_subagents_folder(tmp_path):
    (tmp_path / "s/subagents").mkdir(parents=True)
    (tmp_path / "s/subagents/agent-kid.jsonl").write_bytes(CHILD)
    (tmp_path / "s.jsonl").write_bytes(PARENT)
    assert list(open_capture(tmp_path / "s.jsonl").lines) == ["s.jsonl", "s/subagents/agent-kid.jsonl"]


def test_inline_subagent_rows_hide_nothing():
    task, done = use("a", "Task", prompt="Check."), result("a", "Done.")
    early = read(
        jsonl(
            task, row("user", "Check.", isSidechain=True), use("k", row_fields={"isSidechain": True}, command="x"), done
        )
    )
    stream = read(jsonl(*map(streamed, [task, done, use("k", row_fields={"parent_tool_use_id": "a"}, command="x")])))
    for session in (early, stream):
        assert (session.request_count, session.tool_call_count, len(runs(session)), hidden(session)) == (1, 1, 1, [])
