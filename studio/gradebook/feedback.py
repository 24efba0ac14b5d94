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
from studio.gradebook.wording import called, levels_of, score_steps
from studio.model.results import QuoteData, Run

# Any other flag is for staff: it may name another student or a marker.
_STUDENTS_FLAGS = ("late", "check-touched", "unrecorded-edit")
_HEADINGS = {
    "none": "Where points were not earned",
    "part": "Where points were not earned",
    "waiting": "Waiting for a person",
    "provisional": "Earned so far: a reader may still take these points away",
    "covered": "Judged as part of the whole",
    "full": "Earned in full",
}


def _quotes(quotes: Iterable[QuoteData]) -> str:
    return "".join(
        f'<figure class="quote"><figcaption>{place(quote)}</figcaption><pre>{text(quote["quote"])}</pre></figure>'
        for quote in quotes
    )


def _total(run: Run, row: Row) -> Iterator[str]:
    final = row["state"] == "final"
    yield f'<h1>{text(run["title"])}</h1><p class="quiet">Feedback for {text(called(row["id"], row["name"]))}</p>'
    yield f'<p class="total">{row["score"]} of {row["max_score"]}{"" if final else " so far"}</p>'
    if not final:
        yield "<p>This is not your final grade.</p>"
    yield from (f"<p>{text(step)}</p>" for step in score_steps(row))
    if row["total"] and row["total"]["comment"]:
        yield f'<p class="comment"><b>Your marker:</b> {text(row["total"]["comment"])}</p>'
    if row["attempt"]:
        yield f'<p class="quiet">{text(row["attempt"])}</p>'


def _advice(criterion: CriterionRow) -> Iterator[str]:
    if criterion["next_step"]:
        yield f"<p><b>What to do:</b> {prose(criterion['next_step'])}</p>"
    doubts = [finding for finding in criterion["findings"] if finding["status"] != "met"]
    yield _quotes(evidence_beyond(criterion, doubts))
    for finding in doubts:
        yield f"<p>{prose(finding['note'])}</p>{_quotes([finding['claim'], *finding['cited']])}"


def _levels(criterion: CriterionRow) -> str:
    given = criterion["score"] if criterion["state"] == "marked" else None
    items = (
        f"<li><b>{text(line)} (your mark)</b></li>" if level["points"] == given else f"<li>{text(line)}</li>"
        for level, line in zip(criterion.get("levels", ()), levels_of(criterion), strict=True)
    )
    return f'<ul class="levels">{"".join(items)}</ul>' if criterion.get("levels") else ""


def _reason(criterion: CriterionRow) -> Iterator[str]:
    if criterion["state"] != "marked":
        yield f"<p>{prose(criterion['message'])}</p>"
        return
    said = f"<b>Your marker:</b> {text(criterion['comment'])}" if criterion["comment"] else "Marked by a person."
    yield f'<p class="comment">{said}</p>'
    # "A person judges this" is no reason. Any other automatic message may be the only one that the student gets.
    if criterion.get("check") != "human" or criterion["status"] != "review":
        yield f'<p class="quiet">Before marking, the automatic check said: {prose(criterion["message"])}</p>'


def _criterion(criterion: CriterionRow) -> Iterator[str]:
    title = criterion["title"] + (" (extra credit)" if criterion["optional"] else "")
    score = "up to" if criterion["pending"] or criterion["state"] == "covered" else f"{criterion['score']} of"
    yield f'<section class="card"><h3>{text(title)} <span>{score} {criterion["max_score"]}</span></h3>'
    yield from _reason(criterion)
    yield _levels(criterion)
    if criterion["status"] != "met" and not (
        criterion["state"] == "marked" and criterion["score"] == criterion["max_score"]
    ):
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
        kind = "provisional" if criterion["unconfirmed"] else credit(outcome_of(criterion), criterion["max_score"])
        sections[_HEADINGS[kind]] += _criterion(criterion)
    return sections


@cache
def _frame(title: str) -> tuple[str, str]:
    start, main_end, end = static_page("feedback.html", title=title).rpartition("</main>")
    return start, main_end + end


def feedback_page(run: Run, row: Row, *, handed_in: bool = True) -> str:
    start, end = _frame(run["title"])
    parts = [start, *_total(run, row)]
    for heading, content in (_sections(run, row) if handed_in else {}).items():
        if content:
            parts += [f"<h2>{heading}</h2>", *content]
    last = prose(run["caveat"]) if handed_in else "Nothing was handed in."
    return "\n".join([*parts, f'<p class="quiet">{last}</p>', end])
