"""Walks a parsed command as a shell would, with "perhaps" wherever a condition's result is not known."""

import posixpath
import re
from dataclasses import replace
from fnmatch import fnmatchcase

from studio.trace.replay import programs
from studio.trace.replay.file_commands import cut_down, save
from studio.trace.replay.invocation import Argument, Context, Invocation, Stream
from studio.trace.replay.model import Execution
from studio.trace.replay.paths import ARBITRARY, HOME, resolve, without_redactions
from studio.trace.shell import parse_command
from studio.trace.shell.syntax import (
    EXIT_STATUS,
    Block,
    Chars,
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

    def run(self, context: Context) -> Stream:
        whole = self._invocation(context)
        if not context.command.text.strip():
            context.workspace.doubt("a command that is not shown", context.call.span, may_run=True)
            execution = whole.start(irregular="is not shown")
            execution.exit_code = context.command.exit_code
            return Stream(executions=(execution,))
        try:
            stream = self._nested(whole, context.command.text, context.command.dialect == "powershell", own=True)
            latest = self.latest
            for trap in list(context.at_exit):
                stream = stream.then(self._nested(trap, trap.arguments[0] or "", powershell=False))
            self.latest = latest
        except (_TooLong, RecursionError):
            stream = whole.not_understood()
        for execution in self.latest:
            execution.exit_code, execution.status_shown = context.command.exit_code, True
        return self.aside.then(stream)

    def _invocation(self, context: Context, stdin: Stream | None = None) -> Invocation:
        return Invocation(context, "", [], context.variables, stdin, self._nested, programs.dispatch)

    def _nested(self, run: Invocation, text: str, powershell: bool, own: bool = False) -> Stream:
        script = parse_command(without_redactions(text), powershell)
        if script is None or run.context.depth > _MOST_NESTED_SHELLS:
            return run.not_understood()
        inner = replace(run.context, variables=dict(run.environment), depth=run.context.depth + 1)
        return self._script(script, run.context if own else inner, whole=own)

    def _script(self, script: Script, context: Context, stdin: Stream | None = None, whole: bool = False) -> Stream:
        stream, certain = Stream(""), context.certain
        # With exit status 0, every link of a closing `&&` chain ran.
        chain_start = max((index for index, link in enumerate(script) if link.after == ";"), default=0)
        vouched = whole and context.command.exit_code == 0 and context.command.outcome == "finished"
        vouched = vouched and all(link.after != "||" for link in script[chain_start:])
        for index, pipeline in enumerate(script):
            before = stream.succeeded
            if pipeline.after != ";":
                self._mark_status_shown()
                before = True if vouched and index > chain_start else before
            if context.exited or (pipeline.after, before) in (("&&", False), ("||", True)):
                continue
            perhaps = pipeline.after != ";" and before is None
            context.certain = certain and not perhaps
            stream = stream.then(self._pipeline(pipeline, context, stdin))
            if perhaps and stream.succeeded is not (pipeline.after == "||"):
                stream.succeeded = None
        context.certain = certain
        return stream

    def _mark_status_shown(self) -> None:
        for execution in self.latest:
            execution.status_shown = True

    def _pipeline(self, pipeline: Pipeline, context: Context, stdin: Stream | None) -> Stream:
        stream = Stream("")
        for stage in pipeline.stages:
            alone = len(pipeline.stages) == 1
            stream = self._stage(stage, context if alone else _subshell(context), stdin)
            lost = tuple(
                execution for execution in (stdin.executions if stdin else ()) if execution not in stream.executions
            )
            for execution in lost:
                execution.partial = True
            self.aside = self.aside.then(Stream("", executions=tuple(each for each in lost if not each.silenced)))
            stdin = stream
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
                stdin = Stream(text, literals=(text or _known_parts(redirect.target),))
            elif redirect.kind == "in":
                stdin = Stream.of(context.workspace.get(resolve(context.cwd, self._value(redirect.target, context))))
        cwd = context.cwd
        if isinstance(stage, Simple):
            stream = self._simple(stage, context, stdin)
        else:
            stream = self._block(stage, context, stdin) if isinstance(stage, Block) else self._loop(stage, context)
        return self._divert(stream, stage.redirects, replace(context, cwd=cwd)) if stage.redirects else stream

    def _block(self, block: Block, context: Context, stdin: Stream | None) -> Stream:
        if block.kind == "group":
            return self._script(block.script, context, stdin)
        inner = _subshell(context)
        if block.kind == "subshell":
            return self._script(block.script, inner, stdin)
        self._mark_status_shown()
        inner.certain = False
        stream = self._script(block.script, inner, stdin)
        context.cwd = context.cwd if inner.cwd == context.cwd else None
        changed = {name for name, value in inner.variables.items() if context.variables.get(name) != value}
        context.variables.update(dict.fromkeys(changed))
        self.latest = ()
        return replace(stream, text=None, succeeded=None)

    def _loop(self, loop: Loop, context: Context) -> Stream:
        stream = Stream("")
        for value in self._arguments(loop.values, context):
            context.variables[loop.variable] = value
            stream = stream.then(self._script(loop.script, context))
        return stream

    def _simple(self, simple: Simple, context: Context, stdin: Stream | None) -> Stream:
        assigned = {name: self._value(word, context) for name, word in simple.assignments}
        words = self._arguments(simple.words, context)
        if not words:
            context.variables.update(assigned)
        run = replace(self._invocation(context, stdin), environment=context.variables | assigned)
        first_new, steps = len(context.workspace.timeline.executions), self.steps
        stream = programs.launch(run, words)
        if words and programs.program_name(words[0] or "") not in programs.SHELLS:
            # Where the program ran a command line of its own, its exit status is not that command's.
            self.latest = tuple(context.workspace.timeline.executions[first_new:][-1:]) if self.steps == steps else ()
        if None in words and not stream.executions:
            stream.literals += tuple(_known_parts(word) for word in simple.words if _known_parts(word) not in words)
        return stream

    def _divert(self, stream: Stream, redirects: list[Redirect], context: Context) -> Stream:
        """Applies output redirections, and returns what is left for a pipe or the screen."""
        run = self._invocation(context)
        out_gone, err_gone, traceable = False, False, True
        for redirect in redirects:
            if redirect.kind == "err-to-out":
                err_gone = out_gone
            elif redirect.kind in ("out", "err", "both"):
                path = run.path(self._value(redirect.target, context))
                if path in ("/dev/stdout", "/dev/stderr"):
                    continue
                if path is None and stream.executions:
                    # As in `> >(tee log)`: the output may still reach the screen.
                    cut_down(stream)
                    continue
                out_gone, err_gone = out_gone or redirect.kind != "err", err_gone or redirect.kind != "out"
                content = replace(stream, text=None) if redirect.kind == "err" else stream
                save(run, path, content, redirect.append)
                traceable &= ARBITRARY not in (path or "")
        for execution in stream.executions:
            execution.partial |= out_gone or err_gone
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
                stream = self._script(piece.script, _subshell(context))
                self.aside = self.aside.then(cut_down(stream))
                pieces.append(stream.text and stream.text.rstrip("\n"))
        value = None if None in pieces else "".join(map(str, pieces))
        return value if value is None or len(value) < _LONGEST_VALUE else None

    def _arguments(self, words: list[Word], context: Context) -> list[Argument]:
        arguments: list[Argument] = []
        for word in words:
            value = self._value(word, context)
            bare = "".join(piece.text for piece in word if isinstance(piece, Chars) and not piece.quoted)
            if value is not None and re.search(r"\{.*,", bare[:500]):
                arguments.append(None)
            elif value is not None and re.search(r"[*?]", bare):
                arguments += _matching_files(value, context)
            else:
                arguments.append(value)
            if len(arguments) > _MOST_ARGUMENTS:
                raise _TooLong
        return arguments


def _subshell(context: Context) -> Context:
    return replace(context, variables=dict(context.variables), earlier_directories=[], depth=context.depth + 1)


def _known_parts(word: Word) -> str:
    return "".join(piece.text for piece in word if isinstance(piece, Chars))


def _matching_files(pattern: str, context: Context) -> list[Argument]:
    """A glob, over the files that the replay knows of."""
    path = resolve(context.cwd, pattern)
    if path is None or pattern.count("*") > 4:
        return [None]
    folder = context.cwd if "*" in posixpath.dirname(path) and context.cwd else posixpath.dirname(path)
    files = [file for file in context.workspace.below(folder) if fnmatchcase(file, path)]
    return [*(file for file in files if context.workspace.get(file).exists)] or [pattern]
