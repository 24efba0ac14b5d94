"""Quotations from a student's code."""

import re

from studio.base.text import clip, decode
from studio.model.verdict import Quote
from studio.submission.code_files import CodeFile

_QUOTE_WIDTH = 300


def line_of(data: bytes, line: int) -> str:
    lines = decode(data).split("\n", max(line, 1))
    return clip(lines[line - 1].strip(), _QUOTE_WIDTH) if 0 < line <= len(lines) else ""


def quote_line(file: CodeFile, line: int | None) -> Quote:
    text = line_of(file.data, line or 0)
    return Quote(file.path, line if text else None, text)


def quote_definition(file: CodeFile, function: str | None = None) -> Quote:
    """The line that defines `function`; failing that, the first definition or the first line of code."""
    text = file.text
    name = re.escape(function.rpartition(".")[2]) if function else r"\w+"
    found = re.search(rf"(?m)^[ \t]*(?:async )?(?:def|class) {name}\b", text) or re.search(r"(?m)^[^\s#]", text)
    return quote_line(file, text.count("\n", 0, found.start()) + 1 if found else 1)
