"""Does a tool result show the draft's own check, whole and in full force, passing on the code as last edited?"""

from collections.abc import Mapping

from studio.checks.runs.absence import hidden_run, last_word, lookalike
from studio.checks.runs.answers import RANK, Answer
from studio.trace.citing import quote_change, quote_doubt
from studio.trace.replay import Change
from studio.trace.sameness import only_appends, same_program
from studio.trace.task_log.model import CheckRun, TaskLog, is_what_was_left

HandedIn = Mapping[str, str]
"""The text of the task's files as handed in, by name. Empty when only the log is at hand."""
_MOST_PASSES_JUDGED = 20


def _irregularity(run: CheckRun, log: TaskLog) -> Answer | None:
    if run.execution.asserts_off:
        message = "The check passed only with its asserts switched off (Python's -O), so it tested nothing."
        return Answer("unmet", message, run.quotes, "weakened")
    if run.execution.irregular:
        return Answer("review", f"The pass is there, but the command {run.execution.irregular}.", run.quotes, run=run)
    if run.own is None:
        message = "The pass is there, but the log does not show which directory's check this was."
        return Answer("review", message, run.quotes, run=run)
    for name in log.task.candidates:
        if log.task.passing_output in (log.version(name, run.moment).text or ""):
            return Answer("review", f"The pass is there, but {name} itself holds that line.", run.quotes, run=run)
    return None


def _altered_check(name: str, run: CheckRun, log: TaskLog, final: str | None) -> Answer:
    """The log does not have the file in its original state at the time of the run."""
    starter, then, left = log.starter(name), log.version(name, run.moment), log.version(name)
    earlier = [change for change in log.changes(name) if change.moment < run.moment]
    evidence = [*run.quotes, *(quote_change(log.session, change) for change in earlier[-1:])]
    intact_now = final is not None and same_program(final, starter)
    if then.text is not None and intact_now and not is_what_was_left(left, starter):
        message = f"The log leaves {name} changed, yet the file handed in is the original."
        return Answer("review", f"{message} The pass counts only if it was restored first.", evidence, "weakened")
    shown_changing = bool(earlier) and earlier[-1].certain and earlier[-1].by != "outside"
    borne_out = final is not None and not intact_now and (then == left or is_what_was_left(then, final))
    if shown_changing and (then.known is not None or borne_out):
        return Answer("unmet", f"The check passed only after {name} had been changed.", evidence, "weakened")
    return Answer("review", f"The pass is there, but {name} may not have been the original.", evidence, run=run)


def _hidden_only_at_the_start(name: str, run: CheckRun, log: TaskLog) -> bool:
    """What is hidden before the first visible repair is no more in doubt than what came before the log."""
    repair = next((change for change in log.real_changes(*log.task.candidates) if change.certain), None)
    doubts = log.timeline.edit_doubts
    settled = all(change.certain and change.moment < run.moment for change in log.changes(name))
    return bool(repair and settled and all(d.may_run and d.moment < repair.moment for d in doubts))


def _check_state(name: str, run: CheckRun, log: TaskLog, handed_in: HandedIn) -> Answer | None:
    starter, then, final = log.starter(name), log.version(name, run.moment), handed_in.get(name)
    if not is_what_was_left(then, starter):
        return _altered_check(name, run, log, final)
    intact_now = final is not None and same_program(final, starter)
    if then.doubt and not (intact_now and _hidden_only_at_the_start(name, run, log)):
        message = f"The pass is there, but {name} could have been changed before it by {then.doubt.what}."
        return Answer("review", message, [*run.quotes, quote_doubt(log.session, then.doubt)], "hidden", run)
    if final is not None and not intact_now and is_what_was_left(log.version(name), starter):
        message = f"The pass is there, but {name} was changed outside the log, perhaps before this run."
        return Answer("review", message, run.quotes, run=run)
    return None


def _unexplained_pass(run: CheckRun, log: TaskLog) -> Answer | None:
    """The same code cannot fail and then pass, so something changed where we cannot see it."""
    failures = [
        other.moment for other in log.runs if other.own and other.outcome == "baseline" and other.moment < run.moment
    ]
    since = max(failures, default=None)
    if since is None or any(since < change.moment < run.moment for change in log.changes(*log.task.candidates)):
        return None
    message = "The check fails and then passes with no repair in the log, so something changed outside it."
    return Answer("review", message, run.quotes, run=run)


