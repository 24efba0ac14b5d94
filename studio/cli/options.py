"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.cli.console import warn

if TYPE_CHECKING:
    from studio.student.draft import Draft

_IN_OUR_PAGES = b"content=\"default-src 'none'; style-src 'unsafe-inline'\""

DraftDir = Annotated[
    Path | None,
    typer.Argument(metavar="DIR", help="The draft. Default: the one in this folder, or the one that you are in."),
]
RubricName = Annotated[
    str | None, typer.Option("--rubric", metavar="NAME|PATH", help="A shipped rubric's name, or a rubric file.")
]
Assignment = Annotated[
    str | None,
    typer.Option("--assignment", "--rubric", metavar="NAME|PATH", help="An assignment's name, folder or rubric file."),
]
OutDir = Annotated[Path, typer.Argument(metavar="OUT", help="The folder that `studio grade` wrote.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def chosen_draft(directory: Path | None, assignment: str | None) -> "Draft":
    """Says so when it had a choice, as in a course's folder after week 1."""
    from studio.student.draft import drafts_beside, open_draft

    draft = open_draft(directory, assignment)
    if not (directory or assignment) and (others := drafts_beside(draft)):
        warn(f"Using {draft.path}. For {' or '.join(map(str, others))}, go into that folder first.")
    return draft


def check_page_path(page: Path, log: Path) -> None:
    """A page may replace only an earlier page, so that a slip such as `--html REPORT.md` loses no work."""
    example = f"Name a new file, such as {log.stem}-view.html."
    if page.is_dir():
        raise StudioError(f"--html needs a file, and {page} is a folder. {example}")
    if page.exists() and page.stat().st_size:
        with page.open("rb") as existing:
            is_page = _IN_OUR_PAGES in existing.read(1000)
        if not is_page or (log.exists() and page.samefile(log)):
            raise StudioError(f"--html would overwrite {page}. {example}")
