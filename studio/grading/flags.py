"""Flags cost no points and accuse no one: they tell a marker where to look."""

from collections.abc import Iterable

from studio.base.crashes import record_crash
from studio.facts import Facts
from studio.grading.edits import check_edits, unrecorded_edits
from studio.model.results import Flag, QuoteData, flag
from studio.model.verdict import Quote


def quote_data(quote: Quote) -> QuoteData:
    return {"file": quote.file, "line": quote.line, "quote": quote.quote}


def quotes_data(quotes: Iterable[Quote]) -> list[QuoteData]:
    return [quote_data(quote) for quote in quotes]


def edit_flags(facts: Facts) -> list[Flag]:
    touched = "The log shows {} being changed, whether or not it was restored afterwards."
    unrecorded = (
        "The {} handed in is not what the log left. That is no offence in itself: "
        "people edit by hand, and a log can end before the work does."
    )
    return [
        flag(flag_id, message.format(edit.name), quotes_data(edit.evidence), edit.diff)
        for flag_id, message, edits in (
            ("check-touched", touched, check_edits(facts)),
            ("unrecorded-edit", unrecorded, unrecorded_edits(facts)),
        )
        for edit in edits
    ]


def fault_flag(where: str, error: BaseException | str, details: str = "") -> Flag:
    """Only the kind of error is kept, since its message could hold a staff-only case."""
    cause = error if isinstance(error, str) else type(error).__name__
    details = details or record_crash(error)
    return flag("grader-error", f"studio failed in {where} ({cause}). No point was lost: a person decides. {details}")
