"""The commands that change the shell itself: its directory, its variables and how it ends."""

import posixpath
import re

from studio.trace.replay.invocation import Handler, Invocation, Stream
from studio.trace.replay.paths import HOME


def _cd_failed(run: Invocation, target: str) -> bool:
    command, named = run.context.command, re.escape(target)
    if "Cannot find path" in command.output:
        last = re.escape(posixpath.basename(target.replace("\\", "/").rstrip("/")))
        return bool(
            re.search(rf"(?i)(?:cd|location) ?:[^']{{0,300}}Cannot find path '[^']{{0,500}}{last}", command.output)
        )
    refusal = rf"(?im)cd: ?(?:\d+: )?(?:{named}: |(?:can't cd to|no such [a-z ]+:) {named}$)"
    if "cd:" in command.output and re.search(refusal, command.output):
        return True
    # `cd draft 2>/dev/null`, just in case, from inside the draft.
    tentative = not run.context.certain or re.search(rf"{named}[\"']? (?:2>|-ErrorAction)", command.text)
    return bool(tentative) and posixpath.normpath(target) == posixpath.basename(run.context.cwd or "")


def _change_directory(run: Invocation) -> Stream:
    context = run.context
    operands = [operand for operand in run.operands() if operand != "/d"]
    if run.program == "popd" or "-" in run.arguments:
        context.cwd = context.earlier_directories.pop() if context.earlier_directories else None
        return Stream("")
    # cmd takes a path with spaces unquoted.
    target = None if None in operands else " ".join(map(str, operands)) or HOME
    if target and _cd_failed(run, target):
        return Stream("", False)
    context.earlier_directories.append(context.cwd)
    context.cwd = run.path(target)
    return Stream("")


def _export(run: Invocation) -> Stream:
    """It may be cmd's `set NAME=value`, or have its assignment in quotes."""
    run.context.variables.update(run.environment)
    if run.program == "set":
        if "pipefail" in run.arguments:
            run.context.pipes_fail = "+o" not in run.arguments
        turned_on = run.has("-e") or "errexit" in run.arguments
        run.context.stops_on_error = turned_on or (run.context.stops_on_error and "+e" not in run.arguments)
    for name, equals, value in (word.partition("=") for word in run.arguments if word):
        if equals or run.program == "unset":
            run.context.variables[name] = value
    return Stream("")


def _exit(run: Invocation) -> Stream:
    context = run.context
    context.exited = context.certain
    # `… || exit 1` was not reached in a call that ended with status 0.
    ruled_out = context.command.exit_code == 0 and re.fullmatch(r"[1-9]\d*", str(next(iter(run.arguments), "")))
    context.may_have_exited |= not context.certain and not ruled_out
    return Stream("", None)


def _jump(run: Invocation) -> Stream:
    run.context.may_have_jumped = True
    return Stream("", None)


def _trap(run: Invocation) -> Stream:
    if len(run.arguments) < 2 or None in run.arguments or "EXIT" not in run.arguments:
        return run.not_understood()
    run.context.at_exit.append(run)
    return Stream("")


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(["cd", "pushd", "popd"], _change_directory),
    **dict.fromkeys(["export", "declare", "local", "readonly", "set", "unset"], _export),
    **dict.fromkeys(["break", "continue", "return"], _jump),
    "exit": _exit,
    "trap": _trap,
}
