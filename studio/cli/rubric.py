"""`studio rubric`."""

from collections import Counter
from typing import Annotated

import typer

from studio.cli.console import Style, say, say_json

group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
_LABELS: dict[str, tuple[str, Style]] = {
    "proved": ("ok", "good"),
    "failed": ("FAILED", "bad"),
    "warning": ("warning", "doubt"),
}
_LABEL_WIDTH = 9


@group.callback()
def _about() -> None:
    """Check a rubric, or print the schema of rubrics.

    \b
    Example:
      studio rubric check lab2/rubric.yaml
    """


@group.command()
def check(
    rubric: Annotated[
        str, typer.Argument(metavar="RUBRIC", help="A rubric file, a folder that holds rubric.yaml, or a shipped name.")
    ],
) -> None:
    """Validate a rubric, and prove it on its starter and solution.

    Exits with status 1 when a proof fails and 2 when the rubric is not valid. Warnings do not change the status.
    The output can show staff-only cases.

    \b
    Example:
      studio rubric check lab2/rubric.yaml
    """
    from studio.authoring.proofs import prove
    from studio.authoring.slips import slips
    from studio.base.errors import StudioError
    from studio.base.text import plural
    from studio.rubric.load import load_located
    from studio.run.sandbox import SandboxFault, own_code_sandbox

    loaded, source = load_located(rubric)
    extra = sum(each.points for each in loaded.criteria if each.optional)
    points = f"{loaded.max_score:g} points" + (f" and {extra:g} of extra credit" if extra else "")
    say(f"{loaded.title} ({loaded.id}{', private' if loaded.private else ''}): {points}", "heading")
    try:
        with own_code_sandbox() as sandbox:
            remarks = [*prove(loaded, source, sandbox), *slips(loaded, source)]
    except SandboxFault as fault:
        raise StudioError(f"the check could not be run: {fault}. Try `studio doctor`.") from None
    for remark in remarks:
        label, style = _LABELS[remark.kind]
        text = f"{remark.place}: {remark.text}" if remark.place else remark.text
        say(label.ljust(_LABEL_WIDTH) + text.replace("\n", "\n" + " " * _LABEL_WIDTH), style)
    counts = Counter(remark.kind for remark in remarks)
    outcome = f"valid, but {plural(counts['failed'], 'proof')} failed" if counts["failed"] else "valid and proved"
    warnings = f", with {plural(counts['warning'], 'warning')}" if counts["warning"] else ""
    say(f"The rubric is {outcome}{warnings}. Sandbox: {sandbox.name}.")
    raise typer.Exit(int(counts["failed"] > 0))


@group.command()
def schema() -> None:
    """Print the JSON Schema of rubrics, for your editor.

    \b
    Example:
      studio rubric schema > rubric.schema.json
    """
    from studio.rubric import published_schema

    say_json(published_schema())
