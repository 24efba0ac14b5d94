from studio.model.session import Command
from tests.trace.readers.logs import actions, edits, hidden, indented, read, runs

STEP = {"type": "step-start"}


def export(*messages, **info):
    return indented({"info": {"id": "ses_1", "directory": "/p", **info}, "messages": list(messages)})


def message(*parts, role="assistant", **info):
    return {"info": {"role": role, "path": {"cwd": "/p"}, **info}, "parts": list(parts)}


def tool(name, arguments, **state):
    return {"type": "tool", "tool": name, "callID": "c", "state": {"status": "completed", "input": arguments, **state}}


def test_the_status_the_directory_and_a_cut_come_from_fields():
    part = tool("bash", {"command": "x", "workdir": "sub"}, output="tail", metadata={"exit": 1, "truncated": True})
    (command,) = actions(read(b"Exporting session: ses_1\n" + export(message(STEP, part))), Command)
    assert (command.exit_code, command.cwd, command.truncated) == (1, "/p/sub", True)


def test_a_failed_edit_and_a_refused_command():
    edit = tool("edit", {"filePath": "f", "oldString": "a", "newString": "b"}, status="error", error="No match.")
    refused = tool("bash", {"command": "x"}, status="error", error="Error: The user rejected permission to use this")
    session = read(export(message(STEP, edit, refused)))
    assert (edits(session), runs(session)) == ([("f", False)], [("x", "not-run", None, "")])


def test_a_typed_command_and_a_compaction_are_not_requests():
    typed = message(
        {"type": "text", "synthetic": True, "text": "The following tool was executed by the user"}, role="user"
    )
    session = read(
        export(typed, message(tool("bash", {"command": "x"}, output="ok")), message(STEP, mode="compaction"))
    )
    assert (runs(session), session.request_count, session.tool_call_count) == ([("x", "finished", None, "ok")], 0, 0)


def test_a_sanitised_export_hides_the_work_and_says_how_to_export():
    part = tool("bash", {"redacted": "tool-input:1"}, output="[redacted:tool-output:1]")
    session = read(export(message(STEP, part), directory="[redacted:session-directory:1]"))
    assert (len(hidden(session)), session.cwd) == (1, None)
    assert "--sanitize" in session.remedy


def test_a_subagents_export_is_joined():
    parent = export(message(STEP, tool("task", {"prompt": "Check."}, output="Done.", metadata={"sessionId": "ses_2"})))
    child = export(message(STEP, tool("bash", {"command": "x"}, output="")), id="ses_2", parentID="ses_1")
    assert hidden(read(parent))
    assert not hidden(read(parent, child=child))
