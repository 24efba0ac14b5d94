"""`studio pack`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.base.quoting import shell_word
from studio.base.text import first_few
from studio.cli.console import say, say_wrapped
from studio.cli.options import Assignment, DraftDir, chosen_draft

if TYPE_CHECKING:
    from studio.student.draft import Draft
    from studio.student.reading import Work

_MOST_LISTED = 30


def _listed(names: list[str]) -> str:
    return first_few(names, _MOST_LISTED)


def _agreed_work(draft: "Draft", whole_history: bool) -> "Work":
    """Commits cannot be cut down to one folder without changing the hashes that the write-up cites."""
    from studio.student.reading import read_draft

    work = read_draft(draft)
    if whole_history or not work.folder:
        return work
    say_wrapped(
        f"Your commits are in the repository at {work.top}. Its history can only be handed in whole, "
        "so the staff would get every file that was ever committed there.",
        style="doubt",
    )
    if sys.stdin.isatty() and sys.stdout.isatty() and typer.confirm("Hand it in?", default=None):
        return work
    say_wrapped("It is left out. To hand it in, run `studio pack --whole-history`.\n", style="doubt")
    return read_draft(draft, repository_around=False)


def command(
    directory: DraftDir = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="ZIP", help="Default: the draft's name with .zip, beside it.")
    ] = None,
    rubric: Assignment = None,
    whole_history: Annotated[
        bool, typer.Option("--whole-history", help="If the draft is one folder of a repository, add all its commits.")
    ] = False,
) -> None:
    """Verify your draft, then zip what is to be handed in.

    Logs are redacted; a key in any other file stops it. Incomplete work is packed with a warning.

    \b
    Example:
      studio pack --output a1.zip
    """
    from studio.cli.verify_report import show_todo, show_total
    from studio.run.sandbox import own_code_sandbox
    from studio.student.pack import select, write_zip
    from studio.student.verify import verify_submission

    if directory and directory.suffix.lower() == ".zip" and not directory.is_dir():
        raise StudioError(f"to choose the zip's name, run `studio pack --output {shell_word(directory)}`.")
    draft = chosen_draft(directory, rubric)
    if not draft.path.is_dir():
        raise StudioError(f"{draft.path} is not a folder. Name your draft's folder.")
    target = output or Path(f"{draft.path.resolve()}.zip")
    selection = select(draft, _agreed_work(draft, whole_history), target)
    with own_code_sandbox() as sandbox:
        verification = verify_submission(draft.rubric, selection.submission, sandbox)
    write_zip(selection.submission, target)

    say(f"Packed {target}", "heading")
    history = ", with the git history" if selection.submission.history else ""
    say_wrapped(_listed(list(selection.submission.files)) + history, "  ")
    if selection.left_out:
        say_wrapped(f"Left out: {_listed(selection.left_out)}. To hand a file in too, put it in evidence/.")
    if selection.without_names:
        say_wrapped(f"User names and e-mail addresses were taken out of the zip's {_listed(selection.without_names)}.")
    if selection.without_keys:
        say_wrapped(f"A key was taken out of the zip's {_listed(selection.without_keys)}. Revoke it.", style="bad")
    show_total(verification)
    if show_todo(verification):
        say()
    if verification.falls_short:
        say_wrapped("This is incomplete, and your TA will see it as it is. Pack again after any change.", style="bad")
    else:
        say_wrapped(f"Next: hand in {target.name} yourself. studio uploads nothing.")
