"""Checks on the recorded session."""

from collections.abc import Callable

from studio.checks.code.programs import candidate_run
from studio.checks.spec import Check, Params
from studio.facts import Facts
from studio.model.session import Span
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.trace.task_log import Answer, TaskLog, all_task_logs, main_task_log
from studio.trace.task_log.model import RANK
from studio.trace.task_log.quoting import quote, quote_place
from studio.trace.task_log.rerun import is_what_was_left
from studio.trace.task_log.unread import UNKNOWN_FORM

_RECORD = "Run your agent on the task, then `studio capture` to put its log in the draft."
_MISTAKES = {"elsewhere": "wrong-directory", "weakened": "weakened-check"}


def _opening(task_log: TaskLog) -> Quote:
    session = task_log.session
    prompt = next(session.messages("human"), None)
    if prompt and session.provenance == "student":
        return quote(session, prompt.span, prompt.text)
    if task_log.runs and session.provenance == "student":
        return task_log.runs[0].asked
    return quote_place(session, session.events[0].span if session.format == UNKNOWN_FORM else Span(session.file, 1, 1))


def _own_task_log(facts: Facts) -> TaskLog | Verdict:
    """The main capture, or the verdict for having none."""
    task_log = facts.get(main_task_log)
    if task_log is None:
        return unmet("No capture was handed in.", next_step=_RECORD)
    if task_log.session.provenance == "practice":
        message = f"{task_log.session.file} is the course's practice sample, not a session of the student's own."
        return unmet(message, _opening(task_log), next_step=_RECORD)
    return task_log


def capture_present(facts: Facts, params: Params) -> Verdict:
    if isinstance(task_log := _own_task_log(facts), Verdict):
        return task_log
    session, opening = task_log.session, _opening(task_log)
    if session.format == UNKNOWN_FORM:
        what = task_log.scene.timeline.doubts[0].what
        return review(f"The capture may be {what}.", opening, next_step=session.remedy or "")
    if session.provenance == "teacher":
        message = f"{session.file} says that it is a teacher's recording. A person must decide whose session it is."
        return review(message, opening, next_step="Hand in the log that your own agent wrote.")
    if task_log.on_task:
        return met(f"{session.file} is a record of this task by {session.agent or 'an agent'}.", opening)
    if task_log.scene.timeline.doubts or not any(message.text for message in session.messages("human")):
        message = f"{session.file} is a capture, but it does not show which task it is of."
        return review(message, opening, next_step=session.remedy or _RECORD)
    return unmet(f"{session.file} is a capture of other work: it never mentions this task.", opening, next_step=_RECORD)


def _best(facts: Facts, part: Callable[[TaskLog], Answer]) -> tuple[TaskLog, Answer]:
    """A session can be split over several captures, so each question takes the best answer of any."""
    task_logs = facts.get(all_task_logs)
    alike = [task_log for task_log in task_logs if task_log.session.provenance == task_logs[0].session.provenance]
    task_log = min(alike, key=lambda task_log: RANK[part(task_log).status])
    return task_log, part(task_log)


def _verdict(task_log: TaskLog, answer: Answer, next_step: str, mistake: str | None) -> Verdict:
    if answer.status == "met":
        return met(answer.message, *answer.evidence)
    if answer.status == "unmet":
        return unmet(answer.message, *answer.evidence, next_step=next_step, mistake=mistake)
    if answer.cause == "hidden" and task_log.session.remedy:
        next_step = task_log.session.remedy
    return review(answer.message, *answer.evidence, next_step=next_step)


def failing_run(facts: Facts, params: Params) -> Verdict:
    if isinstance(missing := _own_task_log(facts), Verdict):
        return missing
    task_log, answer = _best(facts, lambda task_log: task_log.baseline)
    task = facts.rubric.task
    step = (
        f"Put the starter's {', '.join(task.candidates)} back, and record a new session "
        f"in which the agent runs {task.check} before it edits anything."
    )
    return _verdict(task_log, answer, step, _MISTAKES.get(answer.cause, "no-baseline" if task_log.on_task else None))


def _weakened_elsewhere(facts: Facts, task_log: TaskLog) -> TaskLog | None:
    """Another capture that leaves the check changed, when this one never shows the check to be whole."""
    check = facts.rubric.task.check
    if task_log.baseline.run or not task_log.scene.version(check).assumed:
        return None
    others = (other for other in facts.get(all_task_logs) if other is not task_log and other.scene.changes(check))
    return next(
        (other for other in others if not is_what_was_left(other.scene.version(check), other.scene.starter(check))),
        None,
    )


def passing_run(facts: Facts, params: Params) -> Verdict:
    if isinstance(missing := _own_task_log(facts), Verdict):
        return missing
    task_log, answer = _best(facts, lambda task_log: task_log.rerun)
    check = facts.rubric.task.check
    step = f"Have the agent run the draft's own, unchanged {check} after the last edit, then `studio capture` again."
    if answer.status == "met" and (other := _weakened_elsewhere(facts, task_log)):
        message = f"The pass is there, but {other.session.file} leaves {check} changed, and no capture restores it."
        return review(message, *answer.evidence, next_step=step)
    if answer.status == "met" and (run := facts.get(candidate_run)) and run.exit_code:
        message = "The pass is there, but the code handed in fails the check."
        return review(message, *answer.evidence, next_step=step)
    return _verdict(task_log, answer, step, _MISTAKES.get(answer.cause))


CHECKS = (
    Check("capture-present", capture_present, ("capture",)),
    Check("failing-run", failing_run, ("capture",)),
    Check("passing-run", passing_run, ("capture", "code")),
)
