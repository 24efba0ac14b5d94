"""Reads the files that a rubric names, each relative to the rubric file that names it."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from studio.base import limits
from studio.checks import check_named
from studio.rubric.located_yaml import LocatedDict, RubricError, Text

_NOT_TEMPLATE = {"__pycache__", ".git", ".DS_Store", ".pytest_cache", ".venv", "node_modules"}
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


def _staff_files_in(value: Any, schema: Mapping[str, Any]) -> Iterator[tuple[Text, dict[str, bytes]]]:
    """Each file or folder that a parameter names, with its files by their path from the rubric."""
    if isinstance(value, list):
        for item in value:
            yield from _staff_files_in(item, schema.get("items", {}))
    elif isinstance(value, dict):
        for item in value.values():
            yield from _staff_files_in(item, schema.get("additionalProperties") or {})
    elif schema.get("format") == "staff-file":
        yield value, {str.__str__(value): _read(path_of(value), value)}
    elif schema.get("format") == "staff-folder":
        yield value, {posixpath.join(value, name): data for name, data in read_folder(value).items()}


def read_staff_files(data: LocatedDict) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for criterion in data["criteria"]:
        for key, value in criterion.get("with", {}).items():
            for named, found in _staff_files_in(value, check_named(criterion["check"]).params[key]):
                if any(files.setdefault(name, content) != content for name, content in found.items()):
                    problem = f"the rubric that this one extends has another file called '{named}'"
                    raise RubricError((named.place, problem))
    return files
