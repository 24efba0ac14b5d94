"""The dissection table: its fields, what it covers, and whether observation and inference are kept apart."""

import re
from collections.abc import Iterator

from studio.checks.writeup.judging import absent
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.cases import Case
from studio.writeup.citations import find_citations
from studio.writeup.claims import INFERENCE_AS_OBSERVED, affirms, kinds_of
from studio.writeup.cues import COLUMNS, Cues
from studio.writeup.quotations import exit_codes, unquoted
from studio.writeup.rows import Dissection, Entry, call_kinds, said_in

_STEPS = ("the failing run", "the repair", "the passing run")
_START = "`studio show FILE --table` starts one for you."


def _column_name(case: Case, column: str) -> str:
    names = case.facts.rubric.task.table_columns
    return names[COLUMNS.index(column)] if len(names) == len(COLUMNS) else column


def _no_rows(case: Case) -> Verdict:
    report, next_step = case.report, f"Give each request or event a row. {_START}"
    prose = report.outside("revision", "decision", "visibility", "verification")
    inferring = [sentence for sentence in prose if report.cues["columns.inference"].search(sentence.low)]
    citing = [sentence for sentence in prose if find_citations(sentence.text)]
    pictured = [sentence for sentence in report.section("table") if "![" in sentence.low]
    candidates = report.other_tables or [sentence.quote for sentence in pictured]
    if not candidates and (len(inferring) >= 2 or len(citing) >= 3):
        candidates = [sentence.quote for sentence in (citing or inferring)[:2]]
    if candidates:
        return review("No table with known columns was found, but this may be one.", *candidates, next_step=next_step)
    if report.tables:
        return absent(
            case, "table", "The table has a header and no rows.", next_step, but_for=[report.tables[0].header]
        )
    return absent(case, "table", "There is no dissection table.", next_step)


def _is_run_together(table: Dissection, cues: Cues) -> bool:
    """One column is titled both observed and inferred, and its cells mark no border between the two."""
    cells = [entry.low("inference") for entry in table.entries]
    marked = any(cues["columns.observed"].search(cell) or re.search(r"[;:(/→|]|->| - |\. \w", cell) for cell in cells)
    both = cues["columns.observed"].search(table.names.get("inference", ""))
    return bool(both) and "observed" not in table.names and not table.unknown and not marked


def _may_be_given(case: Case, table: Dissection, missing: list[str]) -> bool:
    """A field may be in a column that we cannot name, in another's cells, in a second table or below the table."""
    report, cues = case.report, case.report.cues
    header = " | ".join(each.header.low for each in report.tables)
    texts = [entry.whole.low for entry in table.entries] + [s.low for s in report.outside("revision", "decision")]

    def is_elsewhere(column: str) -> bool:
        if column == "location":
            return any(find_citations(entry.whole.text) for entry in table.entries)
        if column == "next":
            return sum(bool(re.search(r"\b(?:continu|stop)", entry.whole.low)) for entry in table.entries) > 1
        return column == "inference" and any(map(cues["columns.inference"].search, texts))

    if _is_run_together(table, cues):
        return False
    nowhere = [c for c in missing if not cues[f"columns.{c}"].search(header) and not is_elsewhere(c)]
    unnamed = [name for name in table.unknown if not cues["columns.remarks"].fullmatch(name)]
    # One column of notes can stand for one field, but cannot keep two apart.
    return bool(unnamed) or len(nowhere) <= len(table.unknown) or "inference" in set(missing) - set(nowhere)


def _fields(case: Case, table: Dissection) -> Iterator[Verdict]:
    missing = [column for column in COLUMNS if column not in table.names]
    if not missing:
        return
    listed = ", ".join(_column_name(case, column) for column in missing)
    verdict = review if _may_be_given(case, table, missing) else unmet
    yield verdict(f"The table has no column of its own for: {listed}.", table.header.quote, next_step=f"Add: {listed}.")


def _filled(case: Case, entries: list[Entry]) -> Iterator[Verdict]:
    cues = case.report.cues
    for column in COLUMNS:
        having = [entry for entry in entries if column in entry.cells]
        own_work = column in ("observed", "inference")
        # An arrow or a tick may say "continue", but only words make a claim.
        blank = [entry for entry in having if not (said_in(entry, column, cues) if own_work else entry.low(column))]
        name = _column_name(case, column)
        if blank and len(blank) == len(having):
            verdict = unmet if own_work or column == "location" else review
            yield verdict(f"“{name}” is empty in every row.", blank[0].quote, next_step=f"Fill in “{name}”.")
        elif own_work and 2 * len(blank) > len(having):
            yield review(f"“{name}” is empty in most rows.", blank[0].quote, next_step=f"Fill in “{name}”.")


def _kept_apart(case: Case, entries: list[Entry]) -> Iterator[Verdict]:
    next_step = "Keep what the capture shows under the observed claim, and what you conclude under the inference."
    pairs = [(entry, entry.low("observed"), entry.low("inference")) for entry in entries]
    same = [entry for entry, seen, inferred in pairs if seen and (seen == inferred or inferred.startswith("same as"))]
    if 2 * len(same) > len(entries):
        yield unmet("The observed claim and the inference are the same text.", same[0].quote, next_step=next_step)
    mind = case.report.cues["citations.mind"]
    if mixed := next((entry for entry in entries if mind.search(unquoted(entry.low("observed")))), None):
        message = "An observed claim speaks of the model's reasons."
        mistaken = (each for each in case.checked[: len(entries)] if INFERENCE_AS_OBSERVED in each.mistakes)
        surely = next((each.finding.claim for each in mistaken if each.finding.status == "unmet"), None)
        # The citations fail for this, and one slip should not fail two criteria.
        yield review(message, surely or mixed.quote, next_step=next_step, mistake=INFERENCE_AS_OBSERVED)


