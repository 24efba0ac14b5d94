"""Feeds a session's calls through the workspace, in order."""

import re
from collections.abc import Mapping
from dataclasses import replace

from studio.base.text import strip_escapes
from studio.model.session import Call, Command, FileEdit, FileRead, Note, Session, Span, Unseen
from studio.trace.replay.interpreter import Interpreter
from studio.trace.replay.invocation import Argument, Context
from studio.trace.replay.model import Screen, Timeline
from studio.trace.replay.paths import UNKNOWN_ROOT, resolve
from studio.trace.replay.workspace import Workspace

_SHOWS_ONE_FILE = re.compile(r"""cat (?:-- )?(?:([\w./~-]+)|"([^"$`]+)"|'([^']+)')""")


class _Replay:
    def __init__(self, session: Session, workspace: Workspace) -> None:
        self.session, self.workspace, self.root = session, workspace, workspace.timeline.root
        self.shell_directories: dict[str | None, str | None] = {}
        self.exported: dict[str, Argument] = {}

    def call(self, call: Call) -> None:
        for action in call.actions:
            if isinstance(action, Command):
                self.command(action, call)
            elif isinstance(action, FileEdit):
                self.edit(action, call)
            elif isinstance(action, FileRead):
                self.read(action, call)
            else:
                self.unseen(action, call.span)

    def unseen(self, unseen: Unseen, span: Span) -> None:
        if unseen.may_run or unseen.may_edit:
            self.workspace.doubt(unseen.what, span, may_run=unseen.may_run, may_edit=unseen.may_edit)

    def edit(self, edit: FileEdit, call: Call) -> None:
        path = resolve(self.root, edit.path)
        if edit.applied is False:
            return
        if path and edit.path:
            self.workspace.apply(edit, path, resolve(self.root, edit.moved_to), call, "tool")
        else:
            self.workspace.doubt("an edit to a file that is not named", call.span)

    def read(self, read: FileRead, call: Call) -> None:
        path = resolve(self.root, read.path)
        saved = self.workspace.get(path).output_of
        if saved and call.result:
            screen = Screen(call, call.result.span, call.result.text, read.content is not None, list(saved))
            self.workspace.timeline.screens.append(screen)
        elif path and read.content is not None:
            self.workspace.observe(path, read.content, call)

    def start_of(self, command: Command) -> str | None:
        """Where the form hides it, a command that finds the session's directory by name started in the one above."""
        if self.session.hides_workdir and "No such file" not in command.output:
            name = re.escape(self.root.rpartition("/")[2])
            first = re.search(rf"""(\bcd ["']?(?:\./)?{name}(?![\w.-])|[ "'](?:\./)?{name}/)|\bcd """, command.text)
            if name and first and first[1]:
                return resolve(self.root, "..")
        return resolve(self.root, command.cwd or ".")

    def command(self, command: Command, call: Call) -> None:
        if command.outcome == "not-run":
            return
        carried = command.cwd is None and command.persistent_shell
        cwd = self.shell_directories.get(call.subagent, self.root) if carried else self.start_of(command)
        command = replace(command, output=strip_escapes(command.output))
        context = Context(
            self.workspace, call, command, cwd, dict(self.exported), certain=command.outcome == "finished"
        )
        stream = Interpreter().run(context)
        self.shell_directories[call.subagent] = context.cwd
        # Whether an export outlives its call depends on the agent, so a later call knows only that it might.
        self.exported = {name: None for name, value in context.variables.items() if value != ""}
        span = command.span or (call.result.span if call.result else call.span)
        complete = command.outcome == "finished" and not command.truncated
        executions = list(dict.fromkeys(stream.executions))
        self.workspace.timeline.screens.append(
            Screen(call, span, command.output, complete, executions, list(stream.literals), stream.foreign)
        )
        shown = _SHOWS_ONE_FILE.fullmatch(command.text.strip())
        verbatim = complete and not command.mixed and not self.session.hand_copied
        if shown and verbatim and command.output and not command.exit_code:
            path = resolve(cwd, shown[shown.lastindex or 1])
            if path and not executions and not command.output.startswith("cat: "):
                self.workspace.observe(path, command.output, call)


def replay(session: Session, starters: Mapping[str, str] | None = None, root: str | None = None) -> Timeline:
    """`starters` are presumed to be what files of those names held at first, wherever they lie.

    `root` stands in for the session's directory where the capture does not give it.
    """
    directory = resolve(UNKNOWN_ROOT, session.cwd or root or ".") or UNKNOWN_ROOT
    workspace = Workspace(directory, starters or {}, session.keeps_white_space)
    player = _Replay(session, workspace)
    for event in session.events:
        if isinstance(event, Note) and event.unseen:
            player.unseen(event.unseen, event.span)
        elif isinstance(event, Call):
            player.call(event)
    return workspace.timeline
