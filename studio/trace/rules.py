"""Questions about a trace: how many, in what order, and what comes before what.

Each is asked of the events that are sure and of those that are possible. The answer is `None` when the two differ,
so a gap matters only to a question that it could change.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from studio.trace.events import CommandRun, Event, Gap, ModelRequest, SubagentStart, Trace
from studio.trace.selectors import Selector

PAUSE_MINUTES = 30


@dataclass(slots=True)
class RuleAnswer:
    holds: bool | None
    events: list[Event] = field(default_factory=list)
    """Those that it turns on. Each question says which."""
    doubt: Event | None = None
    """For `None`: the gap or the unsure event that leaves it open. Absent if the order of the logs does."""


@dataclass(slots=True)
class Tally:
    least: float
    most: float
    events: list[Event]
    doubt: Event | None = None

    def within(self, at_least: float, at_most: float) -> RuleAnswer:
        if self.least > at_most or self.most < at_least:
            return RuleAnswer(False, self.events)
        inside = at_least <= self.least and self.most <= at_most
        return RuleAnswer(True, self.events) if inside else RuleAnswer(None, self.events, self.doubt)


@dataclass(slots=True)
class _Hit:
    """What one step holds for one selector."""

    sure: Event | None = None
    possible: Event | None = None


def _hit(events: Sequence[Event], selector: Selector) -> _Hit:
    answers = [(event, selector.matches(event)) for event in events]
    sure = next((event for event, fits in answers if fits), None)
    gap = next((event for event, fits in answers if fits is None and isinstance(event, Gap)), None)
    return _Hit(sure, gap or sure or next((event for event, fits in answers if fits is None), None))


def _is_loose(event: Event) -> bool:
    return isinstance(event, Gap) and event.anywhere


def _steps(events: Sequence[Event], selectors: Sequence[Selector]) -> Iterator[list[_Hit]]:
    """The steps that concern the selectors. A gap that may lie anywhere comes before, between and after them."""
    between = [_hit(list(filter(_is_loose, events)), selector) for selector in selectors]
    yield between
    for _, group in groupby((event for event in events if not _is_loose(event)), lambda event: event.step):
        step = list(group)
        hits = [_hit(step, selector) for selector in selectors]
        if any(hit.possible for hit in hits):
            yield hits
            yield between


def _in_every_order(trace: Trace, ask: Callable[[Sequence[Event]], RuleAnswer]) -> RuleAnswer:
    answer = ask(trace.events)
    others = trace.other_orders
    if answer.holds is None or (others is not None and all(ask(order).holds == answer.holds for order in others)):
        return answer
    return RuleAnswer(None, answer.events)


def count(trace: Trace, selector: Selector) -> Tally:
    found: dict[object, tuple[Event, bool | None]] = {}
    for event in trace.events:
        fits = selector.matches(event)
        # A command and the one that it wraps share a step, and count once.
        key = event.step if isinstance(event, CommandRun) else event
        if fits or (fits is None and key not in found):
            found[key] = (event, fits)
    sure = [event for event, fits in found.values() if fits]
    unsure = [event for event, fits in found.values() if not fits]
    gap = next((event for event in unsure if isinstance(event, Gap)), None)
    return Tally(len(sure), math.inf if gap else len(found), sure, gap or next(iter(unsure), None))


def count_tokens(trace: Trace) -> Tally:
    counted: list[Event] = []
    total, doubt = 0, None
    for event in trace.events:
        if isinstance(event, ModelRequest | SubagentStart) and event.tokens is not None:
            counted.append(event)
            total += event.tokens
        elif isinstance(event, ModelRequest | SubagentStart) or (isinstance(event, Gap) and "request" in event.hides):
            doubt = doubt or event
    return Tally(total, math.inf if doubt else total, counted[-1:], doubt)


def count_minutes(trace: Trace) -> Tally:
    """From the first event to the last, less long pauses."""
    timed = sorted((event for event in trace.events if event.time is not None), key=lambda event: event.time or 0)
    spans = (((later.time or 0) - (earlier.time or 0)) / 60 for earlier, later in pairwise(timed))
    minutes = sum(span for span in spans if span <= PAUSE_MINUTES)
    timed_files = {event.span.file for event in timed}
    hiding = (gap for gap in trace.gaps if {"call", "commit"} & gap.hides)
    untimed = (event for event in trace.events if event.span.file not in timed_files)
    doubt: Event | None = next(hiding, None)
    if event := next(untimed, None):
        doubt = Gap(step=0, span=event.span, text="a log that has no times", hides=frozenset(), anywhere=True)
    return Tally(minutes, math.inf if doubt else minutes, timed[:1] + timed[1:][-1:], doubt)


def _in_order(events: Sequence[Event], selectors: Sequence[Selector]) -> RuleAnswer:
    sure: list[Event] = []
    possible: list[Event] = []
    doubt = None
    for hits in _steps(events, selectors):
        if len(sure) < len(hits) and (event := hits[len(sure)].sure):
            sure.append(event)
        in_gap = True
        while in_gap and len(possible) < len(hits) and (event := (hit := hits[len(possible)]).possible):
            possible.append(hit.sure or event)
            doubt = doubt if hit.sure else event
            # A gap can hold several in a row, and can follow or precede the event that shares its step.
            following = hits[len(possible)].possible if len(possible) < len(hits) else None
            in_gap = isinstance(event, Gap) or isinstance(following, Gap)
    if len(sure) == len(selectors):
        return RuleAnswer(True, sure)
    if len(possible) == len(selectors):
        return RuleAnswer(None, sure, doubt or next((gap for gap in events if isinstance(gap, Gap)), None))
    return RuleAnswer(False, possible)


def in_order(trace: Trace, selectors: Sequence[Selector]) -> RuleAnswer:
    """Its events are those that fit, as far as the sequence goes."""
    return _in_every_order(trace, lambda events: _in_order(events, selectors))


def _each(events: Sequence[Event], selectors: tuple[Selector, Selector, Selector]) -> RuleAnswer:
    sure_lead: Event | None = None
    possible_lead: Event | None = None
    blocker: Event | None = None
    unsure_blocker: Event | None = None
    pairs: list[Event] = []
    broken: list[Event] = []
    doubt, may_hold = None, False
    for subject, lead, block in _steps(events, selectors):
        if event := subject.sure or subject.possible:
            # Within a gap, what is hidden can come in any order.
            hidden_lead, hidden_block = (
                hit.possible if isinstance(hit.possible, Gap) else None for hit in (lead, block)
            )
            if not (possible_lead or hidden_lead):
                broken = broken or [event, *filter(None, [blocker])]
                if subject.sure:
                    return RuleAnswer(False, [event, *filter(None, [blocker])])
                doubt = doubt or event
            elif sure_lead and not hidden_block:
                may_hold = True
                pairs += [event, sure_lead] * bool(subject.sure)
            else:
                may_hold = True
                doubt = doubt or hidden_block or unsure_blocker or possible_lead or hidden_lead
        if block.sure:
            possible_lead, blocker, unsure_blocker = None, block.sure, None
        elif block.possible and sure_lead:
            unsure_blocker = block.possible
        if block.possible:
            sure_lead = None
        possible_lead = lead.sure or lead.possible or possible_lead
        if lead.sure and isinstance(block.possible, Gap):
            unsure_blocker = block.possible
        elif lead.sure:
            sure_lead, unsure_blocker = lead.sure, None
    if not may_hold:
        return RuleAnswer(False, broken)
    if pairs and not doubt:
        return RuleAnswer(True, pairs)
    return RuleAnswer(None, pairs, doubt or next(each for each in events if selectors[0].matches(each) is None))


def each(trace: Trace, subject: Selector, other: Selector, without: Selector, *, forward: bool) -> RuleAnswer:
    """There is a `subject`, and each has an `other` before it (or after it), with no `without` between.

    When it holds, its events are each subject and its other in turn. When it does not, they are the first
    subject that lacks one and what came between, or none if there is no subject.
    """
    selectors = (subject, other, without)
    return _in_every_order(trace, lambda events: _each(events[::-1] if forward else events, selectors))
