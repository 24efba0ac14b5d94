"""Claude Code's `/export`, which is a picture of its screen, and a copy of the screen itself."""

import re
from dataclasses import replace
from itertools import repeat

from studio.base.text import one_line, plural
from studio.model.session import Call, Command, Event, Note, Session, Unseen
from studio.trace.agents.claude_code.prompts import asks_something
from studio.trace.agents.claude_code.screen_calls import (
    RESULT,
    read_call,
    result_of,
    result_texts,
    shell_action,
    split_results,
)
from studio.trace.readers.completeness import gap_note
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, body_of, gap, message
from studio.trace.readers.text.recognition import ROWS_TO_JUDGE_BY, log_start
from studio.trace.readers.text.screens import RULE, banner_folder, finish_screen, is_write_up, screen_width, unwrap
from studio.trace.readers.text.shell_text import unattributed_work

NAME = "Claude Code /export files and screen copies"
_REMEDY = (
    "This text hides some of what Claude Code did. Hand in the log itself: run `studio capture`, or copy the newest "
    ".jsonl file in ~/.claude/projects/<your draft's path>/ (and the folder of the same name, if there is one). "
    "Or press Ctrl+O in the session (then Ctrl+E, if it offers earlier messages) and copy the whole screen."
)

_BANNER = re.compile(r"(?:[^\w#|]{0,40}[▐▛█▜▌▗▖─][^\w#|]{0,20}Claude Code v(\d[\w.]{0,20})|│ ✻ Welcome to Claude Code)")
_BULLET = ("● ", "⏺ ")
_PROMPT = ("❯ ", "> ")
_OPENING = re.compile(r"❯ \S|> \S|[●⏺] \S|  ⎿")
_MARKER = re.compile(r"[●⏺❯>!✻✽✶✳✢·∴※] |[╭╰]?[─━═]{3}")
_COLLAPSED = re.compile(
    r"(?:  |[●⏺] )(?:[A-Z].{0,300}\(ctrl\+[or] to expand\)|(?:Thought for \w{1,8}, )?(?i:ran|running|read|reading"
    r"|searched for"
    r"|listed|did not run|called|edited|wrote) \d{1,6} (?:shell command|file|pattern|director|call|tool|time)\w{0,3}"
    r"(?:(?:,| ·) [^.]{1,300})?…?(?: \([^)]{1,40}\))?)\s*$"
)
_ONLY_LOOKED = re.compile(r"(?i)(?:read|reading|search\w{0,3} for|list\w{0,3}|recalled|thought for) \d|\d+ failed")
_SHELL_COUNT = re.compile(r"(?i)r(?:an|unning) (\d{1,6}) shell")
_CLOCK_MARGIN = " " * 20
_CLOCK = re.compile(rf"{_CLOCK_MARGIN} *\d\d:\d\d(?: [AP]M)? +(\S+)\s*$")
_EARLIER = re.compile(r"(?i)to show (\d{1,6}) previous")
_FINISHED = re.compile(r'[●⏺] (?:Agent|Background command) ".{0,300}" (?:finished|completed|failed|was stopped)')


def _start(source: Source) -> int | None:
    return log_start(source, lambda row: _BANNER.match(row) or _OPENING.match(row))


def recognises(source: Source) -> bool:
    if (start := _start(source)) is None:
        return False
    body = body_of(source, start, ROWS_TO_JUDGE_BY)
    blocks = _blocks(body)
    stray = [row for block in blocks[1:] if _is_stray(block) for row in block.rows]
    return any(block.head.startswith(_BULLET) for block in blocks) and not is_write_up(stray, len(body.rows))


def read(source: Source) -> Session:
    body = body_of(source, _start(source) or 0)
    session = Session(source.name, "claude-code-text", {source.name: source.lines}, agent="Claude Code")
    width, blocks = screen_width(body.rows), _blocks(body)
    if banner := _BANNER.match(body.head):
        session.agent_version, session.cwd = banner[1], banner_folder(body, source.text)
    session.model = next((found[1] for block in blocks if (found := _CLOCK.match(block.head))), None)
    for above, block in zip([body.part(0, 0), *blocks], blocks, strict=False):
        in_input_box = RULE.match(above.head) and len(above.rows) == 1 and not _EARLIER.search(above.head)
        if not (
            in_input_box and block.head.startswith(("❯", ">")) and block.span.end + 1 == block.first + len(block.rows)
        ):
            session.events += _events(block, width)
    _follow_folder_resets(session)
    session.calls_countable = not any(isinstance(event, Note) and event.kind == "gap" for event in session.events)
    return finish_screen(session, has_banner=bool(banner), remedy=_REMEDY)


def _blocks(body: TextBlock) -> list[TextBlock]:
    """Output and the agent's words are indented, so only the program can put a marker in the first column."""
    starts = [0]
    for index, row in enumerate(body.rows[1:], 1):
        if not row or (row.startswith("    ") and not (row.startswith(_CLOCK_MARGIN) and _CLOCK.match(row))):
            continue
        above, opener = body.rows[index - 1].strip(), body.rows[starts[-1]]
        # In 2.0 a prompt goes on in the first column, and so does any banner.
        runs_on = (opener.startswith("> ") and above) or row.startswith(("│", "▝", "▘"))
        if (
            _MARKER.match(row)
            or _CLOCK.match(row)
            or (row[:1].strip() and not runs_on)
            or (not above and _is_summary(body, index))
        ):
            starts.append(index)
    return body.cut_at(starts)


