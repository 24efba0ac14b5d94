"""A copy of Codex's screen: the plain one, which folds the work away, or the full one that Ctrl+T opens."""

import re
from itertools import chain, repeat

from studio.model.session import Call, Command, Event, FileEdit, Note, Result, Session, Unseen
from studio.trace.agents.codex.printed_commands import FOOTER, REMEDY, command_call, finished_call
from studio.trace.readers.endings import Ending
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, body_of, gap, message
from studio.trace.readers.text.recognition import ROWS_TO_JUDGE_BY, log_start
from studio.trace.readers.text.screens import (
    RULE,
    banner_folder,
    finish_screen,
    is_write_up,
    numbered_edit,
    screen_width,
    unwrap,
)
from studio.trace.readers.text.shell_text import displays_text, unattributed_work

NAME = "Codex screen copies"

_BANNER = re.compile(r"[│ ]{0,4}>_ OpenAI Codex \(v([\w.-]{1,30})\)")
_MARKER = re.compile(r"[›•▸■⚠✔✗↳$] |[╭╰]?[─━]")
_OPENING = ("› ", "• ", "▸ Worked", "$ ")
_SIGNS = re.compile(
    r"^(?:✓ • \d|✗ \(\d{1,3}\) • |▸ Worked for|• Ran .{1,300}\n  [│└]|[│ ]{0,4}>_ OpenAI Codex)", re.MULTILINE
)
_RAN = re.compile(r"• (Ran|You ran|Running|(?:Exited|Failed) \((?:status|exit) (-?\d{1,10})\)) ")
_CHANGED = re.compile(r"(?:• (Edited|Added|Deleted)|  └) (.{1,1000}?)(?: → (.{1,1000}))? \(\+(\d{1,9}) -(\d{1,9})\)")
_LINE_COUNTS = re.compile(r" \(\+\d{1,9} -\d{1,9}\)$")
_DECLINED = re.compile(r"✗ You (?:cancell?ed the request|did not approve codex) to run (.*)", re.DOTALL)
_FOLDED = re.compile(r"▸ |• (?:Ran|Edited) \d{1,6} (?:commands?|files?)\b[^.]*$")
_ONLY_LOOKED = re.compile(r"• (?:Explor(?:ed|ing)|Updated Plan|Searched|Viewed Image|Working \()")


def _start(source: Source) -> int | None:
    return log_start(source, lambda row: _BANNER.match(row) or row.startswith(_OPENING))


def recognises(source: Source) -> bool:
    if not _SIGNS.search(source.head) or (start := _start(source)) is None:
        return False
    body = body_of(source, start, ROWS_TO_JUDGE_BY)
    body = body.part(_banner_row(body) or 0)
    blocks = _blocks(body)
    stray = [row for block in blocks if _is_stray(block) for row in block.rows]
    return any(block.head.startswith(("› ", "• ")) for block in blocks) and not is_write_up(stray, len(body.rows))


def _banner_row(body: TextBlock) -> int | None:
    """The shell's own `$ codex` may stand above it."""
    found = body.find(lambda row: _BANNER.match(row) or row.startswith(("› ", "• ")) or FOOTER.match(row.rstrip()))
    return found if _BANNER.match(body.part(found, found + 1).head) else None


def read(source: Source) -> Session:
    body = body_of(source, _start(source) or 0)
    body = body.part(_banner_row(body) or 0)
    session = Session(source.name, "codex-screen", {source.name: source.lines}, agent="Codex", calls_countable=False)
    session.hides_workdir = True
    if banner := _BANNER.match(body.head):
        session.agent_version, session.cwd = banner[1], banner_folder(body, source.text)
    width, blocks = screen_width(body.rows), _blocks(body)
    if len(blocks) > 1:
        blocks = _without_input_box(blocks)
    for block in blocks:
        session.events += _events(block, width)
    return finish_screen(session, has_banner=bool(banner), remedy=REMEDY)


def _without_input_box(blocks: list[TextBlock]) -> list[TextBlock]:
    """A last prompt with nothing after it is the hint in the empty input box."""
    last = max((index for index, block in enumerate(blocks) if block.head.startswith(_OPENING)), default=0)
    return blocks[:last] + blocks[last + 1 :] if blocks[last].head.startswith("› ") else blocks


def _is_stray(block: TextBlock) -> bool:
    return bool(block.head[:1].strip()) and not _MARKER.match(block.rows[0]) and not block.head.startswith("│")


def _blocks(body: TextBlock) -> list[TextBlock]:
    """Output is not indented, so a command's block runs to its own footer whatever the rows look like."""
    footers = _matching_footers(body.rows)
    starts, index = [], 0
    while index < len(body.rows):
        row = body.rows[index]
        if not index or row[:1].strip():
            starts.append(index)
        if row.startswith("$ "):
            index = footers.get(index) or _unmatched_end(body, index)
        elif index and row.startswith("  Worked for") and not body.rows[index - 1].strip():
            starts.append(index)
        index += 1
    return body.cut_at(starts)


