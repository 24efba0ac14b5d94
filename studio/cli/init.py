"""`studio init`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.cli.console import say

if TYPE_CHECKING:
    from studio.model.rubric import Rubric
    from studio.student.draft import Draft


def _work_steps(rubric: "Rubric") -> list[str]:
    from studio.checks import CHECKS

    task = rubric.task
    if not any("capture" in (*CHECKS[each.check].reads, each.params.get("reads")) for each in rubric.criteria):
        return [task.prompt]
    if task.prediction_file:
        before = f"Answer {task.prediction_file}, then run `studio predict`. It seals it and prints the agent's prompt."
    else:
        before = f"Copy this prompt: {task.prompt}"
    return [
        before,
        "Start your agent in the draft and give it the prompt. Let it run the failing check before any repair.",
        "Run `studio capture` to copy the agent's log into evidence/, and `studio show FILE` to read it.",
    ]


def _next_steps(draft: "Draft") -> list[str]:
    task = draft.rubric.task
    forms = [name for name in task.template if name.endswith(".md") and name != task.prediction_file]
    written = [name for name in forms if not name.lower().startswith("readme")]
    return [
        *([] if draft.path == Path() else [f"cd {shlex.quote(str(draft.path))}"]),
        *_work_steps(draft.rubric),
        *([f"Write {' and '.join(written)}."] if written else []),
        "Run `studio verify` until nothing is missing, then `studio pack` for the zip to hand in.",
    ]


def command(
    directory: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Where the draft goes. Default: the assignment's own name.")
    ] = None,
    assignment: Annotated[
        str | None,
        typer.Option("--assignment", "--rubric", metavar="NAME|PATH", help="A shipped assignment's name, or a rubric."),
    ] = None,
) -> None:
    """Make a draft directory and show the starter failing.

    It never overwrites a file, so running it again only brings back what is missing.

    \b
    Example:
      studio init
    """
    from studio.cli.verification import say_wrapped, show_run
    from studio.run.sandbox import own_code_sandbox
    from studio.student.init import create_draft, plan_draft
    from studio.student.verify import run_starter

    draft = plan_draft(directory, assignment)
    rubric = draft.rubric
    scaffold = create_draft(draft)
    say(f"{rubric.title}, in {draft.place}", "heading")
    if scaffold.written:
        say(f"Wrote {', '.join(scaffold.written)}.")
    if scaffold.kept:
        say(f"Kept your {', '.join(scaffold.kept)}.")
    say_wrapped(scaffold.git)
    say()
    say("The starter fails its check, as it is meant to:", "heading")
    with own_code_sandbox() as sandbox:
        show_run(rubric.task.check, run_starter(rubric.task, sandbox))
    say()
    say("Next", "heading")
    for number, step in enumerate(_next_steps(draft), 1):
        say(f"  {number}. {step}")
