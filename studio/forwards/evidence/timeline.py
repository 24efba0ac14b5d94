from studio.trace.replay import UNKNOWN_ROOT, Change, Doubt, Execution, Screen, Timeline, Version, replay, resolve

__all__ = ["UNKNOWN_ROOT", "Change", "Doubt", "Execution", "Screen", "Timeline", "Version", "replay", "resolve"]
