"""Follows a citation into the log that it names, and says what is there."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from studio.base.redaction import USER_MARK
from studio.base.text import clip, one_line, plural
from studio.facts import Facts
from studio.model.session import Call, Command, Event, Located, Message, Note, Session, Span, Unseen
from studio.model.verdict import Quote
from studio.writeup.citations import Citation
from studio.writeup.quotations import holds, squash

_QUOTE_WIDTH = 300
_RAW_CHARACTERS = 300_000
_NUMBERED_ID = re.compile(r"(?:call|tool)[_-](\d{1,4})")


def _may_have_redacted(text: str, quoted: str) -> bool:
    """Every traceback has lost the user's name from its paths, and only a quoted path can have had it."""
    if "/" not in quoted and "\\" not in quoted:
        text = text.replace(f"/{USER_MARK}", "").replace(f"\\{USER_MARK}", "")
    return "[redacted" in squash(text)


@dataclass(eq=False)
class LogPiece:
    """One thing that can be cited: a message, a call, or a call's result."""

    kind: str
    """A message's role, or one of "call", "result" and "note"."""
    event: Event
    spans: list[Span]
    """Its own place first, then the log's repeats of it."""
    text: str

    @cached_property
    def squashed(self) -> str:
        return squash(self.text)

    @property
    def where(self) -> str:
        span = self.spans[0]
        return f"line {span.line}" if span.line == span.end else f"lines {span.line}-{span.end}"

    @cached_property
    def quote(self) -> Quote:
        text = one_line(self.text[: 3 * _QUOTE_WIDTH])
        return Quote(self.spans[0].file, self.spans[0].line, clip(text, _QUOTE_WIDTH))

    def touches(self, spans: Iterable[Span]) -> bool:
        return any(own.overlaps(span) for span in spans for own in self.spans)


@dataclass
class CitedPlace:
    pieces: list[LogPiece] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    problem: str = ""
    """Why the citation leads nowhere."""
    certain: bool = True
    """False when we may have misunderstood the citation, so that nothing can be held against it."""
    log: "LogIndex | None" = None

    def of(self, *kinds: str) -> list[LogPiece]:
        return [piece for piece in self.pieces if piece.kind in kinds]

    @property
    def calls(self) -> list[Call]:
        """Those that are here themselves or by their result."""
        return list({id(piece.event): piece.event for piece in self.pieces if isinstance(piece.event, Call)}.values())

    def __or__(self, other: "CitedPlace") -> "CitedPlace":
        pieces = list(dict.fromkeys(self.pieces + other.pieces))
        problem, certain = self.problem or other.problem, self.certain and other.certain
        return CitedPlace(pieces, self.spans + other.spans, problem, certain, self.log or other.log)


def _spans(located: Located) -> list[Span]:
    return [located.span, *located.echoes]


def _pieces(event: Event) -> Iterator[LogPiece]:
    if not isinstance(event, Call):
        yield LogPiece(event.role if isinstance(event, Message) else "note", event, _spans(event), event.text)
        return
    commands = [action for action in event.actions if isinstance(action, Command)]
    arguments = event.arguments if isinstance(event.arguments, str) else json.dumps(event.arguments or "", default=str)
    texts = [command.text for command in commands if command.text not in arguments]
    yield LogPiece("call", event, _spans(event), "\n".join([f"{event.name} {arguments}", *texts]))
    spans = (_spans(event.result) if event.result else []) + [command.span for command in commands if command.span]
    text = event.result.text if event.result else ""
    if spans:
        outputs = [command.output for command in commands if command.output not in text]
        yield LogPiece("result", event, spans, "\n".join([text, *outputs]))


