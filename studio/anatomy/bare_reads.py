"""Reads that came back without line numbers. A reader cannot vouch for those, but the final file can."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from studio.anatomy.project import Fate
from studio.base.text import split_lines
from studio.model.session import Call, Event, FileRead, Session
from studio.trace.readers.tools import shows_whole_file
from studio.trace.readers.values import mapping
from studio.trace.replay import Timeline, resolve


def _is_undecorated(text: str, final: str, replaced: list[str]) -> bool:
    """A heading, a fence or a notice would be at one end, and would be neither in the file nor edited away."""
    lines, kept = [line for line in split_lines(text) if line.strip()], set(split_lines(final))
    ends = {*lines[:1], *lines[-1:]}
    edited = {line for line in ends for old in replaced if old.strip() and (line in old or old.strip() in line)}
    return bool(ends & kept) and ends <= kept | edited


def with_bare_reads(session: Session, timeline: Timeline, fates: Mapping[str, Fate]) -> Session | None:
    """The session with such reads taken as whole files, where nothing else shows them; `None` if there are none."""
    unknown = {path: fate.final for path, fate in fates.items() if fate.status == "unknown" and fate.final}
    replaced: dict[str, list[str]] = defaultdict(list)
    for change in timeline.changes:
        replaced[change.path] += (each.old for each in (change.edit.replacements if change.edit else ()))

    def vouched_for(event: Event) -> Event:
        if not isinstance(event, Call) or event.result is None or len(event.actions) != 1:
            return event
        read, text = event.actions[0], event.result.text
        if not isinstance(read, FileRead) or read.content is not None:
            return event
        path = resolve(timeline.root, read.path) or ""
        whole = path in unknown and shows_whole_file(mapping(event.arguments), text, event.result.is_error)
        if whole and _is_undecorated(text, unknown[path], replaced[path]):
            return replace(event, actions=[FileRead(read.path, text)])
        return event

    events = [vouched_for(event) for event in session.events]
    same = all(new is old for new, old in zip(events, session.events, strict=True))
    return None if same else replace(session, events=events)
