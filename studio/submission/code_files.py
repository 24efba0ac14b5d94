"""Chooses which of the files handed in are the task's code files."""

import posixpath
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from studio.base.text import decode, is_text
from studio.model.rubric import Task

# What browsers, file managers and LMSs add to a name: " (1)", " copy 2", "-1", ".txt".
_COPY_MARKS = r"(?:[ _-]?\(\d{1,3}\)|[ _-]{1,3}copy(?: ?\d{1,3})?|[ -]\d{1,3}){0,3}"
_ASIDE = re.compile(r"(?i)(?:^|[/ _.-])(?:backups?|bak|old|orig(?:inal)?|starter|fixtures?|baseline|copy)(?:$|[/ _.-])")
_ARCHIVE = re.compile(r"(?i)\.(?:zip|tar|tgz|gz)(?:/|$)")


class CodeFile(NamedTuple):
    path: str
    data: bytes
    rivals: tuple[str, ...] = ()
    """Files with other content that have as good a claim. With any, the choice is a person's."""

    @property
    def text(self) -> str:
        return decode(self.data)


@lru_cache(maxsize=1024)
def _likeness(wanted: str, path: str) -> int:
    """3 for the very name, 2 for another letter case, 1 for a copy's name, else 0."""
    name, base = posixpath.basename(path), posixpath.basename(wanted)
    if name.lower() == base.lower():
        return 3 if name == base else 2
    stem, extension = posixpath.splitext(base)
    words = "[ _-]?".join(map(re.escape, re.split("[_-]", stem)))
    pattern = rf"(?:.*[ _-])?{words}{_COPY_MARKS}{re.escape(extension)}(?:{_COPY_MARKS}\.(?:txt|py))?"
    return 1 if re.fullmatch(pattern, name[-200:], re.IGNORECASE) and not name.lower().startswith("test") else 0


def _definitions(data: bytes) -> set[str]:
    return set(re.findall(r"(?m)^(?:def|class) (\w+)", decode(data)))


def _claims(wanted: str, task: Task, files: Mapping[str, bytes]) -> dict[str, int]:
    others = [name for name in (*task.named_files, *task.support) if name != wanted]
    scores = {path: _likeness(wanted, path) for path in files}
    claims = {
        path: score
        for path, score in scores.items()
        if score and is_text(files[path]) and not any(_likeness(other, path) > score for other in others)
    }
    starter = task.template[wanted]
    if claims and not (wanted in task.candidates and all(_same_text(files[path], starter) for path in claims)):
        return claims
    # Under a name of the student's own, it is the Python file that still holds what the starter did.
    defined = _definitions(starter)
    renamed = {
        path: 0
        for path, data in files.items()
        if path.lower().endswith(".py")
        and not any(_likeness(other, path) for other in others)
        and (defined <= _definitions(data) if defined else _same_text(data, starter))
    }
    return renamed | claims


def _same_text(one: bytes, other: bytes) -> bool:
    return one == other or decode(one).split() == decode(other).split()


def _root(wanted: str, path: str) -> str:
    return "/".join(path.split("/")[: -1 - wanted.count("/")])


def standing_of(folder: str) -> tuple[int, int]:
    """Higher for a plainer place: not a backup, and inside fewer archives."""
    return not _ASIDE.search(folder), -len(_ARCHIVE.findall(folder))


def pick_code_files(task: Task, files: Mapping[str, bytes]) -> dict[str, CodeFile]:
    """A file beside the task's other files beats a stray copy, and work an untouched starter; then plainness wins."""
    claims = {wanted: _claims(wanted, task, files) for wanted in task.named_files}
    roots = {wanted: {_root(wanted, path) for path in paths} for wanted, paths in claims.items()}
    worked_in = {
        _root(wanted, path)
        for wanted in task.candidates
        for path in claims[wanted]
        if not _same_text(files[path], task.template[wanted])
    }
    picked = {}
    for wanted, paths in claims.items():
        ranks = {}
        for path, likeness in paths.items():
            root = _root(wanted, path)
            company = sum(root in places for places in roots.values())
            plain, unpacked = standing_of(root)
            in_draft = posixpath.basename(root) == task.directory
            ranks[path] = (plain, company, root in worked_in, unpacked, in_draft, likeness)
        if ranks:
            picked[wanted] = _choose(ranks, files, task.template[wanted] if wanted in task.candidates else None)
    return picked


def _choose(ranks: Mapping[str, tuple[int, ...]], files: Mapping[str, bytes], starter: bytes | None) -> CodeFile:
    untouched = {path for path in ranks if starter is not None and _same_text(files[path], starter)}
    best = max(ranks, key=lambda path: (ranks[path], path not in untouched, -path.count("/")))
    # An untouched starter may be the download, and a copy under any name or in any place the work.
    tied = [path for path in ranks if best in untouched or ranks[path] == ranks[best]]
    rivals = [path for path in tied if path not in untouched and not _same_text(files[path], files[best])]
    return CodeFile(best, files[best], tuple(rivals))
