"""`citations-hold`: each claim against the place that it cites."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from studio.base.text import clip, listed, plural
from studio.checks.spec import check
from studio.checks.writeup.judging import dead_end, evidence_of, first_line, on_writeup
from studio.facts import Facts
from studio.model.rubric import Task
from studio.model.verdict import Finding, Status, Verdict, met, review, unmet
from studio.writeup.claims import Claim, link_to_log, sentence_claims
from studio.writeup.cues import has_cue
from studio.writeup.evidence import call_names, exit_codes_of, is_there, missing_names, names_in, opens_with_call
from studio.writeup.filled_form import Writeup
from studio.writeup.languages import denials
from studio.writeup.lines import sentences, words
from studio.writeup.places import CitedPlace, LogIndex, LogPiece
from studio.writeup.quotations import exit_codes, is_only_an_exit_code, quotations, unquoted, without_exit_codes

_MOST_WORDS_AROUND = 5  # With more words around a quotation, a cell may be saying something else about it.
_WORDS_OF_A_PHRASE = 4  # A shorter quotation in prose may be a name, or be meant ironically.
_ERROR = re.compile(r"\b[A-Z]\w+Error\b")
_NEXT_STEP = "Cite the line of your log that shows each claim, such as `line 28`. `studio show --table` gives them."


class Problem(NamedTuple):
    status: Status
    note: str
    mistake: str | None = None


def _is_near(piece: LogPiece, place: CitedPlace) -> bool:
    """The citation is to the right step, though not to the very line."""
    event = piece.event
    if any(each.event is event or (event.request and each.event.request == event.request) for each in place.pieces):
        return True
    first, last = min(event.span.line, piece.spans[0].line) - 3, piece.spans[0].end + 3
    is_beside = any(span.line <= last and first <= span.end for span in place.spans)
    return is_beside and not place.of("call", "result", "agent", "human")


def _misplaced_result(quoted: str, is_exact: bool, has_call: bool, claim: Claim, log: LogIndex) -> Problem:
    place, elsewhere, what = claim.place, log.holding(quoted, "result"), f"“{clip(quoted, 80)}”"
    near = [piece for piece in elsewhere if _is_near(piece, place)]
    hint = f" It is in the tool result at {(near or elsewhere)[-1].where}." if elsewhere else ""
    if near:
        return Problem("review", f"The citation is to the right step, but not to {what}.{hint}")
    if log.hides(place, quoted) and not elsewhere:
        return Problem("review", f"The log hides the output here, so {what} cannot be confirmed.")
    if place.of("agent") and not place.calls and has_call:
        note = f"The cited place is the agent's own message, not a tool result that shows {what}.{hint}"
        is_plain = claim.row and opens_with_call(claim.row.cell("call"), log)
        return Problem("unmet", note, "claim-as-result") if is_plain else Problem("review", note)
    # Words that are nowhere in the log may be a paraphrase or a translation.
    there, said = "".join(piece.squashed for piece in place.pieces), [word for word in words(quoted) if len(word) > 2]
    is_close = len(said) < 3 or 2 * sum(word in there for word in said) >= len(said)
    reworded = not elsewhere and (is_close or not is_exact or not quoted.isascii())
    is_understood = place.of("call", "result", "human") or (elsewhere and not log.raw(place).strip())
    # A request holds its own calls, but it also brings the results of the one before to the model.
    requests = {citation.first for citation, _ in claim.cited if citation.kind == "request"}
    is_brought = any(piece.event.request and piece.event.request + 1 in requests for piece in elsewhere)
    unsure = reworded or is_brought or not is_understood or is_there(quoted, place, log, "call")
    return Problem("review" if unsure else "unmet", f"The cited place does not show {what}.{hint}")


def _unmarked_quotations(own_words: str, task: Task) -> list[str]:
    """The check's own output, and the name of an error, are quotations even without quotation marks."""
    outputs = (*task.baseline_output[:1], task.passing_output)
    printed = [each for each in outputs if each and each.lower() in own_words.lower()]
    names = _ERROR.findall(own_words)
    names += [each for each in task.passing_output.split()[:1] if each.isupper() and each.strip(":") in own_words]
    return printed + [name for name in names if not any(name in each for each in printed)]