def _steps_described(case: Case, entry: Entry, call: str) -> tuple[list[bool], list[bool]]:
    """For each step: whether the row plainly describes it, and whether it might."""
    cues, task = case.report.cues, case.facts.rubric.task
    kinds, outcome = call_kinds(call, cues), entry.low("result", "observed")
    runs = "python" in call or kinds == {"run"}
    may_run = runs or not (kinds or entry.low("next").startswith("stop")) or bool(call and not kinds)
    edits = "edit" in kinds or (bool(call) and "read" not in kinds and affirms("rows.edit", outcome, cues) and not runs)
    failed = affirms("rows.failed", outcome, cues) or bool(exit_codes(outcome) - {0})
    own_words = unquoted(outcome).replace("'passed'", "")
    passed = task.passing_output.lower() in outcome or (affirms("rows.passed", own_words, cues) and not failed)
    refused = bool(cues["rows.refused"].search(entry.low("result")))
    may_pass = may_run and (passed or affirms("rows.passed", own_words, cues) or exit_codes(outcome) == {0})
    return [runs and failed, edits and not refused, runs and passed], [may_run and failed, edits, may_pass]


def _steps_cited(case: Case, index: int) -> list[bool]:
    if not case.examiner or index >= len(case.checked):
        return [False] * len(_STEPS)
    examiner, place = case.examiner, case.checked[index].place
    results = [piece for piece in place.of("result") if any(piece.spans[0].overlaps(span) for span in place.spans)]
    results = results or examiner.capture.results_of(place.calls)
    edits = any("edit" in kinds_of(call) for call in place.calls)
    return [any(map(examiner.shows_failure, results)), edits, any(map(examiner.shows_pass, results))]


def _steps_shown(case: Case) -> Iterator[tuple[list[bool], list[bool]]]:
    """By the row's own words, or by what it quotes from the place that it cites."""
    cues, task, waiting = case.report.cues, case.facts.rubric.task, ""
    for index, entry in enumerate(case.report.entries):
        # A call and its result may each have a row.
        call, result = (said_in(entry, column, cues).lower() for column in ("call", "result"))
        plainly, maybe = _steps_described(case, entry, call or (waiting if result else ""))
        waiting = "" if result else call
        cited = _steps_cited(case, index)
        quoted = [task.baseline_output[0].lower() in result, False, task.passing_output.lower() in result]
        yield (
            [said or (there and exact) for said, there, exact in zip(plainly, cited, quoted, strict=True)],
            [might or there for might, there in zip(maybe, cited, strict=True)],
        )


def _is_owed(case: Case, step: int) -> bool:
    """It is for a person to judge a step that the capture may hide, or that the write-up says never happened."""
    if not case.examiner:
        return True
    session = case.examiner.capture.session
    if step == 1:
        return not session.remedy
    if any(map(case.examiner.shows_pass if step else case.examiner.shows_failure, case.examiner.capture.results)):
        return True
    texts = [entry.whole.low for entry in case.report.entries] + [s.low for s in case.report.outside()]
    return not (session.remedy or session.hand_copied or any(map(case.report.cues["rows.no_such_run"].search, texts)))


def _all_understood(case: Case, shown: list[tuple[list[bool], list[bool]]]) -> bool:
    """A row whose place and words both say nothing to us may be the one that seems to be lacking."""
    cues = case.report.cues
    for index, (entry, (plainly, _)) in enumerate(zip(case.report.entries, shown, strict=True)):
        located = index < len(case.checked) and case.checked[index].place.pieces and case.checked[index].place.certain
        call = said_in(entry, "call", cues).lower()
        if call and not (located or any(plainly) or call_kinds(call, cues) == {"read"}):
            return False
    return True


def _coverage(case: Case, entries: list[Entry]) -> Verdict:
    shown = list(_steps_shown(case))
    rows: list[Quote] = []
    lacking: list[str] = []
    unsure: list[str] = []
    for step, name in enumerate(_STEPS):
        row = next((entry for entry, (plainly, _) in zip(entries, shown, strict=True) if plainly[step]), None)
        if row:
            rows.append(row.quote)
        elif any(maybe[step] for _, maybe in shown):
            unsure.append(name)
        else:
            (lacking if _is_owed(case, step) and _all_understood(case, shown) else unsure).append(name)
    if not lacking and not unsure:
        return met("The table has every field, and rows for the failing run, the repair and the passing run.", *rows)
    listed = " or ".join(lacking or unsure)
    next_step = f"Add a row for {' and '.join(lacking + unsure)}, with the call and its result."
    if lacking:
        return unmet(f"The table has no row for {listed}.", entries[-1].quote, next_step=next_step)
    return review(f"No row clearly shows {listed}.", entries[-1].quote, next_step=next_step)


def table_complete(case: Case) -> Verdict:
    report = case.report
    if not report.entries:
        return _no_rows(case)
    tables = [table for table in report.tables if table.entries]
    widest = max(tables, key=lambda table: len(table.names))
    verdicts = [
        *_fields(case, widest),
        *_filled(case, report.entries),
        *_kept_apart(case, report.entries),
        _coverage(case, report.entries),
    ]
    verdict = min(verdicts, key=lambda verdict: ("unmet", "review", "met").index(verdict.status))
    if verdict.status == "unmet" and (report.other_tables or not all(table.exact for table in tables)):
        verdict.status = "review"
        verdict.message += " Its layout was hard to read, so a person should confirm this."
    return verdict
