"""The ways in which students point into a capture."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from studio.writeup.quotations import QUOTED, unquoted

Kind = Literal["line", "request", "id", "call", "seq", "number"]

_FILE = r"[\w./\\-]{0,120}\w\.[a-z][a-z0-9]{1,5}"
_NUMBER = r"\d{1,7}(?![\w%]|[.:/]\d)"
_DASH = r"(?: ?-{1,2} ?| ?\.\. ?| to | through | thru )"


def _numbers(again: str) -> str:
    """`3`, `3-5`, `3 to line 5`, `3, 5 and 8`; but not the 4 of "line 3, 4 cases"."""
    one = rf"{_NUMBER}(?:{_DASH}(?:{again} ?)?{_NUMBER})?"
    more = rf"(?:, and |, ?| and | ?[&+/] ?| ?(?:->|→) ?)(?:(?<=/)l)?{one}(?! (?!and|in|of|show|for|are|hold)[a-z])"
    return rf"{one}(?:{more}){{0,12}}"


_LINE_WORD = r"(?:lines?|lns?\.?|ll?\.?)"
_CITATION = re.compile(
    rf"(?<![\w/.\\-])(?:(?:(?P<file>{_FILE})`?(?:: ?l?|#l|,? \(?{_LINE_WORD} ?)"
    rf"|{_LINE_WORD}(?: nos?\.?| numbers?)?:? ?#?)"
    rf"(?P<line>{_numbers(_LINE_WORD)})"
    rf"(?: (?:of|in) (?:the |my )?`?(?P<owner>{_FILE}|source|code|diff|check|function|module|script|handout|prompt))?"
    rf"|(?:requests|reqs\.?) #?(?P<requests>{_NUMBER}(?:{_DASH}|, | and ){_NUMBER})"
    rf"|(?:request|req\.?|exchange) ?(?:no\.? |number )?#?(?P<request>{_NUMBER}(?:{_DASH}{_NUMBER})?)"
    r"|(?P<id>(?:call|toolu|tooluse|tool|msg|fc|item|prt)[_-](?=[\w-]{0,60}\d|[\w-]{16})[\w-]{1,80}(?:\.{3}|…)?\w{0,20}"
    r"|[a-z_]{2,40}(?:__|-)[a-z_]{0,40}\d{10}[\w-]{0,40}|[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f-]{4,23})"
    rf"|seq[ :=#]{{0,2}}(?P<seq>{_NUMBER}(?:{_DASH}{_NUMBER})?)"
    rf"|(?:tool )?call ?#?(?P<call>{_NUMBER}))"
)
_MAY_CITE = re.compile(r"\d|_\w{16}")
_RANGE = re.compile(rf"(\d+)(?:{_DASH}[a-z. ]{{0,6}}(\d+))?")
_BARE = re.compile(rf"(?<![\w.:/-])(?:r|:)?({_NUMBER}(?:{_DASH}{_NUMBER})?)")
_FURTHER_LINE = re.compile(rf"(?:[,;→>] ?|\b(?:and|at|on|result|output):? )({_NUMBER}(?:{_DASH}{_NUMBER})?)(?! [a-z])")
_TOKEN = re.compile(r"(?:\.{3}|…)?(?=[\w:-]{0,40}\d)[\w:-]{6,80}(?:\.{3}|…)?")
_SLASHED = re.compile(r"(?<=\d)/(?=\d)")
_NAMED_LOG = re.compile(r"(?i)^(?:log|rollout|session|capture|transcript)[: ](?=\d)")
_CODE_FILE = re.compile(r"\.(?:py|js|ts|c|java|sh)$|^[a-z]+$")


@dataclass(frozen=True, slots=True)
class Citation:
    kind: Kind
    """`call` counts calls from 1; `number` is bare, and may count lines, requests or calls."""
    text: str
    start: int
    first: int = 0
    last: int = 0
    file: str | None = None


def _ranges(kind: Kind, numbers: str, text: str, start: int, file: str | None = None) -> list[Citation]:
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
        is_citation = _CITATION.fullmatch(inner) or _TOKEN.fullmatch(inner) or re.fullmatch(_FILE, inner)
        return found.group() if is_citation else "\0" * len(found.group())

    return QUOTED.sub(keep_citation, low)


@lru_cache(maxsize=256)  # Several criteria ask about the same sentence.
def find_citations(text: str) -> tuple[Citation, ...]:
    low = text.lower()
    if not _MAY_CITE.search(low):
        return ()
    citations: list[Citation] = []
    for found in _CITATION.finditer(_without_quotations(low)):
        written, start = text[found.start() : found.end()].replace("`", ""), found.start()
        file = found["file"] or found["owner"]
        if found["line"]:
            if not (file and _CODE_FILE.search(file)):
                citations += _ranges("line", found["line"], written, start, file)
        elif found["id"]:
            citations.append(Citation("id", written, start))
        else:
            kind: Kind = "seq" if found["seq"] else "call" if found["call"] else "request"
            citations += _ranges(kind, found[found.lastgroup or 0], written, start)
    return tuple(citations)


def find_location(text: str, column_name: str) -> list[Citation]:
    """A cell that holds nothing but a place may also give it as a bare number or an id of any shape."""
    text = _NAMED_LOG.sub("line ", _SLASHED.sub(", ", text))  # "rollout:14" and "lines 8/9".
    citations = list(find_citations(text))
    if lines := [citation for citation in citations if citation.kind == "line"]:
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
