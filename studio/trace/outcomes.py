"""The test runs of a replay, each with the outcome that the log shows for it."""

import posixpath
from collections.abc import Iterator
from typing import Any

from studio.model.session import Span
from studio.trace.events import Outcome, TestRun
from studio.trace.replay.effects import is_checking_task
from studio.trace.replay.model import CommandOutput, Execution, Timeline
from studio.trace.runners import SCRIPT, Start, is_vague, outcomes_of, reads_as_report, starts_test_file, summaries
from studio.trace.spelling import forms

_RECIPES = ("Makefile", "makefile", "GNUmakefile", "justfile", "package.json")


def _own_recipe(timeline: Timeline, execution: Execution) -> str:
    """What the log wrote into the files that say what `make test` or `npm test` does."""
    paths = (f"{timeline.project}/{name}" for name in _RECIPES if execution.runner == SCRIPT)
    versions = (timeline.version(path, execution.moment) for path in paths if path in timeline.changes_by_path)
    return "\n".join(version.text or "" for version in versions)


def _start(timeline: Timeline, execution: Execution, runner: str) -> Start:
    if (launch := execution.launch) is None:
        return Start(runner, execution.exit_code, execution.partial)
    vague = runner == SCRIPT and (is_vague(launch.words) or bool(_own_recipe(timeline, execution)))
    return Start(runner, 0 if launch.succeeded else execution.exit_code, execution.partial, launch.missing, vague)


def _printed_by_programs(timeline: Timeline, output: CommandOutput) -> str:
    """The output, less what the command line or a recipe merely echoed, displayed or reworded."""
    text = "" if any(execution.reworded for execution in output.executions) else output.text
    if recipe := "".join(_own_recipe(timeline, execution) for execution in output.executions):
        text = "\n".join(line for line in text.split("\n") if not (line.strip() and line.strip() in recipe))
    for literal in output.literals:
        for line in literal.split("\n") if reads_as_report(literal) else ():
            text = "".join(text.rsplit(line, 1)) if line.strip() else text
    if output.foreign and any(execution.partial for execution in output.executions):
        return text if _only_from_runs(output) else ""
    return "" if output.foreign and len({summary.outcome for summary in summaries(text)}) > 1 else text


def _only_from_runs(output: CommandOutput) -> bool:
    """There is a summary for each run and none to spare, and each run printed straight into this output."""
    runs = output.executions
    return len(summaries(output.text)) == len(runs) and all(run.call is output.call and not run.saved for run in runs)


def _run(
    timeline: Timeline, execution: Execution, span: Span, runner: str, outcome: Outcome | None, line: str
) -> TestRun:
    return TestRun(
        step=timeline.step_of(execution.moment),
        span=span,
        text=line or execution.command,
        certain=execution.certain or bool(line),
        call=execution.call,
        runner=runner,
        outcome=outcome,
    )


def _is_meant_to_test(timeline: Timeline, execution: Execution) -> bool:
    """A test file, or a task such as `make check` whose recipe the log did not touch."""
    if (launch := execution.launch) is None:
        return False
    touched = any(posixpath.basename(path) in _RECIPES for path in timeline.changes_by_path)
    return starts_test_file(launch.words) or (not touched and is_checking_task(forms(launch.words)[-1]))


def _run_by_script(timeline: Timeline, output: CommandOutput) -> tuple[Execution, TestRun] | None:
    """A program that is no runner, and yet prints a runner's summary, may have run the tests."""
    text, execution = _printed_by_programs(timeline, output), output.executions[-1]
    if not (said := summaries(text)):
        return None
    [(outcome, line)] = outcomes_of([Start(said[-1].runner, filtered=execution.partial)], text)
    run = _run(timeline, execution, output.span, said[-1].runner, outcome, line)
    run.certain = all(_is_meant_to_test(timeline, each) for each in output.executions)
    return execution, run


def _runs_by_hooks(timeline: Timeline) -> Iterator[TestRun]:
    """A summary that no other program can have printed may be from a hook, which runs before its commit or push."""
    plain = ((launch, forms(launch.words)[0]) for launch in reversed(timeline.launches) if launch.words[0] == "git")
    hooked = {id(launch.call): launch for launch, git in plain if git.operands[:1] in (("commit",), ("push",))}
    for output in timeline.outputs:
        if (launch := hooked.get(id(output.call))) and not output.executions and not output.foreign:
            for runner, outcome, line, _ in summaries(_printed_by_programs(timeline, output)):
                place: dict[str, Any] = {"step": launch.moment - 1, "span": output.span, "call": output.call}
                yield TestRun(**place, text=line, certain=False, runner=runner, outcome=outcome)


def runs_of_tests(timeline: Timeline) -> Iterator[TestRun]:
    yield from _runs_by_hooks(timeline)
    runs: dict[Execution, TestRun] = {}
    settled: set[Execution] = set()
    for output in timeline.outputs:
        alone = len(output.executions) == 1 and not output.foreign
        here = {
            each: _start(timeline, each, each.runner)._replace(alone=alone) for each in output.executions if each.runner
        }
        if output.executions and not here and (found := _run_by_script(timeline, output)):
            runs.setdefault(*found)
        if here.keys() <= settled:
            continue
        outcomes = outcomes_of(list(here.values()), _printed_by_programs(timeline, output))
        for (execution, start), (outcome, line) in zip(here.items(), outcomes, strict=True):
            if execution not in settled and (line or execution not in runs):
                runs[execution] = _run(timeline, execution, output.span, start.runner, outcome, line)
                settled.update([execution] if line else [])
    yield from runs.values()
    for execution in timeline.executions:
        if execution.runner and execution not in runs:
            [(outcome, _)] = outcomes_of([_start(timeline, execution, execution.runner)], "")
            yield _run(
                timeline, execution, (execution.call.result or execution.call).span, execution.runner, outcome, ""
            )
