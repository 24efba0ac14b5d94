"""Corrections that a reader makes to a call, when its record says more than the result's text does."""

import re

from studio.model.session import Call, Command, Event, FileEdit, FileRead, Message, Session, Unseen
from studio.trace.readers import endings, tools
from studio.trace.readers.endings import Ending
from studio.trace.readers.values import mapping

_WINDOWS_PATH = re.compile(r"/?[A-Za-z]:[/\\]")
_POWERSHELL = re.compile(
    r"\$env:|\$LASTEXITCODE|>\$null|\bif \(\$\?\)|^\$\w+ ?= |^\[[\w.]+\]::"
    r"|(?:^|[;|] ?)(?:& ['\"]|(?:Get|Set|Select|New|Remove|Test|Write)-[A-Z])"
)
_DECORATED = re.compile(r"\s*(?:<|\d{1,9}[.:|\t→])|$")


def commands(call: Call) -> list[Command]:
    return [action for action in call.actions if isinstance(action, Command)]


def edits(call: Call) -> list[FileEdit]:
    return [action for action in call.actions if isinstance(action, FileEdit)]


def is_response(event: Event) -> bool:
    if isinstance(event, Message):
        return event.role in ("agent", "reasoning")
    return isinstance(event, Call) and not event.by_human


def hides_subagent(call: Call) -> bool:
    return Unseen(tools.SUBAGENT_WORK) in call.actions


def reveal_subagent(call: Call) -> None:
    """The subagent's own events are in the session, so the call hides nothing."""
    call.actions = [action for action in call.actions if action != Unseen(tools.SUBAGENT_WORK)]


def mark_not_run(call: Call) -> None:
    call.actions = [action for action in call.actions if not isinstance(action, Unseen)]
    for command in commands(call):
        tools.end_command(command, Ending("", outcome="not-run"))
    for edit in edits(call):
        edit.applied = False


def mark_denied(call: Call) -> None:
    mark_not_run(call)
    call.denied = True


def mark_outcome_unknown(call: Call) -> None:
    for command in commands(call):
        command.outcome, command.exit_code = "unknown", None
    for edit in edits(call):
        edit.applied = None


def mark_exit(command: Command, exit_code: int | None) -> None:
    """A status in a field of the record outranks one in the text, which the command could have printed."""
    if exit_code is not None:
        command.outcome, command.exit_code = "finished", exit_code


def take_plain_read(call: Call) -> None:
    """For programs whose read tool returns the file as it is, without line numbers."""
    if call.result is None or _DECORATED.match(call.result.text):
        return
    if tools.shows_whole_file(mapping(call.arguments), call.result.text, call.result.is_error):
        for action in call.actions:
            if isinstance(action, FileRead) and action.content is None:
                action.content = call.result.text


def label_calls(session: Session) -> None:
    """Sets what a call's name and result say about it in any form."""
    for call in session.calls():
        kind = tools.kind_of(call.name)
        if kind == "plan" or kind == "subagent":
            call.purpose = kind
        elif call.spawned:
            call.purpose = "subagent"
        if call.result and call.result.is_error is not False and endings.was_denied(call.result.text):
            call.denied |= all(command.outcome == "not-run" for command in commands(call))


def on_windows(session: Session) -> bool:
    return _WINDOWS_PATH.match(session.cwd or "") is not None


def use_powershell(session: Session) -> None:
    for call in session.calls():
        for command in commands(call):
            command.dialect = "powershell"


def notice_powershell(session: Session) -> None:
    """For agents that use whichever shell the machine has, and do not say which."""
    texts = (command.text for call in session.calls() for command in commands(call))
    if not (session.cwd or "").startswith("/") and any(map(_POWERSHELL.search, texts)):
        use_powershell(session)
