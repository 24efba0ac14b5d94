"""OpenCode."""

from studio.trace.agents.opencode import export, export_v2, markdown, store, wording
from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    folder = home_folder("XDG_DATA_HOME", ".local/share") / "opencode"
    return [Location("OpenCode", folder, ("*.db", "storage"), export=store.sessions_in)]


AGENT = Agent(
    logs=[export_v2, export],
    exports=[markdown],
    locations=_locations,
    marked=wording.marked,
    tools={"harmless": "invalid"},
)
