"""Replays a capture: which commands really ran, where, with what result, and how each file changed."""

from studio.trace.replay.model import Change, Doubt, Execution, Screen, Timeline, Version
from studio.trace.replay.paths import UNKNOWN_ROOT, resolve
from studio.trace.replay.replay import replay

__all__ = ["UNKNOWN_ROOT", "Change", "Doubt", "Execution", "Screen", "Timeline", "Version", "replay", "resolve"]
