"""`table-complete`: the dissection table's columns, the student's own cells, and the steps that it covers."""

from collections.abc import Iterator

from studio.base.text import listed
from studio.checks.spec import check
from studio.checks.writeup.judging import first_line, on_writeup, worst_of
from studio.facts import Facts
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.claims import Claim, LinkedWriteup, link_to_log
from studio.writeup.dissection import COLUMNS, Dissection, DissectionRow
from studio.writeup.evidence import call_names, missing_names
from studio.writeup.filled_form import Writeup
from studio.writeup.languages import denials
from studio.writeup.lines import is_placeholder, wording
from studio.writeup.quotations import holds, squash
from studio.writeup.steps import TaskStep, task_steps

_START = "`studio show --table` starts the rows for you."
_OWN_COLUMNS = ("observed", "inference")


def _columns(table: Dissection, titles: dict[str, str]) -> Iterator[Verdict]:
    if missing := [f"“{titles[column]}”" for column in COLUMNS if column not in table.columns]:
        fails = review if None in table.columns or not table.exact else unmet
        message = f"The table has no column of its own for {listed(missing)}."
        yield fails(message, table.header.quote, next_step=f"Add {listed(missing)}.")


def _own_cells(rows: list[DissectionRow], titles: dict[str, str], exact: bool) -> Iterator[Verdict]:
    fails = unmet if exact else review
    for column in _OWN_COLUMNS:
        having = [row for row in rows if column in row.cells]
        blank = [row for row in having if is_placeholder(row.cell(column))]
        texts = [wording(row.cell(column)) for row in having if row not in blank]
        name, next_step = f"“{titles[column]}”", f"Fill in “{titles[column]}” for each row, in your own words."
        if blank and len(blank) == len(having):
            yield fails(f"{name} is empty in every row.", blank[0].quote, next_step=next_step)
        elif 2 * len(blank) > len(having):
            yield review(f"{name} is empty in most rows.", blank[0].quote, next_step=next_step)
        elif len(texts) > 1 and len(set(texts)) == 1:
            yield fails(f"{name} holds the same text in every row.", having[0].quote, next_step=next_step)
    same = [row for row in rows if wording(row.cell("observed")) == wording(row.cell("inference")) != ""]
    if 2 * len(same) > len(rows):
        next_step = "Put what the log shows under the observed claim, and what you conclude under the inference."
        yield fails("The observed claim and the inference are the same text.", same[0].quote, next_step=next_step)


def _row_for(step: TaskStep, rows: list[Claim]) -> Claim | None:
    """One that cites it. One that quotes its output from a wrong place has lost its points under the citations."""
    citing = (row for row in rows if any(call is each for call in row.place.calls for each in step.calls))
    quoting = (row for row in rows if row.row and step.output and holds(squash(row.row.cell("result")), step.output))
    return next(citing, None) or next(quoting, None)


def _is_placed(claim: Claim) -> bool:
    """It cites what it speaks of. Any other row may be meant for a missing step, and be a few lines off."""
    place, call = claim.place, claim.row.cell("call") if claim.row else ""
    if not (place.log and place.pieces and place.certain) or claim.dead_ends:
        return False
    names = call_names(call, place.log)
    is_message = not names and (is_placeholder(call) or denials(call) > 0)
    return not missing_names(claim, names, place.log) if place.calls else is_message


def _coverage(linked: LinkedWriteup, facts: Facts) -> Verdict:
    rows, last = linked.rows, linked.rows[-1].quote
    if not linked.log or linked.log.session.format == "unknown":
        return review("No log could be read, so a person checks that the rows cover it.", last)
    steps = [step for step in task_steps(facts, linked.sessions) if step.calls]
    covering = {step.name: _row_for(step, rows) for step in steps}
    if lacking := [name for name, row in covering.items() if row is None]:
        fails = unmet if all(table.exact for table in linked.tables) and all(map(_is_placed, rows)) else review
        next_step = f"Add a row for {listed(lacking)}. {_START}"
        return fails(f"No row cites {' or '.join(lacking)}.", last, next_step=next_step)
    calls = len(list(linked.log.session.calls()))
    if len(rows) < min(len({id(step.calls[0]) for step in steps}) if len(steps) > 2 else 3, calls):
        return review(
            "The table has fewer rows than the session has steps.", last, next_step=f"Give each step a row. {_START}"
        )
    covered = f"and rows for {listed(covering)}" if covering else "but the log shows none of the steps to cover"
    evidence = dict.fromkeys(row.quote for row in covering.values() if row) or [last]
    return met(f"The table has every column, filled in, {covered}.", *evidence, provisional=True)


def _judge(writeup: Writeup, facts: Facts) -> Verdict:
    linked = link_to_log(writeup, facts)
    titles = dict(zip(COLUMNS, facts.rubric.task.table_columns or COLUMNS, strict=True))
    tables, next_step = [table for table in linked.tables if table.rows], f"Give each request or event a row. {_START}"
    found = writeup.sections.get("table")
    if not tables:
        if linked.tables and found and found.is_whole and not found.written:
            return unmet("The table has no rows.", linked.tables[0].header.quote, next_step=next_step)
        place = found.start.quote if found else first_line(writeup)
        return review("No table with rows was found, so a person looks for it.", place, next_step=next_step)
    widest = max(tables, key=lambda table: len(set(table.columns) - {None}))
    rows = [row for table in tables for row in table.rows]
    verdict = worst_of([*_columns(widest, titles), *_own_cells(rows, titles, widest.exact), _coverage(linked, facts)])
    if verdict.status == "unmet" and found and found.exact and any(line.is_prose for line in found.written):
        verdict.status, verdict.message = "review", f"{verdict.message} The text beside the table may make up for it."
    if verdict.status == "met" and writeup.is_pdf:
        return review("A PDF loses the borders of its cells, so a person reads this table.", *verdict.evidence)
    return verdict


@check("table-complete", reads=("writeup", "capture"), needs=("check",))
def table_complete(facts: Facts) -> Verdict:
    """The table has the seven columns, the student's two are filled with different texts, and rows cite the failing
    run, the repair and the passing run, as far as the log shows them."""
    return on_writeup(facts, lambda writeup: _judge(writeup, facts), "table")
