"""What a student quotes, and whether a text holds it, whatever the escaping, quote marks or ellipses."""

import re
from functools import lru_cache
from itertools import pairwise

from studio.base.text import strip_escapes

QUOTED = re.compile(
    r"``(.{1,600}?)``|`([^`]{1,600})`|\"([^\"`]{1,600})\"|[“„«「]((?:“[^“”]{0,80}”|[^“”«»「」`]){1,600})[”“»」]|(?<![\w(])'(\w[^'`\"]{8,300})'(?!\w)"
)
_MARKS = re.compile("[`\"“„«「']")
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?|\[redacted[^\]]{0,40}\]| / |[⏎↵]")
_UNICODE_ESCAPE = re.compile(r"\\{1,4}u([0-9a-f]{4})")
_BREAK_ESCAPE = re.compile(r"\\{1,8}[nrt]")
_ALIKE = [*((mark, '"') for mark in "‘’“”"), ("–", "-"), ("—", "-"), ("│", "")]
_EXIT_CODE = re.compile(
    r"(?:exit(?:ed|s)?|return(?=_?code)|(?<!\w)rc)[\W_]{0,4}(?:(?:code|status|with|of|was|is)\W{0,5}){0,3}(\d{1,3})(?![\w.]\w)"
)
_WORD = re.compile(r"\w+")


def squash(text: str) -> str:
    """A form in which two spellings of the same text are equal."""
    text = strip_escapes(text).lower()
    if "\\" in text:
        text = _BREAK_ESCAPE.sub("", _UNICODE_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))
    text = "".join(text.split())
    for mark, alike in () if text.isascii() else _ALIKE:
        text = text.replace(mark, alike)
    return text.replace("'", '"').replace("\\", "").replace("`", "").replace("*", "")


@lru_cache(maxsize=1024)  # Several questions are asked of each cell.
def _taken_apart(text: str) -> tuple[tuple[str, ...], str]:
    found = []

    def take(match: re.Match[str]) -> str:
        if _WORD.search(quoted := match[match.lastindex or 0]):
            found.append(quoted.strip().rstrip(".,;") or quoted)
        return "\0" * len(match[0])

    rest = QUOTED.sub(take, text) if _MARKS.search(text) else text
    return tuple(found), rest


def quotations(text: str) -> tuple[str, ...]:
    return _taken_apart(text)[0]


def unquoted(text: str) -> str:
    """The writer's own words. Offsets do not move."""
    return _taken_apart(text)[1]


@lru_cache(maxsize=256)  # A quotation is looked for in many places.
def _parts(quotation: str) -> list[str]:
    return [squash(part) for part in _ELLIPSIS.split(quotation.lower())]


def holds(squashed: str, quotation: str) -> bool:
    position = 0
    for part in _parts(quotation):
        position = squashed.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return True


def holds_words(squashed: str, quotation: str) -> bool:
    """The same words in the same order, close together: a quotation with a word or some punctuation dropped."""
    words = _WORD.findall(_BREAK_ESCAPE.sub(" ", quotation.lower()))
    if len(words) < 2 or " " not in quotation.replace('" "', "").replace("' '", ""):
        return False
    position = squashed.find(words[0])
    for previous, word in pairwise(words):
        if position < 0:
            break
        position = squashed.find(word, position + len(previous), position + len(previous) + len(word) + 100)
    return position >= 0


def exit_codes(low: str) -> set[int]:
    return {int(code) for code in _EXIT_CODE.findall(low)} if "exit" in low or "rc" in low or "code" in low else set()


def without_exit_codes(text: str) -> str:
    return _EXIT_CODE.sub(" ", text.lower())


def is_only_an_exit_code(quotation: str) -> bool:
    return len(quotation) < 30 and bool(exit_codes(quotation.lower())) and len(_WORD.findall(quotation)) <= 4
