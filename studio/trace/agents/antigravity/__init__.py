"""Antigravity, the editor and the command line."""

from pathlib import Path

from studio.base.errors import StudioError
from studio.trace.readers.locations import is_same_place, lies_in
from studio.trace.readers.registry import Agent, Location
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, optional

_LOGS = ("*/.system_generated/logs/transcript_full.jsonl", "*/.system_generated/logs/transcript.jsonl")


def _locations() -> list[Location]:
    homes = (Path.home() / ".gemini" / name for name in ("antigravity-cli", "antigravity", "antigravity-ide"))
    return [Location("Antigravity", home / "brain", _LOGS, _was_started_in, _has_fuller_copy) for home in homes]


def _has_fuller_copy(path: Path) -> bool:
    return path.name == "transcript.jsonl" and path.with_name("transcript_full.jsonl").is_file()


def _rows(path: Path) -> list[Json]:
    try:
        return [row.value for row in Source(path.name, path.read_bytes()).rows]
    except (OSError, StudioError):
        return []


def _was_started_in(path: Path, directory: Path) -> bool:
    """The log names no folder. The list of prompts does, for most; else the first place that it touched decides."""
    from studio.trace.agents.antigravity.log import places_in

    conversation = path.parents[2]
    for row in _rows(conversation.parents[1] / "history.jsonl"):
        if row.get("conversationId") == conversation.name:
            return is_same_place(optional(row.get("workspace")), directory)
    places = (place for row in _rows(path) for place in places_in(row) if ".gemini" not in Path(place).parts)
    return lies_in(next(places, ""), directory)


AGENT = Agent(
    logs=["log"],
    exports={"markdown": ["### User Input"]},
    locations=_locations,
    wording="wording",
    tools={
        "edit": "replace_file_content multi_replace_file_content",
        "subagent": "invoke_subagent",
        "poll": "manage_task command_status send_command_input",
        "harmless": "schedule define_subagent generate_image notify_user task_boundary",
    },
    arguments={
        "CommandLine": "command",
        "Cwd": "cwd",
        "AbsolutePath": "path",
        "TargetFile": "path",
        "CodeContent": "content",
        "TargetContent": "old_string",
        "ReplacementContent": "new_string",
        "ReplacementChunks": "edits",
        "AllowMultiple": "replace_all",
        "Append": "append",
        "TaskId": "task_id",
        "CommandId": "task_id",
        "Input": "input",
    },
)
