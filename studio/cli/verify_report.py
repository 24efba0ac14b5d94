"""Prints a draft's verdicts for `studio verify` and `studio pack`."""

import re
from collections.abc import Sequence

from studio.base.text import clip, one_line, plural
from studio.cli.console import Style, say, say_heading, say_wrapped
from studio.cli.runs_and_diffs import show_diff
from studio.model.results import CriterionResult, FindingData, QuoteData
from studio.model.rubric import Rubric
from studio.model.verdict import Status
from studio.student.draft import RULE_CHECKS
from studio.student.todo import Chore, Need, chores
from studio.student.verify import Verification

_LABELS: dict[Status, tuple[str, Style]] = {
    "met": ("met", "good"),
    "unmet": ("NOT MET", "bad"),
    "review": ("review", "doubt"),
}
_NEEDS: dict[Need, tuple[str, Style]] = {
    "missing": ("Not met", "bad"),
    "undecided": ("You can still settle", "doubt"),
    "doubtful": ("Worth a look", "doubt"),
    "extra": ("Extra credit", "doubt"),
}
_MOST_QUOTES = 4
_MOST_FINDINGS = 10
_UNDER_VERDICT = " " * 10


def _worth(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _points(criteria: Sequence[CriterionResult]) -> str:
    most = sum(each["max_score"] for each in criteria)
    if all(each["status"] == "review" for each in criteria):
        return _worth(most)
    return f"{sum(each['score'] for each in criteria):g} of {most:g}"


def _count(criteria: Sequence[CriterionResult]) -> str:
    return "1 criterion" if len(criteria) == 1 else f"{len(criteria)} criteria"


def _place(quote: QuoteData) -> str:
    return f"{quote['file']}:{quote['line']}" if quote["line"] else quote["file"]


def _show_quotes(quotes: Sequence[QuoteData], indent: str, most: int | None) -> None:
    for quote in [quote for quote in quotes if quote["quote"]][:most]:
        say(f"{indent}{_place(quote)}: {clip(one_line(quote['quote']), 100)}")


def _show_findings(findings: Sequence[FindingData], indent: str, most: int | None) -> None:
    """A claim in a file is named by its line, and a test by its name."""
    for finding in findings[:most]:
        claim = finding["claim"]
        subject = _place(claim) if claim["line"] else clip(one_line(claim["quote"]), 200) or claim["file"]
        say_wrapped(f"{subject}: {finding['note']}", indent, lead="- ")
    if most and len(findings) > most:
        say(f"{indent}- and {len(findings) - most:,} more, which `studio verify --all` shows")


def _show_reason(criterion: CriterionResult, rubric: Rubric, indent: str, everything: bool = False) -> None:
    doubts = [each for each in criterion["findings"] if each["status"] != "met"]
    untold = [each for each in doubts if each["note"] not in criterion["message"]]
    told_below = {_place(each["claim"]) for each in untold}
    say_wrapped(criterion["message"], indent)
    quotes = [quote for quote in criterion["evidence"] if _place(quote) not in told_below]
    _show_quotes(quotes, indent, None if everything else _MOST_QUOTES)
    _show_findings(untold, indent, None if everything else _MOST_FINDINGS)
    for mistake in map(rubric.mistakes.__getitem__, dict.fromkeys(criterion["mistakes"])):
        say_wrapped(f"Common mistake: {mistake.name}. {mistake.correction}", indent)


def _show_levels(criterion: CriterionResult, indent: str) -> None:
    for level in criterion.get("levels", ()):
        say_wrapped(level["description"], indent, lead=f"{level['points']:>3g}: ")


def _show_verdict(criterion: CriterionResult, remark: str = "") -> None:
    label, style = _LABELS[criterion["status"]]
    say_wrapped(f"{criterion['title']} ({_points([criterion])}{remark})", "  ", style, lead=f"{label:<8}")


def _show_every_criterion(verification: Verification) -> None:
    say_heading("Every criterion")
    for criterion in verification.criteria:
        remarks = ", extra credit" * criterion["optional"] + ", provisional" * (criterion in verification.provisional)
        _show_verdict(criterion, f"{remarks}; {criterion['id']}")
        _show_reason(criterion, verification.facts.rubric, _UNDER_VERDICT, everything=True)
        _show_levels(criterion, _UNDER_VERDICT)


def _show_rules(verification: Verification, rules: list[CriterionResult], numbers: dict[str, int]) -> None:
    forbidding = {each.id for each in verification.facts.rubric.criteria if "never" in each.params}
    say_heading("How you worked")
    for rule in rules:
        _show_verdict(rule, f"; see {numbers[rule['id']]} below" if rule["id"] in numbers else "")
        if rule["id"] not in numbers:
            say_wrapped(rule["message"], _UNDER_VERDICT)
            # A rule that forbids something is met by no event in particular.
            _show_quotes([] if rule["id"] in forbidding else rule["evidence"], _UNDER_VERDICT, _MOST_QUOTES)


def _show_folded(verification: Verification) -> None:
    """All that needs no work. What does is in the to-do list."""
    todo = chores(verification)
    numbers = {each["id"]: number for number, chore in enumerate(todo, 1) for each in chore.criteria}
    rules = [each for each in verification.criteria if each.get("check") in RULE_CHECKS]
    if rules:
        _show_rules(verification, rules, numbers)
    rest = [each for each in verification.criteria if each not in rules]
    if met := [each for each in rest if each["status"] == "met" and each not in verification.provisional]:
        say_heading(f"Met: {_count(met)} ({_points(met)}). `studio verify --all` shows the evidence.", "good")
    if provisional := verification.provisional:
        say_heading(f"Met for now ({_points(provisional)}): a reader may still take these points away", "good")
        for criterion in provisional:
            say_wrapped(f"{criterion['title']} ({criterion['score']:g})", "  ")
    waiting = [each for each in rest if each["status"] == "review" and each["id"] not in numbers]
    if shown := [each for each in rest if each in waiting or each.get("levels")]:
        say_heading("Decided after you hand in")
    for criterion in shown:
        say_wrapped(f"{criterion['title']} ({_worth(criterion['max_score'])})", "  ")
        if criterion.get("check") != "human":
            say_wrapped(criterion["message"], "    ")
        _show_levels(criterion, "    ")


def show_empty(verification: Verification) -> None:
    advice = "Go to your draft, or start one with `studio init`. For another assignment, add `--assignment NAME`."
    say_wrapped(f"None of this assignment's work is in this folder. {advice}", style="bad")
    _show_quotes(verification.criteria[0]["evidence"], "  ", _MOST_QUOTES)


def show_criteria(verification: Verification, everything: bool) -> None:
    (_show_every_criterion if everything else _show_folded)(verification)
    for flag in verification.flags:
        say_heading("A note for your marker, which costs no points")
        say_wrapped(flag["message"], "  ")
        show_diff(flag["diff"])
    if caveat := verification.facts.rubric.task.caveat:
        say_heading("What a pass does not prove")
        say_wrapped(caveat, "  ")


def show_total(verification: Verification) -> None:
    earned = sum(each["score"] for each in verification.criteria)
    settleable = [each for chore in chores(verification) if chore.need == "undecided" for each in chore.criteria]
    undecided = [each for each in verification.criteria if each["status"] == "review"]
    open_now = sum(each["max_score"] for each in settleable)
    pending = sum(each["max_score"] for each in undecided if each not in settleable)
    provisional = sum(each["score"] for each in verification.provisional)
    sentences = [
        f"{earned:g} of {verification.facts.rubric.max_score:g} points so far.",
        f"A reader may still take away {provisional:g} of them." * bool(provisional),
        f"You can still settle {open_now:g} more." * bool(open_now),
        f"Up to {pending:g} more will be decided after you hand in." * bool(pending),
    ]
    say()
    say_wrapped(" ".join(filter(None, sentences)), style="bad" if verification.falls_short else "good")


def _show_chore(number: int, chore: Chore, step: str, rubric: Rubric) -> None:
    (first, *others), (label, style) = chore.criteria, _NEEDS[chore.need]
    lead = f"{number:>3}. "
    indent = " " * len(lead)
    subject = _count(chore.criteria) if others else first["title"]
    say_wrapped(f"{label}: {subject} ({_points(chore.criteria)})", style=style, lead=lead)
    _show_reason(first, rubric, indent)
    if step:
        say_wrapped(f"Next: {step}", indent, "heading")


def show_todo(verification: Verification) -> bool:
    """Returns whether there is anything to do."""
    todo = chores(verification)
    if todo:
        say_heading(f"To do: {plural(len(todo), 'thing')}")
    first_told: dict[str, int] = {}
    for number, chore in enumerate(todo, 1):
        advice = re.split(r"(?<=\.) (?=[A-Z`])", chore.step)
        new = [each for each in advice if first_told.setdefault(each, number) == number]
        step = " ".join(new) or (chore.step and f"The same as for {first_told[advice[0]]}.")
        _show_chore(number, chore, step, verification.facts.rubric)
    return bool(todo)
