"""Names in the person's version that the model could not have known, and the files that define them."""

import builtins
import keyword
import re
from collections.abc import Iterator
from itertools import islice

from studio.anatomy.final import FinalFiles, NotRead
from studio.anatomy.hindsight import Correction
from studio.anatomy.segments import Segment, strings_in
from studio.base import limits

_PROSE = (".md", ".markdown", ".rst", ".txt", ".csv", ".log", ".jsonl")
_DECLARING = "def|class|function|fn|func|const|let|var|type|struct|enum|interface|trait|define"
_LANGUAGE = {
    *keyword.kwlist,
    *dir(builtins),
    *_DECLARING.split("|"),
    *("true", "false", "null", "nil", "undefined", "new", "this", "self", "void", "catch", "throw", "switch", "case"),
    *("export", "default", "public", "private", "static", "typeof", "mut", "pub"),
}
_NAME = re.compile(r"(?<!\w)[^\W\d]\w*")
_ESCAPE = re.compile(r"\\[nrt]")
_COMMENT_OR_STRING = re.compile(
    r"(?:#|(?<!\S)// )[^\n]*|/\*.*?(?:\*/|\Z)"
    r"|(?:\b[fFrRbBuU]{1,2})?(?:(\"\"\"|''').*?(?:\1|\Z)|([\"'`])(?:\\.|(?!\2)[^\\\n])*\2?)",
    re.DOTALL,
)
_INTERPOLATED = re.compile(r"\{([^{}]*)\}")
_DEFINITION = re.compile(
    rf"\b(?:{_DECLARING})[ \t]+(?:\([^()\n]{{0,80}}\) )?(\w+)|^(\w+)[ \t]*(?::[^=\n]{{1,80}})?=(?!=)"
    r"|^(?:[\w*]{1,40} +){1,4}\*?(\w+)\([^;\n]{0,200}\)[ \t]*\{",
    re.MULTILINE,
)
_LOCAL = re.compile(r"^[ \t]*(\w+)[ \t]*(?::[^=\n]{1,80})?=(?!=)|\b(?:for|as) (\w+)", re.MULTILINE)


def _code(text: str) -> str:
    """Without comments and strings, but with the expressions inside a formatted string."""
    return _COMMENT_OR_STRING.sub(lambda found: " ".join(["", *_INTERPOLATED.findall(found.group()), ""]), text)


def _captured(pattern: re.Pattern[str], text: str) -> set[str]:
    return {name for groups in pattern.findall(text) for name in groups if name}


def _texts(context: list[Segment]) -> Iterator[str]:
    for segment in context:
        if segment.call and segment.kind != "tool_result":
            yield from strings_in(segment.call.arguments)
        elif segment.text:
            yield segment.text


def unseen_identifiers(corrections: list[Correction], context: list[Segment]) -> list[str]:
    """Not the language's own words, nor names that the person's version itself introduces."""
    in_code = [each for each in corrections if not each.name.lower().endswith(_PROSE)]
    code = "\n".join(_code(each.corrected) for each in in_code)
    names = set(_NAME.findall(code)) - _LANGUAGE - _captured(_DEFINITION, code) - _captured(_LOCAL, code)
    for text in (*(each.original for each in in_code), *_texts(context)):
        if any(name in text for name in names):
            names -= {*_NAME.findall(text), *_NAME.findall(_ESCAPE.sub(" ", text))}
    return sorted(names)


def defining_files(names: list[str], final: FinalFiles) -> list[str]:
    found = []
    sources = (file for file in final.names() if not file.lower().endswith(_PROSE))
    for file in islice(sources, limits.SEARCHED_FILES) if names else ():
        try:
            text = final.read(file) or ""
        except NotRead:
            continue
        if any(name in text for name in names) and not _captured(_DEFINITION, text).isdisjoint(names):
            found.append(file)
    return sorted(found)
