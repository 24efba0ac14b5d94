"""Finds the tool calls in a code-mode script. It reads literals and constants, and never runs anything."""

import re
from dataclasses import dataclass, field
from typing import Any

from studio.base import limits

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`\\]*(?:\\.[^`\\]*)*`?"""
    r"""|[\w$]+|=>|&&|\|\||\?\?|\?\.|[=!]==?|\S""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_SUBSTITUTION = re.compile(r"(?<!\\)\$\{([^{}]{0,200})\}")
_BRANCHES = {"if", "for", "while", "switch", "try", "function", "=>", "&&", "||", "?", "return", "exit"}
_DEEPEST = 20


@dataclass(slots=True)
class ScriptCall:
    tool: str
    argument: Any
    """`None`, or `None` in a member, where the script computes it."""
    certain: bool
    """No branch or loop comes before it, so it ran exactly once unless an earlier step failed."""


@dataclass(slots=True)
class ParsedScript:
    steps: list[ScriptCall] = field(default_factory=list)
    own_words: list[str] = field(default_factory=list)
    """Strings that no tool was given, and that the script may have printed itself."""


def parse_script(code: str) -> ParsedScript:
    if len(code) > limits.SHELL_COMMAND_BYTES:
        return ParsedScript([ScriptCall("exec", None, certain=False)])
    return _Parser(code).parse()


class _Parser:
    def __init__(self, code: str) -> None:
        self.tokens = [token for token in _TOKEN.findall(code) if not token.startswith(("//", "/*"))]
        self.position = 0
        self.constants: dict[str, Any] = {}

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead] if self.position + ahead < len(self.tokens) else ""

    def parse(self) -> ParsedScript:
        script, certain = ParsedScript(), True
        while token := self.peek():
            start = self.position
            if token == "tools":
                named = self.peek(1) == "." and self.peek(3) == "("
                tool = self.peek(2) if named else "exec"
                self.position += 4 if named else 1
                script.steps.append(ScriptCall(tool, self.value(0) if named else None, certain))
            elif self.peek(1) == "=" and token.isidentifier():
                self.position += 2
                value = self.value(0)
                self.constants[token] = value if certain and token not in self.constants else None
                script.own_words += [value] if isinstance(value, str) else []
            elif token in self.constants and (self.peek(1), self.peek(2)) == ("+", "="):
                self.constants[token] = None
            elif token[0] in "\"'`":
                script.own_words += [_unescape(part) for part in _SUBSTITUTION.split(token[1:-1])[::2]]
            certain = certain and token not in _BRANCHES
            self.position = max(self.position, start + 1)
        given = repr([step.argument for step in script.steps])
        script.own_words = [words for words in script.own_words[:200] if repr(words)[1:-1] not in given]
        return script

    def value(self, depth: int) -> Any:
        """A literal, a constant, or strings joined with `+`. Stops, with `None`, at anything else."""
        value = self.term(depth)
        while self.peek() == "+":
            self.position += 1
            more = self.term(depth)
            value = _bounded(value + more) if isinstance(value, str) and isinstance(more, str) else None
        return None if self.peek() in (".", "(", "[", "?", "?.", "??", "||") else value

    def term(self, depth: int) -> Any:
        token = self.peek()
        if token == "{" and depth < _DEEPEST:
            return self.members(depth)
        if token == "String" and self.peek(2) == "raw" and self.peek(3).startswith("`"):
            self.position += 4
            raw = self.peek(-1)[1:-1]
            return None if "${" in raw else raw
        if token[:1] in ('"', "'", "`"):
            self.position += 1
            return self.template(token[1:-1]) if token[0] == "`" else _unescape(token[1:-1])
        if token in self.constants or (token.isascii() and token.isdigit() and len(token) < 16):
            self.position += 1
            return self.constants[token] if token in self.constants else int(token)
        return None

    def template(self, body: str) -> str | None:
        pieces = _SUBSTITUTION.split(body)
        values = [
            self.constants.get(piece.strip()) if odd % 2 else _unescape(piece) for odd, piece in enumerate(pieces)
        ]
        texts = [value for value in values if isinstance(value, str)]
        known = len(texts) == len(values) and sum(map(len, texts)) <= limits.SHELL_COMMAND_BYTES
        return "".join(texts) if known else None

    def members(self, depth: int) -> dict[str, Any] | None:
        found: dict[str, Any] = {}
        self.position += 1
        while (key := self.peek().strip("\"'")).isidentifier():
            self.position += 1
            if self.peek() == ":":
                self.position += 1
                found[key] = self.value(depth + 1)
                self.skip_expression()
            else:
                found[key] = self.constants.get(key)
            self.position += self.peek() == ","
        if self.peek() != "}":
            return None
        self.position += 1
        return found

    def skip_expression(self) -> None:
        """To the end of a member, or to a tool call inside it, which must not be missed."""
        depth = 0
        while (token := self.peek()) and token != "tools" and (depth or token not in (",", "}")):
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            self.position += 1


def _bounded(text: str) -> str | None:
    return text if len(text) <= limits.SHELL_COMMAND_BYTES else None


def _unescape(body: str) -> str:
    def character(found: re.Match[str]) -> str:
        digits = found[1] or found[2] or found[3]
        return chr(int(digits, 16)) if digits else _ESCAPED.get(found[4], found[4])

    return _ESCAPE.sub(character, body)
