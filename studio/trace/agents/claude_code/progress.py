"""Some versions repeat a subagent's calls in the main log, as `progress` rows."""

from collections import Counter

from studio.trace.agents.claude_code.prompts import blocks_of
from studio.trace.readers.source import JsonRow
from studio.trace.readers.values import Json, mapping, string


def _ids(row: Json, key: str) -> list[str]:
    return [string(block[key]) for block in blocks_of(row) if key in block]


def _repeated_row(row: Json) -> Json:
    data = mapping(row, "data")
    return mapping(data, "message") if row.get("type") == "progress" and data.get("type") == "agent_progress" else {}


def with_subagents_rows(rows: list[JsonRow]) -> list[JsonRow]:
    """Each such row as a stream would have it, but only where all of the calls that the subagent made are there."""
    calls = {(string(row.get("parentToolUseID")), each) for _, row in rows for each in _ids(_repeated_row(row), "id")}
    counts = Counter(spawner for spawner, _ in calls)
    whole = {
        spawner
        for _, row in (rows if calls else ())
        for spawner in _ids(row, "tool_use_id")
        if mapping(row, "toolUseResult").get("totalToolUseCount") == counts[spawner]
    }

    def unwrapped(row: Json) -> Json:
        inner, spawner = _repeated_row(row), string(row.get("parentToolUseID"))
        if spawner not in whole or not (_ids(inner, "id") or _ids(inner, "tool_use_id")):
            return row
        agent = mapping(row, "data").get("agentId")
        return {**inner, "cwd": row.get("cwd"), "parent_tool_use_id": spawner, "agent_id": agent}

    return [JsonRow(span, unwrapped(row)) for span, row in rows] if whole else rows