def _quoted_results(claim: Claim, cell: str, has_call: bool, log: LogIndex, task: Task) -> Iterator[Problem]:
    """Each quotation in a row's result that is not at the row's place, nor at one that the cell itself cites."""
    place, own_words = claim.place, unquoted(cell)
    unmarked = _unmarked_quotations(own_words, task)
    every, places = [*quotations(cell), *unmarked], [place, *(at for by, at in claim.asides if by.text in cell)]
    kinds = ("result",) if has_call or (place.of("result") and not place.of("agent")) else ()
    absent = [quoted for quoted in every if not any(is_there(quoted, each, log, *kinds) for each in places)]
    for quoted in absent:
        before = re.split(r"[,;.(，。]", cell.partition(quoted.strip(":"))[0])[-1]
        if denials(before[-12:]):  # As in "no `AssertionError`".
            continue
        problem = _misplaced_result(quoted, f"`{quoted}" in cell or quoted in unmarked, has_call, claim, log)
        # It may be only spoken of: one word in a remark, or another step's output set against this step's own.
        remark = len(words(without_exit_codes(own_words))) - len(words(" ".join(unmarked)))
        has_own_output = any(each not in absent and not is_only_an_exit_code(each) for each in every)
        is_contrast = has_own_output and log.holding(quoted, "result")
        is_output = len(words(quoted)) > 1 or (remark <= 0 and _unmarked_quotations(quoted, task))
        is_shown = is_output and remark <= _MOST_WORDS_AROUND and not is_contrast
        yield problem if (is_shown or problem.mistake) and not denials(own_words) else Problem("review", problem.note)


def _result_problems(claim: Claim, cell: str, has_call: bool, log: LogIndex, facts: Facts) -> Iterator[Problem]:
    place, own_words = claim.place, unquoted(cell)
    yield from _quoted_results(claim, cell, has_call, log, facts.rubric.task)
    claimed, results = exit_codes(own_words.lower()), place.of("result")
    if claimed and results and not claimed & (set().union(*map(exit_codes_of, results)) or {0}):
        yield Problem("review", f"The cited result does not show exit status {min(claimed)}.")
    if has_call and not place.calls:
        yield Problem("review", "The row gives a tool call, but the cited place holds none.")
    elif has_call and not results and words(cell) and not denials(own_words):
        results = claim.whole_place.of("result")
        if results and not any(each in aside.of("result") for _, aside in claim.asides for each in results):
            yield Problem("review", f"The row gives a result, but cites only the call. It is at {results[0].where}.")


def _absent_quotations(text: str, claim: Claim, log: LogIndex, least_words: int) -> Iterator[Problem]:
    whole = claim.whole_place
    for quoted in quotations(text):
        if len(said := words(quoted)) >= least_words and not is_there(quoted, whole, log):
            # A call is often written out as `name(argument=value)`, so its words are enough.
            there = "".join(piece.squashed for piece in whole.pieces)
            if not all(word in there for word in said) and not denials(unquoted(text)):
                yield Problem("review", f"“{clip(quoted, 80)}” is not at the cited place.")


def _problems(claim: Claim, has_call: bool, log: LogIndex, facts: Facts) -> Iterator[Problem]:
    place, row = claim.place, claim.row
    if not place.pieces and not log.raw(place).strip():
        yield Problem("review", "The cited line is empty.")
    if row is None:
        yield from _absent_quotations(claim.quote.quote, claim, log, _WORDS_OF_A_PHRASE + 1)
        return
    yield from _result_problems(claim, row.cell("result"), has_call, log, facts)
    call = row.cell("call")
    yield from (each for each in _absent_quotations(call, claim, log, 1) if not log.hides(place, call))
    yield from _absent_quotations(row.cell("observed"), claim, log, _WORDS_OF_A_PHRASE)
    if has_cue(facts.rubric.form, "names.motives", unquoted(row.cell("observed"))):
        note = "The observed claim may be about the model's motives. A person checks that the log shows them."
        yield Problem("review", note, "inference-as-observed")


