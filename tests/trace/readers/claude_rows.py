"""Synthetic Claude Code rows."""

from tests.trace.readers.logs import jsonl


def row(kind, content, message=None, **more):
    return {
        "type": kind,
        "sessionId": "s",
        "cwd": "/p",
        "message": {"role": kind, "content": content, **(message or {})},
    } | more


def use(call, name="Bash", request=None, row_fields=None, **arguments):
    block = {"type": "tool_use", "id": call, "name": name, "input": arguments}
    return row("assistant", [block], {"id": request or call}, **(row_fields or {}))


def result(call, text, failed=False, **more):
    return row("user", [{"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed}], **more)


def streamed(each):
    return {key: value for key, value in each.items() if key not in ("sessionId", "cwd")} | {"session_id": "s"}


def at(second, **more):
    return {"timestamp": f"2026-01-01T00:00:{second:02}Z", **more}


SIDE = {"isSidechain": True, "agentId": "kid"}
PARENT = jsonl(
    row("user", "Go."),
    use("a", "Agent", row_fields=at(1), prompt="Check."),
    result("a", "Launched.", **at(2, toolUseResult={"agentId": "kid"})),
    use("b", row_fields=at(3), command="early"),
    use("c", row_fields=at(9), command="late"),
    row("assistant", "Done.", {"id": "c"}, **at(9)),
)
CHILD = jsonl(row("user", "Check.", **at(2, **SIDE)), use("k", row_fields=at(5, **SIDE), command="child"))
