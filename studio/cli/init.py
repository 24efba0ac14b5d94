"""`studio init`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.quoting import shell_word
from studio.cli.console import say, say_heading, say_wrapped
from studio.cli.options import Assignment

if TYPE_CHECKING:
    from studio.student.draft import Draft

_MOST_NAMED = 12


def _named(files: list[str]) -> str:
    return ", ".join(files) if len(files) <= _MOST_NAMED else f"{len(files):,} files"


def _go_there(path: Path) -> str:
    # In cmd.exe, `cd` does not change the drive. `pushd` does, there and in PowerShell.
    same_drive = os.path.normcase(path.resolve().drive) == os.path.normcase(Path.cwd().drive)
    return f"{'cd' if same_drive else 'pushd'} {shell_word(path)}"


def _tools_steps(draft: "Draft") -> list[str]:
    """The student's agent runs the tests itself, outside the environment that studio builds."""
    steps = []
    for suite in draft.rubric.suites.values():
        installs = [" ".join(["python -m pip install", *map(shell_word, suite.pip)]) * bool(suite.pip), suite.setup]
        first = " and ".join(f"`{each}`" for each in installs if each)
        steps.append(f"See that the tests run: {f'{first}, then ' * bool(first)}`{suite.run}`.")
    return steps


def _work_steps(draft: "Draft") -> list[str]:
    from studio.submission.history import reads_history

    task = draft.rubric.task
    steps = []
    if task.prediction_file:
        steps += [
            f"Answer {task.prediction_file}, then run `studio predict`. It seals your answers and prints the task."
        ]
    commits = " Commit as you work." if any(map(reads_history, draft.rubric.criteria)) else ""
    if draft.needs_log:
        order = " Let it run the failing check before any repair." if task.check else ""
        steps += [
            f"Start your agent in the draft and give it the task.{order}{commits}",
            "Run `studio capture` to copy the agent's log into evidence/, and `studio show` to read it.",
        ]
    else:
        steps.append(f"Do the task.{commits}")
    return steps


def _next_steps(draft: "Draft") -> list[str]:
    task, form = draft.rubric.task, draft.rubric.form
    declared = {form.file, *(section.file for section in form.sections.values())}
    guessed = {name for name in task.template if name.endswith(".md") and not name.lower().startswith("readme")}
    written = sorted((declared if form.file else guessed) - {task.prediction_file})
    return [
        *([] if draft.path == Path() else [f"Go to the draft: `{_go_there(draft.path)}`"]),
        *_tools_steps(draft),
        *_work_steps(draft),
        *([f"Fill in {' and '.join(written)}."] if written else []),
        "Run `studio verify` until nothing is left to do, then `studio pack` for the zip to hand in.",
    ]


def command(
    directory: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Where the draft goes. Default: the assignment's own name.")
    ] = None,
    assignment: Assignment = None,
) -> None:
    """Make your draft: the folder in which you do an assignment.

    It never overwrites a file, so running it again only brings back what is missing.

    \b
    Examples:
      studio init
      studio init --assignment double-booking
    """
    from studio.cli.runs_and_diffs import show_baseline
    from studio.run.sandbox import own_code_sandbox
    from studio.student.draft import RULE_CHECKS
    from studio.student.init import create_draft, plan_draft
    from studio.student.verify import run_starter

    draft = plan_draft(directory, assignment)
    task = draft.rubric.task
    scaffold = create_draft(draft)
    say(f"{draft.rubric.title}, in {draft.place}", "heading")
    if scaffold.written:
        say_wrapped(f"Wrote {_named(scaffold.written)}.")
    if scaffold.kept:
        say_wrapped(f"Kept your {_named(scaffold.kept)}.")
    say_wrapped(scaffold.git)
    if task.check:
        with own_code_sandbox() as sandbox:
            show_baseline(task, run_starter(task, sandbox))
    if not task.prediction_file:
        say_heading("The task")
        say(task.prompt)  # Not wrapped, so that it can be pasted.
    # These cannot be put right afterwards, so they are told before the work starts.
    if rules := [each for each in draft.rubric.criteria if each.check in RULE_CHECKS]:
        say_heading("How you work is graded too")
    for rule in rules:
        say_wrapped(rule.title, "  ", lead="- ")
    say_heading("Next")
    for number, step in enumerate(_next_steps(draft), 1):
        say_wrapped(step, "  ", lead=f"{number}. ")
