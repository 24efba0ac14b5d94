"""Cursor. None of its own forms holds what a command printed."""

import re
from pathlib import Path

from studio.trace.readers.registry import Agent, Location

_LOGS = ("*/agent-transcripts/*.jsonl", "*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*.txt")


def _locations() -> list[Location]:
    return [Location("Cursor", Path.home() / ".cursor" / "projects", _LOGS, belongs=_is_filed_under)]


def _is_filed_under(path: Path, directory: Path) -> bool:
    """A project's folder is named after its path, with dashes for everything but letters and digits."""
    project = next(folder.parent for folder in path.parents if folder.name == "agent-transcripts")
    return re.findall("[a-z0-9]+", project.name.lower()) == re.findall("[a-z0-9]+", str(directory).lower())


AGENT = Agent(
    logs=["log"],
    exports={"markdown": [" from Cursor ("], "text_log": ["user:"]},
    locations=_locations,
    tools={
        "shell": "run_terminal_command_v2",
        "edit": "edit_file_v2 EditNotebook",
        "read": "read_file_v2",
        "poll": "Await AwaitShell",
        "plan": "create_plan",
        "harmless": "switch_mode",
    },
)
