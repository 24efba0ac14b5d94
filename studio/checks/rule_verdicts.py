"""A rule's answer, said as a TA would say it."""

import math
from collections.abc import Sequence

from studio.checks.rule_keys import Rule
from studio.model.verdict import Quote, Verdict
from studio.trace import rules
from studio.trace.citing import quote_event
from studio.trace.events import Event, Gap, Prompt, ToolCall, Trace
from studio.trace.phrases import Phrases, sought
from studio.trace.rules import RuleAnswer, Tally
from studio.trace.selectors import Selector

_MOST_CITED = 12
_UNORDERED = "The answer depends on the order of parts of the work, and nothing shows that order."


def _article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


class _Judge:
    def __init__(self, trace: Trace, subject: str) -> None:
        self.trace, self.subject = trace, subject
        self.cited: list[Event] = []
        self.say = Phrases.of(trace)

    def quotes(self, events: Sequence[Event]) -> list[Quote]:
        return list(dict.fromkeys(quote_event(self.trace, event) for event in events[:_MOST_CITED]))

    def extent(self) -> list[Event]:
        """Absence has no line of its own, so it cites the two ends of what was searched."""
        events = [each for each in self.trace.events if not isinstance(each, Gap)]
        main: list[Event] = [each for each in events if isinstance(each, Prompt | ToolCall)] or events
        return main[:1] + main[-1:]

    def step(self, wanted: str, too_late: bool) -> str:
        if too_late:
            return f"More work cannot undo this, so hand in the {self.subject} as it is. Next time, {wanted}."
        return _capital(wanted) + (". Then run `studio capture` again." if self.subject == "log" else ".")

    def verdict(self, answer: RuleAnswer, message: str, cited: Sequence[Event], next_step: str) -> Verdict:
        self.cited = list(cited[:_MOST_CITED])
        if answer.holds is None:
            reason = self.say.doubt(answer.doubt) if answer.doubt else _UNORDERED
            evidence = self.quotes([*filter(None, [answer.doubt]), *cited] or self.extent())
            return Verdict("review", f"{message} {reason}", evidence)
        evidence = self.quotes(cited or self.extent())
        return Verdict("met", message, evidence) if answer.holds else Verdict("unmet", message, evidence, next_step)

    def never(self, selector: Selector) -> Verdict:
        answer = rules.count(self.trace, selector).within(0, 0)
        message = f"The {self.subject} shows no {sought(selector)}."
        if answer.events:
            more = len(answer.events) - 1
            again = f", and {more} more like it {'follows' if more == 1 else 'follow'}" if more else ""
            message = f"{self.say.action(answer.events[0])}{again}."
        return self.verdict(answer, message, answer.events, self.step(f"work with no {sought(selector)}", True))

    def count(self, tally: Tally, one: str, many: str, rule: Rule) -> Verdict:
        answer = tally.within(rule.at_least or 0, math.inf if rule.at_most is None else rule.at_most)
        bounds = (("at least", rule.at_least), ("at most", rule.at_most))
        wanted = " and ".join(f"{words} {bound:,.10g}" for words, bound in bounds if bound is not None)
        shown = round(tally.least, 1)
        amount = f"{shown:,.10g} {one if shown == 1 else many}" if shown else f"no {many}"
        # What breaks an upper bound is the first event past it.
        too_many = rule.at_most is not None and tally.least > rule.at_most
        past = answer.events[int(rule.at_most or 0) :] if too_many else []
        message = f"The {self.subject} shows {amount}; the rule is {wanted}."
        if isinstance(rule.count, str) and not shown:
            little = "less than a minute" if rule.count == "minutes" else "0 tokens"
            said = f"does not show how many {many} the work took" if tally.doubt else f"shows {little} of work"
            message = f"The {self.subject} {said}; the rule is {wanted} {many}."
        step = self.step(f"{'keep' if too_many else 'bring'} the number of {many} to {wanted}", too_many)
        return self.verdict(answer, message, past or answer.events, step)

    def in_order(self, selectors: Sequence[Selector]) -> Verdict:
        answer = rules.in_order(self.trace, selectors)
        found = answer.events
        chain = ", then ".join(map(self.say.noun, found))
        if len(found) == len(selectors):
            shown = chain
        elif not found:
            shown = f"no {sought(selectors[0])}"
        elif all(selector.matches(event) for selector, event in zip(selectors, found, strict=False)):
            shown = f"{chain}, but no {sought(selectors[len(found)])} after that"
        else:
            shown = (
                f"no {sought(selectors[len(found)])} that could follow {_article(sought(selectors[len(found) - 1]))}"
            )
        message = f"The {self.subject} shows {shown}."
        order = ", then ".join(_article(sought(selector)) for selector in selectors)
        return self.verdict(answer, message, found, self.step(f"work in this order: {order}", False))

    def each(self, subject: Selector, other: Selector, without: Selector, forward: bool) -> Verdict:
        answer = rules.each(self.trace, subject, other, without, forward=forward)
        found, say, needed = answer.events, self.say, sought(other)
        relation = "is followed by" if forward else "comes after"
        unbroken = f", with no {sought(without)} in between" if without.kinds else ""
        claim = f"each {sought(subject)} {relation} {_article(needed)}{unbroken}"
        if answer.holds is None:
            message = f"It is not clear that {claim}."
        elif answer.holds:
            more = len(found) // 2 - 1
            message = _capital(f"{say.noun(found[0])} {relation} {say.noun(found[1])}{unbroken}.")
            message += f" The same holds for the {'other one' if more == 1 else f'{more} others'}." if more else ""
        elif not found or not subject.matches(found[0]):
            message = (
                f"The {self.subject} shows no {sought(subject)}{f' that {relation} {_article(needed)}' * bool(found)}."
            )
        elif len(found) == 1:
            message = f"{say.action(found[0])}, {f'and no {needed} followed' if forward else f'before any {needed}'}."
        elif forward:
            message = f"{say.action(found[0])}, and {say.noun(found[1])} came before any {needed}."
        else:
            message = f"{say.action(found[0])}, after {say.noun(found[1])} and with no {needed} in between."
        too_late = bool(found and subject.matches(found[0])) and (not forward or len(found) > 1)
        return self.verdict(answer, message, found, self.step(f"make sure that {claim}", too_late))


def _apply(judge: _Judge, rule: Rule) -> Verdict:
    trace = judge.trace
    if rule.never:
        return judge.never(Selector.of(rule.never))
    if rule.in_order:
        return judge.in_order([Selector.of(keys) for keys in rule.in_order])
    if rule.each:
        other, without = (Selector.of(keys or {}) for keys in (rule.after or rule.before, rule.without))
        return judge.each(Selector.of(rule.each), other, without, forward=rule.before is not None)
    if isinstance(rule.count, str):
        tally = rules.count_tokens(trace) if rule.count == "tokens" else rules.count_minutes(trace)
        return judge.count(tally, rule.count.removesuffix("s"), rule.count, rule)
    selector = Selector.of(rule.count or {})
    return judge.count(rules.count(trace, selector), sought(selector), sought(selector, many=True), rule)


def judge_rule(trace: Trace, rule: Rule, subject: str) -> Verdict:
    """`subject` is what the trace was read from, such as "log" or "history"."""
    return _apply(_Judge(trace, subject), rule)


def events_cited(trace: Trace, rule: Rule) -> list[Event]:
    """Those that the verdict turns on. A count that is within its bounds turns on none in particular."""
    judge = _Judge(trace, "log")
    verdict = _apply(judge, rule)
    return [] if rule.count and verdict.status == "met" else judge.cited
