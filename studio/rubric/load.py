"""From a rubric file to a `Rubric`, or to a list of its mistakes with file and line."""

import hashlib
import json
from pathlib import Path
from typing import Any

from studio.base.errors import StudioError
from studio.base.shipped import RUBRICS
from studio.model.rubric import Criterion, Deadline, Mistake, Rubric, Suite, Task
from studio.rubric.cues import cue_patterns
from studio.rubric.extend import extend
from studio.rubric.files import parse_moment, path_of, read_folder, read_staff_files
from studio.rubric.form import blank_files, read_form
from studio.rubric.located_yaml import LocatedDict, RubricError, Text, plain, read_yaml
from studio.rubric.names import find_rubric
from studio.rubric.validate import validate_file, validate_whole

FORMAT = 1
_GENERAL_CAVEAT = "A pass covers the cases in the check, and no others."


def _read_cues(named: Text) -> LocatedDict:
    """A file beside the rubric, else one of the shipped ones."""
    for folder in (named.place.file.parent, RUBRICS):
        if (folder / named).is_file():
            return read_yaml(folder / named)
    raise RubricError((named.place, f"there is no file {path_of(named)}"))


def _read_with_bases(path: Path, extending: tuple[Path, ...] = ()) -> LocatedDict:
    data = read_yaml(path)
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise RubricError((data.places["format"], f"format {data['format']} needs a newer release of studio"))
    validate_file(data)
    if isinstance(data.get("cues"), Text):
        data["cues"] = _read_cues(data["cues"])
    if "extends" not in data:
        return data
    try:
        base = find_rubric(data["extends"], beside=path.parent)
    except StudioError as error:
        raise RubricError((data.places["extends"], str(error))) from None
    chain = (*extending, path.resolve())
    if base.resolve() in chain:
        raise RubricError((data.places["extends"], f"'{data['extends']}' leads back to this rubric"))
    return extend(_read_with_bases(base, chain), data)


def _task(data: dict[str, Any], template: dict[str, bytes], reference: dict[str, bytes]) -> Task:
    return Task(
        directory=data["directory"],
        template=template,
        reference=reference,
        candidates=tuple(data.get("candidates", ())),
        check=data.get("check", ""),
        support=tuple(data.get("support", ())),
        baseline_output=tuple(data.get("baseline_output", ())),
        passing_output=data.get("passing_output", "").strip(),
        prompt=data["prompt"].strip(),
        caveat=data.get("caveat", _GENERAL_CAVEAT if "check" in data else "").strip(),
        prediction_file=data.get("prediction_file"),
        table_columns=tuple(data.get("table_columns", ())),
        source=tuple(data.get("source", ())),
        tests=tuple(data.get("tests", ())),
        staff_authors=tuple(data.get("staff_authors", ())),
    )


def _suite(name: str, data: dict[str, Any]) -> Suite:
    fields: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
    return Suite(name, **fields)


def _criterion(data: dict[str, Any]) -> Criterion:
    fields = {key: value for key, value in data.items() if key not in ("with", "requires")}
    return Criterion(**fields, params=data.get("with", {}), requires=tuple(data.get("requires", ())))


def _deadline(data: dict[str, Any]) -> Deadline:
    numbers = {key: value for key, value in data.items() if key not in ("due", "extensions")}
    return Deadline(
        due=parse_moment(data["due"]) if "due" in data else None,
        extensions={student: parse_moment(due) for student, due in data.get("extensions", {}).items()},
        **numbers,
    )


def _digest(source: dict[str, Any], *folders: dict[str, bytes]) -> str:
    """Leaves the deadline out: granting an extension need not regrade a class."""
    hashes = [{name: hashlib.sha256(data).hexdigest() for name, data in folder.items()} for folder in folders]
    return hashlib.sha256(json.dumps([source | {"deadline": None}, hashes], sort_keys=True).encode()).hexdigest()


def _read_reference(task: LocatedDict) -> dict[str, bytes]:
    """Students get the rubric without this folder, so only `studio rubric check` insists on it."""
    return read_folder(task["reference"]) if "reference" in task and path_of(task["reference"]).is_dir() else {}


def load_rubric(name_or_path: str | Path) -> Rubric:
    return load_located(name_or_path)[0]


def load_located(name_or_path: str | Path) -> tuple[Rubric, LocatedDict]:
    """The rubric, and its YAML with the file and line of every value."""
    path = find_rubric(name_or_path)
    data = _read_with_bases(path)
    template = read_folder(data["task"]["template"]) if "template" in data["task"] else {}
    declares_form = "writeup" in data
    validate_whole(data, template)
    reference, staff_files = _read_reference(data["task"]), read_staff_files(data)
    source = plain(data)
    form = read_form(source.get("writeup", {}), cue_patterns(source.get("cues", {})))
    if declares_form:
        template |= blank_files(form, source["title"], template)
    # Only suites run the reference, so only then can it change a verdict.
    folders = (template, staff_files, reference) if "suites" in source else (template, staff_files)
    rubric = Rubric(
        id=source["id"],
        title=source["title"],
        path=path,
        digest=_digest(source, *folders),
        task=_task(source["task"], template, reference),
        criteria=tuple(map(_criterion, source["criteria"])),
        cues=source.get("cues", {}),
        mistakes={name: Mistake(**mistake) for name, mistake in source.get("mistakes", {}).items()},
        deadline=_deadline(source.get("deadline", {})),
        staff_files=staff_files,
        private=source.get("private", False),
        source=source,
        form=form,
        suites={name: _suite(name, suite) for name, suite in source.get("suites", {}).items()},
    )
    return rubric, data
