"""The stated numbers of requests and tool calls, against the capture's."""

from itertools import pairwise

from studio.checks.writeup.judging import absent, cannot_compare
from studio.model.session import Session
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.cases import Case
from studio.writeup.counts import ANY_NUMBER, Count, stated_counts, unexplained_numbers
from studio.writeup.passages import Passage

_NOUNS = {"requests": "requests", "calls": "tool calls"}
_HOW = "State the number of model requests and the number of tool calls; `studio show FILE` prints both."


def _defensible(session: Session, what: str) -> set[int]:
    """Totals that a careful student could reach by another rule: with subagents, without retries, and so on."""
    if what == "requests":
        answered = sum(not request.failed for request in session.requests or ())
        has_subagents = any(event.subagent for event in session.events)
        return set(range(answered, answered + 50)) if has_subagents else {answered}
    calls = list(session.calls())
    own = [call for call in calls if call.subagent is None and not call.by_human]
    typed, delegated = sum(call.by_human for call in calls), sum(call.subagent is not None for call in calls)
    return {len(calls), len(own) + typed, len(own) + delegated, sum(max(len(call.actions), 1) for call in own)}


def _headline(counts: list[Count], what: str) -> list[Count]:
    """The counts that are offered as the session's totals. One that stands beside the other kind is the likeliest."""
    totals = [count for count in counts if count.total and "revision" not in count.passage.topics]
    mine = [count for count in totals if count.what == what]
    mine = [count for count in mine if count.exact_noun] or mine
    beside = {count.passage.line + step for count in totals if count.what != what for step in (-1, 0, 1)}
    paired = [count for count in mine if count.passage.line in beside]
    return paired or mine


def _not_stated(case: Case, what: str, truth: int | None, counts: list[Count]) -> Verdict:
    report, cues = case.report, case.report.cues
    nouns = [cues["counts.requests"], cues["counts.request_like"]] if what == "requests" else [cues["counts.calls"]]
    mentions = [s for s in report.outside() if any(noun.search(s.low) for noun in nouns)]
    if truth is None and (honest := next((s for s in mentions if cues["counts.uncountable"].search(s.low)), None)):
        return met(f"the capture does not show the number of {_NOUNS[what]}, as the write-up says", honest.quote)
    both = [s for s in mentions if cues["counts.requests"].search(s.low) and cues["counts.calls"].search(s.low)]
    lumped = next((s for s in both if cues["counts.lumped"].search(s.low)), None)
    if (
        lumped
        and len(ANY_NUMBER.findall(lumped.low)) < 2
        and not any(count.what != what for count in counts if count.passage is not lumped)
    ):
        return unmet("Requests and tool calls are not counted separately.", lumped.quote, next_step=_HOW)
    named = set(mentions)
    numbered = [s for s in mentions if ANY_NUMBER.search(s.low) or "counts" in s.topics or truth is None]
    numbered += [sentence for _, sentence in unexplained_numbers(_around(case, counts), counts)]
    # The noun and its number may be in neighbouring sentences.
    beside = [b for pair in pairwise(report.passages) for a, b in (pair, pair[::-1]) if a in named]
    numbered += [sentence for _, sentence in unexplained_numbers(beside, counts)]
    numbered += [count.passage for count in counts if not count.exact_noun]
    others = [count.passage for count in counts if count.what != what]
    if numbered:
        return review(
            f"No total of {_NOUNS[what]} was recognised, but this may be one.", numbered[0].quote, next_step=_HOW
        )
    return absent(case, "counts", f"The write-up does not count the {_NOUNS[what]}.", _HOW, but_for=others)


def _around(case: Case, counts: list[Count]) -> list[Passage]:
    """The section on counts, and the lines that hold or adjoin a count."""
    lines = {(count.passage.file, count.passage.line + step) for count in counts for step in (-1, 0, 1)}
    return [s for s in case.report.answers if "counts" in s.topics or (s.file, s.line) in lines]


def _is_surely_the_total(case: Case, count: Count, truth: int, counts: list[Count]) -> bool:
    """It stands where totals do, nothing is added to it, and the true number is nowhere near."""
    sentence = count.passage
    beside_the_other = any(each.what != count.what and abs(each.passage.line - sentence.line) < 3 for each in counts)
    return (
        count.exact_noun
        and (beside_the_other or "counts" in sentence.topics)
        and not case.report.cues["counts.adjusted"].search(sentence.low)
        and not any(each.what == count.what and each.value == truth for each in counts)
        and all(value != truth for value, _ in unexplained_numbers(_around(case, counts), counts))
    )


def _judge(case: Case, what: str, counts: list[Count]) -> Verdict:
    session, noun, stated = case.known_session, _NOUNS[what], _headline(counts, what)
    truth = None if not session else session.request_count if what == "requests" else session.tool_call_count
    if not stated:
        return _not_stated(case, what, truth if session else 0, counts)
    quote = stated[0].passage.quote
    if session is None:
        return cannot_compare(case, "The counts", quote)
    if truth is None:
        message = f"The write-up gives {stated[0].value} {noun}, but this form of capture does not show their number."
        return review(message, quote, next_step=session.remedy or "Say how you arrived at the number.")
    # What follows the first total in its own sentence or paragraph is usually its breakdown.
    wrong = [count for count in stated if count.value != truth]
    parts_then_whole = stated[-1].value == truth == sum(count.value for count in wrong)
    if (stated[0].value == truth or parts_then_whole) and all(count.value < truth for count in wrong):
        if any(case.report.cues[key].search(stated[0].passage.low) for key in ("counts.retracted", "words.general")):
            return review(f"The write-up gives {truth} {noun}, but perhaps not as its total.", quote, next_step=_HOW)
        return met(f"{truth} {noun}", quote)
    message, next_step = f"The write-up gives {wrong[0].value} {noun}; the capture holds {truth}.", _HOW
    may_be_lost = session.damaged and wrong[0].value > truth
    arguable = wrong[0].value in _defensible(session, what) or session.hand_copied or may_be_lost
    adds_up = sum(count.value for count in wrong) == truth
    verdict = unmet if _is_surely_the_total(case, wrong[0], truth, counts) and not (arguable or adds_up) else review
    return verdict(message, wrong[0].passage.quote, next_step=next_step)


def counts_true(case: Case) -> Verdict:
    counts = stated_counts(case.report)
    verdicts = [_judge(case, what, counts) for what in _NOUNS]
    for status in ("unmet", "review"):
        if worst := next((verdict for verdict in verdicts if verdict.status == status), None):
            return worst
    evidence = dict.fromkeys(quote for verdict in verdicts for quote in verdict.evidence)
    return met(f"The counts are right: {'; '.join(verdict.message for verdict in verdicts)}.", *evidence)
