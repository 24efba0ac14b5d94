"""Reads the files that a rubric names, each relative to the rubric file that names it."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from studio.base import limits
from studio.checks import CHECKS
from studio.rubric.located_yaml import RubricError, Table, Text

_NOT_TEMPLATE = {"__pycache__", ".git", ".DS_Store"}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)? ?(?:Z|[+-]\d\d:\d\d)?)?")


def _read(path: Path, named: Text) -> bytes:
    if path.stat().st_size > limits.SOURCE_BYTES:
        raise RubricError((named.place, f"{path} is larger than {limits.SOURCE_BYTES // limits.MB} MB"))
    return path.read_bytes()


def path_of(named: Text) -> Path:
    return named.place.file.parent / named


def read_folder(named: Text) -> dict[str, bytes]:
    folder = path_of(named)
    if not folder.is_dir():
        raise RubricError((named.place, f"there is no folder {folder}"))
    kept = (path for path in folder.rglob("*") if _NOT_TEMPLATE.isdisjoint(path.relative_to(folder).parts))
    paths = list(islice(filter(Path.is_file, kept), limits.CODE_FILES + 1))
    if len(paths) > limits.CODE_FILES:
        raise RubricError((named.place, f"{folder} holds more than {limits.CODE_FILES:,} files"))
    return {path.relative_to(folder).as_posix(): _read(path, named) for path in sorted(paths)}


def parse_moment(text: str) -> datetime:
    """A date alone means the end of that day."""
    if not _MOMENT.fullmatch(text):
        raise ValueError(f"write '{text}' like 2026-10-09 23:59, or with a zone like 2026-10-09T23:59:00-04:00")
    spelled = f"{text} 23:59:59" if len(text) == len("YYYY-MM-DD") else text
    return datetime.fromisoformat(re.sub(r" (?=[+-])", "", spelled.replace("Z", "+00:00")))


def _staff_file_names(criterion: Table) -> Iterator[Text]:
    for key, value in criterion.get("with", {}).items():
        schema = CHECKS[criterion["check"]].params[key]
        if schema.get("items", schema).get("format") == "staff-file":
            yield from value if isinstance(value, list) else [value]


def read_staff_files(data: Table) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name in (name for criterion in data["criteria"] for name in _staff_file_names(criterion)):
        content = _read(path_of(name), name)
        if files.setdefault(str.__str__(name), content) != content:
            raise RubricError((name.place, f"the rubric that this one extends has another file called '{name}'"))
    return files
