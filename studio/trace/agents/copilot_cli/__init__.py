"""GitHub Copilot CLI."""

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    folder = home_folder("COPILOT_HOME", ".copilot") / "session-state"
    return [Location("Copilot CLI", folder, ("*/events.jsonl", "*.jsonl"))]


AGENT = Agent(
    logs=["log"],
    exports={"markdown": ["Copilot CLI Session"]},
    locations=_locations,
    wording="wording",
    tools={
        "poll": "read_bash write_bash read_powershell",
        "plan": "update_todo",
        "harmless": "stop_bash stop_powershell store_memory report_intent task_complete sql",
    },
)
