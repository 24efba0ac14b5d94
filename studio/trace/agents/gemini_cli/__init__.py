"""Gemini CLI."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from studio.trace.readers.locations import home_folder, is_same_place
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    home = home_folder("GEMINI_CLI_HOME", "")
    folders = (home / ".gemini" / "tmp", home / ".cache" / ".gemini" / "tmp")  # the second under the sandbox of macOS
    return [Location("Gemini CLI", folder, ("*/chats/session-*.json*",), belongs=_was_started_in) for folder in folders]


def _was_started_in(path: Path, directory: Path) -> bool:
    """The log has only a hash of the path as it was typed. Newer versions also name the folder in a file above."""
    with suppress(OSError, ValueError):
        if is_same_place((path.parents[1] / ".project_root").read_text("utf-8").strip(), directory):
            return True
    spellings = {str(directory), str(directory).replace(directory.drive, directory.drive.lower(), 1)}  # as VS Code's
    with suppress(OSError), path.open("rb") as stream:
        head = stream.read(1000)
        return any(hashlib.sha256(os.fsencode(each)).hexdigest().encode() in head for each in spellings)
    return False


AGENT = Agent(
    logs=["log"],
    exports={"markdown": ["## USER"]},
    locations=_locations,
    wording="wording",
    tools={
        "shell": "run_shell_command",
        "subagent": "delegate_to_agent invoke_agent codebase_investigator generalist",
        "poll": "read_background_output",
        "plan": "write_todos tracker_create_task tracker_update_task",
        "harmless": "save_memory activate_skill update_topic complete_task tracker_add_dependency tracker_visualize",
    },
)
