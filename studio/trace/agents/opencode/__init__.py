"""OpenCode."""

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    from studio.trace.agents.opencode import store

    folder = home_folder("XDG_DATA_HOME", ".local/share") / "opencode"
    return [Location("OpenCode", folder, ("*.db", "storage"), export=store.sessions_in)]


AGENT = Agent(
    logs=["export_v2", "export"],
    exports={"markdown": ["**Session ID:** ses_"]},
    locations=_locations,
    wording="wording",
    tools={"harmless": "invalid"},
)
