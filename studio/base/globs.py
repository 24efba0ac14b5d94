"""Globs over project paths. Only `**` reaches into subfolders."""

import re
from collections.abc import Iterable
from functools import lru_cache

_PIECE = re.compile(r"\*\*+/|\*\*+|\*|\?|\[!?[\w.-]+\]|.", re.DOTALL)


def _translate(piece: str) -> str:
    if piece.startswith("**"):
        return "(?:.*/)?" if piece.endswith("/") else ".*"
    if len(piece) > 1:
        return piece.replace("[!", "[^/")
    return {"*": "[^/]*", "?": "[^/]"}.get(piece) or re.escape(piece)


@lru_cache(maxsize=512)
def _pattern(glob: str) -> re.Pattern[str]:
    """A glob that ends in `/` takes the whole folder."""
    spelled = glob.replace("\\", "/").removeprefix("./")
    pieces = _PIECE.findall(spelled + "**" * spelled.endswith("/"))
    try:
        return re.compile("".join(map(_translate, pieces)), re.DOTALL)
    except re.error:
        return re.compile(re.escape(spelled))


def matches(path: str, globs: Iterable[str]) -> bool:
    return any(_pattern(glob).fullmatch(path) for glob in globs)


def matches_any(paths: Iterable[str], glob: str) -> bool:
    return any(map(_pattern(glob).fullmatch, paths))


def could_end_in(glob: str, suffixes: Iterable[str]) -> bool:
    ending = re.split(r"[*?\]/]", glob)[-1]
    is_whole_name = ending == glob.rpartition("/")[2] != ""
    return any(ending.endswith(suffix) or (suffix.endswith(ending) and not is_whole_name) for suffix in suffixes)


def could_match_below(folder: str, globs: Iterable[str]) -> bool:
    """Whether some path in `folder` ("" for the top) may match."""
    parts = folder.strip("/").split("/") if folder.strip("/") else []
    for glob in globs:
        pieces = (glob + "**" * glob.endswith("/")).removeprefix("./").split("/")
        for part, piece in zip(parts, pieces, strict=False):
            if "**" in piece:
                return True
            if not matches(part, [piece]):
                break
        else:
            if len(pieces) > len(parts):
                return True
    return False
