"""Writes a rubric out whole, so that it works on a machine that has none of the files it came from."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from studio.model.rubric import Rubric
from studio.rubric.names import RUBRIC_FILE


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def export_rubric(rubric: Rubric, folder: Path, *, with_reference: bool = False) -> Path:
    """The reference solution is left out unless it is asked for. Only suites need it for grading."""
    write_files(folder, rubric.staff_files)
    task = {key: value for key, value in rubric.source["task"].items() if key not in ("template", "reference")}
    folders = {"template": rubric.task.template, "reference": rubric.task.reference if with_reference else {}}
    for key, files in folders.items():
        if files:
            task[key] = f"task-{key}"
            write_files(folder / task[key], files)
    source = {**rubric.source, "task": task}
    path = folder / RUBRIC_FILE
    path.write_text(yaml.safe_dump(source, sort_keys=False, allow_unicode=True), "utf-8")
    return path
