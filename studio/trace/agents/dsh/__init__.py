"""DeepSeek Harness."""

import re
from pathlib import Path

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location

_VERSION = re.compile(r"session\.v(\d+)\.")


def _locations() -> list[Location]:
    folder = home_folder("DSH_HOME", ".dsh") / "sessions"
    return [Location("DeepSeek Harness", folder, ("*/*/session*.jsonl*",), superseded=_is_superseded)]


def _is_superseded(path: Path) -> bool:
    """dsh leaves a session's old file beside the one that it upgraded it to."""

    def version(log: Path) -> int:
        return int(found[1]) if (found := _VERSION.match(log.name)) else 0

    siblings = path.parent.glob("session.v*.jsonl*") if path.name.startswith("session.") else ()
    return any(version(other) > version(path) for other in siblings)


AGENT = Agent(
    logs=["log"],
    locations=_locations,
    wording="wording",
    tools={
        "subagent": "subagent_fork workflow",
        "poll": "job_output",
        "harmless": "job_kill working_directory terminal_open terminal_close terminal_signal report present",
    },
)
