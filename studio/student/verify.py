"""Runs the TA's engine on a draft, and keeps the runs that a student should see."""

from dataclasses import dataclass
from functools import cached_property

from studio.base.errors import StudioError
from studio.base.keys import without_keys
from studio.base.text import split_lines
from studio.checks.capture import log_remedy
from studio.checks.code.programs import candidate_run
from studio.facts import Facts
from studio.grading.judging import Judgement, gather_facts, judge
from studio.model.results import NO_WORK, CriterionResult, Flag
from studio.model.rubric import Rubric, Task
from studio.model.submission import Submission
from studio.run.sandbox import Sandbox, SandboxFault, ScriptRun


@dataclass(frozen=True)
class Verification:
    facts: Facts
    judgement: Judgement
    baseline: ScriptRun | None = None
    """The task's check script on the starter, if it has one."""
    current: ScriptRun | None = None
    """The same script on the student's code, if that can be run."""
    remedy: str | None = None
    """Set when the log's form hides the two runs."""

    @cached_property
    def criteria(self) -> list[CriterionResult]:
        return without_keys(self.judgement.criteria)

    @cached_property
    def flags(self) -> list[Flag]:
        return without_keys([*self.judgement.flags, *self.judgement.faults])

    @property
    def is_empty(self) -> bool:
        """No part of the assignment is there, so no criterion was tried."""
        return any(each["id"] == NO_WORK for each in self.flags)

    @property
    def falls_short(self) -> bool:
        return self.is_empty or any(each["status"] == "unmet" and not each["optional"] for each in self.criteria)

    @property
    def provisional(self) -> list[CriterionResult]:
        """Those whose points a reader may take away. Without a reader in the rubric, no one can."""
        has_reader = any(each.get("confirms") for each in self.criteria)
        return [each for each in self.criteria if has_reader and each.get("provisional")]


def run_starter(task: Task, sandbox: Sandbox) -> ScriptRun:
    try:
        return sandbox.run_script(task.starter(), task.check)
    except SandboxFault as fault:
        raise StudioError(f"Python could not be started to run the check: {fault}. Try `studio doctor`.") from None


def fails_as_meant(task: Task, run: ScriptRun) -> bool:
    """A missing module or a time limit also fails the check, but it is not the failure that the task is about."""
    stated = any(all(piece in line for piece in task.baseline_output) for line in split_lines(run.output))
    return stated and bool(run.exit_code) and not run.limit


def verify_submission(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Verification:
    facts = gather_facts(rubric, submission, sandbox)
    baseline = run_starter(rubric.task, sandbox) if rubric.task.check else None
    judgement = judge(facts)
    if baseline is None or judgement.faults:
        return Verification(facts, judgement, baseline)
    return Verification(facts, judgement, baseline, facts.get(candidate_run), log_remedy(facts))
