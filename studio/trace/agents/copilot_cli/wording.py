"""How Copilot CLI words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, split_last, unmarked

_EXIT = re.compile(rf"<(?:shellId: \S{{1,80}} completed|exited) with exit code {CODE}>")
_JOB = re.compile(r"<.{0,80}?(?:shellId|sessionId|id): ([\w-]+).{0,600}>")


def marked(text: str) -> Ending | None:
    rest, found = split_last(text, _EXIT)
    if found:
        return Ending(rest, int(found[1]))
    rest, found = split_last(text, _JOB)
    return Ending(rest, None, "unknown", found[1]) if found else None


def ending(text: str, failed: bool | None) -> Ending:
    return marked(text) or unmarked(text, failed, None)