def _is_summary(block: TextBlock, index: int) -> bool:
    """A line that stands for collapsed calls. It may wrap once."""
    row = block.rows[index].rstrip()
    sequel = "".join(block.rows[index + 1 : index + 2]).strip()
    return bool(
        _COLLAPSED.match(row)
        or (sequel.endswith("expand)") and sequel[0] != "⎿" and _COLLAPSED.match(f"{row} {sequel}"))
    )


def _is_stray(block: TextBlock) -> bool:
    return bool(block.head[:1].strip()) and not _MARKER.match(block.rows[0])


def _events(block: TextBlock, width: int) -> list[Event]:
    head = block.head
    title, parts = split_results(block)
    if _is_summary(block, 0):
        return [_collapsed(title, parts, width)]
    if head.startswith(("! ", "❯ !", "> !")):
        return [_typed_command(title, parts, width)]
    if head.startswith(_PROMPT):
        return _prompt(block, title, width)
    if head.startswith(_BULLET):
        return _bullet(block, title, parts, width)
    if "onversation compacted" in head:
        hidden = Unseen("the work before a compaction", may_talk=True)
        return [Note(span=block.span, kind="compaction", text=head, unseen=hidden)]
    if earlier := _EARLIER.search(head):
        what = f"{plural(int(earlier[1]), 'earlier message')} that the screen hides"
        return [gap_note(what, title.span), *_orphan(parts, width)]
    if head.startswith(("∴ Th", "✻ Thinking")):
        return [message("reasoning", block, unwrap(block.rows[1:], repeat(2), width))]
    return [*unattributed_work(block)] if _is_stray(block) else _orphan(parts, width)


def _prompt(block: TextBlock, title: TextBlock, width: int) -> list[Event]:
    text = unwrap(title.rows, repeat(2), width - 4)
    if re.match(r"/[a-z-]+(?:\s|$)", text) and not asks_something(*text.partition(" ")[::2]):
        events: list[Event] = [message("injected", block, text)]
        if text.startswith("/rewind"):
            events.append(gap_note("work that was rewound", block.span))
        return events
    return [message("human", title, text)]


def _typed_command(title: TextBlock, parts: list[TextBlock], width: int) -> Call:
    text = unwrap(title.rows, repeat(2), width).removeprefix("!").strip()
    texts = result_texts(parts, width)
    action = shell_action(text, texts)
    if isinstance(action, Command):
        action.exit_code = action.exit_code or None  # the screen does not mark the failure of a typed command
    return Call(
        span=title.span, name="Bash", arguments=text, result=result_of(parts, texts), actions=[action], by_human=True
    )


def _bullet(block: TextBlock, title: TextBlock, parts: list[TextBlock], width: int) -> list[Event]:
    if call := read_call(title, parts, width):
        return [call]
    text = unwrap(title.rows, repeat(2), width)
    if _FINISHED.match(block.head):
        return [gap(block.span, "work done in the background")]
    if (
        text.startswith(("Update Todos", "Updated plan", "User answered", "User approved", "Entered plan mode"))
        and parts
    ):
        call = Call(span=title.span, name=one_line(text), result=result_of(parts, result_texts(parts, width)))
        call.purpose = "plan" if text.startswith("Update") else None
        return [call]
    return [message("agent", title, text), *_orphan(parts, width), *_nested_work(title)]


def _nested_work(title: TextBlock) -> list[Event]:
    """Parallel subagents are drawn as a tree under one bullet."""
    if any("tool use" in row and row.lstrip().startswith(("├", "└")) for row in title.rows):
        return [gap(title.span, "the work of subagents")]
    return []


def _orphan(parts: list[TextBlock], width: int) -> list[Event]:
    """A result whose call is not on the screen."""
    texts = result_texts(parts, width)
    result = result_of(parts, texts)
    if result and result.text.startswith("Interrupted"):
        return [Note(span=result.span, kind="interruption", text=result.text)]
    if not result or result.text.startswith(("Tip:", "API Error")):
        return []
    from_shell = result.text.startswith("Error: Exit code")
    action = shell_action("", texts) if from_shell else Unseen("a result whose call is not shown")
    return [Call(span=result.span, name="(not shown)", result=result, actions=[action])]


def _collapsed(title: TextBlock, parts: list[TextBlock], width: int) -> Event:
    summary = one_line(title.text).lstrip("●⏺ ").partition(" (ctrl+")[0]
    whole = parts[-1].span if parts else title.span
    if summary == "Did not run 1 call" and parts and (asked := RESULT.sub("", parts[0].text, 1)).startswith("$ "):
        command = Command(one_line(asked[2:]), "not-run")
        return Call(
            span=parts[0].span,
            name="Bash",
            arguments=command.text,
            result=result_of(parts[1:], result_texts(parts[1:], width)),
            actions=[command],
            denied=True,
        )
    span = replace(title.span, end=whole.end)
    acts = [part for part in re.split(", | · ", summary) if not _ONLY_LOOKED.match(part) and "id not run" not in part]
    shell = _SHELL_COUNT.search(summary)
    what = plural(int(shell[1]), "collapsed shell command") if shell else f'collapsed calls ("{summary[:80]}")'
    return gap(span, what, may_run=bool(acts), may_edit=bool(acts))


def _follow_folder_resets(session: Session) -> None:
    """After a command leaves the project, the program moves the shell back and says so."""
    folder = None
    for call in session.calls():
        for action in call.actions:
            if isinstance(action, Command) and action.outcome != "not-run":
                action.cwd = folder
                folder = "." if call.result and "Shell cwd was reset" in call.result.text else None
