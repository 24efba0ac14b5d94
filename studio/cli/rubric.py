"""`studio rubric`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from studio.cli.console import Style, say, say_json
from studio.cli.options import AsJson

group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
_LABELS: dict[str, tuple[str, Style]] = {
    "proved": ("ok", "good"),
    "failed": ("FAILED", "bad"),
    "warning": ("warning", "doubt"),
    "met": ("met", "good"),
    "unmet": ("NOT MET", "bad"),
    "review": ("review", "doubt"),
}
_LABEL_WIDTH = 9


@group.callback()
def _about() -> None:
    """Check a rubric, try its rules on a log, or print the schema.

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
        with own_code_sandbox(for_suites="preferred") as sandbox:
            remarks = [*prove(loaded, source, sandbox), *slips(loaded, source)]
    except SandboxFault as fault:
        raise StudioError(f"the check could not be run: {fault}. Try `studio doctor`.") from None
    for remark in remarks:
        label, style = _LABELS[remark.kind]
        text = f"{remark.place}: {remark.text}" if remark.place else remark.text
        say(label.ljust(_LABEL_WIDTH) + text.replace("\n", "\n" + " " * _LABEL_WIDTH), style)
    counts = Counter(remark.kind for remark in remarks)
    outcome = "valid and proved" if counts["proved"] else "valid"
    outcome = f"valid, but {plural(counts['failed'], 'proof')} failed" if counts["failed"] else outcome
    warnings = f", with {plural(counts['warning'], 'warning')}" if counts["warning"] else ""
    say(f"The rubric is {outcome}{warnings}." + f" Sandbox: {sandbox.name}." * bool(loaded.task.candidates))
    raise typer.Exit(int(counts["failed"] > 0))


@group.command("try")
def try_rules(
    rubric: Annotated[str, typer.Argument(metavar="RUBRIC", help="A rubric file, its folder, or a shipped name.")],
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="One log, or several of one student's.")],
    as_json: AsJson = False,
) -> None:
    """Give each `session` rule's verdict on a log.

    No code is run. `studio show LOG --trace` lists the events that the rules see.

    \b
    Example:
      studio rubric try lab2/rubric.yaml session.jsonl
    """
    from dataclasses import asdict

    from studio import load_rubric, read_trace
    from studio.base.errors import StudioError
    from studio.checks.process import judge_logs
    from studio.checks.rule_keys import Rule

    loaded = load_rubric(rubric)
    rules = [criterion for criterion in loaded.criteria if criterion.check == "session"]
    if not rules:
        raise StudioError(f"{loaded.id} has no criterion with `check: session`, so there is no rule to try.")
    trace = read_trace(*logs, rubric=loaded)
    tried = [(criterion, judge_logs(trace, Rule(**criterion.params))) for criterion in rules]
    if as_json:
        shown = ("status", "message", "evidence")
        say_json([{"id": each.id} | {key: asdict(verdict)[key] for key in shown} for each, verdict in tried])
        return
    for criterion, verdict in tried:
        label, style = _LABELS[verdict.status]
        say(f"{label:<{_LABEL_WIDTH}}{criterion.id}: {criterion.title}", style)
        say(" " * _LABEL_WIDTH + verdict.message)


@group.command()
def schema() -> None:
    """Print the JSON Schema of rubrics, for your editor.

    \b
    Example:
      studio rubric schema > rubric.schema.json
    """
    from studio.rubric import published_schema

    say_json(published_schema())
