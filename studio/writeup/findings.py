"""A finding for each row of the table and for each sentence that cites the capture."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from studio.model.verdict import Finding, Quote
from studio.writeup.citations import Citation, find_citations, find_location
from studio.writeup.claims import Examiner, Objection, asserted_quotations, doubt, is_plain, softened
from studio.writeup.passages import Passage
from studio.writeup.places import Place
from studio.writeup.quotations import unquoted
from studio.writeup.report import Report
from studio.writeup.row_claims import RowClaims
from studio.writeup.rows import Entry
from studio.writeup.sentence_claims import CLAUSE, clause_objections, standing_claims

_MOST_CLAIMS = 300
_MOST_PLACES = 40  # For one claim.


@dataclass
class Checked:
    finding: Finding
    mistakes: list[str]
    place: Place


def _conclude(claim: Quote, place: Place, raised: Iterable[Objection | None], examiner: Examiner) -> Checked:
    objections = sorted(filter(None, raised), key=lambda objection: objection.status != "unmet")
    cited = examiner.capture.quotes(place)
    if not objections:
        return Checked(Finding("met", claim, cited, "The cited place holds what is quoted and reported."), [], place)
    worst = objections[0]
    cited += [worst.right.quote] if worst.right else []
    mistakes = [each.mistake for each in objections if each.mistake and each.status == worst.status]
    return Checked(Finding(worst.status, claim, cited, worst.note), mistakes, place)


def _follow(citations: list[Citation], examiner: Examiner) -> tuple[list[Place], list[Objection]]:
    places = [examiner.capture.follow(citation) for citation in citations]
    return places, [
        Objection("unmet" if place.certain else "review", f"“{citation.text}” leads nowhere: {place.problem}.")
        for citation, place in zip(citations, places, strict=True)
        if place.problem
    ]


def _followable(citations: Iterable[Citation], examiner: Examiner) -> list[Citation]:
    """Without the student's own numbering of calls, or of requests in a form that marks none."""
    unmarked = ("call", "number") if examiner.capture.session.requests is not None else ("call", "number", "request")
    return [citation for citation in citations if citation.kind not in unmarked][:_MOST_PLACES]


def _vagueness(citations: list[Citation], places: list[Place], examiner: Examiner) -> Objection | None:
    by_kind: dict[str, set[int]] = {}
    for citation, place in zip(citations, places, strict=True):
        by_kind.setdefault(citation.kind, set()).update(id(piece.event) for piece in place.pieces)
    steps = [events for events in by_kind.values() if events]
    if len(steps) > 1 and not set.intersection(*steps):
        return doubt("The row's citations point at different steps of the capture.")
    calls = [piece.spans[0] for piece in examiner.capture.pieces if piece.kind == "call"]
    if len(calls) > 2 and any(all(map(span.overlaps, calls)) for place in places for span in place.spans):
        return doubt("The citation takes in every call of the session, so it points at none.")
    return None


def _with_right_line(objection: Objection, entry: Entry, examiner: Examiner) -> Objection:
    result = entry.low("result")
    phrases = asserted_quotations(result, examiner.cues) or examiner.task_phrases(result)
    homes = examiner.homes_of(phrases[0]) if phrases else []
    if len(homes) != 1:
        return objection
    return replace(objection, note=f"{objection.note} The result is at {homes[0].where}.", right=homes[0])


def _is_one_request_off(citations: list[Citation], place: Place, objections: list[Objection]) -> bool:
    """A result belongs to the request that asked for it, but it travels in the next."""
    requests = {piece.event.request for piece in place.pieces}
    next_one = any(each.right and (each.right.event.request or 0) + 1 in requests for each in objections)
    return next_one and all(citation.kind == "request" for citation in citations)


def _check_row_at(entry: Entry, citations: list[Citation], examiner: Examiner) -> Checked:
    places, dead_ends = _follow(citations, examiner)
    place = reduce(or_, [place for place in places if not place.problem], Place())
    if dead_ends:
        return _conclude(entry.quote, place, [_with_right_line(each, entry, examiner) for each in dead_ends], examiner)
    objections = list(filter(None, RowClaims(entry, place, examiner).objections()))
    unsure = not place.certain or _is_one_request_off(citations, place, objections)
    aside = _followable(find_citations(entry.text("context", "next")), examiner)
    raised = [*map(softened, objections)] if unsure else objections
    return _conclude(
        entry.quote, place, [*raised, _vagueness(citations, places, examiner), *_follow(aside, examiner)[1]], examiner
    )


def check_row(entry: Entry, location_name: str, examiner: Examiner) -> Checked:
    located = find_location(entry.text("location"), location_name)[:_MOST_PLACES]
    inside = _followable(find_citations(entry.text("call", "result", "observed")), examiner)
    bare = [citation for citation in located if citation.kind == "number"]
    if citations := _followable(located, examiner) or (not bare and located):
        return _check_row_at(entry, citations + inside, examiner)
    if not bare:
        if inside:
            return _check_row_at(entry, inside, examiner)
        return _conclude(entry.quote, Place(), [doubt("The row gives no place that can be followed.")], examiner)
    readings = [
        _check_row_at(entry, [replace(citation, kind=kind) for citation in bare] + inside, examiner)
        for kind in ("line", "request", "call")
    ]
    best = next((reading for reading in readings if reading.finding.status == "met"), readings[0])
    if best.finding.status == "unmet":
        best.finding = replace(best.finding, status="review", note=f"If the number is a line: {best.finding.note}")
    return best


def check_sentence(sentence: Passage, sure: bool, examiner: Examiner) -> Checked | None:
    citations = _followable(find_citations(sentence.text), examiner)
    labelled = "observ" in sentence.low and examiner.cues["citations.labelled_observed"].search(sentence.low)
    if not citations and not labelled:
        return None
    places, dead_ends = _follow(citations, examiner)
    place = reduce(or_, places, Place())
    raised: list[Objection | None] = [e if is_plain(sentence.low, examiner.cues) else softened(e) for e in dead_ends]
    for clause in () if dead_ends else CLAUSE.finditer(unquoted(sentence.low)):
        if here := [p for c, p in zip(citations, places, strict=True) if clause.start() <= c.start < clause.end()]:
            text = sentence.text[clause.start() : clause.end()]
            raised += clause_objections(text, sentence, reduce(or_, here), examiner)
    if labelled:
        raised += examiner.mind_reading(sentence.text, place)
    if not citations and not any(raised):
        return None
    return _conclude(sentence.quote, place, raised if sure else map(softened, raised), examiner)


def check_citations(report: Report, examiner: Examiner) -> list[Checked]:
    """The rows first, in the order of `report.entries`."""
    rows = [(entry, table.names.get("location", "")) for table in report.tables for entry in table.entries]
    checked = [check_row(entry, name, examiner) for entry, name in rows[:_MOST_CLAIMS]]
    for sentence, sure in standing_claims(report):
        if len(checked) >= _MOST_CLAIMS:
            break
        checked += filter(None, [check_sentence(sentence, sure, examiner)])
    if len(checked) >= _MOST_CLAIMS:
        note = f"Only the first {_MOST_CLAIMS} claims were checked."
        checked.append(_conclude(report.place_for("table"), Place(), [doubt(note)], examiner))
    return checked
