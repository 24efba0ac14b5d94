"""Follows a citation into the capture, and says what is there."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from studio.base.text import clip, one_line, plural
from studio.model.session import Call, Command, Event, Located, Message, Session, Span
from studio.model.verdict import Quote
from studio.writeup.citations import Citation
from studio.writeup.quotations import holds, squash

_QUOTE_WIDTH = 300
_RAW_CHARACTERS = 300_000
_NUMBERED_ID = re.compile(r"(?:call|tool)[_-](\d{1,4})")


@dataclass(slots=True, eq=False)
class Piece:
    """One thing that can be cited: a message, a call, or a call's result."""

    kind: str
    """A message's role, or one of "call", "result" and "note"."""
    event: Event
    spans: list[Span]
    """Its own place first, then the record's repeats of it."""
    text: str
    _squashed: str | None = None

    @property
    def squashed(self) -> str:
        if self._squashed is None:
            self._squashed = squash(self.text)
        return self._squashed

    @property
    def where(self) -> str:
        span = self.spans[0]
        return f"line {span.line}" if span.line == span.end else f"lines {span.line}-{span.end}"

    @property
    def quote(self) -> Quote:
        text = one_line(self.text[: 3 * _QUOTE_WIDTH])
        return Quote(self.spans[0].file, self.spans[0].line, clip(text, _QUOTE_WIDTH))

    def touches(self, spans: Iterable[Span]) -> bool:
        for span in spans:
            for own in self.spans:
                if own.line <= span.end and own.overlaps(span):
                    return True
        return False


@dataclass
class Place:
    pieces: list[Piece] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    problem: str = ""
    """Why the citation leads nowhere."""
    certain: bool = True
    """False when we may have misunderstood the citation, so that nothing can be held against it."""

    def of(self, *kinds: str) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind in kinds]

    @property
    def calls(self) -> list[Call]:
        """Those that are here themselves or by their result."""
        return list({id(piece.event): piece.event for piece in self.pieces if isinstance(piece.event, Call)}.values())

    def __or__(self, other: "Place") -> "Place":
        pieces = list(dict.fromkeys(self.pieces + other.pieces))
        return Place(pieces, self.spans + other.spans, self.problem or other.problem, self.certain and other.certain)


def _spans(located: Located) -> list[Span]:
    return [located.span, *located.echoes]


def _pieces(event: Event) -> Iterator[Piece]:
    if not isinstance(event, Call):
        yield Piece(event.role if isinstance(event, Message) else "note", event, _spans(event), event.text)
        return
    commands = [action for action in event.actions if isinstance(action, Command)]
    arguments = event.arguments if isinstance(event.arguments, str) else json.dumps(event.arguments or "", default=str)
    texts = [command.text for command in commands if command.text not in arguments]
    yield Piece("call", event, _spans(event), "\n".join([f"{event.name} {arguments}", *texts]))
    spans = (_spans(event.result) if event.result else []) + [command.span for command in commands if command.span]
    text = event.result.text if event.result else ""
    if spans:
        outputs = [command.output for command in commands if command.output not in text]
        yield Piece("result", event, spans, "\n".join([text, *outputs]))


