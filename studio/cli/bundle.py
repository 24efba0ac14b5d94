from pathlib import Path
from typing import Annotated

import typer

from studio.base.errors import StudioError
from studio.cli.console import say
from studio.cli.options import RubricName

group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@group.callback()
def _bundle() -> None:
    """Pack the grader for Gradescope or GitHub Actions.

    \b
    Example:
      studio bundle gradescope --rubric a1
    """


@group.command()
def gradescope(
    rubric: RubricName = None,
    output: Annotated[Path, typer.Option(metavar="ZIP", help="The file to write.")] = Path("autograder.zip"),
    apt: Annotated[
        list[str] | None, typer.Option(metavar="PACKAGE", help="An Ubuntu package that a suite needs. Repeat for more.")
    ] = None,
) -> None:
    """Build an autograder zip that grades each upload.

    The zip holds the whole rubric, with staff-only cases and a project's reference solution. Keep it from students.

    \b
    Example:
      studio bundle gradescope --rubric private.yaml --output autograder.zip
    """
    from studio.base.storage import write_atomically
    from studio.bundle.gradescope import autograder_zip
    from studio.bundle.results import manual_points
    from studio.rubric import default_rubric, load_rubric
    from studio.submission.history import reads_history

    loaded = load_rubric(rubric or default_rubric())
    target = output / "autograder.zip" if output.is_dir() else output
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, autograder_zip(loaded, apt or ()))
    say(f"Wrote {target}, for {loaded.title} ({loaded.max_score:g} points).", "good")
    say("Upload it under Configure Autograder, and try a sample submission before students do.")
    manual = manual_points(loaded)
    say(f"Set the autograder's points to {loaded.max_score - manual:g}.")
    say(f"Turn on manual grading, and add one question of {manual:g} points{', for:' if manual else '.'}")
    for criterion in loaded.criteria:
        if criterion.check == "human":
            say(f"  {criterion.title} ({criterion.points:g}{', extra credit' if criterion.optional else ''})")
    say(
        "In that question's rubric settings, turn off the ceiling and the floor. You can then add the points of a "
        "criterion that the autograder could not decide, or take provisional ones away. Its output names both."
    )
    if any(map(reads_history, loaded.criteria)):
        say("Have students upload what `studio pack` makes. Without a history, the commits wait for a person.", "doubt")
    if loaded.deadline.due:
        say("The rubric's late penalty is not applied there. Use Gradescope's own due dates.", "doubt")


@group.command()
def github(
    rubric: RubricName = None,
    output: Annotated[Path, typer.Option(metavar="DIR", help="The top of the starter repository.")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace a workflow of the same name that differs.")] = False,
) -> None:
    """Write a workflow that runs `studio verify` on each push.

    Students can read what it writes, so it takes only a public rubric.

    \b
    Example:
      studio bundle github --rubric a1 --output starter-repo
    """
    from studio.base.storage import write_atomically
    from studio.bundle.github import WORKFLOW, workflow_files
    from studio.rubric import default_rubric, load_rubric

    files = workflow_files(load_rubric(rubric or default_rubric()))
    workflow = output / WORKFLOW
    if not force and workflow.exists() and workflow.read_bytes().split() != files[WORKFLOW].split():
        raise StudioError(f"{workflow} exists and differs from what would be written. Pass --force to replace it.")
    for name, data in files.items():
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output / name, data)
        say(f"Wrote {output / name}", "good")
    say("Commit both files to the repository that students start from.")
