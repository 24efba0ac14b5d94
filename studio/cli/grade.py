"""`studio grade`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.base.text import plural
from studio.cli.console import warn
from studio.cli.options import RubricName

if TYPE_CHECKING:
    from studio.model.rubric import Rubric


def _choose_rubric(name: str | None, out: Path) -> "Rubric":
    from studio.gradebook.layout import RUN
    from studio.gradebook.store import read_object
    from studio.rubric import default_rubric, load_rubric

    rubric = load_rubric(name or default_rubric())
    earlier = read_object(out / RUN).get("rubric", rubric.id)
    if name is None and earlier != rubric.id:
        raise StudioError(f"{out} was graded with the rubric '{earlier}'. Name it with --rubric, or use another --out.")
    return rubric


def _options(rubric: str | None, roster: Path | None) -> dict[str, str]:
    from studio.rubric import default_rubric

    given = {"--rubric": None if rubric == default_rubric() else rubric, "--roster": roster}
    return {option: Path(value).name for option, value in given.items() if value}


def _dropped_options(out: Path, rubric: str | None, roster: Path | None) -> list[str]:
    """A private rubric may have the default one's id, so forgetting it would otherwise change grades unnoticed."""
    from studio.gradebook.layout import RUN
    from studio.gradebook.store import read_object

    earlier = read_object(out / RUN).get("options")
    return [
        f"The last run had {option} {earlier[option]} and this one did not. If that was a slip, grade again with it."
        for option, value in (("--rubric", rubric), ("--roster", roster))
        if value is None and isinstance(earlier, dict) and option in earlier
    ]


def command(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="A folder or archive of submissions, or an LMS's download.")
    ],
    out: Annotated[Path, typer.Option("--out", metavar="OUT", help="Where results and marks go.")] = Path("studio-out"),
    rubric: RubricName = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The LMS's grade export, or a CSV of ids and names.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Workers. Default: one for each core.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Grade again even what has not changed.")] = False,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Run students' code without a sandbox. It can then do all that you can."),
    ] = False,
) -> None:
    """Grade a class, and write its grades and feedback.

    Run it again at any time: marks are kept, and only what changed is regraded.

    \b
    Example:
      studio grade submissions.zip --roster gradebook.csv --out a1-grades
    """
    from studio.cli.class_table import show_class
    from studio.gradebook import current_notices, publish, sole_grader
    from studio.grading.batch import Batch, describe_run, grade_entries
    from studio.lms import open_class
    from studio.run.sandbox import choose_sandbox

    if out.exists() and not out.is_dir():
        raise StudioError(f"--out must be a folder, and {out} is a file.")
    loaded = _choose_rubric(rubric, out)
    dropped = _dropped_options(out, rubric, roster)
    with open_class(source, roster, loaded.deadline, ignore=out) as students:
        batch = Batch(loaded, out, choose_sandbox(unconfined), reuse=not fresh)
        with sole_grader(out):
            results = grade_entries(batch, students.entries, jobs)
            size = len(students.entries)
            label = f"Grading {plural(size, 'submission')}"
            with typer.progressbar(results, size, label, show_pos=True, file=sys.stderr) as shown:
                graded = dict(shown)
            run = describe_run(batch, students, graded)
            run["options"] = _options(rubric, roster)
            summaries = publish(out, run)
    show_class(run, summaries, out, reused=sum(result.reused for result in graded.values()))
    for note in [*students.notes, *current_notices(out), *dropped]:
        warn(f"Note: {note}")
