"""Proves a rubric by grading its own starter and its own reference solution."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from studio.authoring.remarks import Places, Remark
from studio.authoring.script_proofs import reference_passes, starter_fails
from studio.base.cache import cache_folder
from studio.base.globs import matches
from studio.base.quoting import shell_word
from studio.base.text import plural
from studio.checks import check_named
from studio.grading.cache import setting_digest
from studio.grading.engine import assess
from studio.model.results import CriterionResult
from studio.model.rubric import Criterion, Rubric, Task
from studio.model.submission import Submission
from studio.rubric.files import path_of
from studio.rubric.located_yaml import LocatedDict
from studio.run.sandbox import Sandbox

# These are met by leaving things alone, so an untouched template earns them.
_GUARDS = ("file-unchanged", "no-keys")


def _grade(rubric: Rubric, files: Mapping[str, bytes], sandbox: Sandbox) -> list[CriterionResult]:
    return assess(rubric, Submission(dict(sorted(files.items()))), sandbox)["criteria"]


def _has_own_tests(task: Task) -> bool:
    return any(matches(name, task.tests) and data != task.template.get(name) for name, data in task.reference.items())


def _reference_meets_criteria(rubric: Rubric, places: Places, sandbox: Sandbox) -> Iterator[Remark]:
    """Each on its own: a criterion may require a log or a write-up, and the reference has neither."""
    on_code = []
    for each in rubric.criteria:
        if each.check == "tests-catch" and not _has_own_tests(rubric.task):
            text = f"The reference has no test of its own, so nothing shows that {each.id} can be met."
            yield Remark("warning", text, places.of_criterion(each.id))
        elif check_named(each.check).reads == ("code",):
            on_code.append(replace(each, requires=()))
    solved = {**rubric.task.template, **rubric.task.reference}
    short = [
        each for each in _grade(replace(rubric, criteria=tuple(on_code)), solved, sandbox) if each["status"] != "met"
    ]
    for result in short:
        text = f"The reference gets `{result['status']}` for {result['id']}. {result['message']} {result['staff_note']}"
        yield Remark("failed", text.strip(), places.of_criterion(result["id"]))
    if on_code and not short:
        cases = [case for each in on_code for case in each.params.get("cases", ())]
        hidden = sum(bool(case.get("staff_only")) for case in cases)
        tried = f", with {plural(len(cases), 'case')}{f', {hidden} of them staff-only' * bool(hidden)}" * bool(cases)
        yield Remark("proved", f"The reference meets every code criterion ({len(on_code)}{tried}).")


def _on_the_template(criterion: Criterion, result: CriterionResult, places: Places) -> Iterator[Remark]:
    place, met = places.of_criterion(criterion.id), result["status"] == "met"
    if criterion.check in _GUARDS:
        if not met and not criterion.requires:
            yield Remark("failed", f"The template itself does not meet {criterion.id}. {result['message']}", place)
    elif result["score"] and not (met and criterion.check == "tests-pass" and "add" not in criterion.params):
        text = (
            f"The untouched template earns {result['score']:g} of {criterion.points:g} for {criterion.id}. "
            "Make it require a criterion that the starter fails, or drop the cases that the starter gets right."
        )
        yield Remark("failed" if met else "warning", text, place)


def _template_earns_nothing(rubric: Rubric, places: Places, sandbox: Sandbox) -> Iterator[Remark]:
    """Given tests that pass already are there to be kept passing, which needs no work."""
    results = _grade(rubric, rubric.task.template, sandbox)
    pairs = zip(rubric.criteria, results, strict=True)
    remarks = [remark for criterion, result in pairs for remark in _on_the_template(criterion, result, places)]
    if not any(remark.kind == "failed" for remark in remarks):
        score = f"{sum(result['score'] for result in results):g} of {rubric.max_score:g}"
        yield Remark("proved", f"The untouched template meets no criterion that needs work. It scores {score}.")
    yield from remarks


def _no_reference(rubric: Rubric, places: Places) -> Remark:
    task = (places.source or rubric.source)["task"]
    if "reference" not in task:
        text = "Without a `reference` folder, nothing shows that the task can be done. Add one under `task`."
        return Remark("failed", text, places.of_task("reference"))
    folder = path_of(task["reference"]) if places.source else task["reference"]
    return Remark("failed", f"There is no reference solution in {folder}.", places.of_task("reference"))


def prove(rubric: Rubric, source: LocatedDict | None, sandbox: Sandbox) -> Iterator[Remark]:
    """Raises SuiteUnavailable if a suite cannot be set up, or passes no test on the reference."""
    task, places = rubric.task, Places(source)
    solved = [*task.template, *task.reference]
    if task.source and task.reference and not any(matches(name, task.source) for name in solved):
        text = "`source` matches no file of the starter or the reference, so no student's code would be graded."
        yield Remark("failed", text, places.of_task("source"))
        return
    if task.check:
        yield starter_fails(task, places, sandbox)
    if task.check and task.reference:
        yield reference_passes(task, places, sandbox)
    if rubric.used_suites:
        from studio.authoring.suite_proofs import suites_work

        yield from suites_work(rubric, places, sandbox.suites)
    if task.reference:
        yield from _reference_meets_criteria(rubric, places, sandbox)
    elif task.check or rubric.used_suites:
        yield _no_reference(rubric, places)
    if task.template:
        yield from _template_earns_nothing(rubric, places, sandbox)


def _proved_mark(rubric: Rubric, sandbox: Sandbox) -> Path:
    """An empty file, named after all that a proof depends on."""
    setting = ascii([sandbox.name, sandbox.suites.setting, sorted(rubric.task.reference.items())])
    return cache_folder() / "proved" / setting_digest(rubric, setting).hex()[:32]


def proof_warnings(rubric: Rubric, sandbox: Sandbox, reuse: bool = False) -> list[str]:
    """For `grade`. With `reuse`, a proof that held is not made again until something changes."""
    mark = _proved_mark(rubric, sandbox)
    with suppress(OSError):
        if reuse and mark.exists():
            return []
    failed = [each for each in prove(rubric, None, sandbox) if each.kind == "failed"]
    if not rubric.task.reference and not rubric.used_suites:  # Scripts are graded without one.
        failed = [each for each in failed if each != _no_reference(rubric, Places(None))]
    with suppress(OSError):
        mark.unlink(missing_ok=True)
        if not failed:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
    advice = f"These grades may be wrong. Run `studio rubric check {shell_word(rubric.path)}`."
    return [f"The rubric fails its proof. {failed[0].text.splitlines()[0]} {advice}"] if failed else []
