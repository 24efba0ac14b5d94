"""Makes a session of the labelled parts of a hand copy."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from studio.model.session import Command, Event, Message, Note, Role, Session
from studio.trace.agents.hand_copy.calls import tool_events, typed_command
from studio.trace.agents.hand_copy.labels import TOOL_KINDS, LabelledBlock
from studio.trace.agents.hand_copy.results import is_elision
from studio.trace.readers.completeness import gap_note
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, body_of, fenced_rows, gap, message, with_remedy
from studio.trace.readers.text.shell_text import unattributed_work

_REMEDY = (
    "Some of this copy cannot be read as a call and its result. Hand in the agent's own log if it has one "
    "(`studio capture` looks for it). Otherwise put each command under a line `Tool call: shell`, all of its output "
    "under `Tool result: exit status N`, and each message under `User:` or `Assistant:`."
)
_ANNOUNCEMENT = re.compile(r"(?:Editing|Updating|Running|Executing) ")
_ROLES: dict[str, Role] = {"human": "human", "agent": "agent", "reasoning": "reasoning", "system": "system"}


def session_of(source: Source, header: dict[str, str], found: list[LabelledBlock]) -> Session:
    session = Session(source.name, "hand-copied", {source.name: source.lines}, hand_copied=True)
    session.agent, session.agent_version = header.get("agent") or None, header.get("version")
    session.date, session.model = header.get("date"), header.get("model")
    session.cwd = header.get("directory") or header.get("cwd")
    if found:
        session.events += unattributed_work(body_of(source, 0, found[0].block.first - 1), prose=True)
    has_tools = any(entry.label.kind in TOOL_KINDS for entry in found)
    before_calls = {entry.block.first for entry, below in pairwise(found) if below.label.kind in ("call", "tool")}
    for is_tool, run in groupby(found, lambda entry: entry.label.kind in TOOL_KINDS):
        if is_tool:
            session.events += tool_events(list(run), session.events)
        else:
            for entry in run:
                session.events += _spoken(entry, has_tools=has_tools, before_call=entry.block.first in before_calls)
    opening = next(
        (event for event in session.events if not (isinstance(event, Message) and event.role == "system")), None
    )
    if opening and not (isinstance(opening, Message) and opening.role == "human"):
        session.events.insert(
            0, gap_note("the start of the session, which was not copied", replace(opening.span, end=opening.span.line))
        )
    _follow_bare_cd(session)
    with_remedy(session, _REMEDY)
    session.calls_countable = not any(isinstance(event, Note) for event in session.events)
    return session


def _spoken(entry: LabelledBlock, *, has_tools: bool, before_call: bool) -> list[Event]:
    body, kind = entry.body.trimmed(also=("---",)), entry.label.kind
    if kind == "human" and body.text.startswith("!"):
        return typed_command(entry)
    role = _ROLES.get(kind)
    said: Event = (
        message(role, entry.block.trimmed(also=("---",)), body.text)
        if role
        else Note(span=body.span, kind="unknown", text=body.text)
    )
    if kind == "agent" and not has_tools:
        return [gap(entry.block.part(0, 1).span, "the agent's tool calls, which this copy does not label"), said]
    # In a copy that labels its calls, what the agent puts in a fence is its own quotation.
    quoted = fenced_rows(body.rows) if role else set()
    unquoted = TextBlock(body.file, body.first, ["" if index in quoted else row for index, row in enumerate(body.rows)])
    if any(map(is_elision, unquoted.rows)) and kind != "human":
        return [said, gap_note("a part that the copy leaves out", body.span)]
    if before_call and unquoted.rows and _ANNOUNCEMENT.match(unquoted.rows[-1]):
        unquoted = unquoted.part(0, -1)
    return [said, *unattributed_work(unquoted, prose=role is not None)]


def _follow_bare_cd(session: Session) -> None:
    """Agents differ in whether a `cd` lasts. One that sends it as a command of its own expects it to."""
    commands = [action for call in session.calls() for action in call.actions if isinstance(action, Command)]
    lasts = any(re.fullmatch(r"cd [^;&|\n]+", command.text) for command in commands)
    for command in commands:
        command.persistent_shell = lasts
