"""Finds every mistake in a rubric."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import PurePosixPath, PureWindowsPath

from studio.checks import all_checks, find_check
from studio.rubric.cues import CUES_SCHEMA, complete_writeup
from studio.rubric.files import parse_moment, path_of
from studio.rubric.form import form_problems
from studio.rubric.located_yaml import LocatedDict, RubricError, Text
from studio.rubric.problems import Problem, place_in, unknown
from studio.rubric.schema import params_schema, rubric_schema
from studio.rubric.schema_errors import Formats, schema_problems

_PLAIN_WORDS = re.compile(r"(?:[\w '-]|(?<=\w)\*)+")


def _refuse(problems: list[Problem]) -> None:
    if problems:
        raise RubricError(*problems)


def _duplicate_ids(data: LocatedDict) -> Iterator[Problem]:
    seen: dict[str, int] = {}
    for criterion in data.get("criteria", ()):
        place = criterion.places["id"]
        if criterion["id"] in seen:
            yield place, f"duplicate criterion '{criterion['id']}' (first on line {seen[criterion['id']]})"
        seen.setdefault(criterion["id"], place.line)


def _task_problems(task: LocatedDict) -> Iterator[Problem]:
    if "check" not in task:
        return
    if not task["check"].endswith(".py"):
        yield task.places["check"], "the check must be a Python script, with a name that ends in .py"
    for name in task["candidates"]:
        if name in (task["check"], *task.get("support", ())):
            yield name.place, f"'{name}' cannot be both a candidate, which students change, and a staff file"
    for piece in task["baseline_output"]:
        if "\n" in piece:
            yield piece.place, "`baseline_output` takes pieces of one line, so none can hold a line break"


def _criterion_problems(data: LocatedDict, formats: Formats) -> Iterator[Problem]:
    earlier: list[str] = []
    for criterion in data["criteria"]:
        check = find_check(criterion["check"])
        if check is None:
            yield criterion.places["check"], unknown("check", criterion["check"], all_checks())
        else:
            params = criterion.get("with", LocatedDict(criterion.places["check"]))
            problems = schema_problems(params, params_schema(check), formats)
            yield from problems or ((place_in(params, path), text) for path, text in check.problems(params, data))
            for key in (key for key in check.needs if key not in data["task"]):
                yield criterion.places["check"], f"the check '{check.name}' needs the task to have `{key}`"
        for name in criterion.get("requires", ()):
            if name not in earlier:
                yield name.place, unknown("earlier criterion", name, earlier)
        if "remove" in criterion:
            yield criterion.places["remove"], "`remove` needs `extends`"
        earlier.append(criterion["id"])


def _compile_cue(pattern: str) -> None:
    """Cues are joined into one pattern, so each must compile as a part of one too. Plain words always do."""
    if _PLAIN_WORDS.fullmatch(pattern):
        return
    re.compile(pattern)
    if "(" in pattern:
        re.compile(f"(?:{pattern})")


def _task_file(template: Collection[str], name: str) -> None:
    if name not in template:
        raise ValueError(unknown("template file", name, template))


def _inside(folder: str, name: str) -> None:
    if PureWindowsPath(name).anchor or ".." in PurePosixPath(name).parts:
        raise ValueError(f"'{name}' must lie in {folder} or below it")


def _staff_file(name: Text) -> None:
    _inside("the rubric's folder", name)
    if not path_of(name).is_file():
        raise ValueError(f"there is no file {path_of(name)}")


def _staff_folder(name: Text) -> None:
    _inside("the rubric's folder", name)
    if not path_of(name).is_dir() or not any(path_of(name).iterdir()):
        raise ValueError(f"there is no folder {path_of(name)} with files in it")


def _formats(template: Collection[str]) -> Formats:
    return {
        "task-file": partial(_task_file, template),
        "staff-file": _staff_file,
        "staff-folder": _staff_folder,
        "project-path": partial(_inside, "the project"),
        "moment": parse_moment,
        "regex": _compile_cue,
    }


def validate_file(data: LocatedDict) -> None:
    """One file's own shape, before it is merged with any that it extends."""
    _refuse(schema_problems(data, rubric_schema()))
    _refuse(list(_duplicate_ids(data)))


def validate_whole(data: LocatedDict, template: Collection[str]) -> None:
    formats = _formats(template)
    _refuse(schema_problems(data, rubric_schema(), formats))
    _refuse(list(form_problems(data["writeup"])) if "writeup" in data else [])
    if "cues" in data:
        _refuse(schema_problems(data["cues"], CUES_SCHEMA, formats))
        complete_writeup(data, template)
    _refuse([*_task_problems(data["task"]), *_criterion_problems(data, formats)])
