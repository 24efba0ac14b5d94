"""Finds API keys and tokens by their vendors' prefixes. Entropy tests would flag every id in a log."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_WORD = "[A-Za-z0-9_-]"
# Each pattern starts with a literal, which the regex engine finds quickly.
_PATTERNS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("API key", rf"sk-(?:(?:ant|proj|svcacct|admin|or)-{_WORD}{{20,400}}|[A-Za-z0-9]{{20,400}})"),
        ("Stripe key", r"k_live_(?<=[sr]k_live_)[A-Za-z0-9]{20,200}"),
        ("Groq key", r"gsk_[A-Za-z0-9]{32,200}"),
        ("xAI key", r"xai-[A-Za-z0-9]{32,200}"),
        ("Google key", rf"AIza{_WORD}{{30,60}}"),
        ("Google token", rf"ya29\.{_WORD}{{30,2000}}"),
        ("GitHub token", r"gh[pousr]_[A-Za-z0-9]{30,255}"),
        ("GitHub token", r"github_pat_[A-Za-z0-9_]{30,255}"),
        ("GitLab token", rf"glpat-{_WORD}{{20,200}}"),
        ("Hugging Face token", r"hf_[A-Za-z0-9]{30,200}"),
        ("npm token", r"npm_[A-Za-z0-9]{36}"),
        ("PyPI token", rf"pypi-AgE{_WORD}{{40,1000}}"),
        ("AWS key", r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9+/])"),
        ("Slack token", r"xox[abeprs]-[A-Za-z0-9-]{20,200}"),
        ("signed token", rf"eyJ{_WORD}{{10,500}}\.eyJ{_WORD}{{10,4000}}\.{_WORD}{{20,1000}}"),
        ("bearer token", r"Bearer (?!sk-|eyJ|gh[pousr]_)(?=[A-Za-z._-]{0,60}[0-9])[A-Za-z0-9._-]{32,2000}"),
    )
]
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:(?:\\{1,2}[rn]|\s){1,8}[A-Za-z0-9+/=]{16,4000}){1,200}"
)
_SHAPE = bytes(b" w"[re.fullmatch(rb"[A-Za-z0-9_.+/-]", bytes([byte])) is not None] for byte in range(256))
"""With `+` and `/`, base64 is one word and not hundreds."""
_SHORTEST_KEY = b"w" * 20
_LONGEST_LEAD = len("Bearer ")
_PLACEHOLDER = re.compile(r"(?i)example|redacted|placeholder|your[_-]?(?:api|key|token)|x{8}|0{12}|\*{4}")
_ESCAPE_BEFORE = re.compile(r"(?:\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9A-F]{2}|\[[0-9;]{0,4}m)$")
_BASE64_RUN = re.compile(r"[A-Za-z0-9+/_-]{48}$")


class Key(NamedTuple):
    kind: str
    start: int
    end: int


def _starts_a_word(text: str, start: int) -> bool:
    """`task-…` holds `sk-`, and a long base64 blob holds every prefix sooner or later."""
    before = text[max(0, start - 48) : start]
    if _ESCAPE_BEFORE.search(before):
        return True
    return not before[-1:].isalnum() and not _BASE64_RUN.search(before)


def _long_words(data: bytes) -> str:
    """Every key holds a long word. Those, each with what leads up to it, are a small part of a log."""
    shape, words, end = data.translate(_SHAPE) + b" ", [], 0
    while (start := shape.find(_SHORTEST_KEY, end)) >= 0:
        lead, end = max(start - _LONGEST_LEAD, 0), shape.find(b" ", start)
        words.append(data[lead:end])
    return b"\n".join(words).decode("latin-1")


def _possible(data: bytes) -> list[tuple[str, re.Pattern[str]]]:
    """The patterns that may match, given the text in any encoding that leaves ASCII as it is."""
    words = _long_words(data)
    found = [(kind, pattern) for kind, pattern in _PATTERNS if pattern.search(words)] if words else []
    return [*found, ("private key", _PRIVATE_KEY)] if b"PRIVATE KEY" in data else found


def may_hold_key(data: bytes) -> bool:
    """False for most files, which then need no decoding. UTF-16 and UTF-32 hide their words among NULs."""
    return b"\0" in data or bool(_possible(data))


def _matches(text: str) -> Iterator[Key]:
    for kind, pattern in _possible(text.encode("ascii", "replace")):
        for found in pattern.finditer(text):
            start = found.start() - (kind == "Stripe key")
            if _starts_a_word(text, start) and not _PLACEHOLDER.search(found.group()):
                yield Key(kind, start, found.end())


def find_keys(text: str) -> list[Key]:
    """Keys in order of position, none overlapping another."""
    keys: list[Key] = []
    for key in sorted(_matches(text), key=lambda key: (key.start, -key.end)):
        if not keys or key.start >= keys[-1].end:
            keys.append(key)
    return keys


def redact_keys(text: str) -> str:
    """Each key becomes a visible mark. Line numbers do not move."""
    pieces, position = [], 0
    for key in find_keys(text):
        pieces += [text[position : key.start], f"[REDACTED: {key.kind}]", "\n" * text.count("\n", key.start, key.end)]
        position = key.end
    return "".join([*pieces, text[position:]]) if pieces else text


def without_keys(data: T) -> T:
    """For JSON data on its way out. A .docx or a PDF kept its keys on the way in, and a program can print one."""
    stored = json.dumps(data)
    redacted = redact_keys(stored)
    return data if redacted is stored else json.loads(redacted)
