"""A transcript that a person copied from any agent's screen, with role labels. docs/viewer.md shows the plain form."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from studio.model.session import Command, Event, Message, Note, Role, Session
from studio.trace.agents.hand_copy.calls import tool_events, typed_command
from studio.trace.agents.hand_copy.labels import TOOL_KINDS, Entry, entries, label_of
from studio.trace.agents.hand_copy.results import is_elision
from studio.trace.readers.completeness import gap_note
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import Block, body_of, fenced_rows, gap, message, with_remedy
from studio.trace.readers.text.recognition import ROWS_TO_JUDGE_BY, is_commentary, transcript_start
from studio.trace.readers.text.shell_text import unattributed_work

NAME = "transcripts copied by hand, with a label such as `User:` or `Tool call:` above each part"
_REMEDY = (
    "Some of this copy cannot be read as a call and its result. Hand in the agent's own log if it has one "
    "(`studio capture` looks for it). Otherwise put each command under a line `Tool call: shell`, all of its output "
    "under `Tool result: exit status N`, and each message under `User:` or `Assistant:`."
)

_FIELD = re.compile(
    r"(?i)[\s#*_>-]{0,8}(?P<name>(?:coding )?agent(?: name| used| version)?|tool|version|date|model|task|name|student"
    r"|(?:working )?directory|cwd)[*_]{0,2} ?[:=][*_]{0,2} *(?P<value>\S.{0,400})"
)
_VERSION = re.compile(r"[ ,(]{1,3}(?:version:? |v)?(\d{1,4}(?:\.\w{1,12}){1,3})")
_SHOWS_FILE = re.compile(r"(?i)\b(?:cat|head|sed|read|read_file|view)\b")
_ANNOUNCEMENT = re.compile(r"(?:Editing|Updating|Running|Executing) ")
_ROLES: dict[str, Role] = {"human": "human", "agent": "agent", "reasoning": "reasoning", "system": "system"}
_MOST_HEADINGS_IN_ANSWERS = 6
_MOST_WORDS_IN_A_NAME = 8


def _opens(row: str) -> bool:
    """`Agent: DeskAgent 3.2` above the first message is a header, not a turn."""
    label = label_of(row)
    if not label or label.kind in ("result", "command", "reasoning"):
        return False
    field = _FIELD.match(row)
    return not field or (len(field["value"].split()) > _MOST_WORDS_IN_A_NAME and field["name"].lower() == "student")


def _header(source: Source, start: int) -> dict[str, str]:
    parts = (part for row in source.lines[:start] for part in re.split(r" \| | · |; |, (?=\w{1,10}:)", row[:2000]))
    fields = {
        found["name"].lower().split()[-1]: found["value"].strip(" *`")
        for part in parts
        if (found := _FIELD.match(part))
    }
    agent = next((fields[key] for key in ("agent", "used", "tool") if key in fields), "")
    if not agent and any("agent name" in row.lower() for row in source.lines[:start]):
        agent = fields.get("name", "")
    if version := _VERSION.search(agent):
        fields.setdefault("version", version[1])
        agent = agent[: version.start()]
    return fields | {"agent": agent}


def _entries(source: Source, stop: int | None = None) -> tuple[dict[str, str], list[Entry]]:
    start = transcript_start(source, _opens)
    if start is None:
        return {}, []
    header = _header(source, start)
    body = body_of(source, start, stop)
    if sum(row.startswith("```") for row in source.lines[:start]) % 2:
        body = _inside_fence(body)
    return header, entries(body, header["agent"])


def _inside_fence(body: Block) -> Block:
    """The whole transcript may be fenced. If more follows the fence, it is an excerpt in some other document."""
    body = body.trimmed()
    return (
        body.part(0, -1)
        if body.rows[-1].startswith("```") and body.find(lambda row: row.startswith("```")) == len(body.rows) - 1
        else body.part(0, 0)
    )


def recognises(source: Source) -> bool:
    found = _entries(source, ROWS_TO_JUDGE_BY)[1]
    kinds = [entry.label.kind for entry in found]
    is_dialogue = "agent" in kinds and ("human" in kinds or "result" in kinds)
    is_work_log = "human" in kinds and sum(kind in TOOL_KINDS for kind in kinds) > 2
    return (is_dialogue or is_work_log) and not is_commentary(_own_words(found), _MOST_HEADINGS_IN_ANSWERS)


def _own_words(found: list[Entry]) -> Iterator[str]:
    """Every row that is not a label, not fenced, and not the output of a command that prints a file."""
    shows_file = False
    for entry in found:
        if entry.label.kind not in ("result", "stranger"):
            shows_file = entry.label.kind in TOOL_KINDS and bool(_SHOWS_FILE.search(entry.block.text[:300]))
        if not shows_file:
            quoted = fenced_rows(entry.block.rows)
            skipped = 0 if entry.label.kind == "stranger" else 1
            yield from (row for index, row in enumerate(entry.block.rows) if index >= skipped and index not in quoted)


def read(source: Source) -> Session:
    header, found = _entries(source)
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


def _spoken(entry: Entry, *, has_tools: bool, before_call: bool) -> list[Event]:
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
    unquoted = Block(body.file, body.first, ["" if index in quoted else row for index, row in enumerate(body.rows)])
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
