"""Several logs as one trace: in time order, and with work that two of them show counted once."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import merge
from itertools import chain, groupby, permutations

from studio.model.rubric import Rubric
from studio.model.session import Session
from studio.trace.building import trace_of, traces_of
from studio.trace.events import CommandRun, Edit, Event, Gap, Prompt, ToolCall, Trace

_MOST_UNORDERED = 4
_SAME_WORK = 0.8
"""The share of one log's marks that another form of the same session has. Screens cut and wrap some."""


def trace_under(session: Session, rubric: Rubric | None, handed_in: Mapping[str, bytes] | None = None) -> Trace:
    """One log's trace, given the rubric's starter and its ways to run tests."""
    if rubric is None:
        return trace_of(session)
    return trace_of(session, task=rubric.task, handed_in=handed_in, test_commands=rubric.test_commands)


def traces_under(sessions: Sequence[Session], rubric: Rubric | None, handed_in: Mapping[str, bytes]) -> list[Trace]:
    """The same for all logs of one student."""
    task, commands = (rubric.task, rubric.test_commands) if rubric else (None, ())
    return traces_of(sessions, task=task, handed_in=handed_in, test_commands=commands)


def _exact_mark(event: Event, session_id: str | None) -> Hashable | None:
    """What a resumed or copied log repeats to the letter."""
    if not isinstance(event, Prompt | ToolCall) or not (event.time or session_id):
        return None
    call = event.call
    return event.time or session_id, event.text, call and (call.id, call.result and call.result.text)


def _loose_mark(event: Event) -> str | None:
    """What survives in an export or on a screen."""
    if isinstance(event, CommandRun):
        return "".join(filter(None, event.words))[:40]
    if isinstance(event, Edit):
        return event.path.rpartition("/")[2]
    return re.sub(r"[\W_]+", "", event.text[:400])[:40] if isinstance(event, Prompt) else None


def _shared(trace: Trace, other: Trace) -> list[bool | None]:
    """For each event of `trace`, whether `other` shows it too. `None` for those that bear no mark."""
    ours, theirs = trace.sessions[0], other.sessions[0]
    if ours.lines[ours.file] == theirs.lines[theirs.file]:
        return [True] * len(trace.events)
    if ours.format == theirs.format:
        exact = {_exact_mark(event, theirs.id) for event in other.events}
        return [None if (mark := _exact_mark(event, ours.id)) is None else mark in exact for event in trace.events]
    differ = any(
        one and another and one != another for one, another in ((ours.id, theirs.id), (ours.agent, theirs.agent))
    )
    marks, known = [_loose_mark(event) for event in trace.events], set(map(_loose_mark, other.events)) - {None}
    own = set(marks) - {None}
    if differ or len(own & known) < _SAME_WORK * min(len(own), len(known)):
        return []
    return [None if mark is None else mark in known for mark in marks]


def _news(trace: Trace, kept: Iterable[Trace]) -> list[Event]:
    """What it shows after the last thing that a kept log has too."""
    start = 0
    for other in kept:
        shared = _shared(trace, other)
        if True in shared:
            last = len(shared) - shared[::-1].index(True)
            if False not in shared[last:]:
                return []
            call = trace.events[last - 1].call
            rest_of_call = sum(call is not None and event.call is call for event in trace.events[last:])
            start = max(start, last + rest_of_call)
    return [
        event for at, event in enumerate(trace.events) if at >= start or (isinstance(event, Gap) and event.anywhere)
    ]


def _worth(trace: Trace) -> tuple[bool, bool, bool, int]:
    session = trace.sessions[0]
    return session.hand_copied, session.requests is None, not session.prompts_shown, -len(trace.events)


def _timed_steps(events: Sequence[Event], started: float | None) -> list[tuple[float, list[Event]]]:
    """Each step with its time, or that of the step before it. Empty if the log has no times."""
    time = next((event.time for event in events if event.time), started)
    steps = []
    for _, group in groupby(events, lambda event: event.step) if time else ():
        step = list(group)
        time = max(time or 0, step[0].time or 0)
        steps.append((time, step))
    return steps


def merged(traces: Sequence[Trace]) -> Trace:
    """Each of `traces` is of one session."""
    if len(traces) < 2:
        return traces[0] if traces else Trace()
    kept: list[Trace] = []
    timed, untimed, offset = [], [], 0
    for trace in sorted(traces, key=_worth):
        if news := _news(trace, kept):
            kept.append(trace)
            events = [replace(event, step=event.step + offset) for event in news]
            offset = max(event.step for event in events) + 1
            if steps := _timed_steps(events, trace.sessions[0].started):
                timed.append(steps)
            else:
                untimed.append(events)
    in_time = [event for _, step in merge(*timed, key=lambda each: each[0]) for event in step]
    sessions = [trace.sessions[0] for trace in traces]
    # A log without times may belong before, after or between the sessions that have them.
    blocks = [list(block) for _, block in groupby(in_time, lambda event: event.span.file)] if untimed else []
    if len(untimed) + len(blocks) > _MOST_UNORDERED + 1 or len(untimed) > _MOST_UNORDERED:
        return Trace([*in_time, *chain(*untimed)], sessions, other_orders=None)
    parts = [*(blocks or [in_time]), *untimed]
    fixed = list(range(len(parts) - len(untimed)))
    orders = [
        [event for index in order for event in parts[index]]
        for order in permutations(range(len(parts)))
        if [index for index in order if index in fixed] == fixed and (in_time or order[0] == 0)
    ]
    return Trace(orders[0], sessions, other_orders=orders[1:])
