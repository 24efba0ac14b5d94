import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.model.session import Command
from studio.trace.agents.codex.javascript import parse_script
from tests.trace.readers.logs import actions, edits, hidden, jsonl, read, runs

META = {"type": "session_meta", "payload": {"id": "s", "cwd": "/p"}}
PATCH = "*** Begin Patch\n*** Update File: f.py\n@@\n-a\n+b\n*** End Patch"


def item(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind, **fields}}


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def function(call, name, **arguments):
    return item("function_call", call_id=call, name=name, arguments=json.dumps(arguments))


def output(call, text):
    return item("function_call_output", call_id=call, output=text)


def script(call, code):
    return item("custom_tool_call", call_id=call, name="exec", input=code)


def printed(call, *parts, state="completed"):
    texts = [
        f"Script {state}\nWall time 0.1 seconds\nOutput:\n",
        *(p if isinstance(p, str) else json.dumps(p) for p in parts),
    ]
    return item("custom_tool_call_output", call_id=call, output=[{"text": text} for text in texts])


def ran(text, out, code=0, **fields):
    fields = {
        "id": "exec-1",
        "command": ["/bin/bash", "-lc", text],
        "aggregated_output": out,
        "exit_code": code,
    } | fields
    return event("item_completed", item={"type": "CommandExecution", **fields})


def user(text):
    return item("message", role="user", content=[{"text": text}])


def rollout(*rows):
    return read(jsonl(META, *rows))


RUN = 'const r = await tools.exec_command({cmd: "check"}); '


def test_without_events_printed_output_is_the_commands_but_gives_no_status():
    assert runs(rollout(script("a", RUN + "text(r.output)"), printed("a", "boom"))) == [
        ("check", "finished", None, "boom")
    ]


def test_words_that_the_script_prints_itself_are_not_output():
    session = rollout(script("a", RUN + 'text("PASS: all the cases")'), printed("a", "PASS: all the cases"))
    assert runs(session) == [("check", "unknown", None, "")]


def test_a_refused_patch_stops_the_script():
    code = f"await tools.apply_patch({json.dumps(PATCH)}); {RUN}"
    session = rollout(script("a", code), printed("a", "Script error:\napply_patch verification failed", state="failed"))
    assert (edits(session), runs(session)) == ([("f.py", False)], [("check", "not-run", None, "")])


def test_a_computed_command_is_hidden_unless_an_event_shows_it():
    loop = script("a", "for (const cmd of list) text(await tools.exec_command({cmd}))")
    assert hidden(rollout(loop, printed("a", {"exit_code": 0, "output": ""})))
    session = rollout(loop, ran("one", ""), ran("two", ""), printed("a"))
    assert ([run[0] for run in runs(session)], hidden(session)) == (["one", "two"], [])


def test_a_slow_commands_event_goes_back_to_the_call_that_started_it():
    poll = script("b", 'text(await tools.write_stdin({session_id: 7, chars: ""}))')
    start = script("a", RUN + "text(r)"), printed("a", {"session_id": 7, "output": ""})
    session = rollout(*start, poll, ran("check", "boom", 1), printed("b", {"exit_code": 1, "output": "boom"}))
    first, second = session.calls()
    assert (runs(session), first.actions[0].span.line, second.actions) == ([("check", "finished", 1, "boom")], 5, [])
    assert runs(rollout(*start, poll, printed("b", {"exit_code": 1, "output": "boom"}))) == runs(session)


def test_a_script_that_yields_is_finished_by_wait():
    rows = (
        script("a", RUN + "text(r)"),
        printed("a", state="running with cell ID 3"),
        function("b", "wait", cell_id="3"),
    )
    assert runs(rollout(*rows, printed("b", {"exit_code": 0, "output": "ok"}))) == [("check", "finished", 0, "ok")]


def test_two_scripts_of_one_response_keep_their_own_results():
    one, two = script("a", RUN + "text(r)"), script("b", RUN.replace("check", "other") + "text(r)")
    session = rollout(
        one, two, printed("a", {"exit_code": 1, "output": "A"}), printed("b", {"exit_code": 0, "output": "B"})
    )
    assert runs(session) == [("check", "finished", 1, "A"), ("other", "finished", 0, "B")]


def test_a_direct_command_is_finished_by_a_poll():
    start = output("a", "Chunk ID: 1\nProcess running with session ID 7\nOutput:\nfirst\n")
    end = output("b", "Chunk ID: 2\nProcess exited with code 1\nOutput:\nsecond\n")
    session = rollout(
        function("a", "exec_command", cmd="check"), start, function("b", "write_stdin", session_id=7), end
    )
    assert runs(session) == [("check", "finished", 1, "first\nsecond")]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Exit code: 1\nWall time: 0 seconds\nOutput:\nboom", ("finished", 1, "boom")),
        ("exec command rejected by user", ("not-run", None, "")),
        ("Wall time: 2.0 seconds\naborted by user", ("unknown", None, "Wall time: 2.0 seconds\naborted by user")),
    ],
)
def test_how_a_shell_command_ended(text, ending):
    assert runs(rollout(function("a", "shell_command", command="x"), output("a", text))) == [("x", *ending)]


