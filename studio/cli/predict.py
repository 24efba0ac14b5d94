"""`studio predict`"""

import sys
from typing import Annotated

import typer

from studio.cli.console import say, warn
from studio.cli.options import Assignment, DraftDir, chosen_draft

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
    directory: DraftDir = None,
    in_prompt: _InPrompt = None,
    reseal: _Reseal = False,
    rubric: Assignment = None,
) -> None:
    """Seal your prediction, then print the prompt to give the agent.

    Run it before you start the agent. A prediction that changes afterwards is left for a person to judge.

    \b
    Example:
      studio predict --seal-in-prompt
    """
    from studio.student.predict import agent_prompt, seal_prediction, sealed_on

    draft = chosen_draft(directory, rubric)
    sealing = seal_prediction(draft, reseal)
    done = "Sealed" if sealing.is_new else "Already sealed:"
    say(f"{done} {sealing.file} on {sealed_on(sealing.seal)}. The seal's number is {sealing.seal.short}.", "good")
    if sealing.earlier:
        say("The seals of its other versions are kept.")
    if sealing.unrecognised:
        warn(f"No answer was recognised for: {'; '.join(sealing.unrecognised)}. A person will read your prediction.")
    if in_prompt is None and sys.stdin.isatty() and sys.stdout.isatty():
        in_prompt = typer.confirm("Add it to the prompt, to show that the prediction came first?", default=True)
    elif in_prompt is None:
        say("With --seal-in-prompt the prompt carries that number, so the log shows that the prediction came first.")
    say()
    say(f"Leave the prediction as it is. Start your agent in {draft.place} and give it this prompt:", "heading")
    say()
    say(agent_prompt(draft, sealing.seal if in_prompt else None))
