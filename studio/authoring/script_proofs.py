"""Proves a task's check script: it fails on the starter as stated, and passes on the reference."""

from studio.authoring.remarks import Places, Remark
from studio.base.text import clip, split_lines
from studio.model.rubric import Task
from studio.run.sandbox import Sandbox, ScriptRun

_OUTPUT_LINES = 6


def _ending(run: ScriptRun) -> str:
    lines = [f"\n  {clip(line, 200)}" for line in split_lines(run.output)[-_OUTPUT_LINES:]]
    missing = run.raised and {"ModuleNotFoundError", "FileNotFoundError"}.intersection(run.raised.kinds)
    hint = "\nOnly the candidates, the check and the files under `support` are there when it runs." if missing else ""
    return f"It printed:{''.join(lines)}{hint}" if lines else "It printed nothing."


def _baseline_line(task: Task, run: ScriptRun) -> str | None:
    return next((line for line in split_lines(run.output) if all(part in line for part in task.baseline_output)), None)


def starter_fails(task: Task, places: Places, sandbox: Sandbox) -> Remark:
    run = sandbox.run_script(task.starter(), task.check)
    line = _baseline_line(task, run)
    if run.limit:
        return Remark(
            "failed", f"On the starter, {task.check} is stopped at the {run.limit} limit.", places.of_task("check")
        )
    if not run.exit_code:
        return Remark(
            "failed", f"On the starter, {task.check} exits with status 0. It must fail.", places.of_task("check")
        )
    if line is None:
        text = f"The starter fails, but no one line holds every piece of `baseline_output`. {_ending(run)}"
        return Remark("failed", text, places.of_task("baseline_output"))
    if task.passing_output in run.output:
        text = "The starter's failure prints `passing_output` too, so a log could not tell it from a pass."
        return Remark("failed", text, places.of_task("passing_output"))
    return Remark("proved", f"The starter fails as stated: {clip(line.strip(), 200)}")


def reference_passes(task: Task, places: Places, sandbox: Sandbox) -> Remark:
    repaired = {name: data for name, data in task.reference.items() if name in task.candidates}
    run = sandbox.run_script(task.starter() | repaired, task.check)
    if run.limit or run.exit_code:
        how = f"is stopped at the {run.limit} limit" if run.limit else "fails"
        return Remark("failed", f"On the reference, {task.check} {how}. {_ending(run)}", places.of_task("reference"))
    if task.passing_output not in run.output:
        text = f"The reference exits with status 0, but does not print `passing_output`. {_ending(run)}"
        return Remark("failed", text, places.of_task("passing_output"))
    if _baseline_line(task, run):
        text = "The reference's pass prints `baseline_output` too, so a log could not tell it from the failure."
        return Remark("failed", text, places.of_task("baseline_output"))
    return Remark("proved", f"The reference passes: {task.passing_output}")
