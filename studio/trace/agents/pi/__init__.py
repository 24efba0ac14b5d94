"""Pi."""

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    return [Location("Pi", home_folder("PI_CODING_AGENT_DIR", ".pi/agent") / "sessions", ("*/*.jsonl",))]


AGENT = Agent(logs=["log"], locations=_locations)
