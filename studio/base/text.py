"""Bytes to text, and text made safe to show."""

import codecs
import re
from collections.abc import Iterable, Sequence

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_MARKS = tuple(mark for mark, _ in _BOMS)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))")


def _wide_encoding(data: bytes) -> str | None:
    head = data[:512]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if odd > len(head) * 0.3 and even < len(head) * 0.05:
        return "utf-16-le"
    if even > len(head) * 0.3 and odd < len(head) * 0.05:
        return "utf-16-be"
    return None


def _declared_encoding(data: bytes) -> str | None:
    if data.startswith(_MARKS):
        return next(name for mark, name in _BOMS if data.startswith(mark))
    return _wide_encoding(data) if b"\0" in data[:512] else None


def is_text(data: bytes) -> bool:
    return b"\0" not in data[:4096] or _declared_encoding(data) is not None


def is_plain_text(data: bytes) -> bool:
    """A PDF can pass for text, but its words are not in it as they read."""
    return is_text(data) and not data.startswith(b"%PDF")


def decode(data: bytes) -> str:
    """Text as editors and shells save it, with `\\n` line ends: by BOM, NUL pattern, UTF-8, then cp1252."""
    if encoding := _declared_encoding(data):
        text = data.decode(encoding, "replace").lstrip("\ufeff")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("utf-8", "replace")
            # One torn character does not make a UTF-8 file cp1252.
            damaged = text.count("\ufffd")
            if len(text) - len(text.encode("ascii", "ignore")) - damaged < damaged:
                text = data.decode("cp1252", "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def split_lines(text: str) -> list[str]:
    """Physical lines. `str.splitlines` would also split on U+2028 and shift every citation."""
    lines = text.split("\n")
    return lines[:-1] if lines[-1] == "" else lines


def first_line(lines: list[str]) -> tuple[int, str]:
    """The number and text of the first line that is not blank."""
    return next(((number, line) for number, line in enumerate(lines, 1) if line.strip()), (1, ""))


def strip_escapes(text: str) -> str:
    """Program output without its colour and cursor codes."""
    return _ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Control characters spelled out, so that they cannot steer a terminal or break an encoder."""
    return _UNPRINTABLE.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def one_line(text: str) -> str:
    return " ".join(text.split())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Iterable[str], joint: str = "and") -> str:
    """As in `a, b and c`."""
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def first_few(words: Sequence[str], most: int) -> str:
    """As in `a, b and 7 more`."""
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")
