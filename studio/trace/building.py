"""From a log to its trace: one replay, laid out as one ordered list of events."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

from studio.model.rubric import Task
from studio.model.session import Call, Command, Message, Note, Session
from studio.trace.events import (
    CommandRun,
    Denial,
    Edit,
    Event,
    Interruption,
    ModelRequest,
    Plan,
    Prompt,
    Read,
    SubagentStart,
    ToolCall,
    Trace,
)
from studio.trace.gaps import gaps_of
from studio.trace.outcomes import runs_of_tests
from studio.trace.project_place import replay_in_project
from studio.trace.readers.tools import kind_of
from studio.trace.replay.clues import main_words
from studio.trace.replay.model import Change, Launch, Surprise, Timeline
from studio.trace.replay.paths import resolve
from studio.trace.spelling import forms
from studio.trace.surprises import against_handed_in, against_next_log, files_left

_AT_FILE = re.compile(r"(?<![^\s(])@([\w./\\-]{0,300}\w)")


def trace_of(
    session: Session,
    *,
    task: Task | None = None,
    handed_in: Mapping[str, bytes] | None = None,
    test_commands: Sequence[str] = (),
) -> Trace:
    """`handed_in` is the student's project, by relative path. `test_commands` are further ways to run tests."""
    return traces_of([session], task=task, handed_in=handed_in, test_commands=test_commands)[0]


def traces_of(
    sessions: Sequence[Session],
    *,
    task: Task | None = None,
    handed_in: Mapping[str, bytes] | None = None,
    test_commands: Sequence[str] = (),
) -> list[Trace]:
    """One for each log. Where the logs follow one another, each starts with the files that the one before left."""
    commands, files = [words for each in test_commands if (words := main_words(each))], handed_in or {}
    in_turn = None if task and task.check else _in_turn(sessions)
    traces: dict[int, Trace] = {}
    for chain in [in_turn] if in_turn else [[session] for session in sessions]:
        timelines: list[Timeline] = []
        for session in chain:
            left = files_left(timelines[-1]) if timelines else {}
            found = {name: version.text for name, version in left.items() if version.text is not None}
            timelines.append(replay_in_project(session, task, files, commands, found or None))
        surprises = against_handed_in(chain[-1], timelines[-1], task, files)
        for session, timeline in zip(chain[::-1], timelines[::-1], strict=True):
            surprises = surprises if session is chain[-1] else against_next_log(timeline, surprises)
            traces[id(session)] = _laid_out(session, timeline, surprises)
    return [traces[id(session)] for session in sessions]


def _in_turn(sessions: Sequence[Session]) -> list[Session] | None:
    """In order, if each ended before the next began."""
    times = {id(session): [event.time for event in session.events if event.time] for session in sessions}
    if not all(times.values()):
        return None
    ordered = sorted(sessions, key=lambda session: min(times[id(session)]))
    apart = all(max(times[id(one)]) < min(times[id(other)]) for one, other in pairwise(ordered))
    return ordered if apart else None


def _laid_out(session: Session, timeline: Timeline, surprises: list[Surprise] | None) -> Trace:
    events = [
        *_requests(session, timeline),
        *_conversation(session, timeline),
        *_commands(timeline),
        *_file_events(timeline),
        *runs_of_tests(timeline),
        *gaps_of(session, timeline, surprises),
    ]
    for event in events:
        if event.call:
            event.time, event.subagent = event.call.time, event.call.subagent
    return Trace(sorted(events, key=attrgetter("step")), [session], timelines=[timeline])


def _requests(session: Session, timeline: Timeline) -> Iterator[ModelRequest]:
    """Each stands just before the first thing that it, or a later one, produced."""
    answers = (
        (event, moment)
        for event, moment in zip(session.events, timeline.event_moments, strict=True)
        if event.subagent is None and (not isinstance(event, Message) or event.role in ("agent", "reasoning"))
    )
    answer = next(answers, None)
    for request in session.requests or ():
        while answer and (answer[0].request or 0) < request.number:
            answer = next(answers, None)
        step = answer[1] - 1 if answer else timeline.end + 1
        text, time = f"request {request.number}", answer[0].time if answer else None
        tokens = request.tokens or 0 if request.failed else request.tokens
        yield ModelRequest(step=step, span=request.span, text=text, time=time, tokens=tokens)


