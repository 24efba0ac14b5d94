"""Python source as people save it: made runnable, parsed and compared."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

from studio.base import limits
from studio.base.text import decode

_CODING_LINE = r"\A((?:[ \t\f]*(?:#[^\n]*)?\r?\n)??[ \t\f]*#[^\n]{0,200}?coding[:=][ \t]*)([-\w.]{1,40})"
_NO_MEANING = ("kind", "type_comment", "type_ignores")
_NEW_SYNTAX = {
    (3, 11): r"^\s*except\s*\*",
    # Type parameters, and an f-string whose braces hold its own kind of quote or a backslash.
    (3, 12): r"^\s*(?:type \w+ *[=\[]|(?:async )?(?:def|class) \w+\[)"
    r"""|(?i:\b(?:fr?|rf))(["'])(?:(?!\1).)*\{[^{}]*(?:\\[^{}]*|\1[^{}]*\1[^{}]*)\}.*\1""",
    (3, 13): r"^\s*(?:type|(?:async )?def|class) \w+\[[^\]]*=",
    (3, 14): r"""^\s*except [\w.]+(?:, *[\w.]+)+:|^[^"']*\b(?:tr?|rt)["']""",
}


class TooIntricate(Exception):
    """Source too long or too deeply nested to be analysed."""


def runnable(data: bytes) -> bytes:
    """The same source in UTF-8, whatever it was saved in. Line numbers do not move."""
    text = decode(data)
    if declared := re.match(_CODING_LINE, text[:1000]):
        try:
            as_declared = data.decode(declared[2])
        except (LookupError, ValueError):
            as_declared = ""
        # A declaration that cannot be read in its own encoding is left over from before the file was re-saved.
        if as_declared.startswith(text[:1]) and declared[2] in as_declared:
            text = as_declared.replace("\r\n", "\n")
        text = re.sub(_CODING_LINE, r"\1utf-8", text[:1000]) + text[1000:]
    return text.encode("utf-8", "replace")


@lru_cache(maxsize=32)
def parse(data: bytes) -> ast.Module:
    """Raises SyntaxError or TooIntricate. The tree is shared, so it must not be changed."""
    if len(data) > limits.PARSED_SOURCE_BYTES:
        raise TooIntricate
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(runnable(data))
    except (RecursionError, MemoryError):
        raise TooIntricate from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def too_new(data: bytes) -> int | None:
    """The line at which it stops being valid here, if that line has syntax that a later Python brought."""
    try:
        parse(data)
    except SyntaxError as error:
        line = "".join(decode(data).split("\n")[(error.lineno or 1) - 1 :][:1])[:300]
        later = (pattern for version, pattern in _NEW_SYNTAX.items() if version > sys.version_info)
        if not isinstance(error, IndentationError) and any(re.search(pattern, line) for pattern in later):
            return error.lineno
    except TooIntricate:
        pass
    return None


def is_remark(node: object) -> bool:
    """A docstring, or any other constant on a line of its own."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _meaning(tree: ast.AST) -> Iterator[tuple[str, int]]:
    """The tree in reading order, each piece with its line, less layout, comments and docstrings."""
    pending: list[tuple[object, int]] = [(tree, 1)]
    while pending:
        node, line = pending.pop()
        if isinstance(node, ast.AST):
            line = getattr(node, "lineno", line)
            yield type(node).__name__, line
            pending += [(getattr(node, name, None), line) for name in node._fields[::-1] if name not in _NO_MEANING]
        elif isinstance(node, list):
            items = [item for item in node if not is_remark(item)]
            last = getattr(items[-1], "end_lineno", line) if items else line
            pending += [(..., last), *((item, line) for item in reversed(items))]
        else:
            yield (hex(node) if type(node) is int else repr(node)), line


@lru_cache(maxsize=16)
def meaning(data: bytes) -> tuple[str, ...]:
    """Equal for two sources that are the same program. Raises as `parse` does."""
    return tuple(piece for piece, _ in _meaning(parse(data)))


def first_difference(ours: ast.AST, theirs: ast.AST) -> tuple[int, int] | None:
    """The line in each tree at which their meanings part."""
    for (piece, line), (other, other_line) in zip_longest(_meaning(ours), _meaning(theirs), fillvalue=("", 1)):
        if piece != other:
            return line, other_line
    return None
