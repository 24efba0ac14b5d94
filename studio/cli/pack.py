"""`studio pack`."""

from pathlib import Path
from typing import Annotated

import typer

from studio.cli.console import say
from studio.cli.options import DraftDir, RubricName


def command(
    directory: DraftDir = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="ZIP", help="Default: the draft's name with .zip, beside it.")
    ] = None,
    rubric: RubricName = None,
) -> None:
    """Verify your draft, then zip what is to be handed in.

    It refuses while a key is in the draft. Incomplete work is packed with a warning.

    \b
    Example:
      studio pack --output a1.zip
    """
    from studio.cli import verification as view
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
    for name in selection.submission.files:
        say(f"  {name}")
    if selection.left_out:
        view.say_wrapped(f"Left out: {', '.join(selection.left_out)}. To hand a file in too, put it in evidence/.")
    if verification.falls_short:
        say()
        say("Warning: this is incomplete, and the TA will see it as it is.", "bad")
        for criterion in verification.assessment["criteria"]:
            if criterion["status"] == "unmet" and not criterion["optional"]:
                view.show_verdict(criterion)
        say("`studio verify` says what to do about each. Pack again afterwards.")
    view.show_remedy(verification)
    view.show_total(verification)
    if not verification.falls_short:
        say(f"Next: hand in {target.name}. studio uploads nothing.")
