"""Feeds a session's calls through the workspace, in order."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from studio.base.text import strip_escapes
from studio.model.session import Call, Command, FileEdit, FileRead, Note, Session, Span, Unseen
from studio.trace.events import EVERYTHING, Kind, Words
from studio.trace.replay.interpreter import Interpreter
from studio.trace.replay.invocation import Argument, Context
from studio.trace.replay.mentions import spelled_in
from studio.trace.replay.model import CommandOutput, Doubt, Timeline
from studio.trace.replay.paths import UNKNOWN_ROOT, named_directory, resolve
from studio.trace.replay.workspace import Workspace

_SHOWS_ONE_FILE = re.compile(r"""cat (?:-- )?(?:([\w./~-]+)|"([^"$`]+)"|'([^']+)')""")


class _Replay:
    def __init__(self, session: Session, workspace: Workspace) -> None:
        self.session, self.workspace, self.root = session, workspace, workspace.timeline.root
        self.shell_directories: dict[str | None, str | None] = {}
        self.exported: dict[str, Argument] = {}

    def call(self, call: Call) -> None:
        # A script may have done other steps before one was refused.
        for index, action in enumerate(() if call.denied and not call.inner else call.actions):
            if index and not (isinstance(action, FileEdit) and isinstance(call.actions[index - 1], FileEdit)):
                self.workspace.next_step()
            if isinstance(action, Command):
                self.command(action, call)
            elif isinstance(action, FileEdit):
                self.edit(action, call)
            elif isinstance(action, FileRead):
                self.read(action, call)
            else:
                self.unseen(action, call.span, call)

    def unseen(self, unseen: Unseen, span: Span, call: Call | None = None) -> None:
        hidden: frozenset[Kind] = EVERYTHING if unseen.may_talk else frozenset()
        if call is None or call.purpose == "subagent":
            hidden |= {"call", "read", "denial", "plan", "subagent"}
        doubt = Doubt(unseen.what, span, 0, unseen.may_run, unseen.may_edit, hidden, call=call)
        if unseen.in_view and call:
            asked = f"{call.name} {json.dumps(call.arguments, default=str, ensure_ascii=False)}".replace("\\n", " ")
            # The two runs of a task with a check may lie in anything that can run a program.
            self.workspace.doubt(spelled_in(replace(doubt, may_run=bool(self.workspace.names)), asked))
            return
        if unseen.paths is None or unseen.may_talk:
            self.workspace.doubt(doubt)
            return
        if unseen.may_run:
            self.workspace.doubt(replace(doubt, may_edit=False))
        places = tuple(filter(None, (resolve(self.root, path) for path in unseen.paths)))
        self.workspace.doubt(replace(doubt, may_run=False, places=places, by_program=True, may_stray=True))

    def edit(self, edit: FileEdit, call: Call) -> None:
        path = resolve(self.root, edit.path)
        if edit.applied is False:
            return
        if path and edit.path:
            self.workspace.apply(edit, path, resolve(self.root, edit.moved_to), call, "tool")
        else:
            self.workspace.doubt(Doubt("an edit to a file that is not named", call.span, 0, call=call))

    def read(self, read: FileRead, call: Call) -> None:
        path = resolve(self.root, read.path)
        if path and not (call.result and call.result.is_error):
            self.workspace.look(path, call, certain=call.result is not None)
        saved = self.workspace.get(path).output_of
        if saved and call.result:
            output = CommandOutput(call, call.result.span, call.result.text, read.content is not None, list(saved))
            self.workspace.timeline.outputs.append(output)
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

    def is_blanked(self, directory: str) -> bool:
        if directory == self.session.cwd:
            return named_directory(directory) != self.root
        return named_directory(directory) is None and "redacted" in directory.lower()

    def chooses_blanked_directory(self, call: Call) -> bool:
        given = call.arguments.values() if isinstance(call.arguments, dict) else ()
        places = (each.cwd for each in call.actions if isinstance(each, Command) and each.cwd)
        return any(place in given and named_directory(place) is None and self.is_blanked(place) for place in places)

    @cached_property
    def most_calls_choose_one(self) -> bool:
        """Some agents name the session's own directory in every call."""
        calls = [call for call in self.session.calls() if any(isinstance(each, Command) for each in call.actions)]
        return 2 * sum(map(self.chooses_blanked_directory, calls)) > len(calls)

    def command(self, command: Command, call: Call) -> None:
        if command.outcome == "not-run":
            return
        if command.cwd and self.is_blanked(command.cwd):
            command = replace(command, cwd=None)
        carried = command.cwd is None and command.persistent_shell
        cwd = self.shell_directories.get(call.subagent, self.root) if carried else self.start_of(command)
        if self.chooses_blanked_directory(call) and not self.most_calls_choose_one:
            cwd = None  # It was sent somewhere else than the others, and the log no longer says where.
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
        self.workspace.timeline.outputs.append(
            CommandOutput(call, span, command.output, complete, executions, list(stream.literals), stream.foreign)
        )
        shown = _SHOWS_ONE_FILE.fullmatch(command.text.strip())
        verbatim = complete and not command.mixed and not self.session.hand_copied
        if shown and verbatim and command.output and not command.exit_code:
            path = resolve(cwd, shown[shown.lastindex or 1])
            if path and not executions and not self.has_more_than_the_file(command, call, path):
                self.workspace.observe(path, command.output, call)

    def has_more_than_the_file(self, command: Command, call: Call, path: str) -> bool:
        """A shell that complains as it starts puts the same lines above the output of every command."""
        above, file, _ = command.output.partition((self.workspace.get(path).text or "").strip() or "\0")
        others = (each for other in self.session.calls() if other is not call for each in other.actions)
        outputs = (each.output for each in others if isinstance(each, Command) and each.text != command.text)
        is_repeated = file and above.strip() and any(strip_escapes(text).startswith(above.rstrip()) for text in outputs)
        return bool(is_repeated) or command.output.startswith("cat: ")


def replay(
    session: Session,
    starters: Mapping[str, str] | None = None,
    root: str | None = None,
    *,
    project: str | None = None,
    template: Mapping[str, str] | None = None,
    test_commands: Sequence[Words] = (),
    trust_cwd: bool = True,
) -> Timeline:
    """`starters` are presumed to be what files of those names held at first, wherever they lie, and `template`
    what the files in the folder `project` held. `root` stands in for a directory that the log does not give,
    or gives wrongly.
    """
    directory = (trust_cwd and named_directory(session.cwd)) or resolve(UNKNOWN_ROOT, root or ".") or UNKNOWN_ROOT
    project = project or directory
    presumed = {f"{project}/{name}": text for name, text in (template or {}).items()}
    timeline = Timeline(directory, starters or {}, template=presumed, project=project)
    workspace = Workspace(timeline, session.keeps_white_space, test_commands)
    player = _Replay(session, workspace)
    for event in session.events:
        workspace.tick()
        timeline.event_moments.append(workspace.next_step())
        if isinstance(event, Note) and event.unseen:
            player.unseen(event.unseen, event.span)
        elif isinstance(event, Call):
            player.call(event)
    timeline.end = workspace.moment
    return timeline
