"""Works out which call each command and patch belongs to.

A direct call shares its id with its event. In code mode they share nothing, and a slow command's event lands
inside some later call.
"""

from studio.model.session import Action, Call, Command, Result, Span
from studio.trace.agents.codex.code_mode import CodeModeCall, is_same_work
from studio.trace.agents.codex.items import command_of
from studio.trace.readers import tools
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, edits
from studio.trace.readers.endings import Ending, was_denied
from studio.trace.readers.values import Json, first_string, identifier, mapping, mappings, string, text_of

_MOST_OPEN_SCRIPTS = 16


class ToolWork:
    def __init__(self, out: Builder) -> None:
        self.out = out
        self.cwd: str | None = None
        self.powershell = False
        self.typed: Call | None = None
        """The person's last command, if its event has come and its message has not."""
        self._scripts: list[CodeModeCall] = []
        self._logs_commands = False
        self._witnessed: dict[str, list[Action]] = {}
        self._overdue: dict[str, tuple[Command, Call]] = {}

    def start_script(self, call: Call, code: str) -> None:
        if len(self._scripts) >= _MOST_OPEN_SCRIPTS:
            self._close(self._scripts[0], call.span)
        self._scripts.append(CodeModeCall(call, code))

    def answer(self, call: Call, output: object, span: Span) -> None:
        text = text_of(output) or string(mapping(output).get("content"))
        cell = identifier(mapping(call.arguments).get("cell_id")) if call.name == "wait" else None
        script = next((each for each in self._scripts if each.call is call or (cell and each.cell == cell)), None)
        if script or (call.name == "exec" and isinstance(call.arguments, str)):
            call.result = Result(text=text, span=span)
        else:
            self.out.answer(call, text, span)
            call.actions = self._witnessed.pop(string(call.id), call.actions)
            self.localise(call)
            refused = any(command.outcome == "not-run" for command in commands(call))
            call.denied |= refused and was_denied(text.partition("Output:\n")[2])
        if script:
            script.hear([text_of(part) for part in mappings(output)] or [text])
            if script.state != "running":
                self._close(script, span)

    def close_scripts(self, span: Span) -> None:
        while self._scripts:
            self._close(self._scripts[0], span)

    def _close(self, script: CodeModeCall, span: Span) -> None:
        self._scripts.remove(script)
        for command in script.close(self.out, span, logs_commands=self._logs_commands):
            self._overdue[command.text.strip()] = (command, script.call)
        self.localise(script.call)

    def localise(self, call: Call) -> None:
        """The shell and the directory are the turn's, and a call does not repeat them."""
        moved = self.cwd if self.cwd != self.out.session.cwd else None
        given = mapping(call.arguments)
        names_its_shell = "shell" in given or isinstance(given.get("command"), list)
        for command in commands(call):
            command.cwd = tools.within(moved, command.cwd) if command.cwd else moved
            if self.powershell and command.span is None and not names_its_shell:
                command.dialect = "powershell"
        for edit in edits(call):
            edit.path = tools.within(moved, edit.path)

    def command_event(self, event: Json, span: Span) -> None:
        self._logs_commands = True
        command = command_of(event)
        if event.get("source") == "user_shell":
            self.typed = self.out.typed_command(command.text, span, Ending(command.output))
            self.typed.actions = [command]
        elif event.get("source") != "unified_exec_interaction":  # a poll, not another run
            command.span = span
            self.out.jobs.pop(string(event.get("process_id")), None)
            self.witness(event, tools.shell_actions(command), span)

    def witness(self, event: Json, actions: list[Action], span: Span) -> None:
        """Gives what an event shows to the call that caused it."""
        if not actions:
            return
        first, scripts = actions[0], self._scripts
        key = first_string(event, "call_id", "id")
        call = self.out.calls.get(key) if key else self._latest_asking_for(first)
        if call and all(script.call is not call for script in scripts):
            call.actions = self._witnessed[string(call.id)] = actions
        elif script := next((each for each in scripts if each.claims(first)), None) or self._computing():
            call = script.call
            script.witnessed += actions
        elif isinstance(first, Command) and first.text.strip() in self._overdue:
            early, call = self._overdue.pop(first.text.strip())
            call.actions = [first if action is early else action for action in call.actions]
        elif scripts:
            call = scripts[-1].call
            scripts[-1].witnessed += actions
        else:
            call = self._stray(event, actions, span)
        call.denied |= event.get("status") == "declined"
        self.repeats(call, span)

    def _latest_asking_for(self, action: Action) -> Call | None:
        """For an event that has no id."""
        for call in (each for each in self.out.session.events[:-10:-1] if isinstance(each, Call) and not each.echoes):
            if any(is_same_work(action, own) for own in tools.actions_for(call.name, call.arguments)):
                return call
        return None

    def _computing(self) -> CodeModeCall | None:
        return next((script for script in reversed(self._scripts) if script.computes_its_calls), None)

    def _stray(self, event: Json, actions: list[Action], span: Span) -> Call:
        """It ran, although no call in the log asks for it."""
        call = self.out.call(string(event.get("type")), event.get("command"), span)
        call.actions, call.may_repeat = actions, True
        call.result = Result(text="".join(command.output for command in commands(call)), span=span)
        return call

    def repeats(self, call: Call, span: Span) -> None:
        if span == call.span:
            return
        call.echoes.append(span)
        if call.result:
            call.result.echoes.append(span)
        else:
            self.out.echo("result", call.id, span)
