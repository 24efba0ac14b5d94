"""Pairs each row and each sentence that cites a log with the place that it cites."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

from studio.facts import Facts
from studio.model.session import Session
from studio.model.verdict import Quote
from studio.writeup.citations import Citation, CitationKind, find_citations
from studio.writeup.dissection import Dissection, DissectionRow, read_dissections
from studio.writeup.filled_form import Writeup
from studio.writeup.places import CitedPlace, LogIndex, follow, indexed_logs
from studio.writeup.quotations import holds, quotations

MOST_LOGS = 12
_SO_MANY_LINES = re.compile(r"\d+ ?[行줄행]")
_CODE_FILE = re.compile(r"\w\.(?:py|[cm]?[jt]sx?|java|go|rs|rb|c|cpp|cs|sh)\b")
_FILE_NAME = re.compile(r"[\w.-]{1,120}\.[a-z]\w{0,5}", re.ASCII)

Cited = list[tuple[Citation, CitedPlace]]


@dataclass
class Claim:
    quote: Quote
    cited: Cited
    row: DissectionRow | None = None
    asides: Cited = field(default_factory=list)
    """Places that a row cites outside its location."""

    @cached_property
    def place(self) -> CitedPlace:
        return reduce(or_, [place for _, place in self.cited] or [CitedPlace()])

    @cached_property
    def whole_place(self) -> CitedPlace:
        """With the result of each cited call, and the call of each cited result."""
        place = self.place
        pieces = place.log.pieces_of(place.calls) if place.log else []
        return place | CitedPlace(pieces, [piece.spans[0] for piece in pieces]) if pieces else place

    @property
    def dead_ends(self) -> Cited:
        return [(citation, place) for citation, place in (*self.cited, *self.asides) if place.problem]

    @cached_property
    def quotes(self) -> list[Quote]:
        shown = (quote for _, place in self.cited if place.log for quote in place.log.quotes(place))
        return list(dict.fromkeys(shown))[:6]


def _followed(citations: Iterable[Citation], log: LogIndex | None, facts: Facts) -> Cited:
    return [(citation, place) for citation in citations if (place := follow(citation, log, facts))]


def _is_in_a_named_file(citation: Citation, sentence: str, facts: Facts) -> bool:
    """No log has such a line, but another file that the sentence names has."""
    if citation.kind != "line" or citation.file or not (names := set(_FILE_NAME.findall(sentence.lower()))):
        return False
    places = [log.follow(citation) for log in facts.get(indexed_logs)]
    if not places or not all(place.problem and place.certain for place in places):
        return False
    named = {path: data for path, data in facts.submission.files.items() if posixpath.basename(path).lower() in names}
    logs = {each.file for each in (*facts.roles.logs, *facts.roles.possible_logs())}
    return logs.isdisjoint(named) and any(data.count(b"\n") + 1 >= citation.last for data in named.values())


def _followed_in_prose(citations: Iterable[Citation], sentence: str, log: LogIndex | None, facts: Facts) -> Cited:
    """One that names no log may be of the code, of a lecture or of what never happened, or be a number of lines."""
    cited = _followed((each for each in citations if not _is_in_a_named_file(each, sentence, facts)), log, facts)
    for citation, place in cited:
        of_code = citation.kind == "line" and (_CODE_FILE.search(sentence) or _SO_MANY_LINES.fullmatch(citation.text))
        place.certain &= bool(citation.file) or not (place.problem or of_code)
    return cited


def sentence_claims(sentences: Iterable[Quote], log: LogIndex | None, facts: Facts) -> Iterator[Claim]:
    for sentence in sentences:
        found = find_citations(sentence.quote)
        if found and (cited := _followed_in_prose(found, sentence.quote, log, facts)):
            yield Claim(sentence, cited)


def _row_claims(rows: list[DissectionRow], log: LogIndex | None, facts: Facts, numbers: CitationKind) -> list[Claim]:
    """`numbers` is what a bare number is taken to count."""
    claims = []
    for row in rows:
        read = [each._replace(kind=numbers) if each.kind == "number" else each for each in row.location]
        cited = _followed(read, log, facts)
        for _, place in cited:
            place.certain &= all(each.kind != "number" for each in row.location)
        asides = _followed_in_prose(row.other_citations, row.quote.quote, log, facts)
        claims.append(Claim(row.quote, cited, row, asides) if cited else Claim(row.quote, asides, row))
    return claims


def _fit(claim: Claim) -> int:
    """How much of it is where it says."""
    there = "".join(piece.squashed for piece in claim.place.pieces)
    found = sum(holds(there, quoted) for quoted in quotations(claim.quote.quote))
    return 0 if claim.dead_ends else found + bool(claim.place.of("call", "result", "agent"))


@dataclass
class LinkedWriteup:
    """A write-up, with the log that it is about."""

    writeup: Writeup
    tables: list[Dissection]
    rows: list[Claim]
    logs: list[LogIndex]
    """The one that its citations fit best, and any that they fit as well."""

    @property
    def log(self) -> LogIndex | None:
        return next(iter(self.logs), None)

    @property
    def sessions(self) -> list[Session]:
        """Those, and any that a row names."""
        named = (place.log for row in self.rows for _, place in row.cited if place.log)
        return [log.session for log in dict.fromkeys((*self.logs, *named))]


def _linked_writeups(facts: Facts) -> dict[Writeup, LinkedWriteup]:
    return {}


def link_to_log(writeup: Writeup, facts: Facts) -> LinkedWriteup:
    """A citation need not name its log, nor say what its numbers count. The reading that fits best is taken."""
    if writeup not in (known := facts.get(_linked_writeups)):
        titles = tuple(facts.rubric.task.table_columns)
        tables = read_dissections(writeup, titles)
        rows = [row for table in tables for row in table.rows]
        order = [id(each.session) for each in facts.task_logs] if facts.rubric.task.check else []  # The best first.
        logs = sorted(facts.get(indexed_logs), key=lambda log: [*order, id(log.session)].index(id(log.session)))
        bare = any(each.kind == "number" for row in rows for each in row.location)
        kinds: tuple[CitationKind, ...] = ("line", "request", "call") if bare else ("line",)
        readings = [(log, _row_claims(rows, log, facts, kind)) for log in logs[:MOST_LOGS] for kind in kinds]
        fits = [sum(map(_fit, claims)) if len(readings) > 1 else 0 for _, claims in readings]
        best = [reading for reading, fit in zip(readings, fits, strict=True) if fit == max(fits)]
        best = [each for each in best if each[0].session.provenance != "practice"] or best
        claims = best[0][1] if best else _row_claims(rows, None, facts, "line")
        known[writeup] = LinkedWriteup(writeup, tables, claims, list(dict.fromkeys(log for log, _ in best)))
    return known[writeup]
