"""The ways in which students point into a log."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from studio.writeup.languages import END, LINE_AFTER, LINE_BEFORE, START, in_digits
from studio.writeup.quotations import QUOTED, unquoted

CitationKind = Literal["line", "request", "id", "call", "number"]

_FILE = r"[a-z0-9_./\\()-]{0,120}[a-z0-9_)]\.[a-z][a-z0-9]{1,5}"
_NUMBER = r"\d{1,7}(?![\da-z_%]|[.:/]\d)"
_DASH = r"(?: ?[-–—~～]{1,2} ?| ?\.\. ?| (?:to|through|thru|a|al|à|bis) |[到至])"
_RANGES = rf"{_NUMBER}(?:{_DASH}(?:(?:{LINE_BEFORE}) ?)?{_NUMBER})?"
# `3`, `3-5`, `3 to line 5`, `3, 5 and 8`; but not the 4 of "line 3, 4 cases".
_JOINER = r"(?:, and |[,，、] ?| (?:and|y|e|et|und|и) |[和与と]| ?[&+/] ?| ?(?:->|→) ?)"
_NUMBERS = rf"{_RANGES}(?:{_JOINER}(?:(?<=/)l)?{_RANGES}(?! (?!and|in|of|show|for|are|hold|y )[a-z])){{0,12}}"
_MARKS = r"[`*]{0,3}"  # Of code or of emphasis.
_NO_LOG = "source|code|diff|check|function|script|handout"
_CITATION = re.compile(
    rf"{START}(?<![/.\\-])(?<![a-z]['’])(?:(?:(?P<file>{_FILE}){_MARKS}"
    rf"(?:\s?[:：] ?l?|(?:\?plain=1)?#l|,? \(?(?:{LINE_BEFORE}) ?)"
    rf"|(?:{LINE_BEFORE})(?: nos?\.?| numbers?)?(?:\*\*)?:?(?:\*\*)? ?#?){_MARKS}(?P<line>{_NUMBERS})"
    rf"(?:{_MARKS} (?:of|in|del?|von|du) (?:the |my )?`?(?P<owner>{_FILE}|(?:{_NO_LOG}){END}))?"
    rf"|(?:(?P<holder>{_FILE})`? ?[的の]? ?)?第? ?"
    rf"(?P<counted>\d{{1,7}}(?:(?:{_DASH}|[,，、和])\d{{1,7}}){{0,12}}) ?(?:{LINE_AFTER})"
    rf"|(?:requests|reqs\.?) #?(?P<requests>{_NUMBER}(?:{_DASH}|, | and ){_NUMBER})"
    rf"|(?<!pull )(?<!merge )(?:request|req\.?|exchange) ?(?:no\.? |number )?#?"
    rf"(?P<request>{_NUMBER}(?:{_DASH}{_NUMBER})?)"
    r"|(?P<id>(?:call|toolu|tooluse|tool|msg|fc|item|prt)[_-](?=[a-z_-]{0,60}\d|[a-z0-9_-]{16})[a-z0-9_-]{1,80}(?:\.{3}|…)?[a-z0-9]{0,20}"
    r"|[a-z_]{2,40}(?:__|-)[a-z_]{0,40}\d{10}[a-z0-9_-]{0,40})"
    rf"|(?:tool )?call ?#?(?P<call>{_NUMBER}))"
)
_FILE_NAME = re.compile(_FILE)
_MAY_CITE = re.compile(r"[\d_](?:(?<!_)|[\w-]{16})")
_ADDRESS = re.compile(r"[a-z]{3,6}://\S{1,500}")
_LINKED_LINE = re.compile(r"(?<=/)[\w.-]{1,120}\.(?:jsonl|ndjson|log|txt)(?:\?plain=1)?#l\d.*")
_RANGE = re.compile(rf"(\d+)(?:{_DASH}[^\W\d]{{0,8}}[. ]{{0,2}}(\d+))?")
_BARE = re.compile(rf"(?<![\da-z_.:/-])(?:r|:)?({_NUMBER}(?:{_DASH}{_NUMBER})?)")
_FURTHER_LINE = re.compile(rf"(?:[,;→>] ?|\b(?:and|at|on|result|output):? )({_NUMBER}(?:{_DASH}{_NUMBER})?)(?! [a-z])")
_TOKEN = re.compile(r"(?:\.{3}|…)?(?=[\w:-]{0,40}\d)[\w:-]{6,80}(?:\.{3}|…)?", re.ASCII)
_SLASHED = re.compile(r"(?<=\d)/(?=\d)")
_NAMED_LOG = re.compile(r"(?i)^(?:log|rollout|session|capture|transcript)[: ](?=\d)")
_LOG_FILE = re.compile(r"\.(?:jsonl?|ndjson|txt|md|log|zstd?|gz)$")


class Citation(NamedTuple):
    kind: CitationKind
    """`call` counts calls from 1; `number` is bare, and may count lines, requests or calls."""
    text: str
    start: int
    first: int = 0
    last: int = 0
    file: str | None = None


def _ranges(kind: CitationKind, numbers: str, text: str, start: int, file: str | None = None) -> list[Citation]:
    citations = []
    for first, last in _RANGE.findall(numbers):
        # "138-47" is short for 138-147.
        last = first[: max(len(first) - len(last), 0)] + last
        low, high = sorted((int(first), int(last)))
        citations.append(Citation(kind, text, start, low, high, file))
    return citations


def _without_quotations(low: str) -> str:
    """A traceback's own "line 6" is not a citation, but a citation may be put in backticks."""

    def keep_citation(found: re.Match[str]) -> str:
        inner = found.group().strip("`\"'")
        is_citation = _CITATION.fullmatch(inner) or _TOKEN.fullmatch(inner) or _FILE_NAME.fullmatch(inner)
        is_number = found.group().startswith("`") and _RANGE.fullmatch(inner)
        return found.group() if is_citation or is_number else "\0" * len(found.group())

    def keep_linked_line(address: re.Match[str]) -> str:
        linked = _LINKED_LINE.search(address.group())
        return (linked.group() if linked else "").rjust(len(address.group()))

    return QUOTED.sub(keep_citation, _ADDRESS.sub(keep_linked_line, low) if "://" in low else low)