def _matching_footers(rows: list[str]) -> dict[int, int]:
    """Pairs `$` rows with footers like brackets, so that a log inside some output stays inside it."""
    opened: list[int] = []
    footers = {}
    awaited = 0  # a command that spells out footers prints them before its own
    for index, row in enumerate(rows):
        if row.startswith("$ ") and not awaited:
            opened.append(index)
            spelled = row.count("✓ •") + row.count(") •") if row.startswith(("$ printf", "$ echo")) else 0
            awaited = spelled + 1 if spelled else 0
        elif opened and FOOTER.match(row.rstrip()):
            awaited = max(awaited - 1, 0)
            if not awaited:
                footers[opened.pop()] = index
    return footers


def _unmatched_end(body: TextBlock, start: int) -> int:
    """Either its output holds a `$` row that took its footer, or it never finished."""
    rows, shows_text = body.rows, displays_text(body.rows[start][2:])
    for index in range(start + 1, len(rows)):
        if FOOTER.match(rows[index].rstrip()):
            return index
        if not shows_text and _MARKER.match(rows[index]) and not rows[index - 1].strip():
            return index - 1
    return len(rows) - 1


def _events(block: TextBlock, width: int) -> list[Event]:
    head = block.head
    if head.startswith("$ "):
        return [command_call(block, width)]
    if head.startswith("› "):
        return [message("human", block, unwrap(block.rows, repeat(2), width - 2))]
    if declined := _DECLINED.match(unwrap(block.rows, repeat(2), width)) if head.startswith("✗ ") else None:
        asked = Command(declined[1], "not-run")
        return [Call(span=block.span, name="shell", arguments=asked.text, actions=[asked], denied=True)]
    if head.startswith("■ Conversation interrupted"):
        return [Note(span=block.span, kind="interruption", text=head[2:])]
    if head.startswith("• ") and _CHANGED.match(unwrap(block.rows[:2], repeat(0), width).replace("\n", " ")[:2100]):
        return [_edits(block.trimmed())]
    if _FOLDED.match(head):
        return [gap(block.span, "a turn's work that the screen folds away")]
    if head.startswith(("• ", "↳ ")):
        return _bullet(block.trimmed(), width)
    if FOOTER.match(head):
        return [gap(block.span, "a result whose call is not shown")]
    return [*unattributed_work(block)] if _is_stray(block) and not RULE.match(head) else []


def _bullet(block: TextBlock, width: int) -> list[Event]:
    below = block.find(lambda row: row.startswith("  └"))
    is_call = below < len(block.rows) and all(row.startswith("  │") for row in block.rows[1:below])
    if is_call and (ran := _RAN.match(block.head)):
        return [_short_command(block.part(0, below), block.part(below), ran, width)]
    if _ONLY_LOOKED.match(block.head) and (is_call or block.head.startswith("• Working")):
        return [gap(block.span, "a summary of reads, searches or plans", may_run=False, may_edit=False)]
    if is_call or _LINE_COUNTS.search(block.head):
        return [gap(block.span, "an activity that is not understood")]
    said = message("agent", block, unwrap(block.rows, repeat(2), width))
    return [said, *unattributed_work(block.part(0, 1), prose=True)]


def _short_command(asked: TextBlock, rest: TextBlock, ran: re.Match[str], width: int) -> Call:
    """`• Ran command`, as the plain screen shows it until the turn ends. Success is marked by colour alone."""
    text = unwrap(asked.rows, chain([2], repeat(4)), width).removeprefix(ran[1]).strip()
    output = "\n".join(row[4:].rstrip() for row in rest.rows)
    ending = Ending("" if output == "(no output)" else output, int(ran[2]) if ran[2] else None)
    if ran[1] == "Running":
        ending.outcome = "unknown"
    call = finished_call(asked, text, rest, ending)
    call.by_human = ran[1] == "You ran"
    if text.endswith("…") or "… +" in text:
        call.actions = [Unseen("a shell command that the screen cuts short")]
    for action in call.actions:
        if isinstance(action, Command):
            action.truncated |= "… +" in output
    return call


def _edits(block: TextBlock) -> Call:
    files = block.cut_at(index for index, row in enumerate(block.rows) if _CHANGED.match(row))
    call = Call(span=block.span, name="apply_patch", result=Result(span=block.span, text=block.text))
    for part in files[1:] or files:
        if changed := _CHANGED.match(part.head):
            edit = numbered_edit(
                changed[2], part.rows[1:], int(changed[4]), int(changed[5]), created=changed[1] == "Added"
            )
            if changed[1] == "Deleted":
                edit = FileEdit(changed[2], True, deleted=True)
            edit.moved_to = changed[3]
            call.actions.append(edit)
    call.actions = call.actions or [Unseen("an edit whose file name is wrapped", may_run=False)]
    return call
