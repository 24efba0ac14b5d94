"""`studio grade`."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.base.text import plural
from studio.cli.console import warn
from studio.cli.options import RubricName

if TYPE_CHECKING:
    from datetime import datetime

    from studio.grading.batch import Batch, Graded
    from studio.lms.downloads.download import Download
    from studio.model.rubric import Rubric
    from studio.model.submission import Entry


def _hand_in_time(typed: str | None) -> "datetime | None":
    from studio.lms.times import parse_time

    if typed is None:
        return None
    if (time := parse_time(typed)) is None:
        raise StudioError(f'--submitted takes a date and a time such as "2026-10-21 09:05", not {typed!r}')
    return time


def _one_source(source: Path | None, repos: Path | None, add: bool) -> Path:
    if repos and (source or add):
        raise StudioError("--repos gives the whole class, so it goes without SOURCE and without --add.")
    if given := source or repos:
        return given
    raise StudioError("Name what to grade: a folder or archive of submissions, or --repos with a sheet of addresses.")


def _fetched(sheet: Path, out: Path, rubric: "Rubric") -> "Download":
    from studio.lms.repositories import listed_class

    return listed_class(sheet, out, rubric, _fetching)


def _fetching(done: Iterable[list[str]], count: int) -> Iterator[list[str]]:
    with typer.progressbar(done, count, "Fetching repositories", show_pos=True, file=sys.stderr) as shown:
        yield from shown


def _grade(batch: "Batch", jobs: int | None, done: "dict[str, Graded]", entries: "list[Entry]") -> "dict[str, Graded]":
    from studio.grading.batch import grade_entries

    results, label = grade_entries(batch, entries, jobs), f"Grading {plural(len(entries), 'submission')}"
    with typer.progressbar(results, len(entries), label, show_pos=True, file=sys.stderr) as shown:
        done.update(shown)
    return dict(done)


def command(
    source: Annotated[
        Path | None, typer.Argument(metavar="SOURCE", help="A folder or archive of submissions, or an LMS's download.")
    ] = None,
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
    add: Annotated[
        bool, typer.Option("--add", help="Add these submissions to OUT, or replace theirs. Later regrades keep them.")
    ] = False,
    whose: Annotated[str | None, typer.Option("--id", metavar="ID", help="With --add: whose work SOURCE is.")] = None,
    submitted: Annotated[str | None, typer.Option(metavar="TIME", help="With --add: when it was handed in.")] = None,
    repos: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="In place of SOURCE: a CSV of ids and git addresses to fetch.")
    ] = None,
) -> None:
    """Grade a class, and write its grades and feedback.

    Run it again at any time: marks are kept, and only what changed is regraded.

    \b
    Example:
      studio grade submissions.zip --roster gradebook.csv --out a1-grades
      studio grade from-email.zip --add --id 1003 --out a1-grades
      studio grade --repos students.csv --rubric prototype.yaml --out prototype-grades
    """
    from studio.authoring.proofs import proof_warnings
    from studio.cli.class_table import show_class
    from studio.cli.regrading import LastRun, chosen_options, passed_over, wrong_default
    from studio.gradebook import sole_grader
    from studio.gradebook.publishing import publish_gradebook
    from studio.gradebook.store import require_run
    from studio.grading.batch import Batch
    from studio.grading.class_run import add_to_class, grade_class, landmarks
    from studio.grading.pool import shared_map
    from studio.grading.readiness import ready_sandbox
    from studio.lms import open_class
    from studio.lms.added import kept_additions

    source = _one_source(source, repos, add)
    last, time = LastRun(out), _hand_in_time(submitted)
    if add:
        require_run(out)
    elif whose or time:
        raise StudioError("--id and --submitted go with --add.")
    loaded = last.choose_rubric(rubric, adding=add)
    graded: dict[str, Graded] = {}
    additions = () if add else kept_additions(out)
    with open_class(
        _fetched(repos, out, loaded) if repos else source,
        roster,
        loaded.deadline,
        out,
        landmarks=landmarks(loaded),
        additions=additions,
        whose=whose,
        whole_class=not add,
    ) as students:
        with ready_sandbox(loaded, unconfined) as sandbox:
            students.notes += proof_warnings(loaded, sandbox, reuse=not fresh)
        batch = Batch(loaded, out, sandbox.name, reuse=not fresh, suites=sandbox.suites)
        grade = partial(_grade, batch, jobs, graded)
        with sole_grader(out):
            if add:
                run = add_to_class(batch, students, grade, source, whole=bool(whose), submitted=time)
            else:
                last.refuse_one_for_a_class(students, source)
                run = grade_class(batch, students, grade)
                run["options"] = chosen_options(rubric, roster)
                students.notes += last.dropped_options(rubric, roster)
            book = publish_gradebook(out, run, partial(shared_map, jobs))
    show_class(run, book.summaries, out, {entry.id: graded[entry.id].reused for entry in students.entries})
    for note in [*students.notes, *passed_over(loaded), *wrong_default(rubric, loaded, book.summaries), *book.notices]:
        warn(f"Note: {note}")
