"""Does a tool result show the draft's own check failing as the starter does, before any repair?"""

from studio.checks.runs.absence import hidden_run, last_word, lookalike
from studio.checks.runs.answers import Answer
from studio.trace.citing import quote_change
from studio.trace.replay import Change
from studio.trace.sameness import same_program
from studio.trace.task_log.model import CheckRun, TaskLog


def _judge(run: CheckRun, log: TaskLog, repair: Change | None) -> Answer:
    session, check = log.session, log.task.check

    def doubted(message: str, *changes: Change) -> Answer:
        return Answer("review", message, [*run.quotes, *(quote_change(session, each) for each in changes)], run=run)

    if run.execution.irregular:
        return doubted(f"The failure is there, but the command {run.execution.irregular}.")
    if run.own is None:
        return doubted("The failure is there, but the log does not show which directory's check this was.")
    if repair and repair.moment < run.moment:
        done = "had" if repair.certain else "may have"
        return doubted(f"The failure is there, but the code {done} been changed before this run.", repair)
    state = log.version(check, run.moment).text
    if state is None or not same_program(state, log.starter(check)):
        earlier = [change for change in log.changes(check) if change.moment < run.moment]
        return doubted(f"The failure is there, but {check} was not in its original state.", *earlier[-1:])
    who = "The student's own command" if run.call.by_human else "A tool result"
    return Answer("met", f"{who} shows the draft's check failing before any repair.", run.quotes, run=run)


def _absent(log: TaskLog, repair: Change | None) -> Answer:
    earlier = [run for run in log.runs if repair is None or run.moment < repair.moment]
    own = [run for run in earlier if run.own is not False]
    elsewhere = [run for run in earlier if run.own is False]
    if elsewhere and not own:
        message = "Before the repair, the only check that ran was in another directory, not the draft's own."
        return Answer("unmet", message, elsewhere[0].quotes, "elsewhere")
    if own:
        how = {"passed": "already passed", "failed": "failed in another way than the starter does"}
        message = f"The check ran before the repair, but it {how.get(own[0].outcome, 'had its output thrown away')}."
        return Answer("unmet", message, own[0].quotes, "absent")
    aside, quotes = lookalike(log, log.task.baseline_output)
    if repair:
        message = f"The code was changed before the check had run, so no tool result shows it failing.{aside}"
        return Answer("unmet", message, [quote_change(log.session, repair), *quotes], "absent")
    return Answer("unmet", f"No tool result shows the check being run.{aside}", quotes or last_word(log), "absent")


def judge_failing_run(log: TaskLog) -> Answer:
    changes = log.real_changes(*log.task.candidates)
    first = next(iter(changes), None)
    answers = [_judge(run, log, first) for run in log.runs if run.outcome == "baseline" and run.own is not False]
    if answers:
        return min(answers, key=lambda answer: answer.status != "met")
    repair = next((change for change in changes if change.certain), None)
    return hidden_run(log, 0, repair.moment if repair else None) or _absent(log, repair)
