"""Why a suite could not be set up, kept for `studio doctor` until it can be."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from studio.base.cache import cache_folder
from studio.base.storage import write_atomically

FORMAT = 1


def _folder() -> Path:
    return cache_folder() / "problems"


def _file(rubric: Path, suite: str) -> Path:
    return _folder() / f"{hashlib.sha256(ascii([str(rubric.resolve()), suite]).encode()).hexdigest()[:20]}.json"


def remember(rubric: Path, suite: str, problem: str) -> None:
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        record = {"format": FORMAT, "rubric": str(rubric.resolve()), "suite": suite, "problem": problem}
        write_atomically(_file(rubric, suite), json.dumps(record))


def forget(rubric: Path, suite: str) -> None:
    with suppress(OSError):
        _file(rubric, suite).unlink()


def remembered() -> Iterator[tuple[Path, str, str]]:
    """The rubric, the suite's name and the problem, for each rubric that is still there."""
    for file in sorted(_folder().glob("*.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(file.read_bytes())
            if record["format"] == FORMAT and Path(record["rubric"]).is_file():
                yield Path(record["rubric"]), str(record["suite"]), str(record["problem"])
