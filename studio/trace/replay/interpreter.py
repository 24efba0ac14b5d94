"""Walks a parsed command as a shell would, with "perhaps" wherever a condition's result is not known."""

import re
from dataclasses import replace

from studio.trace.replay import programs
from studio.trace.replay.clues import Clues
from studio.trace.replay.expansion import expanded, known_parts
from studio.trace.replay.file_commands import cut_down, save
from studio.trace.replay.invocation import Argument, Context, Invocation, Stream
from studio.trace.replay.model import Doubt, Execution
from studio.trace.replay.paths import ARBITRARY, HOME, resolve, without_redactions
from studio.trace.shell import parse_command
from studio.trace.shell.syntax import (
    EXIT_STATUS,
    Chars,
    Choice,
    Compound,
    Function,
    Loop,
    Pipeline,
    Redirect,
    Script,
    Simple,
    Stage,
    Variable,
    Word,
)

_MOST_NESTED_SHELLS = 4
_MOST_STEPS = 2_000
_MOST_ARGUMENTS = 1_000
_LONGEST_VALUE = 1_000_000
# PowerShell reads a whole line before it runs any of it, and version 5 has no `&&`. A script's error names the script.
_NOT_POWERSHELL = re.compile(r"(?m)CategoryInfo +: ParserError|^ParserError: *$")
_PRESET = {"HOME": HOME, "USERPROFILE": HOME, "RANDOM": ARBITRARY, "$": ARBITRARY}
_PRESET |= dict.fromkeys(["TMPDIR", "TEMP", "TMP"], "/tmp")


class _TooLong(Exception):
    pass


