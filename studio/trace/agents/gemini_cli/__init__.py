"""Gemini CLI."""

import hashlib
import os
from pathlib import Path

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    home = home_folder("GEMINI_CLI_HOME", "")
    folders = (home / ".gemini" / "tmp", home / ".cache" / ".gemini" / "tmp")  # the second under the sandbox of macOS
    return [Location("Gemini CLI", folder, ("*/chats/session-*.json*",), belongs=_names_by_hash) for folder in folders]


def _names_by_hash(path: Path, directory: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return hashlib.sha256(os.fsencode(directory)).hexdigest().encode() in stream.read(1000)
    except OSError:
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
        "plan": "write_todos",
        "harmless": "save_memory activate_skill update_topic",
    },
)
