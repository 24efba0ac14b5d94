"""Differences between versions of a file, for people to read."""

import difflib

from studio.base.keys import redact_keys
from studio.base.text import split_lines

_MOST_LINES = 3_000  # difflib is quadratic


def unified_diff(name: str, old: str, new: str) -> str:
    """Keys are taken out now: once a long diff is cut, half a key would match no pattern."""
    before, after = split_lines(redact_keys(old)), split_lines(redact_keys(new))
    if max(len(before), len(after)) > _MOST_LINES:
        return "" if before == after else f"--- a/{name}\n+++ b/{name}\n(too long to compare line by line)\n"
    return "".join(f"{line}\n" for line in difflib.unified_diff(before, after, f"a/{name}", f"b/{name}", lineterm=""))
