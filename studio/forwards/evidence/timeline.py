from operator import attrgetter

from studio.trace.replay import UNKNOWN_ROOT, Change, Doubt, Execution, Timeline, Version, replay, resolve
from studio.trace.replay import CommandOutput as Screen

Timeline.screens = property(attrgetter("outputs"))  # type: ignore[attr-defined]

__all__ = ["UNKNOWN_ROOT", "Change", "Doubt", "Execution", "Screen", "Timeline", "Version", "replay", "resolve"]