class Interpreter:
    """Replays one tool call's command line."""

    def __init__(self) -> None:
        self.steps = 0
        self.aside = Stream("")
        """Output that reaches the screen by way of standard error or a variable."""
        self.latest: tuple[Execution, ...] = ()
        """The executions that `$?` speaks of."""
        self.latest_succeeded: bool | None = None
        self.functions: dict[str, Script] = {}
        self.clues: Clues

    def run(self, context: Context) -> Stream:
        whole, command = self._invocation(context), context.command
        if not command.text.strip():
            call = context.call
            context.workspace.doubt(Doubt("a command that is not shown", call.span, 0, may_run=True, call=call))
            execution = whole.start(irregular="is not shown")
            execution.exit_code = command.exit_code
            return Stream(executions=(execution,))
        context.ends_well = command.exit_code == 0 and command.outcome == "finished"
        try:
            stream = self._nested(whole, command.text, command.dialect == "powershell", own=True)
            latest = self.latest
            for trap in list(context.at_exit):
                stream = stream.then(self._nested(trap, trap.arguments[0] or "", powershell=False))
            self.latest = latest
        except (_TooLong, RecursionError):
            stream = whole.not_parsed()
        for execution in self.latest if not context.may_have_exited else ():
            # A link of `a && b` that may have been skipped does not own the status.
            if execution.certain or not execution.runner:
                execution.exit_code, execution.status_shown = command.exit_code, True
        return self.aside.then(stream)

    def _invocation(self, context: Context, stdin: Stream | None = None) -> Invocation:
        return Invocation(context, "", [], context.variables, stdin, self._nested, programs.dispatch)

    def _nested(self, run: Invocation, text: str, powershell: bool, own: bool = False) -> Stream:
        output = run.context.command.output
        if powershell and run.context.command.exit_code and _NOT_POWERSHELL.search(output) and ".ps1:" not in output:
            return Stream(None, False)
        script = parse_command(without_redactions(text), powershell)
        if script is None or run.context.depth > _MOST_NESTED_SHELLS:
            return run.not_parsed()
        if own:
            self.clues = Clues(script, run.context.command, run.workspace.test_commands)
            return self._script(script, run.context)
        inner = replace(_subshell(run.context), variables=dict(run.environment), stops_on_error=run.has("-e"))
        return self._script(script, inner)

    def _script(self, script: Script, context: Context, stdin: Stream | None = None) -> Stream:
        stream, certain, ends_well = Stream(""), context.certain, context.ends_well
        shown, succeeded = self.clues.about(script, ends_well)
        last_shown = max((index for index, ran in enumerate(shown) if ran), default=-1)
        for index, pipeline in enumerate(script):
            before = stream.succeeded
            if pipeline.after != ";":
                self._mark_status_shown()
                if shown[index] is not None and pipeline.after == "&&":
                    before = stream.succeeded = shown[index]
                    self._set_status(0 if before else 1, only_tests=True)
            if context.exited or (pipeline.after, before) in (("&&", False), ("||", True)):
                continue
            context.may_have_exited &= index > last_shown
            perhaps = pipeline.after != ";" and before is None
            may_have_left = context.may_have_exited or context.may_have_jumped
            context.certain = bool(shown[index]) or (certain and not perhaps and not may_have_left)
            stops = context.stops_on_error and _ends_a_list(script, index)
            context.ends_well = succeeded[index] or (stops and ends_well and not perhaps)
            stream = stream.then(self._pipeline(pipeline, context, stdin))
            if context.ends_well:
                stream.succeeded = True
            elif stops and not ends_well and not stream.succeeded:
                context.may_have_exited = True
                context.exited = stream.succeeded is False and context.certain and index >= last_shown
            if perhaps and stream.succeeded is not (pipeline.after == "||"):
                stream.succeeded = None
            self.latest_succeeded = stream.succeeded if self.latest else None
        context.certain, context.ends_well = certain, ends_well
        return stream

    def _mark_status_shown(self) -> None:
        for execution in self.latest:
            execution.status_shown = True

    def _set_status(self, status: int, only_tests: bool = False) -> None:
        for execution in self.latest:
            if execution.certain and execution.exit_code is None and (execution.runner or not only_tests):
                execution.exit_code = status

    def _pipeline(self, pipeline: Pipeline, context: Context, stdin: Stream | None) -> Stream:
        stream = Stream("")
        ends_well = context.ends_well and not pipeline.negated
        launches, feeder = context.workspace.timeline.launches, None
        for stage in pipeline.stages:
            first_new = len(launches)
            alone = len(pipeline.stages) == 1
            context.ends_well = ends_well and (stage is pipeline.stages[-1] or context.pipes_fail)
            so_far = stream.succeeded
            stream = self._stage(stage, context if alone else _subshell(context), stdin)
            if context.pipes_fail and not so_far and stream.succeeded is not False:
                stream = replace(stream, succeeded=so_far)
            if own := [launch for launch in launches[first_new:] if launch.started_by is context.launch]:
                own[-1].fed_by, feeder = feeder or own[-1].fed_by, own[-1]
            lost = tuple(
                execution for execution in (stdin.executions if stdin else ()) if execution not in stream.executions
            )
            for execution in lost:
                execution.partial = True
            self.aside = self.aside.then(Stream("", executions=tuple(each for each in lost if not each.silenced)))
            stdin = stream
        context.ends_well = ends_well
        if pipeline.negated:
            self._mark_status_shown()
            self.latest = ()
            return replace(stream, succeeded=None if stream.succeeded is None else not stream.succeeded)
        return stream

    def _stage(self, stage: Stage, context: Context, stdin: Stream | None) -> Stream:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise _TooLong
        for redirect in stage.redirects:
            if redirect.kind == "here":
                text = self._value(redirect.target, context)
                stdin = Stream(text, literals=(text or known_parts(redirect.target),))
            elif redirect.kind == "in":
                path = resolve(context.cwd, self._value(redirect.target, context))
                stdin = Stream.of(self._invocation(context).read(path))
        cwd = context.cwd
        if isinstance(stage, Function):
            self.functions[stage.name] = stage.script
            # Whether it outlives the call depends on the agent, so a later `python` may be either.
            return self._invocation(context).not_understood() if programs.runs_code(stage.name) else Stream("")
        if isinstance(stage, Simple):
            stream = self._simple(stage, context, stdin)
        elif isinstance(stage, Choice):
            stream = self._choice(stage, context)
        else:
            stream = self._block(stage, context, stdin) if isinstance(stage, Compound) else self._loop(stage, context)
        if stream.succeeded and not stream.executions and _hides_complaint(stage):
            stream.succeeded = None
        return self._divert(stream, stage.redirects, replace(context, cwd=cwd)) if stage.redirects else stream

    def _choice(self, choice: Choice, context: Context) -> Stream:
        ends_well, stops = context.ends_well, context.stops_on_error
        context.ends_well = context.stops_on_error = False
        tested = self._script(choice.condition, context)
        context.ends_well, context.stops_on_error = ends_well, stops
        self._mark_status_shown()
        self.latest = ()
        shown = [self.clues.shows(branch) for branch in (choice.then, choice.otherwise)]
        taken = shown[0] if shown[0] != shown[1] else tested.succeeded
        if taken is not None:
            return tested.then(self._script(choice.then if taken else choice.otherwise, context))
        for branch in (choice.then, choice.otherwise):
            tested = tested.then(self._block(Compound(branch, "conditional"), context, None))
        return tested

    def _block(self, block: Compound, context: Context, stdin: Stream | None) -> Stream:
        if block.kind == "group":
            return self._script(block.script, context, stdin)
        inner = _subshell(context)
        if block.kind == "subshell":
            return self._script(block.script, inner, stdin)
        self._mark_status_shown()
        inner.certain = inner.ends_well = False
        stream = self._script(block.script, inner, stdin)
        context.may_have_exited |= inner.may_have_exited and not context.stops_on_error
        context.may_have_jumped |= inner.may_have_jumped
        context.cwd = context.cwd if inner.cwd == context.cwd else None
        changed = {name for name, value in inner.variables.items() if context.variables.get(name) != value}
        context.variables.update(dict.fromkeys(changed))
        self.latest = ()
        return replace(stream, text=None, succeeded=None)

    def _loop(self, loop: Loop, context: Context) -> Stream:
        stream, ends_well = Stream(""), context.ends_well
        values, jumped = self._arguments(loop.values, context), context.may_have_jumped
        for index, value in enumerate(values, 1):
            context.variables[loop.variable] = value
            context.ends_well = ends_well and (index == len(values) or context.stops_on_error)
            stream = stream.then(self._script(loop.script, context))
        context.may_have_jumped = jumped
        return stream

    def _call(self, script: Script, arguments: list[Argument], context: Context, stdin: Stream | None) -> Stream:
        jumped = context.may_have_jumped
        context.variables.update((str(number), value) for number, value in enumerate(arguments, 1))
        stream = self._script(script, context, stdin)
        context.may_have_jumped = jumped
        return stream

    def _simple(self, simple: Simple, context: Context, stdin: Stream | None) -> Stream:
        if simple.words == [(EXIT_STATUS,)]:
            return Stream("", self.latest_succeeded)
        if self.latest and (status := self.clues.echoed_status(simple)) is not None:
            self._set_status(status, only_tests=True)
        assigned = {name: self._value(word, context) for name, word in simple.assignments}
        words = self._arguments(simple.words, context)
        if words[:1] == [None]:
            words[0] = _interpreter_at_the_end(simple.words[0])
        if not words:
            context.variables.update(assigned)
        elif words[0] in self.functions:
            return self._call(self.functions[words[0]], words[1:], context, stdin)
        run = replace(self._invocation(context, stdin), environment=context.variables | assigned)
        first_new, steps = len(context.workspace.timeline.executions), self.steps
        stream = programs.launch(run, words)
        if stream.succeeded is None and any(execution.runner for execution in stream.executions):
            stream.succeeded = self.clues.tests_succeeded(simple)
        if not words and not assigned:
            self.latest = ()
        elif words and programs.program_name(words[0] or "") not in programs.SHELLS:
            # Where the program ran a command line of its own, its exit status is not that command's.
            self.latest = tuple(context.workspace.timeline.executions[first_new:][-1:]) if self.steps == steps else ()
        if None in words and not stream.executions:
            stream.literals += tuple(known_parts(word) for word in simple.words if known_parts(word) not in words)
        return stream

    def _divert(self, stream: Stream, redirects: list[Redirect], context: Context) -> Stream:
        """Applies output redirections, and returns what is left for a pipe or the screen."""
        run = self._invocation(context)
        out_gone, err_gone, traceable = False, False, True
        for redirect in redirects:
            if redirect.kind == "err-to-out":
                err_gone = out_gone
            elif redirect.kind in ("out", "err", "both"):
                path = run.path(target := self._value(redirect.target, context))
                if path in ("/dev/stdout", "/dev/stderr"):
                    continue
                if path is None and stream.executions:
                    # As in `> >(tee log)`: the output may still reach the screen.
                    cut_down(stream)
                    continue
                out_gone, err_gone = out_gone or redirect.kind != "err", err_gone or redirect.kind != "out"
                if target and self.clues.shell_refused(target):
                    return Stream("", False)
                content = replace(stream, text=None) if redirect.kind == "err" else stream
                save(run, path, content, redirect.append)
                traceable &= ARBITRARY not in (path or "")
        for execution in stream.executions:
            execution.partial |= out_gone or err_gone
            execution.saved |= out_gone
            execution.silenced |= out_gone and err_gone and traceable
        if out_gone:
            self.aside = self.aside.then(Stream("", executions=() if err_gone else stream.executions))
        return Stream("", stream.succeeded) if out_gone else stream

    def _value(self, word: Word, context: Context) -> Argument:
        pieces: list[Argument] = []
        for piece in word:
            if isinstance(piece, Chars):
                pieces.append(piece.text)
            elif isinstance(piece, Variable):
                if piece == EXIT_STATUS:
                    self._mark_status_shown()
                builtin = context.cwd if piece.name == "PWD" else _PRESET.get(piece.name)
                pieces.append(context.variables.get(piece.name, builtin))
            else:
                stream = self._script(piece.script, replace(_subshell(context), ends_well=False))
                self.aside = self.aside.then(cut_down(stream))
                pieces.append(stream.text and stream.text.rstrip("\n"))
        value = None if None in pieces else "".join(map(str, pieces))
        return value if value is None or len(value) < _LONGEST_VALUE else None

    def _arguments(self, words: list[Word], context: Context) -> list[Argument]:
        arguments: list[Argument] = []
        for word in words:
            arguments += expanded(word, self._value(word, context), context)
            if len(arguments) > _MOST_ARGUMENTS:
                raise _TooLong
        return arguments