def _named_files(prompt: Message, timeline: Timeline) -> dict[str, bool]:
    """Most agents put the file that `@path` names before the model. With each, whether the log shows that."""
    named = dict.fromkeys(_AT_FILE.findall(prompt.text), False) | dict.fromkeys(prompt.attached, True)
    return {timeline.name_of(path): shown for name, shown in named.items() if (path := resolve(timeline.root, name))}


def _conversation(session: Session, timeline: Timeline) -> Iterator[Event]:
    for event, moment in zip(session.events, timeline.event_moments, strict=True):
        place: dict[str, Any] = {"step": moment, "span": event.span, "time": event.time, "subagent": event.subagent}
        if isinstance(event, Message) and event.role == "human" and event.subagent is None:
            yield Prompt(**place, text=event.text)
            for path, shown in _named_files(event, timeline).items():
                yield Read(**place, text=path, path=path, certain=shown)
        elif isinstance(event, Note) and event.kind in ("interruption", "plan"):
            yield (Plan if event.kind == "plan" else Interruption)(**place, text=event.text)
        elif isinstance(event, Call) and not event.by_human:
            yield from _call_events(event, place | {"call": event, "text": event.name})


def _call_events(call: Call, place: dict[str, Any]) -> Iterator[Event]:
    yield ToolCall(**place, name=call.name, inner=call.inner, certain=not call.may_repeat)
    if call.denied:
        yield Denial(**place)
    purposes = [(kind_of(name), sure) for name, sure in call.inner.items()]
    for purpose, sure in purposes if call.denied else [(call.purpose, True), *purposes]:
        if purpose == "plan":
            yield Plan(**place, certain=sure)
        elif purpose == "subagent":
            counted = call.spawned and call.spawned_tokens.keys() == set(call.spawned)
            yield SubagentStart(**place, certain=sure, tokens=sum(call.spawned_tokens.values()) if counted else None)


def _is_wrapped(launch: Launch) -> bool:
    """The event for `sudo rm x` is also the one for `rm x`."""
    outer, program = launch.started_by, forms(launch.words)[0].program
    return outer is not None and any(plain.program == program for plain in forms(outer.words)[1:])


def _commands(timeline: Timeline) -> Iterator[CommandRun]:
    runs: dict[Launch | None, CommandRun] = {}
    last_call = None
    for launch in timeline.launches:
        call = launch.call
        if not _is_wrapped(launch):
            # A command that was left running has started, although nothing says how it went.
            only = call.actions[0] if len(call.actions) == 1 else None
            running = isinstance(only, Command) and only.outcome == "unknown"
            answered = call is not last_call and call.result is not None and not call.result.is_error
            runs[launch] = CommandRun(
                step=launch.moment,
                span=call.span,
                text=" ".join("…" if word is None else word for word in launch.words),
                certain=launch.certain or (running and answered),
                call=call,
                words=launch.words,
                succeeded=launch.succeeded,
                fed_by=runs.get(launch.fed_by),
            )
            yield runs[launch]
        last_call = call


def _keeps_test_output(change: Change, timeline: Timeline) -> bool:
    return change.path not in timeline.template and any(run.runner for run in change.after.output_of)


def _file_events(timeline: Timeline) -> Iterator[Event]:
    for look in timeline.looks:
        path, step = timeline.name_of(look.path), timeline.step_of(look.moment)
        yield Read(step=step, span=look.call.span, text=path, certain=look.certain, call=look.call, path=path)
    for change in timeline.changes:
        path, step = timeline.name_of(change.path), timeline.step_of(change.moment)
        # The task's files are presumed to lie in every folder, so removing a folder seems to remove them.
        imagined = change.before.assumed and timeline.named_starter(change.path) and path not in timeline.starters
        is_edit = change.by != "outside" and not change.suspected and not _keeps_test_output(change, timeline)
        if is_edit and not (imagined and not change.after.exists):
            call = change.call
            yield Edit(
                step=step, span=call.span, text=path, certain=change.certain, call=call, path=path, change=change
            )