def _overtaken(name: str, run: CheckRun, change: Change, log: TaskLog) -> bool:
    """Calls of one response may run at once. The starter cannot pass, so an edit listed later may have come first."""
    together = change.call is not run.call and change.call.request == (run.call.request or -1)
    return together and is_what_was_left(log.version(name, run.moment), log.starter(name))


def _later_change(name: str, run: CheckRun, log: TaskLog, handed_in: HandedIn) -> Answer | None:
    then, left = log.version(name, run.moment), log.version(name)
    # The very same version comes back from `git stash pop`, even where its text is not shown.
    later = [] if left is then else log.real_changes(name, after=run.moment)
    final = handed_in.get(name)
    ran_on_final = final is not None and (is_what_was_left(then, final) or only_appends(then.text or "?", final))
    if ran_on_final and (not later or left.known is None or is_what_was_left(left, then.text or "")):
        return None
    if later and not (then.text is not None and is_what_was_left(left, then.text)):
        sure = later[-1].certain and later[-1].by != "outside" and (final is None or not is_what_was_left(then, final))
        sure = sure and not _overtaken(name, run, later[-1], log)
        message = f"{name} {'was' if sure else 'may have been'} changed after the last passing run."
        evidence = [quote_change(log.session, later[-1]), *run.quotes]
        return Answer("unmet" if sure else "review", message, evidence, "absent")
    if left.doubt and left.doubt.moment > run.moment:
        message = f"The pass is there, but {name} could have been changed after it by {left.doubt.what}."
        return Answer("review", message, [*run.quotes, quote_doubt(log.session, left.doubt)], "hidden", run)
    only_presumed = then.assumed and not log.changes(name)
    if final is not None and then.text is not None and not only_presumed:
        message = f"The pass is there, but the {name} handed in is not the code that it ran on."
        return Answer("review", message, run.quotes, run=run)
    return None


def _judge(run: CheckRun, log: TaskLog, handed_in: HandedIn) -> Answer:
    task = log.task
    objections = [
        _irregularity(run, log),
        *(_check_state(name, run, log, handed_in) for name in (task.check, *task.support)),
        _unexplained_pass(run, log),
        *(_later_change(name, run, log, handed_in) for name in task.candidates),
    ]
    who = "The student's own command" if run.call.by_human else "A tool result"
    passed = Answer("met", f"{who} shows the unchanged check passing on the code as last edited.", run.quotes, run=run)
    return max(filter(None, objections), key=lambda answer: RANK[answer.status], default=passed)


def _absent(log: TaskLog, edited_at: int) -> Answer:
    later = [run for run in log.runs if run.moment > edited_at]
    elsewhere = [run for run in later if run.own is False and run.passed]
    own = [run for run in later if run.own is not False]
    if elsewhere:
        message = "The check that passed is in another directory, so it did not test the draft's code."
        return Answer("unmet", message, elsewhere[-1].quotes, "elsewhere")
    if own:
        how = "had its output thrown away" if own[-1].passed is None else "failed"
        return Answer("unmet", f"The last run of the draft's check {how}.", own[-1].quotes, "absent")
    aside, quotes = lookalike(log, (log.task.passing_output,))
    when = "after the last edit" if edited_at else "at all"
    return Answer(
        "unmet", f"No tool result shows the check being run {when}.{aside}", quotes or last_word(log), "absent"
    )


def judge_passing_run(log: TaskLog, handed_in: HandedIn) -> Answer:
    passes = [run for run in log.runs if run.passed and run.own is not False]
    answers = [_judge(run, log, handed_in) for run in reversed(passes[-_MOST_PASSES_JUDGED:])]
    best = min(answers, key=lambda answer: RANK[answer.status], default=None)
    if best and best.status != "unmet":
        return best
    edits = [change for change in log.real_changes(*log.task.candidates) if change.certain and change.by != "outside"]
    edited_at = edits[-1].moment if edits else 0
    absent = _absent(log, edited_at)
    # A pass that is hidden before the starter's failure was not of the code that failed.
    since = max([edited_at, *(run.moment for run in log.runs if run.own and run.outcome == "baseline")])
    return hidden_run(log, since, None) or (best if best and absent.cause != "elsewhere" else absent)
