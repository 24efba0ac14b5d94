"""The student's program as the sandbox gets it, and the task's check on it."""

from collections.abc import Mapping
from typing import NamedTuple

from studio.base import limits
from studio.base.python_source import runnable
from studio.facts import Facts
from studio.run.sandbox import ScriptRun
from studio.submission.code_files import CodeFile

Chosen = Mapping[str, CodeFile]
"""The student's files, by their names in the task."""


class Program(NamedTuple):
    own: Chosen
    """The candidates that were handed in, and the helpers that they use."""
    files: Mapping[str, bytes]
    """Those and the staff's files, ready to run."""


def chosen_candidates(facts: Facts) -> Chosen:
    return {name: facts.code[name] for name in facts.rubric.task.candidates if name in facts.code}


def assemble(facts: Facts, chosen: Chosen, staff: Mapping[str, bytes]) -> Program:
    """The starter stands in for a candidate that is missing. `chosen` must not be empty."""
    task = facts.rubric.task
    own = {**chosen, **facts.roles.helpers(chosen, staff)}
    cleaned = {name: runnable(file.data) if name.endswith(".py") else file.data for name, file in own.items()}
    return Program(own, {**task.starter(*task.candidates, *task.support), **cleaned, **staff})


def oversized(chosen: Chosen) -> CodeFile | None:
    return next((file for file in chosen.values() if len(file.data) > limits.SOURCE_BYTES), None)


def _check_runs(facts: Facts) -> dict[tuple[str, ...], tuple[Program, ScriptRun]]:
    return {}


def run_check(facts: Facts, chosen: Chosen) -> tuple[Program, ScriptRun]:
    """The staff's copy of the task's check. It runs once for each choice of files, whoever asks."""
    runs, key, task = facts.get(_check_runs), tuple(file.path for file in chosen.values()), facts.rubric.task
    if key not in runs:
        program = assemble(facts, chosen, task.starter(task.check))
        runs[key] = program, facts.sandbox.run_script(program.files, task.check)
    return runs[key]


def candidate_run(facts: Facts) -> ScriptRun | None:
    """The check on the student's code, or None when there is no check, or no code that can be run."""
    chosen = chosen_candidates(facts)
    return run_check(facts, chosen)[1] if facts.rubric.task.check and chosen and not oversized(chosen) else None