def _finding(claim: Claim, facts: Facts, mistakes: list[str]) -> Finding:
    if finding := dead_end(claim):
        return finding
    log, row = claim.place.log, claim.row
    if not log or log.session.format == "unknown":
        note = "Its log is in a form that is not read." if log else "No place in the log was found in this row."
        return Finding("review", claim.quote, claim.quotes, note)
    named = names_in(f"{row.cell('result')} {row.cell('observed')}" if row else claim.quote.quote)
    called = call_names(row.cell("call"), log) if row else []
    names = missing_names(claim, called + named, log)
    if problems := sorted(_problems(claim, bool(called), log, facts), key=lambda each: each.status != "unmet"):
        mistakes += [each.mistake for each in problems if each.mistake]
        note = " ".join(dict.fromkeys(each.note for each in problems[:3]))
        return Finding(problems[0].status if claim.place.certain else "review", claim.quote, claim.quotes, note, names)
    absent = f"does not hold {listed(f'“{clip(name, 60)}”' for name in names[:6])}" if names else ""
    note = f"The cited place exists, but {absent}." if names else "The cited place holds what is quoted or named."
    return Finding("met", claim.quote, claim.quotes, note, names)


def _claims(writeup: Writeup, facts: Facts) -> list[Claim]:
    """The challenged citation is wrong on purpose, and the student's own run and prediction are in no log."""
    linked = link_to_log(writeup, facts)
    in_rows = {(line.file, line.line) for claim in linked.rows if claim.row for line in claim.row.lines}
    prose = writeup.sentences_outside("revision", "verification", "prediction")
    corrected = writeup.fields("revision").get("corrected") if "revision" in writeup.form.sections else None
    revised = list(sentences(corrected.lines)) if corrected else []
    said = [each for each in dict.fromkeys(prose + revised) if (each.file, each.line) not in in_rows]
    files = [document.file for document in writeup.documents]
    said.sort(key=lambda each: (files.index(each.file), each.line))
    claims = list(sentence_claims(said, linked.log, facts))
    # A correction may repeat the citation that it corrects, and a revision that was not found may be anywhere.
    is_lost = "revision" in writeup.form.sections and "revision" not in writeup.sections
    for claim in (each for each in claims if is_lost or each.quote in revised):
        for _, place in claim.dead_ends:
            place.certain = False
    return [*linked.rows, *claims]


def _verdict(findings: list[Finding], doubt: str) -> Verdict:
    claims = plural(len(findings), "claim")
    if failed := [each for each in findings if each.status == "unmet"]:
        verdict = unmet(f"{len(failed)} of {claims} failed. {failed[0].note}", *evidence_of(failed))
        verdict.fraction = 1 - len(failed) / len(findings)  # A doubt costs nothing.
    elif doubts := [each for each in findings if each.status == "review"]:
        verdict = review(f"{len(doubts)} of {claims} could not be checked. {doubts[0].note}", *evidence_of(doubts))
    elif doubt:
        message = f"{doubt}, so a person checks what is said of each place."
        return review(message, *evidence_of(findings), next_step="Give the table in Markdown, one row for each step.")
    else:
        unseen = sum(bool(each.missing_names) for each in findings)
        names = f" In {unseen} of them, a name is not at the cited place." if unseen else ""
        message = f"In {claims}, each cited place exists and each quoted result is there.{names}"
        return met(message, *evidence_of(findings), provisional=True)
    verdict.next_step = _NEXT_STEP
    return verdict


def _judge(writeup: Writeup, facts: Facts) -> Verdict:
    claims, table = _claims(writeup, facts), writeup.sections.get("table")
    if not any(claim.cited for claim in claims):
        fails = unmet if not claims and table and table.is_whole and not table.written else review
        return fails("No citation of a log was found.", first_line(writeup), next_step=_NEXT_STEP)
    mistakes: list[str] = []
    findings = [_finding(claim, facts, mistakes) for claim in claims]
    doubt = "A PDF loses the borders of its cells" if writeup.is_pdf else ""
    is_told_in_prose = "table" in writeup.form.sections and not any(claim.row for claim in claims)
    verdict = _verdict(findings, "No table with rows was found" if is_told_in_prose else doubt)
    verdict.findings, verdict.mistakes = findings, list(dict.fromkeys(mistakes))
    return verdict


@check("citations-hold", reads=("writeup", "capture"))
def citations_hold(facts: Facts) -> Verdict:
    """Each cited place exists, one given for a tool result holds a tool result, and what is quoted is there."""
    return on_writeup(facts, lambda writeup: _judge(writeup, facts), "table")
