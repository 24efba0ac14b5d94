"""Reads and writes the automatic results: `run.json` and the assessments that it names."""

import json
from pathlib import Path
from typing import Any, cast

from studio.base.errors import StudioError
from studio.base.keys import redact_keys
from studio.base.quoting import shell_word
from studio.base.storage import write_atomically
from studio.gradebook.layout import RUN, result_path
from studio.model.results import (
    RESULT_FORMAT,
    RUN_FORMAT,
    Assessment,
    CriterionResult,
    Run,
    flag,
    waiting_assessment,
)


def read_object(path: Path) -> dict[str, Any]:
    """A file's JSON object; empty when the file is absent or damaged."""
    try:
        value = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def write_if_changed(path: Path, content: bytes, *, durable: bool = False) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content, durable=durable)


def refuse_newer(stored: dict[str, Any], known: int, place: object) -> None:
    version = stored.get("format")
    if isinstance(version, int) and version > known:
        raise StudioError(f"{place} is in format {version}, and this studio reads format {known}. Upgrade studio.")


def _has_fields(value: Any, fields: frozenset[str]) -> bool:
    return isinstance(value, dict) and value.keys() >= fields


def store_assessment(out: Path, key: str, assessment: Assessment) -> None:
    path = result_path(out, key)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, redact_keys(json.dumps(assessment, separators=(",", ":"), check_circular=False)))


def load_assessment(out: Path, key: str) -> Assessment | None:
    """`None` when it is absent or damaged: it can be made again."""
    stored = read_object(result_path(out, key))
    whole = (
        _has_fields(stored, Assessment.__required_keys__)
        and stored["format"] == RESULT_FORMAT
        and isinstance(stored["criteria"], list)
        and all(_has_fields(criterion, CriterionResult.__required_keys__) for criterion in stored["criteria"])
    )
    return cast(Assessment, stored) if whole else None


def lost_assessment(run: Run) -> Assessment:
    reason = "The stored result is missing or damaged. Run `studio grade` again."
    return waiting_assessment(run["criteria"], run["sandbox"], flag("grader-error", reason))


def store_run(out: Path, run: Run) -> None:
    refuse_newer(read_object(out / RUN), RUN_FORMAT, out / RUN)
    write_if_changed(out / RUN, json.dumps(run).encode("ascii"), durable=True)


def require_run(out: Path) -> None:
    if not (out / RUN).is_file():
        remedy = f"Run `studio grade SOURCE --out {shell_word(out)}` first."
        raise StudioError(f"{out} holds no grades (there is no {RUN}). {remedy}")


def load_run(out: Path) -> Run:
    require_run(out)
    stored = read_object(out / RUN)
    refuse_newer(stored, RUN_FORMAT, out / RUN)
    if not _has_fields(stored, Run.__required_keys__):
        raise StudioError(f"{out / RUN} is damaged. Run `studio grade` again: the marks are kept.")
    return cast(Run, stored)
