"""Whether what a claim quotes and names is at the place that it cites."""

import re

from studio.model.session import Call, Command
from studio.writeup.claims import Claim
from studio.writeup.languages import denials
from studio.writeup.places import CitedPlace, LogIndex, LogPiece
from studio.writeup.quotations import exit_codes, holds, holds_words, is_only_an_exit_code, quotations, squash, unquoted

_WORD = re.compile(r"\w+")
_NAME = re.compile(
    r"(?<![\w./-])(?:[\w-]{2,60}\.[a-z]{2,5}\b|[a-z]+(?:_[a-z]+)+\b|\w+(?=\(\))|[A-Z]\w+Error\b"
    r"|(?:pytest|unittest|git|npm|pip|sed|grep|curl)\b)",
    re.ASCII,
)


def exit_codes_of(result: LogPiece) -> set[int]:
    actions = result.event.actions if isinstance(result.event, Call) else []
    known = {each.exit_code for each in actions if isinstance(each, Command) and each.exit_code is not None}
    return known | exit_codes(result.text[:300].lower() + result.text[-600:].lower())


def is_there(quoted: str, place: CitedPlace, log: LogIndex, *kinds: str) -> bool:
    pieces = place.of(*kinds) if kinds else place.pieces
    for piece in pieces:
        if holds(piece.squashed, quoted):
            return True
    if is_only_an_exit_code(quoted):
        if any(exit_codes(quoted.lower()) <= exit_codes_of(result) for result in place.of("result")):
            return True
    elif any(holds_words(piece.squashed, quoted) for piece in pieces):
        return True
    # It may be a field of the log that no event keeps, unless the lines hold it only as part of another event.
    in_lines = (pieces or not kinds) and holds(squash(log.raw(place)).replace('"', ""), re.sub("[\"']", "", quoted))
    return bool(in_lines) and not any(other.touches(place.spans) for other in log.holding(quoted))


def names_in(text: str) -> list[str]:
    """Quotations, and what looks like a file, a function, an error or a command."""
    return [*quotations(text), *_NAME.findall(unquoted(text))]


def call_names(cell: str, log: LogIndex) -> list[str]:
    """What a row gives as its tool call. Empty if it gives none."""
    own_words = unquoted(cell).lower()
    tools = log.tools.intersection(_WORD.findall(own_words)[:1])
    return [] if denials(own_words[:8]) else [*tools, *names_in(cell)]


def opens_with_call(cell: str, log: LogIndex) -> bool:
    """It gives a call, and does not just speak of one: one of its first two words is in the log's calls."""
    return any(log.holding(word, "call") for word in _WORD.findall(cell)[:2] if len(word) > 2)


def missing_names(claim: Claim, names: list[str], log: LogIndex) -> list[str]:
    whole, cited = claim.whole_place, " ".join(citation.text for citation, _ in claim.cited)
    return [name for name in dict.fromkeys(names) if name not in cited and not is_there(name, whole, log)]
