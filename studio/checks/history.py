"""Rules about how a student worked, read from their commits."""

from studio.checks.rule_keys import Rule, history_problems
from studio.checks.rule_verdicts import judge_rule
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review
from studio.trace.commits.events import history_trace
from studio.trace.events import Trace

HAND_IN_HISTORY = (
    "Commit your work, and hand in the repository with its `.git` folder. `studio pack` does so. "
    "If your draft is one folder of a larger repository, add `--whole-history`."
)


def _trace(facts: Facts) -> Trace | None:
    return history_trace(facts.history, facts.own_work) if facts.history else None


@check("history", reads=("history",), problems=history_problems)
def history(facts: Facts, rule: Rule) -> Verdict:
    """One rule holds over the student's own commits, on all branches. Without a git history, a person decides."""
    trace = facts.get(_trace)
    if trace is None or facts.history is None:
        skipped = [*facts.submission.history_skipped, *facts.submission.unread]
        unread = [Quote(each.name, None, each.reason) for each in skipped[:5]]
        message = "No git history could be read." if unread else "No git history was handed in."
        return review(message, *unread, next_step=HAND_IN_HISTORY)
    verdict = judge_rule(trace, rule, "history")
    if verdict.status == "review" and facts.history.shallow:
        verdict.next_step = "Run `git fetch --unshallow`, and hand the repository in again."
    elif verdict.status == "review" and facts.history.gaps:
        verdict.next_step = HAND_IN_HISTORY
    verdict.evidence = verdict.evidence or [Quote(facts.history.path or "HEAD", None, "")]
    return verdict
