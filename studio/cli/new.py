"""`studio new`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from studio.base.quoting import shell_word
from studio.cli.console import say, say_heading, say_wrapped


class Kind(str, Enum):
    """Each names a folder of templates/examples."""

    SCRIPT = "script"
    PROJECT = "project"
    OPEN = "open"


_PARTS = {
    "rubric.yaml": "The task and the criteria, with comments. Students get it.",
    "template/": "The starter. Students get it.",
    "private.yaml": "The rubric that you grade with. It adds what is in staff/.",
    "reference/": "Your solution.",
    "staff/": "Hidden tests, and faulty versions for students' tests to catch.",
    "sample-submissions/": "Made-up students, to try grading on.",
}


def command(
    name: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to make. Its name is the assignment's id.")],
    kind: Annotated[
        Kind,
        typer.Option(
            help="script: Python files and one check script. project: many files and a test runner. "
            "open: no starter, but a git repository and an account of it."
        ),
    ] = Kind.SCRIPT,
) -> None:
    """Start an assignment from a small working example.

    It writes a rubric, the files that it needs, and sample submissions. It never overwrites a file.

    \b
    Example:
      studio new lab2 --kind project
    """
    from studio.authoring.scaffold import create_assignment

    written = create_assignment(name, kind.value)
    parts = [part for part in _PARTS if any(file.startswith(part) for file in written)]
    say(f"Wrote a working example in {name}", "heading")
    for part in parts:
        say_wrapped(_PARTS[part], "  ", lead=f"{part:<21}")

    rubric = shell_word(name / "private.yaml" if "private.yaml" in parts else name)
    samples, out = shell_word(name / "sample-submissions"), shell_word(f"{name.resolve().name}-grades")
    say_heading("Next")
    say(f"  1. Prove the rubric:     studio rubric check {rubric}")
    say(f"  2. Try it as a student:  studio init --assignment {shell_word(name)}")
    say(f"  3. Try it as a TA:       studio grade {samples} --rubric {rubric} --out {out}")
    say("  4. Make it your own, and prove it again after each change.")
    say(f"  5. Give students rubric.yaml{' and template/' * ('template/' in parts)}, and keep the rest.")
