from tests.trace.readers.logs import hidden, indented, read, runs


def trajectory(*steps, agent="other", **more):
    return {"schema_version": "ATIF-v1.8", "agent": {"name": agent}, "steps": list(steps), **more}


def step(name, arguments, result, **more):
    calls = [{"tool_call_id": "c", "function_name": name, "arguments": arguments}]
    results = [{"source_call_id": "c", **result}]
    return {"source": "agent", "message": "", "tool_calls": calls, "observation": {"results": results}, **more}


def test_requests_follow_the_call_count_and_skip_copied_context():
    steps = [
        {"source": "agent", "message": "a", **more}
        for more in ({}, {"llm_call_count": 0}, {"llm_call_count": 3}, {"is_copied_context": True})
    ]
    assert read(indented(trajectory(*steps))).request_count == 4


def test_each_converted_agent_keeps_its_own_wording():
    claude = step("Bash", {"command": "x"}, {"content": "Exit code 1\nboom\n\n[error] tool reported failure"})
    assert runs(read(indented(trajectory(claude, agent="claude-code")))) == [("x", "finished", 1, "boom")]
    printed = 'Script completed\nWall time 1 seconds\nOutput:\n{"exit_code": 1, "output": "boom"}'
    codex = step("exec", {"input": "text(await tools.exec_command({cmd: 'x'}))"}, {"content": printed})
    assert runs(read(indented(trajectory(codex)))) == [("x", "finished", 1, "boom")]


def test_an_embedded_subagent_is_read_and_one_in_another_file_is_hidden():
    task = step("delegate", {}, {"subagent_trajectory_ref": [{"trajectory_id": "kid"}]})
    child = trajectory(step("bash", {"command": "x"}, {"content": "ok"}), trajectory_id="kid")
    session = read(indented(trajectory(task, subagent_trajectories=[child])))
    assert (len(runs(session)), session.tool_call_count, hidden(session)) == (1, 1, [])
    assert hidden(read(indented(trajectory(task))))
