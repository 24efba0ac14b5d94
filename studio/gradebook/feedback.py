"""The page that one student is given.

Its body is built here and not in a template, which took longer than all the rest of publishing together.
Every string that is not a literal must pass through `markup`.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from studio.gradebook.markup import diff, place, prose, text
from studio.gradebook.reports import static_page
from studio.gradebook.rows import CriterionRow, Row, evidence_beyond
from studio.gradebook.summary import credit, outcome_of, standing_mistakes
from studio.model.results import QuoteData, Run

# Any other flag is for staff: it may name another student or a marker.
_STUDENTS_FLAGS = ("late", "check-touched", "unrecorded-edit")
_HEADINGS = {
    "none": "Where points were not earned",
    "part": "Where points were not earned",
    "waiting": "Waiting for a person",
    "covered": "Judged as part of the whole",
    "full": "Earned in full",
}


def _quotes(quotes: Iterable[QuoteData]) -> str:
    return "".join(
        f'<figure class="quote"><figcaption>{place(quote)}</figcaption><pre>{text(quote["quote"])}</pre></figure>'
        for quote in quotes
    )


def _total(run: Run, row: Row) -> Iterator[str]:
    who = f"{row['name']} ({row['id']})" if row["name"] not in ("", row["id"]) else row["id"]
    yield f'<h1>{text(run["title"])}</h1><p class="quiet">Feedback for {text(who)}</p>'
    yield f'<p class="total">{row["score"]} of {row["max_score"]}{" so far" if row["pending"] else ""}</p>'
    if row["pending"]:
        yield f"<p>Points still waiting for a person: {row['pending']}. This is not your final grade.</p>"
    if row["penalty_percent"]:
        yield f"<p>You earned {row['earned']}, less {row['penalty_percent']}% for late work.</p>"
    if row["attempt"]:
        yield f'<p class="quiet">{text(row["attempt"])}</p>'


def _advice(criterion: CriterionRow) -> Iterator[str]:
    if criterion["next_step"]:
        yield f"<p><b>What to do:</b> {prose(criterion['next_step'])}</p>"
    doubts = [finding for finding in criterion["findings"] if finding["status"] != "met"]
    yield _quotes(evidence_beyond(criterion, doubts))
    for finding in doubts:
        yield f"<p>{prose(finding['note'])}</p>{_quotes([finding['claim'], *finding['cited']])}"


def _criterion(criterion: CriterionRow) -> Iterator[str]:
    title = criterion["title"] + (" (extra credit)" if criterion["optional"] else "")
    score = "up to" if criterion["pending"] else f"{criterion['score']} of"
    yield f'<section class="card"><h3>{text(title)} <span>{score} {criterion["max_score"]}</span></h3>'
    marked = criterion["state"] == "marked"
    if marked:
        said = f"<b>Your marker:</b> {text(criterion['comment'])}" if criterion["comment"] else "Marked by a person."
        yield f'<p class="comment">{said}</p>'
        if criterion["status"] != "review":
            yield f'<p class="quiet">Before marking, the automatic check said: {prose(criterion["message"])}</p>'
    else:
        yield f"<p>{prose(criterion['message'])}</p>"
    if criterion["status"] != "met" and not (marked and criterion["score"] == criterion["max_score"]):
        yield from _advice(criterion)
    elif criterion["evidence"]:
        yield f'<details><summary class="quiet">Evidence</summary>{_quotes(criterion["evidence"])}</details>'
    yield "</section>"


def _sections(run: Run, row: Row) -> dict[str, list[str]]:
    mistakes = [run["mistakes"][mistake] for mistake in standing_mistakes(row) if mistake in run["mistakes"]]
    sections = {
        "Common mistakes seen here": [
            f'<div class="card"><h3>{text(mistake["name"])}</h3><p>{prose(mistake["correction"])}</p></div>'
            for mistake in mistakes
        ],
        **{heading: [] for heading in _HEADINGS.values()},
        "Also noted": [
            f'<div class="card"><p>{prose(flag["message"])}</p>{_quotes(flag["evidence"])}{diff(flag["diff"])}</div>'
            for flag in row["flags"]
            if flag["id"] in _STUDENTS_FLAGS
        ],
    }
    for criterion in row["criteria"]:
        sections[_HEADINGS[credit(outcome_of(criterion), criterion["max_score"])]] += _criterion(criterion)
    return sections


@cache
def _frame(title: str) -> tuple[str, str]:
    start, main_end, end = static_page("feedback.html", title=title).rpartition("</main>")
    return start, main_end + end


def feedback_page(run: Run, row: Row) -> str:
    start, end = _frame(run["title"])
    parts = [start, *_total(run, row)]
    for heading, content in _sections(run, row).items():
        if content:
            parts += [f"<h2>{heading}</h2>", *content]
    return "\n".join([*parts, f'<p class="quiet">{prose(run["caveat"])}</p>', end])
