import pytest

from tests.trace.readers.logs import hidden, indented, jsonl, read, runs

HEADER = {"sessionId": "s", "projectHash": "0"}


def response(output, name="run_shell_command", call="c"):
    return {"functionResponse": {"id": call, "name": name, "response": {"output": output}}}


def shell(output, **more):
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "x"}, "result": [response(output)], **more}
    return {"id": "m", "type": "gemini", "content": "", "tokens": {"total": 1}, "toolCalls": [call]}


@pytest.mark.parametrize(
    ("output", "more", "ending"),
    [
        ("Output: Error: bad\nExit Code: 1\nProcess Group PGID: 5", {}, ("finished", 1, "Error: bad")),
        ("Output: (empty)", {}, ("finished", 0, "")),
        ("Command: x\nOutput: ok\nError: (none)\nExit Code: 0\nSignal: (none)", {}, ("finished", 0, "ok")),
        ("Output: a\nExit Code: 1", {"resultDisplay": "a\nExit Code: 1"}, ("finished", 0, "a\nExit Code: 1")),
        ("Output: a\nSignal: 9", {}, ("unknown", None, "a")),
        ("[Operation Cancelled] Reason: User denied execution.", {"status": "cancelled"}, ("not-run", None, "")),
    ],
)
def test_how_a_command_ended(output, more, ending):
    assert runs(read(jsonl(HEADER, shell(output, **more)))) == [("x", *ending)]


def test_compression_erases_nothing_and_adds_no_request():
    summary = {"id": "u", "type": "user", "content": "<state_snapshot>...</state_snapshot>"}
    reply = {"id": "r", "type": "gemini", "content": "Got it. Thanks for the additional context!"}
    session = read(jsonl(HEADER, shell("Output: ok"), summary, reply, {"$patch": {"removeIds": ["m"]}}))
    assert (len(runs(session)), session.request_count, hidden(session)) == (1, 1, [])


def test_a_rewind_keeps_what_ran_but_may_have_changed_files():
    session = read(jsonl(HEADER, shell("Output: ok"), {"$rewindTo": "m"}))
    assert len(runs(session)) == 1
    assert not session.events[-1].unseen.may_run


def test_a_typed_command():
    text = "I ran the following shell command:\n```sh\nx\n```\n\nThis produced the following result:\n```\n"
    session = read(
        jsonl(HEADER, {"id": "u", "type": "user", "content": text + "Command exited with code 1.\nboom\n```"})
    )
    assert (runs(session), session.tool_call_count) == ([("x", "finished", 1, "boom")], 0)


def test_the_older_recording_is_one_document():
    session = read(
        indented(HEADER | {"messages": [{"id": "u", "type": "user", "content": "Go."}, shell("Output: ok")]})
    )
    span = next(session.calls()).result.span
    assert session.lines["log"][span.line - 1].strip() == '"result": ['
    assert runs(session) == [("x", "finished", 0, "ok")]


def test_a_share_pairs_calls_that_have_no_id():
    asked = {"role": "model", "parts": [{"functionCall": {"name": "run_shell_command", "args": {"command": "x"}}}]}
    assert runs(read(indented([asked, {"role": "user", "parts": [response("Output: ok")]}]))) == [
        ("x", "finished", 0, "ok")
    ]


def test_a_share_made_after_compression_hides_the_work():
    session = read(indented([{"role": "user", "parts": [{"text": "<state_snapshot>...</state_snapshot>"}]}]))
    assert (len(hidden(session)), session.request_count, session.tool_call_count) == (1, None, None)
    assert "chats" in session.remedy


def test_what_a_summary_keeps_is_not_said_again():
    prompt = {"id": "u", "type": "user", "content": "Go."}
    kept = [{"id": "s", "type": "user", "content": "<state_snapshot>"}, prompt | {"id": "new"}]
    session = read(jsonl(HEADER, prompt, shell("Output: ok"), {"$set": {"messages": kept}}, prompt | {"id": "again"}))
    assert [message.span.line for message in session.messages("human")] == [2, 5]
