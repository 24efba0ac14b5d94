"""`citations-hold`: each claim against the place that it cites."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from studio.base.text import clip, plural
from studio.checks.spec import check
from studio.checks.writeup.cites import dead_end
from studio.checks.writeup.judging import listed, on_writeup, opening
from studio.facts import Facts
from studio.model.session import Call, Command
from studio.model.verdict import Finding, Status, Verdict, met, review, unmet
from studio.writeup.claims import Claim, account_of, sentence_claims
from studio.writeup.cues import has_cue
from studio.writeup.dissection import DissectionRow
from studio.writeup.files import Writeup
from studio.writeup.languages import denials
from studio.writeup.lines import words
from studio.writeup.places import CitedPlace, LogIndex, LogPiece
from studio.writeup.quotations import exit_codes, holds, holds_words, is_only_an_exit_code, quotations, squash, unquoted

_NAME = re.compile(
    r"(?<![\w./-])(?:[\w-]{2,60}\.[a-z]{2,5}\b|[a-z]+(?:_[a-z]+)+\b|\w+(?=\(\))|[A-Z]\w+Error\b)", re.ASCII
)
_COMMAND = re.compile(r"\b(?:pytest|unittest|git|npm|pip|sed|grep|curl)\b")
_A_GLOSS = 5  # Words. A cell with more of them around its quotation may be saying something else about it.
_A_PHRASE = 4


@dataclass(frozen=True)
class Objection:
    status: Status
    note: str
    mistake: str | None = None


def _exit_codes(result: LogPiece) -> set[int]:
    actions = result.event.actions if isinstance(result.event, Call) else []
    known = {each.exit_code for each in actions if isinstance(each, Command) and each.exit_code is not None}
    return known | exit_codes(result.text[:300].lower() + result.text[-600:].lower())


def _is_there(quoted: str, place: CitedPlace, log: LogIndex, *kinds: str) -> bool:
    pieces = place.of(*kinds) if kinds else place.pieces
    if any(holds(piece.squashed, quoted) for piece in pieces):
        return True
    if is_only_an_exit_code(quoted):
        if any(exit_codes(quoted.lower()) <= _exit_codes(result) for result in place.of("result")):
            return True
    elif any(holds_words(piece.squashed, quoted) for piece in pieces):
        return True
    # It may be a field of the log that no event keeps, unless the lines hold it only as part of another event.
    in_lines = (pieces or not kinds) and holds(squash(log.raw(place)).replace('"', ""), re.sub("[\"']", "", quoted))
    return bool(in_lines) and not any(other.touches(place.spans) for other in log.holding(quoted))


def _with_whole_calls(place: CitedPlace, log: LogIndex) -> CitedPlace:
    calls = {id(call) for call in place.calls}
    pieces = [piece for piece in log.pieces if id(piece.event) in calls] if calls else []
    return place | CitedPlace(pieces, [piece.spans[0] for piece in pieces])


def _is_near(piece: LogPiece, place: CitedPlace) -> bool:
    """The citation is to the right step, though not to the very line."""
    if any(
        each.event is piece.event or (each.event.request and each.event.request == piece.event.request)
        for each in place.pieces
    ):
        return True
    first, last = min(piece.event.span.line, piece.spans[0].line) - 3, piece.spans[0].end + 3
    return not place.of("call", "result", "agent", "human") and any(
        span.line <= last and first <= span.end for span in place.spans
    )


def _misplaced_result(quoted: str, place: CitedPlace, log: LogIndex, has_call: bool) -> Objection:
    homes, what = log.holding(quoted, "result"), f"“{clip(quoted, 80)}”"
    near = [home for home in homes if _is_near(home, place)]
    hint = f" It is in the tool result at {(near or homes)[-1].where}." if homes else ""
    if near:
        return Objection("review", f"The citation is to the right step, but not to {what}.{hint}")
    if place.of("agent") and not place.calls and has_call and (homes or not log.hides(place)):
        return Objection(
            "unmet",
            f"The cited place is the agent's own message, not a tool result that shows {what}.{hint}",
            "claim-as-result",
        )
    if log.hides(place) and not homes:
        return Objection("review", f"The log hides the output here, so {what} cannot be confirmed.")
    there, said = "".join(piece.squashed for piece in place.pieces), [word for word in words(quoted) if len(word) > 2]
    reworded = not homes and (len(said) < 3 or 2 * sum(word in there for word in said) >= len(said))
    unsure = reworded or not place.of("call", "result", "human") or _is_there(quoted, place, log, "call")
    return Objection("review" if unsure else "unmet", f"The cited place does not show {what}.{hint}")


def _result_objections(row: DissectionRow, place: CitedPlace, log: LogIndex, facts: Facts) -> Iterator[Objection]:
    task, cell, call = facts.rubric.task, row.cell("result"), row.cell("call")
    tools = {each.name.lower() for each in log.session.calls()}
    has_call = bool(
        quotations(call) or _NAME.search(call) or tools & set(re.findall(r"\w+", call.lower()))
    ) and not denials(unquoted(call)[:8])
    own_words = unquoted(cell)
    # The check's own output is a quotation with or without quotation marks.
    printed = [
        each for each in (*task.baseline_output[:1], task.passing_output) if each and each.lower() in own_words.lower()
    ]
    is_bare = len(words(own_words)) - len(words(" ".join(printed))) <= _A_GLOSS and not denials(own_words)
    kinds = ("result",) if has_call or (place.of("result") and not place.of("agent")) else ()
    for quoted in (each for each in (*quotations(cell), *printed) if not _is_there(each, place, log, *kinds)):
        objection = _misplaced_result(quoted, place, log, has_call)
        yield (
            objection
            if is_bare or (objection.mistake and not denials(own_words))
            else Objection("review", objection.note)
        )
    shown = set().union(*map(_exit_codes, place.of("result")))
    if (claimed := exit_codes(own_words.lower())) and place.of("result") and not claimed & (shown or {0}):
        yield Objection("review", f"The cited result does not show exit status {min(claimed)}.")
    if has_call and not place.calls:
        yield Objection("review", "The row gives a tool call, but the cited place holds none.")
    elif has_call and words(cell) and not denials(own_words) and not place.of("result") and log.results_of(place.calls):
        yield Objection(
            "review",
            f"The row gives a result, but cites only the call. The result is at {log.results_of(place.calls)[0].where}.",
        )


def _unseen_quotations(text: str, place: CitedPlace, log: LogIndex, least: int) -> Iterator[Objection]:
    there = "".join(piece.squashed for piece in place.pieces)
    for quoted in quotations(text) if not denials(unquoted(text)) else ():
        # A call is often written out as `name(argument=value)`.
        if (
            len(words(quoted)) >= least
            and not _is_there(quoted, place, log)
            and not all(word in there for word in words(quoted))
        ):
            yield Objection("review", f"“{clip(quoted, 80)}” is not at the cited place.")


def _objections(claim: Claim, place: CitedPlace, log: LogIndex, facts: Facts) -> Iterator[Objection]:
    whole, row = _with_whole_calls(place, log), claim.row
    if not place.pieces and not log.raw(place).strip():
        yield Objection("review", "The cited line is empty.")
    if row is None:
        yield from _unseen_quotations(claim.quote.quote, whole, log, _A_PHRASE + 1)
        return
    yield from _result_objections(row, place, log, facts)
    yield from _unseen_quotations(row.cell("call"), whole, log, 1) if not log.hides(place) else ()
    yield from _unseen_quotations(row.cell("observed"), whole, log, _A_PHRASE)
    if has_cue(facts.rubric.form, "names.motives", unquoted(row.cell("observed"))):
        yield Objection(
            "review",
            "The observed claim speaks of the model's motives. A person checks that the log shows them.",
            "inference-as-observed",
        )


def _unseen_names(claim: Claim, place: CitedPlace, log: LogIndex) -> list[str]:
    """Files, tools, commands and inputs that the claim names and the place does not."""
    text = " ".join(map(claim.row.cell, ("call", "result", "observed"))) if claim.row else claim.quote.quote
    whole, own_words = _with_whole_calls(place, log), unquoted(text)
    tools = {call.name for call in log.session.calls()} & set(
        re.findall(r"\w+", unquoted(claim.row.cell("call")) if claim.row else "")[:1]
    )
    names = (*quotations(text), *_NAME.findall(own_words), *_COMMAND.findall(own_words), *tools)
    cited = " ".join(citation.text for citation, _ in claim.cited)
    return [name for name in dict.fromkeys(names) if name not in cited and not _is_there(name, whole, log)]


def _finding(claim: Claim, facts: Facts, mistakes: list[str]) -> tuple[Finding, Status]:
    """With what it means for the verdict: a name that is not there is only shown to the marker."""
    place = claim.place
    if finding := dead_end(claim):
        return finding, finding.status
    if not place.log or place.log.session.format == "unknown":
        note = "Its log is in a form that is not read." if place.log else "No place in the log was found in this row."
        return Finding("review", claim.quote, claim.quotes, note), "review"
    if objections := sorted(_objections(claim, place, place.log, facts), key=lambda each: each.status != "unmet"):
        status: Status = objections[0].status if place.certain else "review"
        mistakes += [each.mistake for each in objections if each.mistake]
        return Finding(
            status, claim.quote, claim.quotes, " ".join(dict.fromkeys(each.note for each in objections[:3]))
        ), status
    if names := _unseen_names(claim, place, place.log):
        note = f"The cited place does not hold {listed(f'“{clip(name, 60)}”' for name in names[:6])}."
        return Finding("review", claim.quote, claim.quotes, note), "met"
    return Finding("met", claim.quote, claim.quotes, "The place exists, and holds what is quoted or named."), "met"


def _judge(writeup: Writeup, facts: Facts) -> Verdict:
    account = account_of(writeup, facts)
    in_rows = {(line.file, line.line) for claim in account.rows if claim.row for line in claim.row.lines}
    # The challenged citation is wrong on purpose, and the student's own run is in no log.
    lines = [
        line
        for line in writeup.outside("revision", "verification", "prediction")
        if (line.file, line.line) not in in_rows
    ]
    if "revision" in writeup.form.sections and (corrected := writeup.fields("revision").get("corrected")):
        numbers = {(quote.file, quote.line) for quote in corrected.quotes}
        lines += [line for line in writeup.outside() if (line.file, line.line) in numbers and line not in lines]
    claims = [*account.rows, *sentence_claims(lines, account.log, facts)]
    if not any(claim.cited for claim in claims):
        is_blank = (
            writeup.on_form and not claims and "table" in writeup.sections and not writeup.sections["table"].written
        )
        next_step = "Give each row the line of your log that shows it, such as `line 28`."
        return (unmet if is_blank else review)("No citation of a log was found.", opening(writeup), next_step=next_step)
    mistakes: list[str] = []
    judged = [_finding(claim, facts, mistakes) for claim in claims]
    verdict = _verdict(judged, any(document.form == "pdf" for document in writeup.documents))
    verdict.findings, verdict.mistakes = [finding for finding, _ in judged], list(dict.fromkeys(mistakes))
    return verdict


def _verdict(judged: list[tuple[Finding, Status]], is_pdf: bool) -> Verdict:
    for status, decide in (("unmet", unmet), ("review", review)):
        if failing := [finding for finding, each in judged if each == status]:
            count = f"{len(failing)} of {plural(len(judged), 'claim')} {'failed' if status == 'unmet' else 'could not be checked'}."
            evidence = dict.fromkeys(quote for each in failing[:3] for quote in (each.claim, *each.cited[:1]))
            verdict = decide(
                f"{count} {failing[0].note}",
                *evidence,
                next_step="Cite the line that shows each claim. `studio show FILE --table` gives exact ones.",
            )
            verdict.fraction = sum(each == "met" for _, each in judged) / len(judged)
            return verdict
    evidence = dict.fromkeys(quote for each, _ in judged[:3] for quote in (each.claim, *each.cited[:1]))
    if is_pdf:
        return review("A PDF loses the borders of its cells, so a person checks these citations.", *evidence)
    unseen = sum(finding.status == "review" for finding, _ in judged)
    names = f" In {unseen}, a name is not at the cited place." if unseen else ""
    return met(
        f"In {plural(len(judged), 'claim')}, each cited place exists and each quoted result is there.{names}",
        *evidence,
        provisional=True,
    )


@check("citations-hold", reads=("writeup", "capture"))
def citations_hold(facts: Facts) -> Verdict:
    """Each cited place exists, one given for a tool result holds a tool result, and what is quoted is there."""
    return on_writeup(facts, lambda writeup: _judge(writeup, facts))
