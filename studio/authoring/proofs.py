"""Proves a rubric by grading its own starter and its own reference solution."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from studio.base.text import clip, plural, split_lines
from studio.checks import CHECKS
from studio.grading.engine import assess
from studio.model.results import CriterionResult
from studio.model.rubric import Rubric, Task
from studio.model.submission import Submission
from studio.rubric.files import path_of
from studio.rubric.located_yaml import Place, Table
from studio.run.sandbox import Sandbox, ScriptRun

# These are met by leaving things alone, so an untouched template earns them.
_GUARDS = ("file-unchanged", "no-keys")
_OUTPUT_LINES = 6


@dataclass(frozen=True)
class Remark:
    kind: Literal["proved", "failed", "warning"]
    text: str
    place: Place | None = None


def _ending(run: ScriptRun) -> str:
    lines = [f"\n  {clip(line, 200)}" for line in split_lines(run.output)[-_OUTPUT_LINES:]]
    missing = run.raised and {"ModuleNotFoundError", "FileNotFoundError"}.intersection(run.raised.kinds)
    hint = "\nOnly the candidates, the check and the files under `support` are there when it runs." if missing else ""
    return f"It printed:{''.join(lines)}{hint}" if lines else "It printed nothing."


def _baseline_line(task: Task, run: ScriptRun) -> str | None:
    return next((line for line in split_lines(run.output) if all(part in line for part in task.baseline_output)), None)


def _starter_fails(task: Task, source: Table, sandbox: Sandbox) -> Remark:
    run, places = sandbox.run_script(task.starter(), task.check), source["task"].places
    line = _baseline_line(task, run)
    if run.limit:
        return Remark("failed", f"On the starter, {task.check} is stopped at the {run.limit} limit.", places["check"])
    if not run.exit_code:
        return Remark("failed", f"On the starter, {task.check} exits with status 0. It must fail.", places["check"])
    if line is None:
        text = f"The starter fails, but no one line holds every piece of `baseline_output`. {_ending(run)}"
        return Remark("failed", text, places["baseline_output"])
    if task.passing_output in run.output:
        text = "The starter's failure prints `passing_output` too, so a log could not tell it from a pass."
        return Remark("failed", text, places["passing_output"])
    return Remark("proved", f"The starter fails as stated: {clip(line.strip(), 200)}")


def _reference_passes(task: Task, source: Table, sandbox: Sandbox) -> Remark:
    repaired = {name: data for name, data in task.reference.items() if name in task.candidates}
    run, places = sandbox.run_script(task.starter() | repaired, task.check), source["task"].places
    if run.limit or run.exit_code:
        how = f"is stopped at the {run.limit} limit" if run.limit else "fails"
        return Remark("failed", f"On the reference, {task.check} {how}. {_ending(run)}", places["reference"])
    if task.passing_output not in run.output:
        text = f"The reference exits with status 0, but does not print `passing_output`. {_ending(run)}"
        return Remark("failed", text, places["passing_output"])
    if _baseline_line(task, run):
        text = "The reference's pass prints `baseline_output` too, so a log could not tell it from the failure."
        return Remark("failed", text, places["baseline_output"])
    return Remark("proved", f"The reference passes: {task.passing_output}")


def _grade(rubric: Rubric, files: Mapping[str, bytes], sandbox: Sandbox) -> list[CriterionResult]:
    return assess(rubric, Submission(dict(sorted(files.items()))), sandbox)["criteria"]


def _reference_meets_criteria(rubric: Rubric, source: Table, sandbox: Sandbox) -> Iterator[Remark]:
    """Each on its own: a criterion may require a capture or a write-up, and the reference has neither."""
    places = {each["id"]: each.place for each in source["criteria"]}
    on_code = tuple(replace(each, requires=()) for each in rubric.criteria if CHECKS[each.check].reads == ("code",))
    results = _grade(replace(rubric, criteria=on_code), {**rubric.task.template, **rubric.task.reference}, sandbox)
    short = [result for result in results if result["status"] != "met"]
    for result in short:
        text = f"The reference gets `{result['status']}` for {result['id']}. {result['message']} {result['staff_note']}"
        yield Remark("failed", text.strip(), places[result["id"]])
    if on_code and not short:
        cases = [case for each in on_code for case in each.params.get("cases", ())]
        hidden = sum(bool(case.get("staff_only")) for case in cases)
        tried = f", with {plural(len(cases), 'case')}{f', {hidden} of them staff-only' * bool(hidden)}" * bool(cases)
        yield Remark("proved", f"The reference meets every code criterion ({len(on_code)}{tried}).")


def _template_earns_nothing(rubric: Rubric, source: Table, sandbox: Sandbox) -> Iterator[Remark]:
    results, remarks = _grade(rubric, rubric.task.template, sandbox), []
    advice = "Make it require a criterion that the starter fails, or drop the cases that the starter gets right."
    for criterion, written, result in zip(rubric.criteria, source["criteria"], results, strict=True):
        earned = f"The untouched template earns {result['score']:g} of {criterion.points:g} for {criterion.id}."
        if criterion.check in _GUARDS:
            if result["status"] != "met" and not criterion.requires:
                text = f"The template itself does not meet {criterion.id}. {result['message']}"
                remarks.append(Remark("failed", text, written.place))
        elif result["score"]:
            kind: Literal["failed", "warning"] = "failed" if result["status"] == "met" else "warning"
            remarks.append(Remark(kind, f"{earned} {advice}", written.place))
    if not any(remark.kind == "failed" for remark in remarks):
        score = sum(result["score"] for result in results)
        text = (
            f"The untouched template meets no criterion that needs work. It scores {score:g} of {rubric.max_score:g}."
        )
        yield Remark("proved", text)
    yield from remarks


def _no_reference(source: Table) -> Remark:
    task = source["task"]
    if "reference" not in task:
        text = "Without a `reference` folder, nothing shows that the task can be done. Add one under `task`."
        return Remark("failed", text, source.places["task"])
    return Remark("failed", f"There is no reference solution in {path_of(task['reference'])}.", task["reference"].place)


def prove(rubric: Rubric, source: Table, sandbox: Sandbox) -> Iterator[Remark]:
    yield _starter_fails(rubric.task, source, sandbox)
    if rubric.task.reference:
        yield _reference_passes(rubric.task, source, sandbox)
        yield from _reference_meets_criteria(rubric, source, sandbox)
    else:
        yield _no_reference(source)
    yield from _template_earns_nothing(rubric, source, sandbox)
