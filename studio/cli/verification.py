"""What `studio verify` and `studio pack` print."""

import shutil
import textwrap
from itertools import groupby
from operator import itemgetter

from studio.base.text import clip, decode, one_line, plural, split_lines
from studio.cli.console import Style, say
from studio.model.results import CriterionResult, QuoteData
from studio.model.rubric import Rubric
from studio.model.verdict import Status
from studio.run.sandbox import ScriptRun
from studio.student.repository import git_diff
from studio.student.verify import Verification

_LABELS: dict[Status, tuple[str, Style]] = {
    "met": ("met", "good"),
    "unmet": ("NOT MET", "bad"),
    "review": ("review", "doubt"),
}
_MOST_OUTPUT_LINES = 30
_MOST_DIFF_LINES = 200
_MOST_QUOTES = 3
_INDENT = " " * 10


def say_wrapped(text: str, indent: str = "", style: Style | None = None) -> None:
    width = max(min(shutil.get_terminal_size().columns, 120), 50)
    wrapper = textwrap.TextWrapper(width, indent, indent, break_long_words=False, break_on_hyphens=False)
    say(wrapper.fill(text), style)


def _heading(text: str) -> None:
    say()
    say(text, "heading")


def show_run(script: str, run: ScriptRun) -> None:
    lines = split_lines(run.output)
    say(f"  $ python3 {script}")
    if len(lines) > _MOST_OUTPUT_LINES:
        say(f"  ({plural(len(lines) - _MOST_OUTPUT_LINES, 'earlier line')} not shown)")
    for line in lines[-_MOST_OUTPUT_LINES:]:
        say(f"  {clip(line, 300)}")
    say(f"  stopped at the {run.limit} limit" if run.limit else f"  exit status {run.exit_code}")


def show_diff(diff: str) -> None:
    lines = split_lines(diff)
    styles: dict[str, Style] = {"+": "good", "-": "bad"}
    for line in lines[:_MOST_DIFF_LINES]:
        say(f"  {clip(line, 300)}", styles.get(line[:1]))
    if len(lines) > _MOST_DIFF_LINES:
        say(f"  ({plural(len(lines) - _MOST_DIFF_LINES, 'more line')} not shown)")


def show_work(verification: Verification) -> None:
    task, code = verification.facts.rubric.task, verification.facts.code
    _heading("Baseline: the staff's check on the starter, which is meant to fail")
    show_run(task.check, verification.baseline)
    _heading("After your repair: the staff's check on your code")
    if verification.current:
        show_run(task.check, verification.current)
    else:
        say("  Your code could not be run; the criteria below say why.")
    for name in (task.check, *task.candidates):
        _heading(f"git diff of {name} against the staff's starter")
        diff = git_diff(name, decode(task.template[name]), code[name].text) if name in code else None
        show_diff(diff or ("The file is missing." if diff is None else "No change."))


def _place(quote: QuoteData) -> str:
    return f"{quote['file']}:{quote['line']}" if quote["line"] else quote["file"]


def _show_quotes(quotes: list[QuoteData]) -> None:
    for quote in [quote for quote in quotes if quote["quote"]][:_MOST_QUOTES]:
        say(f"{_INDENT}{_place(quote)}: {clip(one_line(quote['quote']), 100)}")


def show_verdict(criterion: CriterionResult) -> None:
    label, style = _LABELS[criterion["status"]]
    earned = "?" if criterion["status"] == "review" else f"{criterion['score']:g}"
    points = f"{earned}/{criterion['max_score']:g}{', optional' if criterion['optional'] else ''}"
    say(f"  {label:<8}{criterion['id']} ({points}): {criterion['title']}", style)


def _show_reason(criterion: CriterionResult, rubric: Rubric) -> None:
    say_wrapped(criterion["message"], _INDENT)
    if criterion["status"] == "met":
        _show_quotes(criterion["evidence"][:1])
        return
    _show_quotes(criterion["evidence"])
    for finding in criterion["findings"]:
        if finding["status"] != "met" and finding["note"] not in criterion["message"]:
            say_wrapped(f"{_place(finding['claim'])}: {finding['note']}", _INDENT)
    for mistake in map(rubric.mistakes.__getitem__, criterion["mistakes"]):
        say_wrapped(f"Common mistake: {mistake.name}. {mistake.correction}", _INDENT)
    if criterion["next_step"]:
        say_wrapped(f"Next: {criterion['next_step']}", _INDENT)


def show_remedy(verification: Verification) -> None:
    if verification.remedy:
        _heading("ACT NOW: your capture does not show the evidence that is graded")
        say_wrapped(verification.remedy, "  ", "doubt")


def show_criteria(verification: Verification) -> None:
    _heading("Criteria")
    # Neighbours with one reason, as when there is no write-up at all, are told it once.
    for _, alike in groupby(verification.assessment["criteria"], itemgetter("message", "next_step", "evidence")):
        for criterion in alike:
            show_verdict(criterion)
        _show_reason(criterion, verification.facts.rubric)
    for flag in verification.assessment["flags"]:
        _heading(f"Note ({flag['id']}), which costs no points")
        say_wrapped(flag["message"], "  ")
        show_diff(flag["diff"])
    _heading("What a pass does not prove")
    say_wrapped(verification.facts.rubric.task.caveat, "  ")


def show_total(verification: Verification) -> None:
    criteria = verification.assessment["criteria"]
    earned = sum(each["score"] for each in criteria)
    pending = sum(each["max_score"] for each in criteria if each["status"] == "review")
    unmet = sum(each["status"] == "unmet" and not each["optional"] for each in criteria)
    standing = f"{unmet} not met" if unmet else "nothing is missing"
    say()
    total = (
        f"{earned:g} of {verification.facts.rubric.max_score:g} points so far, {pending:g} more for a person to judge"
    )
    say(f"{total}; {standing}.", "bad" if unmet else "good")