class LogIndex:
    """A session, indexed for citations."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.pieces = [piece for event in session.events for piece in _pieces(event)]
        self._spans = [(span.line, span.end, span.file, piece) for piece in self.pieces for span in piece.spans]
        self.tools = {call.name.lower() for call in session.calls()}

    def holding(self, quotation: str, *kinds: str) -> list[LogPiece]:
        return [p for p in self.pieces if (not kinds or p.kind in kinds) and holds(p.squashed, quotation)]

    def raw(self, place: CitedPlace) -> str:
        """The cited lines as they stand in the file, with the fields that no event keeps."""
        spans = dict.fromkeys(place.spans)
        lines = (line for span in spans for line in self.session.lines.get(span.file, [])[span.line - 1 : span.end])
        return "\n".join(lines)[:_RAW_CHARACTERS]

    def quotes(self, place: CitedPlace) -> list[Quote]:
        """What to show beside a claim: the newest calls and results there, else messages, else the bare line."""
        own = [piece for piece in place.pieces if any(map(piece.spans[0].overlaps, place.spans))]
        if pieces := own or place.pieces:
            return [piece.quote for piece in sorted(pieces, key=lambda p: p.kind not in ("call", "result"))[:4]]
        return [
            Quote(span.file, span.line, clip(self.raw(CitedPlace(spans=[span])), _QUOTE_WIDTH))
            for span in place.spans[:2]
        ]

    def follow(self, citation: Citation, file: str | None = None) -> CitedPlace:
        """A bare number is taken as a line."""
        if citation.kind in ("line", "number"):
            place = self._lines(citation, file or self.session.file)
        elif citation.kind == "request":
            place = self._requests(citation.first, citation.last)
        else:
            place = self._identified(citation.text) if citation.kind == "id" else self._nth_call(citation.first)
        if place.problem and self.is_cut:
            place.problem += ", but it is cut short or not fully understood"
        place.log, place.certain = self, place.certain and not self.is_cut and citation.kind != "number"
        return place

    @cached_property
    def is_cut(self) -> bool:
        """Some of it is lost or was not understood, so a citation may be right although it seems wrong."""
        hidden = (event.unseen for event in self.session.events if isinstance(event, Note) and event.unseen)
        return self.session.damaged or any(each.may_talk for each in hidden)

    def hides(self, place: CitedPlace, quoted: str) -> bool:
        """Whether the log leaves out some of what happened here, which may be what is quoted."""
        actions = [action for call in place.calls for action in call.actions]
        collapsed = any(isinstance(a, Unseen) or (isinstance(a, Command) and a.truncated) for a in actions)
        redacted = any(_may_have_redacted(piece.text, quoted) for piece in place.pieces)
        return (
            collapsed or redacted or bool(place.of("note") and self.session.remedy) or not self.session.calls_countable
        )

    def _at(self, spans: list[Span]) -> CitedPlace:
        pieces = [
            piece
            for first, last, file, piece in self._spans
            for span in spans
            if first <= span.end and span.line <= last and file == span.file
        ]
        return CitedPlace(list(dict.fromkeys(pieces)), spans)

    def pieces_of(self, events: Iterable[Event]) -> list[LogPiece]:
        wanted = set(map(id, events))
        return [piece for piece in self.pieces if id(piece.event) in wanted] if wanted else []

    def _of_events(self, events: Iterable[Event]) -> CitedPlace:
        pieces = self.pieces_of(events)
        return CitedPlace(pieces, [span for piece in pieces for span in piece.spans[:4]])

    def _lines(self, citation: Citation, file: str) -> CitedPlace:
        length = len(self.session.lines.get(file, ()))
        # An editor shows one more line than the file has.
        if citation.first > length or citation.last > length + 1 or citation.last < 1:
            problem = f"{posixpath.basename(file)} has only {plural(length, 'line')}"
            return CitedPlace(problem=problem, certain=citation.first > length or citation.last > length + 5)
        return self._at([Span(file, max(citation.first, 1), min(citation.last, length))])

    def _requests(self, first: int, last: int) -> CitedPlace:
        requests = self.session.requests
        if requests is None:
            return CitedPlace(problem="this form of log does not mark requests", certain=False)
        if first < 1 or last > len(requests):
            return CitedPlace(problem=f"the log's requests are numbered 1 to {len(requests)}", certain=first > 0)
        place = self._of_events(e for e in self.session.events if e.request and first <= e.request <= last)
        for request in requests[first - 1 : last]:
            place.spans.append(request.span)
            if request.sent is not None:  # Recorded whole, it holds the results that it was first to carry.
                place |= CitedPlace([piece for piece in self.pieces if piece.spans[0].overlaps(request.span)])
        return place

    def _nth_call(self, number: int) -> CitedPlace:
        calls = [call for call in self.session.calls() if call.subagent is None and not call.by_human]
        place = self._of_events(calls[number - 1 : number] if number else [])
        place.certain, place.problem = False, "" if place.pieces else f"the log has no call number {number}"
        return place

    @cached_property
    def _ids(self) -> list[tuple[str, Event]]:
        return [(event.id.lower(), event) for event in self.session.events if event.id]

    def _identified(self, written: str) -> CitedPlace:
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

    def _lines_matching(self, pattern: re.Pattern[str], written: str) -> CitedPlace:
        spans = [
            Span(file, number, number)
            for file, lines in self.session.lines.items()
            for number, line in enumerate(lines, 1)
            if pattern.search(line)
        ]
        return self._at(spans[:20]) if spans else CitedPlace(problem=f"{written} is nowhere in the log")


def indexed_logs(facts: Facts) -> list[LogIndex]:
    """Those that no reader takes too: their lines can be shown, though not judged."""
    return [LogIndex(session) for session in facts.roles.logs]


def log_named(name: str, logs: Sequence[LogIndex]) -> tuple[LogIndex, str] | None:
    """A subagent's log may have the main log's name, so the longest ending of the path that fits decides."""
    steps = name.replace("\\", "/").split("/")
    for ending in ("/" + "/".join(steps[start:]) for start in range(len(steps))):
        found = [
            (log, file)
            for log in logs
            for file in log.session.lines
            if re.sub(r"\.(?:zstd?|gz)$", "", f"/{file.lower()}").endswith(ending)
            or f"/{file.lower()}".endswith(ending)
        ]
        if found:
            return min(found, key=lambda each: (each[1] != each[0].session.file, len(each[1])))
    return None


def follow(citation: Citation, default: LogIndex | None, facts: Facts) -> CitedPlace | None:
    """In the log that it names, else in `default`. `None` if it points into a file that is no log."""
    if default and not citation.file:
        return default.follow(citation)
    logs = facts.get(indexed_logs)
    if citation.file and (named := log_named(citation.file, sorted(logs, key=lambda log: log is not default))):
        return named[0].follow(citation, named[1])
    name = posixpath.basename(citation.file or "")
    if name and any(posixpath.basename(path).lower() == name for path in facts.submission.files):
        if any(posixpath.basename(each.file).lower() == name for each in facts.roles.possible_logs()):
            return CitedPlace(problem=f"{name} is in a form that is not read", certain=False)
        return None
    if name and any(posixpath.basename(path).lower() == name for path in facts.rubric.task.template):
        return None
    if default is None:
        return CitedPlace(problem="no log was handed in", certain=not facts.roles.possible_logs())
    if len(logs) > 1:
        return CitedPlace(problem=f"no log called {name} was handed in", certain=False)
    # An only log is often renamed after the write-up was written.
    place = default.follow(citation)
    place.certain = False
    return place
