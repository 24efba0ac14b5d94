import json

import pytest

from studio.model.session import Command, FileRead, Note
from tests.trace.readers.logs import actions, edits, fixture, hidden, indented, jsonl, read, runs


def chat(*items, **more):
    turn = {"requestId": "r", "message": {"text": "Go."}, "response": list(items), **more}
    return {"responderUsername": "GitHub Copilot", "requests": [turn]}


def tool(name, **more):
    return {"kind": "toolInvocationSerialized", "toolId": name, "isComplete": True, **more}


def terminal(command, output=None, code=None, confirmed=True, **more):
    data = {"commandLine": {"original": command}, "terminalCommandState": {"exitCode": code}, **more}
    data |= {} if output is None else {"terminalCommandOutput": {"text": output}}
    return tool("run_in_terminal", toolSpecificData=data, isConfirmed=confirmed)


def rounds(*calls, **results):
    asked = [{"id": name, "name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    answers = {name: {"content": [{"value": text}]} for name, text in results.items()}
    return {"metadata": {"toolCallRounds": [{"toolCalls": asked}], "toolCallResults": answers}}


def test_a_turn_without_its_rounds_is_read_from_the_panel():
    name = "vscode.json"
    whole = json.loads(fixture(name))
    del whole["requests"][0]["result"]
    session = read(indented(whole))
    assert runs(session) == runs(read(fixture(name)))
    assert edits(session) == edits(read(fixture(name)))
    assert (session.tool_call_count, session.request_count, hidden(session)) == (4, None, [])
    assert len(actions(session, FileRead)) == 1


def test_a_call_under_two_names_counts_once_and_a_hidden_one_counts():
    result = rounds(("grep_search", {"query": "x"}), ("read_file", {"filePath": "/p/a"}))
    session = read(indented(chat(tool("copilot_findTextInFiles"), tool("vscode_fetch_internal"), result=result)))
    assert [call.name for call in session.calls()] == ["grep_search", "read_file"]
    assert session.tool_call_count == 2


def test_a_command_after_the_last_round_of_a_cancelled_turn_is_kept():
    result = rounds(("run_in_terminal", {"command": "a"}), run_in_terminal="no\n\nCommand exited with code 2")
    session = read(indented(chat(terminal("a"), terminal("b"), result=result, isCanceled=True)))
    assert runs(session) == [("a", "finished", 2, "no"), ("b", "unknown", None, "")]
    assert session.events[-1].kind == "interruption"


@pytest.mark.parametrize("confirmed", [False, {"type": 0}, {"type": 5}])
def test_a_refused_command_did_not_run(confirmed):
    session = read(indented(chat(terminal("rm x", confirmed=confirmed))))
    assert (runs(session), next(session.calls()).denied) == ([("rm x", "not-run", None, "")], True)


def test_a_status_without_output_is_not_taken_for_silence():
    (command,) = actions(read(indented(chat(terminal("pytest", code=1)))), Command)
    assert (command.outcome, command.exit_code, command.truncated) == ("finished", 1, True)


def test_what_the_person_changed_a_command_to_is_what_ran_and_where():
    item = terminal("a", "ok", 0, language="pwsh", cwd={"path": "/c:/lab"})
    item["toolSpecificData"]["commandLine"]["userEdited"] = "b"
    (command,) = actions(read(indented(chat(item))), Command)
    assert (command.text, command.cwd, command.dialect) == ("b", "c:/lab", "powershell")


def test_a_subagents_calls_are_not_the_main_agents():
    items = [tool("runSubagent"), terminal("ls", "a", 0) | {"subAgentInvocationId": "kid"}]
    session = read(indented(chat(*items, result=rounds(("runSubagent", {"prompt": "Look."})))))
    assert (session.tool_call_count, len(runs(session)), hidden(session)) == (1, 1, [])


def test_a_turn_that_was_taken_back_still_ran():
    again = {"kind": 2, "k": ["requests"], "i": 0, "v": [{"requestId": "new", "message": {"text": "Again."}}]}
    session = read(jsonl({"kind": 0, "v": chat(terminal("git push", "", 0))}, again))
    assert [message.text for message in session.messages("human")] == ["Go.", "Again."]
    assert runs(session) == [("git push", "finished", 0, "")]
    assert any(isinstance(event, Note) and event.kind == "rewind" for event in session.events)


def test_an_operation_on_a_lost_turn_is_a_gap():
    lost = {"kind": 2, "k": ["requests", 3, "response"], "v": [terminal("x")]}
    assert "a part of the chat that could not be put together" in hidden(read(jsonl({"kind": 0, "v": chat()}, lost)))


@pytest.mark.parametrize("path", [["requests", 0, "message"], ["a"] * 5000, [[]], ["requests", "x", "y"]])
def test_an_operation_that_cannot_be_applied_is_a_gap(path):
    assert hidden(read(jsonl({"kind": 0, "v": chat({"value": "Done."})}, {"kind": 2, "k": path, "v": [1]})))
