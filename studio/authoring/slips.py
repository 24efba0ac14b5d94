"""What a valid rubric may say, but its author is unlikely to have meant."""

import json
from collections.abc import Iterator

from studio.authoring.remarks import Remark
from studio.authoring.rule_slips import rule_slips
from studio.base.globs import matches
from studio.base.text import is_text
from studio.model.rubric import Rubric
from studio.rubric.files import path_of
from studio.rubric.located_yaml import LocatedDict
from studio.rubric.problems import Problem, unknown

MISTAKES = (
    *("no-baseline", "wrong-directory", "weakened-check"),
    *("hidden-instructions", "claim-as-result", "inference-as-observed"),
)
"""The ids that checks raise."""
_BY_CASES = ("function-cases", "script-passes", "file-unchanged", "only-normalises-input", "no-keys")
_TASK_KEY_NEEDED = {"prediction-answered": "prediction_file", "table-complete": "table_columns"}


def _exposure(rubric: Rubric, source: LocatedDict) -> Iterator[Problem]:
    task = source["task"]
    template = path_of(task["template"]).resolve() if "template" in task else None
    if template and "reference" in task and path_of(task["reference"]).resolve().is_relative_to(template):
        yield task.places["reference"], "The reference lies inside the template, so every student gets a copy."
    if template and rubric.private and rubric.path.resolve().is_relative_to(template):
        yield source.place, "This private rubric lies inside the template, so every student gets a copy."
    for criterion in () if rubric.private else source["criteria"]:
        params = criterion.get("with", {})
        if any(each.get("staff_only") for each in (params, *params.get("cases", ()))):
            yield criterion.place, "Students can read `staff_only` parts here. Move them to a rubric with `extends`."


def _task(rubric: Rubric, source: LocatedDict) -> Iterator[Problem]:
    task, places = rubric.task, source["task"].places
    for name in task.reference:
        if task.source and not matches(name, (*task.source, *task.tests, *task.candidates)):
            yield places["reference"], f"The reference holds {name}, which is in neither `source` nor `tests`."
        elif not task.source and name.endswith(".py") and name not in task.candidates:
            yield places["reference"], f"The reference holds {name}, which is not one of the `candidates`."
    if rubric.form.file.lower().endswith((".docx", ".pdf", ".odt")) and is_text(
        task.template.get(rubric.form.file, b"\0")
    ):
        text = "The blank form is plain text, so name it .md. Students may still hand in a .docx or a PDF."
        yield source["writeup"].places["file"], text
    if task.prediction_file and not rubric.cues:
        yield places["prediction_file"], "`studio predict` cannot read this form unless the rubric has `cues`."
    if task.check not in task.prompt and any(each.check in ("failing-run", "passing-run") for each in rubric.criteria):
        yield places["prompt"], f"The prompt never names {task.check}, yet a run of it in the log is graded."
    for name, place in source["mistakes"].places.items() if "mistakes" in source else ():
        if name not in MISTAKES:
            yield place, f"No check raises this: {unknown('mistake', name, MISTAKES)}"


def _criteria(rubric: Rubric, source: LocatedDict) -> Iterator[Problem]:
    optional = {each.id for each in rubric.criteria if each.optional}
    if not rubric.max_score:
        yield source.places["criteria"], "The criteria that are not optional add up to no points."
    for criterion, written in zip(rubric.criteria, source["criteria"], strict=True):
        if criterion.partial_credit and criterion.check == "tests-catch" and "faulty" not in criterion.params:
            yield written.places["partial_credit"], "`partial_credit` does nothing without several `faulty` versions."
        if criterion.partial_credit and criterion.check in _BY_CASES and len(criterion.params.get("cases", ())) < 2:
            yield written.places["partial_credit"], "`partial_credit` does nothing without several `cases`."
        if not criterion.optional and (extra := optional.intersection(criterion.requires)):
            yield written.places["requires"], f"{criterion.id} is not optional, yet requires {min(extra)}, which is."
        file = criterion.params.get("file")
        if criterion.check == "file-present" and isinstance(file, str) and (", " in file or " or " in file):
            yield written.places["with"], f"'{file}' is read as one name. For several, write a list in [brackets]."
        key = _TASK_KEY_NEEDED.get(criterion.check)
        if key and key not in source["task"]:
            yield written.places["check"], f"{criterion.check} expects the task to have `{key}`."


def _repeated_cases(source: LocatedDict) -> Iterator[Problem]:
    for criterion in source["criteria"]:
        first: dict[str, LocatedDict] = {}
        for case in criterion.get("with", {}).get("cases", ()):
            same = first.setdefault(json.dumps([case["args"], case.get("kwargs", {})], sort_keys=True), case)
            if same is not case:
                yield case.place, f"This case has the same input as the one at {same.place}."


def _deadline(rubric: Rubric, source: LocatedDict) -> Iterator[Problem]:
    deadline = rubric.deadline
    if deadline.due is None:
        if deadline.penalty_percent_per_day:
            yield source.places["deadline"], "There is a late penalty but no `due` time to count from."
        return
    for student, due in deadline.extensions.items():
        if due.replace(tzinfo=None) < deadline.due.replace(tzinfo=None):
            yield source["deadline"]["extensions"].places[student], f"The extension for {student} is before `due`."


def slips(rubric: Rubric, source: LocatedDict) -> list[Remark]:
    found = [*_repeated_cases(source)]
    for look in (_exposure, _task, _criteria, _deadline, rule_slips):
        found += look(rubric, source)
    return [Remark("warning", text, place) for place, text in sorted(found)]
