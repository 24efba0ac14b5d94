"""The Markdown that Codex's `/export` saves."""

import re
from textwrap import shorten

from studio.model.session import Call, Event, FileEdit, Note, Result, Role, Session, Unseen
from studio.trace.agents.codex.printed_commands import REMEDY, command_call
from studio.trace.readers.patches import diff_replacements
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, body_of, gap, message, quoted_work, sections, with_remedy
from studio.trace.readers.text.recognition import log_start

NAME = "Codex /export files"

_TITLE = "# Codex conversation"
_HEADING = re.compile(r"## (?:User|Assistant|Activity|Reasoning|Plan)\s*$")
_ACTIVITY = re.compile(r"## Activity\s*$|    (?:(?:✓|✗ \(\d{1,3}\)) • \d|file changes: )")
_ROLES: dict[str, Role] = {"User": "human", "Assistant": "agent", "Reasoning": "reasoning", "Plan": "agent"}
_CHANGES = re.compile(r"file changes: (\w+) · (\d{1,6}) change")
_CHANGE = re.compile(
    r'(Add|Delete|Update)(?: \{ move_path: (?:None|Some\("(.{1,1000})"\)) \})?: ((?:[/\\~]|[A-Za-z]:).*|\S+)$'
)
_HARMLESS = re.compile(
    r"(?i)\W{0,3}(?:web search|search(?:ed|ing)|viewed image|image|context compacted|worked for|warning|⚠)"
)


def _start(source: Source) -> int | None:
    return log_start(source, _TITLE.__eq__)


def recognises(source: Source) -> bool:
    return _start(source) is not None and "\n## User" in source.head


def read(source: Source) -> Session:
    # A patch that does not match leaves no trace, and one call can run several commands.
    session = Session(source.name, "codex-export", {source.name: source.lines}, agent="Codex", calls_countable=False)
    session.hides_workdir = True
    whole = body_of(source, _start(source) or 0)
    headings = [index for index, row in enumerate(whole.rows) if _HEADING.match(row)]
    for section in sections(whole, headings, lambda index: whole.rows[index].startswith("## User")):
        body = section.part(1).trimmed()
        if section.head[3:] == "Plan":
            session.events.append(Note(span=section.span, kind="plan", text="The agent proposed a plan."))
        if role := _ROLES.get(section.head[3:]):
            session.events += [message(role, section, body.text), *quoted_work(section, _ACTIVITY)]
        elif body.rows:
            session.events.append(
                _activity(TextBlock(body.file, body.first, [row.removeprefix("    ") for row in body.rows]))
            )
    return with_remedy(session, REMEDY)


def _activity(body: TextBlock) -> Event:
    if body.head.startswith("$ "):
        return command_call(body)
    if changes := _CHANGES.match(body.head):
        return _file_changes(
            body, {"Completed": True, "Failed": False, "Declined": False}.get(changes[1]), int(changes[2])
        )
    if body.head.lstrip("• ").lower().startswith("updated plan"):
        return Call(span=body.span, name="update_plan", arguments=body.part(1).text)
    if _HARMLESS.match(body.head):
        return Note(span=body.span, kind="compaction" if "compacted" in body.head else "unknown", text=body.text)
    # Cut between words only, since half a key would no longer be found.
    head = shorten(body.head[:1000], 60, placeholder="…", break_on_hyphens=False, break_long_words=False)
    return gap(body.span, f'an activity that is not understood ("{head}")')


def _file_changes(body: TextBlock, applied: bool | None, count: int) -> Call:
    files = body.cut_at(index for index, row in enumerate(body.rows) if _CHANGE.match(row))
    call = Call(span=body.span, name="apply_patch", result=Result(span=body.span, text=body.text))
    if len(files) != count:
        # A line of an added file looks like the start of the next change.
        call.actions = [Unseen("file changes that cannot be told apart", may_run=False)]
        return call
    for part in files:
        if change := _CHANGE.match(part.rows[0]):
            content = "".join(f"{row}\n" for row in part.rows[1:])
            edit = FileEdit(
                change[3].rstrip(),
                applied,
                created=change[1] == "Add",
                deleted=change[1] == "Delete",
                moved_to=change[2],
            )
            if edit.created:
                edit.after = content
            elif not edit.deleted:
                edit.replacements = diff_replacements(content)
            call.actions.append(edit)
    return call
