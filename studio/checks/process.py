"""Rules about how a student worked, read from their logs."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import dropwhile

from studio.checks.rule_keys import Rule, session_problems
from studio.checks.rule_verdicts import judge_rule
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.trace.citing import quote_event
from studio.trace.events import CommandRun, Edit, Event, Trace
from studio.trace.gaps import with_unlogged_edits
from studio.trace.phrases import Phrases
from studio.trace.selectors import Selector
from studio.trace.surprises import changed_in

_HAND_IN = "Work with your agent, then run `studio capture` to put its logs in the draft."
_STASH = Selector(runs=("git stash",))


def _filtered(trace: Trace, kept: Callable[[list[Event]], list[Event]]) -> Trace:
    orders = trace.other_orders and [kept(order) for order in trace.other_orders]
    return replace(trace, events=kept(trace.events), other_orders=orders)


def _without_stashing(trace: Trace) -> Trace:
    """Whether it is an edit to put work aside and bring it back is for a course to say."""
    steps = {event.step for event in trace.events if isinstance(event, CommandRun) and _STASH.matches(event)}
    return _filtered(trace, lambda events: [e for e in events if not (isinstance(e, Edit) and e.step in steps)])


def _unless_put_back(verdict: Verdict, trace: Trace, rule: Rule) -> Verdict:
    """At a `met`. An edit that must follow a failing run stands for a repair, which has to be new."""
    steps = dropwhile(lambda step: "fail" not in step.tests, map(Selector.of, rule.in_order or ()))
    repaired = Selector(edits=tuple(glob for step in steps for glob in step.edits))
    if not repaired.edits:
        return verdict
    from studio.trace.comebacks import comebacks, without_comebacks

    found = comebacks(trace.events, repaired)
    if not found:
        return verdict
    if judge_rule(_filtered(trace, lambda events: without_comebacks(events, repaired)), rule, "log").status == "met":
        return verdict
    taken, returned, _ = next((each for each in found if each.is_own_work), found[0])
    say = Phrases.of(trace)
    reason = f"But {say.noun(returned)} seems to put back what was there before {say.noun(taken)}"
    quotes = [*verdict.evidence, quote_event(trace, taken), quote_event(trace, returned)]
    return review(f"{verdict.message} {reason}, so a person decides.", *dict.fromkeys(quotes))


def _second_look(verdict: Verdict, trace: Trace, rule: Rule, changed: Iterable[str]) -> Verdict:
    """At an `unmet`. Work by hand breaks no rule, but it may meet one."""
    if (doubted := judge_rule(with_unlogged_edits(trace, changed), rule, "log")).status == "review":
        return doubted
    if rule.each and judge_rule(_without_stashing(trace), rule, "log").status != "unmet":
        return review(f"{verdict.message} But that rests on `git stash`, so a person decides.", *verdict.evidence)
    return verdict


def judge_logs(trace: Trace, rule: Rule, changed: Iterable[str] = ()) -> Verdict:
    """`changed` are the files that differ from the starter's, although no log changed them."""
    verdict = judge_rule(trace, rule, "log")
    if verdict.status == "unmet":
        verdict = _second_look(verdict, trace, rule, changed)
    elif verdict.status == "met":
        verdict = _unless_put_back(verdict, trace, rule)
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
        changes, logged = facts.project.changes if facts.has_starter else [], changed_in(facts.traces)
        return judge_logs(facts.trace, rule, (each.path for each in changes if each.path not in logged))
    if practice := [Quote(each.file, 1, "") for each in facts.sessions]:
        return unmet("The only log is the course's practice sample.", *practice, next_step=_HAND_IN)
    return unmet("No log was handed in.", next_step=_HAND_IN)
