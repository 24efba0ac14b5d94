from tests.trace.readers.logs import hidden, jsonl, read, runs


def row(kind, **data):
    return {"type": kind, "data": data}


def asked(call, name, arguments, **more):
    return row("assistant.message", toolRequests=[{"toolCallId": call, "name": name, "arguments": arguments}], **more)


def done(call, text):
    return row("tool.execution_complete", toolCallId=call, success=True, result={"content": text})


def log(*rows):
    return read(jsonl(row("session.start", context={"cwd": "/p"}), *rows))


def test_a_typed_command_that_fails_has_its_output_in_the_error():
    typed = row("tool.user_requested", toolCallId="a", toolName="local_shell", arguments={"command": "x"})
    end = row(
        "tool.execution_complete",
        toolCallId="a",
        success=False,
        error={"message": "boom"},
        shellExecution={"exitCode": 1},
    )
    session = log(typed, end)
    assert (runs(session), session.tool_call_count) == ([("x", "finished", 1, "boom")], 0)


def test_a_denied_command_never_ran():
    denied = row("tool.execution_complete", toolCallId="a", success=False, error={"message": "No.", "code": "denied"})
    assert runs(log(asked("a", "bash", {"command": "x"}), denied)) == [("x", "not-run", None, "")]


def test_a_command_left_running_is_finished_by_read_bash():
    start = (
        asked("a", "bash", {"command": "x"}),
        done("a", "<command with shellId: 4 is still running after 30 seconds>"),
    )
    poll = asked("b", "read_bash", {"shellId": "4"}), done("b", "boom\n<shellId: 4 completed with exit code 1>")
    assert runs(log(*start, *poll)) == [("x", "finished", 1, "boom")]


def test_a_subagents_inline_work_is_not_the_main_agents():
    task = asked("a", "task", {"prompt": "Check."})
    session = log(task, asked("k", "bash", {"command": "x"}, parentToolCallId="a"), done("a", "Done."))
    assert (session.request_count, session.tool_call_count, len(runs(session)), hidden(session)) == (1, 1, 1, [])
    assert hidden(log(task, done("a", "Done.")))


def test_the_choice_of_a_model_and_a_nudge_in_autopilot_hide_nothing():
    scores = {"categoryScores": {"tool_use": 0.3}}
    session = log(
        row("user.message", content="Go."),
        row("session.auto_mode_resolved", fallbackReason="It took too long", **scores),
        row("session.scored", **scores),
        row("user.message", content="", isAutopilotContinuation=True),
        row("assistant.message", content="Done."),
    )
    assert (hidden(session), len(list(session.messages("human")))) == ([], 1)


def test_a_response_in_several_messages_is_one_request():
    chunks = [row("assistant.message", content="So.", chunkIndex=index, chunkCount=2) for index in (0, 1, 0, 1)]
    assert log(row("user.message", content="Go."), *chunks).request_count == 2
