"""`studio verify`."""

from typing import TYPE_CHECKING, Annotated

import typer

from studio.cli.console import say, say_json
from studio.cli.options import AsJson, Assignment, DraftDir, chosen_draft

if TYPE_CHECKING:
    from studio.student.draft import Draft
    from studio.student.verify import Verification


def _show(draft: "Draft", verification: "Verification", everything: bool) -> None:
    from studio.cli.runs_and_diffs import show_work
    from studio.cli.verify_report import show_criteria, show_empty, show_todo, show_total

    say(f"{draft.rubric.title}, in {draft.path.resolve()}", "heading")
    if verification.is_empty:
        show_empty(verification)
        return
    show_work(verification, everything)
    show_criteria(verification, everything)
    show_total(verification)
    if not show_todo(verification):
        say("Nothing is left to do. Run `studio pack` to make the zip that you hand in.")


def _show_json(draft: "Draft", verification: "Verification") -> None:
    from studio.gradebook import submission_row
    from studio.grading.engine import assessment_of

    name = draft.path.resolve().name
    say_json(submission_row(name, name, assessment_of(verification.facts, verification.judgement)))


def command(
    directory: DraftDir = None,
    as_json: AsJson = False,
    rubric: Assignment = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every criterion with its evidence, and the whole of each diff.")
    ] = False,
) -> None:
    """Check your draft just as the TA's grader will.

    It shows your changes and your points so far, and ends with a list of what is left to do.
    It exits with status 1 while a criterion is not met.

    \b
    Example:
      studio verify
    """
    from concurrent.futures import ThreadPoolExecutor

    from studio.run.sandbox import own_code_sandbox

    with ThreadPoolExecutor(1) as background:
        starting = background.submit(own_code_sandbox)  # Its interpreter starts while the engine is imported.
        from studio.student.reading import read_draft
        from studio.student.verify import verify_submission

    with starting.result() as sandbox:
        draft = chosen_draft(directory, rubric)
        verification = verify_submission(draft.rubric, read_draft(draft).submission, sandbox)
        if as_json:
            _show_json(draft, verification)
        else:
            _show(draft, verification, everything)
    raise typer.Exit(int(verification.falls_short))