class Capture:
    """A session, indexed for citations."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.pieces = [piece for event in session.events for piece in _pieces(event)]
        self.results = [piece for piece in self.pieces if piece.kind == "result"]

    def holding(self, quotation: str, *kinds: str) -> list[Piece]:
        return [p for p in self.pieces if (not kinds or p.kind in kinds) and holds(p.squashed, quotation)]

    def results_of(self, calls: list[Call]) -> list[Piece]:
        return [piece for piece in self.results if any(piece.event is call for call in calls)]

    def raw(self, place: Place) -> str:
        """The cited lines as they stand in the file, with the fields that no event keeps."""
        spans = dict.fromkeys(place.spans)
        lines = (line for span in spans for line in self.session.lines.get(span.file, [])[span.line - 1 : span.end])
        return "\n".join(lines)[:_RAW_CHARACTERS]

    def quotes(self, place: Place) -> list[Quote]:
        """What to show beside a claim: the newest calls and results there, else messages, else the bare line."""
        own = [piece for piece in place.pieces if any(piece.spans[0].overlaps(span) for span in place.spans)]
        if pieces := own or place.pieces:
            return [piece.quote for piece in sorted(pieces, key=lambda p: p.kind not in ("call", "result"))[:4]]
        return [
            Quote(span.file, span.line, clip(self.raw(Place(spans=[span])), _QUOTE_WIDTH)) for span in place.spans[:2]
        ]

    def follow(self, citation: Citation) -> Place:
        if citation.kind == "line":
            return self._lines(citation)
        if citation.kind == "request":
            return self._requests(citation.first, citation.last)
        if citation.kind == "id":
            return self._identified(citation.text)
        if citation.kind == "seq":
            numbers = "|".join(map(str, range(citation.first, min(citation.last, citation.first + 50) + 1)))
            place = self._lines_matching(re.compile(rf'"seq": ?(?:{numbers})\b'), citation.text)
        else:
            place = self._nth_call(citation.first)
        place.certain = False
        return place

    def _at(self, spans: list[Span]) -> Place:
        return Place([piece for piece in self.pieces if piece.touches(spans)], spans)

    def _of_events(self, events: Iterable[Event]) -> Place:
        wanted = {id(event) for event in events}
        pieces = [piece for piece in self.pieces if id(piece.event) in wanted]
        return Place(pieces, [span for piece in pieces for span in piece.spans[:4]])

    def file_named(self, name: str) -> str | None:
        """A subagent's log may have the main log's name, so the longest ending of the path that fits decides."""
        steps = name.replace("\\", "/").split("/")
        for ending in ("/".join(steps[start:]) for start in range(len(steps))):
            if files := [file for file in self.session.lines if file.lower().endswith(ending)]:
                return min(files, key=lambda file: (file != self.session.file, len(file)))
        return None

    def _lines(self, citation: Citation) -> Place:
        named = self.file_named(citation.file) if citation.file else self.session.file
        file = named or self.session.file
        length = len(self.session.lines.get(file, ()))
        # A capture is often renamed after the write-up was written; another kind of file is another matter.
        certain = named is not None or posixpath.splitext(citation.file or "")[1] == posixpath.splitext(file)[1]
        # An editor shows one more line than the file has.
        if citation.first > length or citation.last > length + 1 or citation.last < 1:
            problem = f"{posixpath.basename(file)} has only {plural(length, 'line')}"
            return Place(problem=problem, certain=certain and (citation.first > length or citation.last > length + 5))
        place = self._at([Span(file, max(citation.first, 1), min(citation.last, length))])
        place.certain = certain
        return place

    def _requests(self, first: int, last: int) -> Place:
        requests = self.session.requests
        if requests is None:
            return Place(problem="this form of capture does not mark requests", certain=False)
        if first < 1 or last > len(requests):
            return Place(problem=f"the capture's requests are numbered 1 to {len(requests)}", certain=first > 0)
        place = self._of_events(e for e in self.session.events if e.request and first <= e.request <= last)
        for request in requests[first - 1 : last]:
            place.spans.append(request.span)
            if request.sent is not None:  # Recorded whole, it holds the results that it was first to carry.
                place |= Place([piece for piece in self.pieces if piece.spans[0].overlaps(request.span)])
        return place

    def _nth_call(self, number: int) -> Place:
        calls = [call for call in self.session.calls() if call.subagent is None and not call.by_human]
        place = self._of_events(calls[number - 1 : number] if number else [])
        place.certain, place.problem = False, "" if place.pieces else f"the capture has no call number {number}"
        return place

    @cached_property
    def _ids(self) -> list[tuple[str, Event]]:
        return [(event.id.lower(), event) for event in self.session.events if event.id]

    def _identified(self, written: str) -> Place:
        wanted = written.lower()
        events = [event for known, event in self._ids if known == wanted]
        head, cut, tail = wanted.replace("…", "...").partition("...")
        if not events and (cut or len(wanted) >= 10):
            events = [event for known, event in self._ids if known.startswith(head) and known.endswith(tail)]
        if events:
            return self._of_events(events)
        numbered = _NUMBERED_ID.fullmatch(wanted)
        ending = r"(?![0-9])" if numbered else ""
        place = self._lines_matching(re.compile(re.escape(head or tail) + ending, re.IGNORECASE), written)
        if numbered and place.problem and not any(len(known) == len(wanted) for known, _ in self._ids):
            return self._nth_call(int(numbered[1]))  # The student's own numbering.
        is_id = re.match("[a-z_]{2,20}_", wanted) is not None
        place.certain = bool(place.problem) and is_id and any(isinstance(event, Call) for _, event in self._ids)
        return place

    def _lines_matching(self, pattern: re.Pattern[str], written: str) -> Place:
        spans = [
            Span(file, number, number)
            for file, lines in self.session.lines.items()
            for number, line in enumerate(lines, 1)
            if pattern.search(line)
        ]
        return self._at(spans[:20]) if spans else Place(problem=f"{written} is nowhere in the capture")
