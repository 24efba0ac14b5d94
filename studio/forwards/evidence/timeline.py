from functools import wraps
from operator import attrgetter
from typing import Any

from studio.trace.replay import UNKNOWN_ROOT, Change, Doubt, Execution, Timeline, Version, replay, resolve
from studio.trace.replay import CommandOutput as Screen

__all__ = ["UNKNOWN_ROOT", "Change", "Doubt", "Execution", "Screen", "Timeline", "Version", "replay", "resolve"]

_initialise = Timeline.__init__


@wraps(_initialise)
def _taking_screens(self: Timeline, *arguments: Any, **keywords: Any) -> None:
    _initialise(self, *arguments, **{"outputs" if key == "screens" else key: value for key, value in keywords.items()})


# `replay` makes the real class, so a subclass could not give its `outputs` their earlier name.
Timeline.screens = property(attrgetter("outputs"))  # type: ignore[attr-defined]
Timeline.__init__ = _taking_screens  # type: ignore[method-assign]
