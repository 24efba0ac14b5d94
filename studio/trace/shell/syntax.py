"""The shape of a parsed command, the same for every shell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class NotUnderstood(Exception):
    """Syntax whose effect we would only be guessing at."""


class Chars(NamedTuple):
    text: str
    quoted: bool = True


class Variable(NamedTuple):
    name: str


class Substitution(NamedTuple):
    script: "Script"


Word = tuple[Chars | Variable | Substitution, ...]
UNKNOWABLE = Variable("")
EXIT_STATUS = Variable("?")


class Redirect(NamedTuple):
    kind: Literal["out", "err", "both", "err-to-out", "in", "here", "argument"]
    target: Word = ()
    append: bool = False


@dataclass(slots=True)
class Simple:
    words: list[Word] = field(default_factory=list)
    assignments: list[tuple[str, Word]] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Compound:
    script: "Script"
    kind: Literal["group", "subshell", "conditional"]
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Loop:
    variable: str
    values: list[Word]
    script: "Script"
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Choice:
    condition: "Script"
    then: "Script"
    otherwise: "Script" = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Function:
    """Its definition, which runs nothing."""

    name: str
    script: "Script"
    redirects: list[Redirect] = field(default_factory=list)


Stage = Simple | Compound | Loop | Choice | Function
Operator = Literal[";", "&&", "||", "|", "!"]
Token = Stage | Redirect | Operator


@dataclass(slots=True)
class Pipeline:
    after: Literal[";", "&&", "||"]
    """How it is joined to the pipeline before it."""
    stages: list[Stage] = field(default_factory=list)
    negated: bool = False


Script = list[Pipeline]


def status_test(wants_success: bool) -> Script:
    """The condition that the command before succeeded, or that it failed."""
    return [Pipeline(";", [Simple([(EXIT_STATUS,)])], negated=not wants_success)]


def commands_in(script: Script) -> Iterator[Simple]:
    for stage in (stage for pipeline in script for stage in pipeline.stages):
        if isinstance(stage, Simple):
            yield stage
        elif isinstance(stage, Choice):
            yield from commands_in([*stage.condition, *stage.then, *stage.otherwise])
        else:
            yield from commands_in(stage.script)


def assemble(tokens: Iterable[Token]) -> Script:
    """Groups a flat run of commands and operators by the shell's own precedence."""
    script = [Pipeline(";")]
    piped = False
    for token in tokens:
        current = script[-1]
        if isinstance(token, Redirect):
            if piped or not current.stages:
                current.stages.append(Simple())
            if token.kind != "argument":
                current.stages[-1].redirects.append(token)
            elif isinstance(current.stages[-1], Simple):
                current.stages[-1].words.append(token.target)
        elif not isinstance(token, str):
            if current.stages and not piped:
                script.append(Pipeline(";"))
            script[-1].stages.append(token)
        elif token == "!":
            current.negated = True
        elif token != "|" and current.stages and not piped:
            script.append(Pipeline(token))
        piped = token == "|" or (piped and token == ";")
    return [pipeline for pipeline in script if pipeline.stages]
