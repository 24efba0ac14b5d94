"""The failing run, the repair and the passing run, as a write-up's table should cover them."""

from typing import NamedTuple

from studio.facts import Facts
from studio.model.session import Call, Session


class TaskStep(NamedTuple):
    name: str
    calls: list[Call]
    """Any one of them is the step. There are none where the log does not show it."""
    output: str = ""


def task_steps(facts: Facts, sessions: list[Session]) -> list[TaskStep]:
    task = facts.rubric.task
    logs = [log for log in facts.task_logs if any(log.session is each for each in sessions)]
    runs = [run for log in logs for run in log.runs]
    return [
        TaskStep("the failing run", [run.call for run in runs if run.passed is False], task.baseline_output[0]),
        TaskStep("the repair", [call for log in logs for call in log.repairs]),
        TaskStep("the passing run", [run.call for run in runs if run.passed], task.passing_output),
    ]