def _interpreter_at_the_end(word: Word) -> Argument:
    """`$VIRTUAL_ENV/bin/python` is Python, wherever it lies."""
    pieces = [piece for piece in word if not isinstance(piece, Chars) or piece.text]
    end = pieces[-1].text if pieces and isinstance(pieces[-1], Chars) else ""
    return f"/{ARBITRARY}{end}" if re.search(r"[/\\]", end) and programs.runs_code(programs.program_name(end)) else None


def _ends_a_list(script: Script, index: int) -> bool:
    """`set -e` overlooks a failure that `&&`, `||` or `if` tests."""
    following = script[index + 1] if index + 1 < len(script) else None
    stage = following.stages[0] if following else None
    is_condition = isinstance(stage, Compound) and stage.kind == "conditional"
    return (following is None or following.after == ";") and not is_condition and not script[index].negated


def _hides_complaint(stage: Stage) -> bool:
    """Most programs are taken to have succeeded because the output holds no complaint of theirs."""
    kinds = {redirect.kind for redirect in stage.redirects}
    program = known_parts(stage.words[0]) if isinstance(stage, Simple) and stage.words else ""
    return program not in ("cd", "pushd") and bool(kinds & {"err", "both"} or {"out", "err-to-out"} <= kinds)


def _subshell(context: Context) -> Context:
    return replace(context, variables=dict(context.variables), earlier_directories=[], depth=context.depth + 1)
