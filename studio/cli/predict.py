"""`studio predict`"""

import sys
from typing import Annotated

import typer

from studio.cli.console import say, warn
from studio.cli.options import DraftDir, RubricName

_InPrompt = Annotated[
    bool | None,
    typer.Option(
        "--seal-in-prompt/--no-seal-in-prompt",
        "--digest/--no-digest",
        help="Add the seal's number to the prompt, so that the log shows that the prediction came first. "
        "Default: ask on a terminal, otherwise leave it out.",
        show_default=False,
    ),
]
_Reseal = Annotated[bool, typer.Option("--reseal", help="Seal a changed prediction. Earlier seals are kept.")]


def command(
    directory: DraftDir = None, digest: _InPrompt = None, reseal: _Reseal = False, rubric: RubricName = None
) -> None:
    """Seal your prediction, then print the prompt to give the agent.

    Run it before you start the agent. A prediction that changes afterwards is left for a person to judge.

    \b
    Example:
      studio predict --seal-in-prompt
    """
    from studio.student.draft import open_draft
    from studio.student.predict import agent_prompt, seal_prediction

    draft = open_draft(directory, rubric)
    sealing = seal_prediction(draft, reseal)
    done = "Sealed" if sealing.is_new else "Already sealed:"
    say(f"{done} {sealing.file} at {sealing.seal.time.isoformat()}. The seal's number is {sealing.seal.short}.", "good")
    if sealing.earlier:
        say("The seals of its other versions are kept.")
    if sealing.unrecognised:
        warn(f"No answer was recognised for: {'; '.join(sealing.unrecognised)}. A person will read your prediction.")
    if digest is None and sys.stdin.isatty() and sys.stdout.isatty():
        digest = typer.confirm("Add it to the prompt, to show that the prediction came first?", default=True)
    elif digest is None:
        say("With --seal-in-prompt the prompt carries that number, so the log shows that the prediction came first.")
    say()
    say(f"Leave the prediction as it is. Start your agent in {draft.place} and give it this prompt:", "heading")
    say()
    say(agent_prompt(draft, sealing.seal if digest else None))
