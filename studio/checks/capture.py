"""Checks on the log of a task that has a check script."""

from collections.abc import Callable

from studio.checks.code.programs import candidate_run
from studio.checks.runs.answers import RANK, Answer
from studio.checks.runs.failing import judge_failing_run
from studio.checks.runs.passing import judge_passing_run
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.session import Span
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.submission.unknown_logs import UNKNOWN_FORM
from studio.trace.citing import quote, quote_place
from studio.trace.gaps import first_gap
from studio.trace.task_log import TaskLog
from studio.trace.task_log.model import is_what_was_left
from studio.trace.task_log.runs import names_an_exception

_HAND_IN = "Run your agent on the task, then `studio capture` to put its log in the draft."
_MISTAKES = {"elsewhere": "wrong-directory", "weakened": "weakened-check"}


def _opening(log: TaskLog) -> Quote:
    session = log.session
    prompt = next(session.messages("human"), None)
    if prompt and session.provenance == "student":
        return quote(session, prompt.span, prompt.text)
    if log.runs and session.provenance == "student":
        return log.runs[0].asked
    return quote_place(session, session.events[0].span if session.format == UNKNOWN_FORM else Span(session.file, 1, 1))


def _own_log(facts: Facts) -> TaskLog | Verdict:
    """The main log, or the verdict for having none."""
    if not facts.task_logs:
        return unmet("No log was handed in.", next_step=_HAND_IN)
    log = facts.task_logs[0]
    if log.session.provenance == "practice":
        message = f"{log.session.file} is the course's practice sample, not a session of the student's own."
        return unmet(message, _opening(log), next_step=_HAND_IN)
    return log


def _lacks_real_output(log: TaskLog) -> bool:
    """An uncaught exception prints a traceback, which quotes the check's own source."""
    run, task = log.failing_run, log.task
    if not task.check or run is None:
        return bool(task.check) and log.passing_run is None
    printed = "".join(run.output.split())
    source = ("".join(line.split()) for line in log.starter(task.check).split("\n"))
    return names_an_exception(task.baseline_output[0]) and not any(len(line) > 8 and line in printed for line in source)


def _met(log: TaskLog, message: str, *evidence: Quote) -> Verdict:
    """Anyone can type a log, so a reader has the last word on one."""
    if not log.session.hand_copied:
        return met(message, *evidence)
    has_prompt = any(log.task.prompt_is_in(each.text) for each in log.session.messages("human"))
    lacks = ["the assignment's prompt"] * (not has_prompt) + ["the check's real output"] * _lacks_real_output(log)
    pointed_out = f", and it lacks {' and '.join(lacks)}" if lacks else ""
    return met(f"{message} The log was typed or copied by hand{pointed_out}.", *evidence, provisional=True)


@check("capture-present", reads=("capture",))
def capture_present(facts: Facts) -> Verdict:
    """There is a log of this task. The course's practice sample does not count, and a teacher's log needs a person."""
    if isinstance(log := _own_log(facts), Verdict):
        return log
    session, opening = log.session, _opening(log)
    gap = first_gap(log.trace, "tests") or first_gap(log.trace, "prompt") or first_gap(log.trace, "edit")
    if gap and session.format == UNKNOWN_FORM:
        return review(f"The log may be {gap.text}.", opening, next_step=session.remedy or "")
    if session.provenance == "teacher":
        message = f"{session.file} says that it is a teacher's log. A person must decide whose session it is."
        return review(message, opening, next_step="Hand in the log that your own agent wrote.")
    if log.on_task:
        return _met(log, f"{session.file} is a log of this task by {session.agent or 'an agent'}.", opening)
    # An open brief has no words or files that its log must hold.
    if gap or not log.task.named_files or not any(message.text for message in session.messages("human")):
        message = f"{session.file} is a log, but it does not show which task it is of."
        return review(message, opening, next_step=session.remedy or _HAND_IN)
    return unmet(f"{session.file} is a log of other work: it never mentions this task.", opening, next_step=_HAND_IN)


def _best(facts: Facts, judge: Callable[[TaskLog], Answer]) -> tuple[TaskLog, Answer]:
    """Work can be split over several logs, so each question takes the best answer of any."""
    alike = [log for log in facts.task_logs if log.session.provenance == facts.task_logs[0].session.provenance]
    answers = ((log, judge(log)) for log in alike)
    return min(answers, key=lambda pair: (RANK[pair[1].status], pair[0].session.hand_copied))


def best_failing_run(facts: Facts) -> tuple[TaskLog, Answer]:
    return _best(facts, judge_failing_run)


def best_passing_run(facts: Facts) -> tuple[TaskLog, Answer]:
    handed_in = {name: file.text for name, file in facts.code.items() if not file.rivals}
    return _best(facts, lambda log: judge_passing_run(log, handed_in))


def log_remedy(facts: Facts) -> str | None:
    """What to hand in instead, if the form of the log is what leaves one of the two runs open."""
    if not facts.task_logs or not facts.rubric.task.check:
        return None
    judged = (facts.get(best_failing_run), facts.get(best_passing_run))
    hiding = (log for log, answer in judged if answer.status == "review" and answer.cause == "hidden")
    return next((log.session.remedy for log in hiding if log.session.remedy), None)


def _verdict(log: TaskLog, answer: Answer, next_step: str, mistake: str | None) -> Verdict:
    if answer.status == "met":
        return _met(log, answer.message, *answer.evidence)
    if answer.status == "unmet":
        return unmet(answer.message, *answer.evidence, next_step=next_step, mistake=mistake)
    if answer.cause == "hidden" and log.session.remedy:
        next_step = log.session.remedy
    return review(answer.message, *answer.evidence, next_step=next_step)


@check("failing-run", reads=("capture",), needs=("check",))
def failing_run(facts: Facts) -> Verdict:
    """A tool result shows the draft's own check failing as the starter does, before any repair."""
    if isinstance(missing := _own_log(facts), Verdict):
        return missing
    log, answer = facts.get(best_failing_run)
    task = facts.rubric.task
    step = (
        f"Put the starter's {', '.join(task.candidates)} back, and start a new session "
        f"in which the agent runs {task.check} before it edits anything."
    )
    return _verdict(log, answer, step, _MISTAKES.get(answer.cause, "no-baseline" if log.on_task else None))


def _weakened_elsewhere(facts: Facts, log: TaskLog) -> TaskLog | None:
    """Another log that leaves the check changed, when this one never shows the check to be whole."""
    name = facts.rubric.task.check
    if log.failing_run or not log.version(name).assumed:
        return None
    others = (other for other in facts.task_logs if other is not log and other.changes(name))
    return next((other for other in others if not is_what_was_left(other.version(name), other.starter(name))), None)


@check("passing-run", reads=("capture", "code"), needs=("check",))
def passing_run(facts: Facts) -> Verdict:
    """A tool result shows the draft's own check, unchanged and in full force, passing on the code as last edited."""
    if isinstance(missing := _own_log(facts), Verdict):
        return missing
    log, answer = facts.get(best_passing_run)
    name = facts.rubric.task.check
    step = f"Have the agent run the draft's own, unchanged {name} after the last edit, then `studio capture` again."
    if answer.status == "met" and (other := _weakened_elsewhere(facts, log)):
        message = f"The pass is there, but {other.session.file} leaves {name} changed, and no log restores it."
        return review(message, *answer.evidence, next_step=step)
    if answer.status == "met" and (run := facts.get(candidate_run)) and run.exit_code:
        message = "The pass is there, but the code handed in fails the check."
        return review(message, *answer.evidence, next_step=step)
    return _verdict(log, answer, step, _MISTAKES.get(answer.cause))
