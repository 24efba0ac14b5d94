"""Runs the TA's engine on a draft, and keeps the runs and diffs that a student should see."""

from dataclasses import dataclass

from studio.base.errors import StudioError
from studio.checks.capture import log_remedy
from studio.checks.code.programs import candidate_run
from studio.facts import Facts
from studio.grading.engine import assess_facts, gather_facts
from studio.model.results import Assessment
from studio.model.rubric import Rubric, Task
from studio.model.submission import Submission
from studio.run.sandbox import Sandbox, SandboxFault, ScriptRun


@dataclass(frozen=True)
class Verification:
    facts: Facts
    assessment: Assessment
    baseline: ScriptRun
    current: ScriptRun | None
    remedy: str | None
    """Set when the capture's form hides what the rubric asks about."""

    @property
    def falls_short(self) -> bool:
        return any(each["status"] == "unmet" and not each["optional"] for each in self.assessment["criteria"])


def run_starter(task: Task, sandbox: Sandbox) -> ScriptRun:
    try:
        return sandbox.run_script(task.starter(), task.check)
    except SandboxFault as fault:
        raise StudioError(f"Python could not be started to run the check: {fault}. Try `studio doctor`.") from None


def verify_submission(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Verification:
    facts = gather_facts(rubric, submission, sandbox)
    baseline = run_starter(rubric.task, sandbox)
    assessment = assess_facts(facts)
    if any(flag["id"] == "grader-error" for flag in assessment["flags"]):
        return Verification(facts, assessment, baseline, None, None)
    return Verification(facts, assessment, baseline, facts.get(candidate_run), log_remedy(facts))