@lru_cache(maxsize=1024)  # Several criteria ask about the same sentence.
def find_citations(text: str) -> tuple[Citation, ...]:
    text = in_digits(text)
    low = text.lower().replace("i\u0307", "i")
    if not (_MAY_CITE.search(low) and _MAY_CITE.search(low := _without_quotations(low))):
        return ()
    citations: list[Citation] = []
    for found in _CITATION.finditer(low):
        written, start = (
            text[found.start() : found.end()].replace("`", "").replace("*", "").strip(" (（"),
            found.start(),
        )
        file = (found["file"] or found["owner"] or found["holder"] or "").lstrip("(") or None
        if numbers := found["line"] or found["counted"]:
            if not file or _LOG_FILE.search(file):
                citations += _ranges("line", numbers, written, start, file)
        elif found["id"]:
            citations.append(Citation("id", written, start))
        else:
            citations += _ranges("call" if found["call"] else "request", found[found.lastgroup or 0], written, start)
    return tuple(citations)


def find_location(text: str, column_name: str = "") -> list[Citation]:
    """A cell that holds nothing but a place may also give it as a bare number or an id of any shape."""
    text = _NAMED_LOG.sub("line ", _SLASHED.sub(", ", text))  # "rollout:14" and "lines 8/9".
    citations = list(find_citations(text))
    lines = [citation for citation in citations if citation.kind == "line"]
    if lines and lines[0].text != text:
        # In "line 14 (call), 17 (result)" the second number is a line too.
        rest = _CITATION.sub(lambda found: "\0" * len(found.group()), unquoted(text.lower()))
        for found in _FURTHER_LINE.finditer(rest, lines[0].start):
            citations += _ranges("line", found[1], found[1], found.start(), lines[0].file)
    if any(citation.kind != "call" for citation in citations):
        return citations
    counts_lines = "line" in column_name and not re.search("[a-z]", text.lower())
    for found in _BARE.finditer("" if citations else text.lower()):
        citations += _ranges("line" if counts_lines else "number", found[1], text, found.start())
    return citations or [Citation("id", found.group(), found.start()) for found in _TOKEN.finditer(text)]
