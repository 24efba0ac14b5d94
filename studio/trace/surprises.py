"""Where the files are other than a log's known edits left them. Only there can an unknown program have had a hand."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

from studio.base.globs import matches
from studio.base.text import decode
from studio.model.rubric import Task
from studio.model.session import Session
from studio.trace.events import Trace
from studio.trace.replay.model import Surprise, Timeline, Version
from studio.trace.sameness import same_characters


def _used_files(timeline: Timeline) -> dict[str, Version]:
    latest_last = sorted(timeline.history.items(), key=lambda item: item[1][-1][0])
    named = ((timeline.name_of(path), states[-1][1]) for path, states in latest_last)
    return {name: version for name, version in named if not name.startswith(("/", "../"))}


def files_left(timeline: Timeline) -> dict[str, Version]:
    """The project as the known edits left it, by name."""
    given = {timeline.name_of(path): Version(text) for path, text in timeline.template.items()}
    return given | _used_files(timeline)


def changed_in(traces: Iterable[Trace]) -> set[str]:
    """The files that these logs surely wrote, by name. Saved test output is among them, though it is no edit."""
    changes = ((each, change) for trace in traces for each in trace.timelines for change in each.changes)
    return {timeline.name_of(change.path) for timeline, change in changes if change.certain and change.by != "outside"}


def _surprises(timeline: Timeline, differing_at_end: Iterable[str]) -> list[Surprise]:
    seen = {timeline.name_of(path): moment for path, moment in timeline.last_seen.items()}
    return [
        *(Surprise(name, seen.get(name, 0), math.inf) for name in differing_at_end),
        *(replace(each, path=timeline.name_of(each.path)) for each in timeline.surprises),
    ]


def against_handed_in(
    session: Session, timeline: Timeline, task: Task | None, handed_in: Mapping[str, bytes]
) -> list[Surprise] | None:
    """`None` if no code was handed in."""
    used = _used_files(timeline)
    starter = {name: Version(decode(data)) for name, data in task.template.items()} if task and task.check else {}
    left = starter | files_left(timeline)
    if handed_in.keys().isdisjoint(left):
        return None
    code = (*task.source, *task.tests, *task.named_files) if task else ()
    missing = [name for name in left if name not in handed_in and (name in used or matches(name, code))]
    changed = [name for name, data in handed_in.items() if not _is_as_left(left.get(name), data, session)]
    return _surprises(timeline, [*changed, *(name for name in missing if left[name].exists)])


def against_next_log(timeline: Timeline, later: list[Surprise] | None) -> list[Surprise] | None:
    """What the next log had not yet seen whole when it turned out to differ, may have differed since this one."""
    return None if later is None else _surprises(timeline, {each.path for each in later if each.after == 0})


def _is_as_left(left: Version | None, data: bytes, session: Session) -> bool:
    if left is None or left.text is None:
        return False
    one, other = (text.replace("\r\n", "\n").rstrip("\n") for text in (left.text, decode(data)))
    return one == other or (not session.keeps_white_space and same_characters(one, other))
