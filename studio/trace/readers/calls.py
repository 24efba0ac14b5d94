"""Corrections that a reader makes to a call, when its record says more than the result's text does."""

import re

from studio.model.session import Call, Command, FileEdit, FileRead, Unseen
from studio.trace.readers import tools
from studio.trace.readers.endings import Ending
from studio.trace.readers.values import mapping

_DECORATED = re.compile(r"\s*(?:<|\d{1,9}[.:|\t→])|$")


def commands(call: Call) -> list[Command]:
    return [action for action in call.actions if isinstance(action, Command)]


def edits(call: Call) -> list[FileEdit]:
    return [action for action in call.actions if isinstance(action, FileEdit)]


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
