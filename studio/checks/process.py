"""Rules about how a student worked, read from their logs."""

from collections.abc import Iterable

from studio.checks.rule_keys import Rule, session_problems
from studio.checks.rule_verdicts import judge_rule
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.trace.events import Trace
from studio.trace.gaps import with_unlogged_edits

_HAND_IN = "Work with your agent, then run `studio capture` to put its logs in the draft."


def judge_logs(trace: Trace, rule: Rule, changed: Iterable[str] = ()) -> Verdict:
    """`changed` are the files that differ from the starter's. Work by hand breaks no rule, but it may meet one."""
    verdict = judge_rule(trace, rule, "log")
    if verdict.status == "unmet":
        doubted = judge_rule(with_unlogged_edits(trace, changed), rule, "log")
        verdict = doubted if doubted.status == "review" else verdict
    sessions = trace.sessions
    if verdict.status == "review":
        verdict.next_step = next((session.remedy for session in sessions if session.remedy), "")
    elif teachers := [session.file for session in sessions if session.provenance == "teacher"]:
        message = f"{verdict.message} But {teachers[0]} says that it is a teacher's, so a person decides."
        return review(message, *verdict.evidence, next_step="Hand in only the logs that your own agent wrote.")
    typed = {session.file for session in sessions if session.hand_copied}
    verdict.provisional = any(quote.file in typed for quote in verdict.evidence)
    verdict.evidence = verdict.evidence or [Quote(session.file, None, "") for session in sessions]
    return verdict


@check("session", reads=("capture",), problems=session_problems)
def session(facts: Facts, rule: Rule) -> Verdict:
    """One rule holds over all of the student's logs, in time order and with subagents. Without a log it is not met."""
    if facts.trace.sessions:
        changes = facts.project.changes if facts.has_starter else []
        return judge_logs(facts.trace, rule, (each.path for each in changes))
    if practice := [Quote(each.file, 1, "") for each in facts.sessions]:
        return unmet("The only log is the course's practice sample.", *practice, next_step=_HAND_IN)
    return unmet("No log was handed in.", next_step=_HAND_IN)
