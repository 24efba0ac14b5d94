"""Shows what two students' texts have in common."""

import re
from itertools import groupby

_RUN = 6
"""So many words in a row are seldom the same by chance."""
_WORD = re.compile(r"\s*\S+\s*")


def _runs(words: list[str]) -> list[tuple[str, ...]]:
    plain = [word.strip().casefold() for word in words]
    return [tuple(plain[start : start + _RUN]) for start in range(max(len(plain) - _RUN + 1, 1))]


def shared_stretches(text: str, other: str) -> list[tuple[bool, str]]:
    """`text` in pieces, each with whether `other` has it too."""
    words, theirs = _WORD.findall(text), set(_runs(_WORD.findall(other)))
    shared = {start + step for start, run in enumerate(_runs(words)) if run in theirs for step in range(_RUN)}
    pieces = groupby(enumerate(words), key=lambda pair: pair[0] in shared)
    return [(is_shared, "".join(word for _, word in piece)) for is_shared, piece in pieces]
