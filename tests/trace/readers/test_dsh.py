import json

import pytest

from studio.model.session import Command, Note
from tests.trace.readers.logs import actions, edits, hidden, jsonl, read, runs

HEADER = {"type": "session", "version": 4, "id": "s", "createdAt": 0, "cwd": "/p", "delegationDepth": 0}


def row(kind, /, **data):
    return {"type": kind, "data": data}


def call(name="bash", call_id="a", **arguments):
    return row("tool/call", callId=call_id, name=name, arguments=json.dumps(arguments))


def result(text, code=None, call_id="a"):
    message = {"toolCallId": call_id, "content": [{"type": "text", "text": text}], "isError": code is not None}
    return row("tool/result", message=message, error={"code": code})


def log(*rows, **header):
    return read(jsonl(HEADER | header, *rows))


@pytest.mark.parametrize(
    ("text", "code", "ending"),
    [
        ("out\n[stderr]\nerr\n[exit code: 3]", None, ("finished", 3, "out\nerr")),
        ("(no output)", None, ("finished", 0, "")),
        ("so far\n[timed out after 10ms]", None, ("unknown", None, "so far")),
        ("started background job bash-1", None, ("unknown", None, "")),
        ("Error: no", "AUTO_REVIEW_DENIED", ("not-run", None, "")),
        ("Error: tool call aborted before dispatch", "ABORTED_BEFORE_DISPATCH", ("not-run", None, "")),
        ("Error: tool call aborted", "ABORTED", ("unknown", None, "Error: tool call aborted")),
    ],
)
def test_how_a_command_ended(text, code, ending):
    assert runs(log(call(command="x"), result(text, code))) == [("x", *ending)]


def test_the_jobs_own_status_outranks_a_printed_marker():
    settled = row("job/settled", detail="exit code: 0", toolCall={"callId": "a"})
    assert runs(log(call(command="x"), settled, result("[exit code: 1]")))[0][2] == 0


def test_a_background_job_is_finished_by_job_output():
    start = call(command="x"), result("started background job bash-1")
    poll = call("job_output", "b", job_id="bash-1"), result("boom\n[status: completed, exit code: 1]", call_id="b")
    assert runs(log(*start, *poll)) == [("x", "finished", 1, "boom")]


@pytest.mark.parametrize(
    ("code", "applied"), [("FS_NOT_OBSERVED", False), ("TOOL_OUTCOME_UNKNOWN", None), (None, True)]
)
def test_whether_an_edit_was_applied(code, applied):
    assert edits(log(call("write", file_path="f", content=""), result("...", code))) == [("f", applied)]


def test_directories():
    moved = log(row("working-directory/change", cwd="/q"), call(command="x", workdir="sub"), result(""))
    assert actions(moved, Command)[0].cwd == "/q/sub"
    assert actions(log(call(command="x"), result(""), agentPreset="minimal"), Command)[0].persistent_shell


def test_calls_inside_run_code_are_its_actions():
    nested = row(
        "tool/ptc-dispatch", parentCallId="a", name="bash", arguments={"command": "x"}, content=[{"text": "ok"}]
    )
    session = log(call("run_code", code="await tools.bash({})"), nested, result("whatever it returned"))
    assert (runs(session), session.tool_call_count, hidden(session)) == ([("x", "finished", 0, "ok")], 1, [])
    assert hidden(log(call("run_code", code="require('fs')"), result("")))


def test_a_pruned_result_leaves_the_original_as_evidence():
    session = log(call(command="x"), result("all of it"), result("[pruned]") | {"surfaceOp": {"op": "replace"}})
    assert runs(session)[0][3] == "all of it"


def test_failed_attempts_are_requests():
    answer = row("assistant/message", content=[{"type": "text", "text": "Hi."}])
    failed = row("assistant/chunk", chunk={"type": "finish", "reason": {"kind": "error"}})
    cut_off = row("text-chunks", texts=["Hal", "f"])
    old = log(failed, answer, cut_off, row("step/end"), version=0)
    assert [request.failed for request in old.requests] == [True, False, True]
    assert [message.text for message in old.messages("agent")] == ["Hi.", "Half"]
    assert [request.failed for request in log(row("assistant/attempt"), answer).requests] == [True, False]


def test_goal_rounds_and_placeholders_are_not_what_they_seem():
    goal = row("user/message", content=[{"text": "<goal_round>"}], source={"kind": "goal"})
    session = log(goal, row("request/header", header={"system": "{{system}}", "tools": "{{tools}}"}))
    assert (list(session.messages("human")), session.system_prompt_visible, session.tools) == ([], False, None)


def test_the_latest_rating_wins_and_a_deleted_one_is_gone():
    def put(message, rating):
        return row("feedback/message-put", item={"messageId": message, "rating": rating})

    session = log(
        put("1", "negative"), put("1", "positive"), put("2", "negative"), row("feedback/message-delete", messageId="2")
    )
    assert [event.rating for event in session.events if isinstance(event, Note) and event.kind == "feedback"] == [
        "positive"
    ]


def test_a_fork_brings_only_its_own_work():
    work = call(command="parent"), result("")
    parent = jsonl(
        HEADER, *work, call("subagent_fork", "b"), row("subagent/catalog", childId="kid"), result("", call_id="b")
    )
    header = HEADER | {"id": "kid", "parentSession": "s", "origin": "subagent"}
    child = jsonl(header, *work, row("session/end-seed", inherited=True), call(command="child"), result(""))
    session = read(parent, child=child)
    assert ([run[0] for run in runs(session)], hidden(session)) == (["parent", "child"], [])
    assert hidden(read(parent))
