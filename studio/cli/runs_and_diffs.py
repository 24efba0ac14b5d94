"""Prints a student's work: the check before and after the repair, and what changed in the starter."""

from studio.base.text import clip, plural, split_lines
from studio.cli.console import Style, say, say_heading, say_wrapped
from studio.model.rubric import Task
from studio.run.sandbox import ScriptRun
from studio.student.verify import Verification, fails_as_meant

_MOST_OUTPUT_LINES = 30
_MOST_LINES_OF_A_DIFF = 60
_MOST_LINES_OF_ALL_DIFFS = 200
_WIDEST_LINE = 300


def _show_run(script: str, run: ScriptRun) -> None:
    lines = split_lines(run.output)
    say(f"  $ python3 {script}")
    if len(lines) > _MOST_OUTPUT_LINES:
        say(f"  ({plural(len(lines) - _MOST_OUTPUT_LINES, 'earlier line')} not shown)")
    for line in lines[-_MOST_OUTPUT_LINES:]:
        say(f"  {clip(line, _WIDEST_LINE)}")
    say(f"  stopped at the {run.limit} limit" if run.limit else f"  exit status {run.exit_code}")


def show_baseline(task: Task, run: ScriptRun) -> None:
    if fails_as_meant(task, run):
        say_heading("The starter fails its check, as it is meant to")
        _show_run(task.check, run)
        return
    failed = run.limit or run.exit_code
    say_heading(f"The starter {'fails its check in an unexpected way' if failed else 'passes its check'}", "bad")
    _show_run(task.check, run)
    wanted = " and ".join(f"`{piece}`" for piece in task.baseline_output)
    say_wrapped(
        f"It should fail with {wanted}. That is not your mistake. Run `studio doctor`, and show your TA both.",
        "  ",
        "doubt",
    )


def show_diff(diff: str, most: int | None = _MOST_LINES_OF_A_DIFF) -> int:
    """Returns how many lines it showed."""
    lines = split_lines(diff)
    shown = lines[:most]
    styles: dict[str, Style] = {"+": "good", "-": "bad"}
    for line in shown:
        say(f"  {clip(line, _WIDEST_LINE)}", styles.get(line[:1]))
    if len(lines) > len(shown):
        say(f"  ({plural(len(lines) - len(shown), 'more line')} not shown)")
    return len(shown)


def _show_changes(verification: Verification, everything: bool) -> None:
    facts, task = verification.facts, verification.facts.rubric.task
    say_heading("Your changes to the starter")
    for name in task.named_files:
        if name not in facts.diffs:
            say(f"  {name}: {'no change' if name in facts.code else 'the file is missing'}")
    if not facts.diffs and not task.named_files:
        say("  None yet.")
    room, passed_over = _MOST_LINES_OF_ALL_DIFFS, []
    for name, diff in facts.diffs.items():
        if everything or room > 0:
            room -= show_diff(diff, None if everything else _MOST_LINES_OF_A_DIFF)
        else:
            passed_over.append(name)
    if passed_over:
        say_wrapped(f"And {plural(len(passed_over), 'more file')}: {clip(', '.join(passed_over), 400)}", "  ")


def show_work(verification: Verification, everything: bool) -> None:
    task = verification.facts.rubric.task
    if verification.baseline:
        show_baseline(task, verification.baseline)
        say_heading("The same check on your code")
        if verification.current:
            _show_run(task.check, verification.current)
        else:
            say("  Your code could not be run. The list below says why.")
    if task.named_files or task.source or task.tests:
        _show_changes(verification, everything)
