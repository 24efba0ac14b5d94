import json

from studio.model.session import Command, Note
from tests.trace.readers.logs import actions, fixture, hidden, jsonl, read, runs

ROWS = [json.loads(line) for line in fixture("antigravity.jsonl").splitlines()]


def log(*steps):
    rows = [{"type": "USER_INPUT", "source": "USER_EXPLICIT", "content": "<USER_REQUEST>Go.</USER_REQUEST>"}, *steps]
    return read(jsonl(*({"step_index": n, "source": "MODEL", "status": "DONE"} | row for n, row in enumerate(rows))))


def asks(*commands):
    calls = [{"name": "run_command", "args": {"CommandLine": each}} for each in commands]
    return {"type": "PLANNER_RESPONSE", "tool_calls": calls}


def ran(code, output):
    return {"type": "RUN_COMMAND", "content": f"\n\t\tThe command exited with code {code}.\n\t\tOutput:\n\t\t{output}"}


def work(session):
    return [call.actions for call in session.calls()]


def test_rows_out_of_order_are_read_in_the_order_of_their_steps():
    assert work(read(jsonl(*ROWS[:2], ROWS[3], ROWS[2], *ROWS[4:]))) == work(read(jsonl(*ROWS)))


def test_the_short_log_encodes_each_argument_twice():
    rows = json.loads(json.dumps(ROWS))
    for asked in (asked for row in rows for asked in row.get("tool_calls", [])):
        asked["args"] = {key: json.dumps(value) for key, value in asked["args"].items()}
    assert work(read(jsonl(*rows))) == work(read(jsonl(*ROWS)))


def test_a_call_without_a_result_does_not_take_the_next_ones():
    expected = [("a", "unknown", None, ""), ("b", "finished", 1, "x"), ("c", "finished", 0, "y")]
    assert runs(log(asks("a"), asks("b", "c"), ran(1, "x"), ran(0, "y"))) == expected


def test_a_command_left_running_ends_with_its_message():
    running = {
        "type": "RUN_COMMAND",
        "status": "RUNNING",
        "content": "Tool is running as a background task with task id: t",
    }
    report = f'Task id "t" finished with result:\n{ran(2, "late")["content"]}\n\nLog: file:///t.log'
    assert runs(log(asks("a"), running)) == [("a", "unknown", None, "")]
    assert runs(log(asks("a"), running, {"type": "SYSTEM_MESSAGE", "content": report})) == [
        ("a", "finished", 2, "late")
    ]


def test_a_command_that_the_person_ran_is_a_run_and_no_call():
    text = f"The USER performed the following action:\nCommand: ls\nCWD: /p\n{ran(0, 'a')['content']}"
    session = log({"type": "RUN_COMMAND", "source": "USER_EXPLICIT", "content": text})
    assert (runs(session), session.tool_call_count) == ([("ls", "finished", 0, "a")], 0)
    assert actions(session, Command)[0].cwd == "/p"


def test_steps_that_start_again_follow_what_was_taken_back():
    session = read(jsonl(*ROWS[:4], *ROWS))
    assert [code for _, _, code, _ in runs(session)] == [1, 1, 0]
    assert any(isinstance(event, Note) and event.kind == "rewind" for event in session.events)


def test_a_log_that_starts_late_says_so():
    assert read(jsonl(*ROWS[4:])).events[0].unseen.may_talk
    assert hidden(log(ran(0, "x"))) == ["a tool result whose call is missing"]