def test_a_patch_sent_through_the_shell_tool_is_an_edit():
    done = json.dumps({"output": "Success. Updated the following files:", "metadata": {"exit_code": 0}})
    session = rollout(function("a", "shell", command=["apply_patch", PATCH], workdir="/p/sub"), output("a", done))
    assert (edits(session), runs(session)) == ([("/p/sub/f.py", True)], [])


def test_windows_paths_and_powershell():
    shown = ran(
        "", "", id="a", command=["C:\\Tools\\pwsh.exe", "-NoProfile", "-Command", "py c.py"], cwd="file:///C:/My%20Work"
    )
    (command,) = actions(rollout(function("a", "exec_command", cmd="py c.py"), shown, output("a", "")), Command)
    assert (command.text, command.cwd, command.dialect) == ("py c.py", "C:/My Work", "powershell")
    context = user("<environment_context><shell>powershell</shell></environment_context>")
    session = rollout(context, function("a", "shell_command", command="dir"), output("a", ""))
    assert actions(session, Command)[0].dialect == "powershell"


def test_a_typed_command_counts_once_with_or_without_its_event():
    typed = user(
        "<user_shell_command>\n<command>\nx\n</command>\n<result>\nExit code: 1\nDuration: 1 s\nOutput:\n"
        "boom\n</result>"
    )
    for session in (rollout(typed), rollout(ran("x", "boom", 1, source="user_shell"), typed)):
        assert (runs(session), session.tool_call_count) == ([("x", "finished", 1, "boom")], 0)


def test_the_earliest_rollouts_have_no_wrapper_and_no_request_marks():
    items = [
        function("a", "shell", command=["bash", "-lc", "x"]),
        output("a", '{"output": "ok", "metadata": {"exit_code": 0}}'),
    ]
    header = {"id": "s", "timestamp": "2025-06-01T00:00:00Z", "instructions": None}
    session = read(jsonl(header, {"record_type": "state"}, *(row["payload"] for row in items)))
    assert (runs(session), session.request_count, session.warnings) == ([("x", "finished", 0, "ok")], None, [])


def test_a_spawned_agents_rollout_is_joined():
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "s"}}}
    child = jsonl(
        {"type": "session_meta", "payload": {"id": "kid", "source": source}}, function("k", "exec_command", cmd="x")
    )
    parent = jsonl(META, function("a", "spawn_agent", message="Check."), output("a", '{"agent_id": "kid"}'))
    assert hidden(read(parent))
    session = read(parent, child=child)
    assert (hidden(session), len(runs(session))) == ([], 1)


@pytest.mark.parametrize(
    ("code", "argument"),
    [
        ("tools.t({cmd: 'a\\n' + \"b\", n: f(1, {x: 2}), 'k': 3})", {"cmd": "a\nb", "n": None, "k": 3}),
        ("const d = '/p'; const cmd = `cd ${d}`; tools.t({cmd})", {"cmd": "cd /p"}),
        ("// tools.no('x')\ntools.t(String.raw`a\\n`)", "a\\n"),
        ("let c = 'a'; c = 'b'; tools.t(c)", None),
        ("let c = 'a'; c += 'b'; tools.t(c)", None),
        ("tools.t('a'.repeat(3))", None),
        ("tools.t(`x ${other}`)", None),
    ],
)
def test_script_arguments(code, argument):
    assert [(step.tool, step.argument) for step in parse_script(code).steps] == [("t", argument)]


@given(st.text(st.characters(max_codepoint=0xD7FF)))
def test_any_string_literal_is_read_back(text):
    assert parse_script(f"tools.t({json.dumps(text)})").steps[0].argument == text


@given(st.lists(st.sampled_from([*"{}()[]'\"`\\+,:=.$ \n", "tools", "a", "${", "/*", "String.raw", "1"]), max_size=40))
def test_no_script_stalls_the_parser(pieces):
    assert len(parse_script("".join(pieces)).steps) <= pieces.count("tools")


def test_a_scripts_headings_are_left_out_and_its_labels_are_marked():
    headed = rollout(
        script("a", RUN + 'text("=== first run ==="); text(r.output)'), printed("a", "=== first run ===", "boom")
    )
    assert runs(headed) == [("check", "finished", None, "boom")]
    labelled = rollout(script("a", RUN + "text(`rc ${r.exit_code} ${r.output}`)"), printed("a", "rc 1 boom"))
    assert [next(each.calls()).actions[0].mixed for each in (headed, labelled)] == [False, True]


def test_the_review_of_a_command_before_it_runs_hides_nothing():
    review = event("guardian_assessment", action={"command": "x"}, rationale="It only reads.")
    assert hidden(read(jsonl(META, function("a", "exec_command", cmd="x"), review, output("a", "ok")))) == []
