"""`studio pack`."""

from pathlib import Path
from typing import Annotated

import typer

from studio.base.text import first_few
from studio.cli.console import say, say_wrapped
from studio.cli.options import DraftDir, RubricName

_MOST_LISTED = 30


def _listed(names: list[str]) -> str:
    return first_few(names, _MOST_LISTED)


def command(
    directory: DraftDir = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="ZIP", help="Default: the draft's name with .zip, beside it.")
    ] = None,
    rubric: RubricName = None,
) -> None:
    """Verify your draft, then zip what is to be handed in.

    Keys are taken out of logs; a key in any other file stops it. Incomplete work is packed with a warning.

    \b
    Example:
      studio pack --output a1.zip
    """
    from studio.cli.verify_report import show_todo, show_total
    from studio.run.sandbox import own_code_sandbox
    from studio.student.draft import open_draft
    from studio.student.pack import select, write_zip
    from studio.student.verify import verify_submission

    draft = open_draft(directory, rubric)
    target = output or Path(f"{draft.path.resolve()}.zip")
    selection = select(draft, target)
    with own_code_sandbox() as sandbox:
        verification = verify_submission(draft.rubric, selection.submission, sandbox)
    write_zip(selection.submission, target)

    say(f"Packed {target}", "heading")
    history = ", with the git history" if selection.submission.history else ""
    say_wrapped(_listed(list(selection.submission.files)) + history, "  ")
    if selection.left_out:
        say_wrapped(f"Left out: {_listed(selection.left_out)}. To hand a file in too, put it in evidence/.")
    if selection.redacted:
        say_wrapped(f"A key was taken out of the packed copy of {_listed(selection.redacted)}. Revoke it.", style="bad")
    show_total(verification)
    if show_todo(verification):
        say()
    if verification.falls_short:
        say_wrapped("This is incomplete, and your TA will see it as it is. Pack again after any change.", style="bad")
    else:
        say_wrapped(f"Next: hand in {target.name} yourself. studio uploads nothing.")
