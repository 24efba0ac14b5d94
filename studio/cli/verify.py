"""`studio verify`."""

import typer

from studio.cli.console import say, say_json
from studio.cli.options import AsJson, DraftDir, RubricName


def command(directory: DraftDir = None, as_json: AsJson = False, rubric: RubricName = None) -> None:
    """Check your draft just as the TA's grader will.

    Shows the starter failing, your repair's run, both diffs, and each criterion with its next step.
    Exits with status 1 while a criterion is not met.

    \b
    Example:
      studio verify
    """
    from concurrent.futures import ThreadPoolExecutor

    from studio.run.sandbox import own_code_sandbox

    with ThreadPoolExecutor(1) as background:
        starting = background.submit(own_code_sandbox)  # Its interpreter starts while the engine is imported.
        from studio.student.draft import open_draft
        from studio.student.verify import verify_submission

    with starting.result() as sandbox:
        draft = open_draft(directory, rubric)
        verification = verify_submission(draft.rubric, draft.read(), sandbox)
    if as_json:
        from studio.gradebook import submission_row

        name = draft.path.resolve().name
        say_json(submission_row(name, name, verification.assessment))
    else:
        from studio.cli import verification as view

        say(f"{draft.rubric.title}, in {draft.path.resolve()}", "heading")
        view.show_work(verification)
        view.show_criteria(verification)
        view.show_remedy(verification)
        view.show_total(verification)
        if not verification.facts.code:
            view.say_wrapped(
                f"None of the task's code is in {draft.path.resolve()}. Go to your draft, or start one: `studio init`.",
                style="doubt",
            )
    raise typer.Exit(int(verification.falls_short))
