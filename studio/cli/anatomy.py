"""`studio anatomy`."""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studio.base.errors import StudioError
from studio.cli.console import say, say_json, warn
from studio.cli.options import AsJson, RubricName, check_page_path

if TYPE_CHECKING:
    from studio.anatomy.analysis import Anatomy

_LARGEST_WEIGHT = 1_000_000


class Export(str, Enum):
    sft = "sft"
    dpo = "dpo"


class Mask(str, Enum):
    all_agent_turns = "all_agent_turns"
    final_turn_only = "final_turn_only"
    hindsight_corrected = "hindsight_corrected"


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An agent's log, in any form that `studio show` reads.")],
    final: Annotated[
        str | None, typer.Option(metavar="DIR|REV", help="The final files: a directory, or a git revision.")
    ] = None,
    repo: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to read the revision. Default: the current directory.")
    ] = None,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(metavar="OUT", help="Write one self-contained page.")] = None,
    export: Annotated[Export | None, typer.Option(help="Print the session as redacted chat-format JSONL.")] = None,
    mask: Annotated[
        Mask | None, typer.Option(metavar="NAME", help=f"For --export sft: {', '.join(Mask)}. Default: the first.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the export here instead.")] = None,
    persistence_weight: Annotated[float, typer.Option(metavar="W", help="Reward for lines that last.")] = 1.0,
    pushback_weight: Annotated[float, typer.Option(metavar="W", help="Penalty for an objection.")] = 1.0,
    pushback: Annotated[
        list[int] | None, typer.Option("--pushback", metavar="TURN", help="The person objected to this turn.")
    ] = None,
    no_pushback: Annotated[
        list[int] | None, typer.Option("--no-pushback", metavar="TURN", help="The person did not object to this turn.")
    ] = None,
    trust_commands: Annotated[
        bool, typer.Option("--trust-commands", help="Take it that commands which cannot be replayed changed no file.")
    ] = False,
    rubric: RubricName = None,
) -> None:
    """Show what a session would teach a model.

    It also shows what changed outside the log. Nothing is trained, run or sent anywhere.

    \b
    Examples:
      studio anatomy evidence/session.jsonl --final .
      studio anatomy session.jsonl --final HEAD --html anatomy.html
      studio anatomy session.jsonl --final . --export dpo --output pair.jsonl
    """
    from studio.anatomy.analysis import Settings, analyse
    from studio.anatomy.final import open_final
    from studio.anatomy.rewards import Weights
    from studio.student.draft import likeliest_draft
    from studio.submission.opening import open_log

    contradicted = set(pushback or ()) & set(no_pushback or ())
    weights = (persistence_weight, pushback_weight)
    misuses = {
        "--json and --export would both print. Add --output FILE.": as_json and export and not output,
        "--output goes with --export.": output and not export,
        "--mask goes with --export sft.": mask and export is not Export.sft,
        "--repo goes with --final REV.": repo and final is None,
        "a turn cannot be given to both --pushback and --no-pushback.": contradicted,
        f"a weight is a number from 0 to {_LARGEST_WEIGHT:,}.": not all(0 <= w <= _LARGEST_WEIGHT for w in weights),
        "--html and --output name the same file.": html and output and html.resolve() == output.resolve(),
        "that would overwrite the log. Name another file.": any(
            path and path.exists() and path.samefile(file) for path in (html, output)
        ),
    }
    if misuse := next((message for message, happened in misuses.items() if happened), None):
        raise StudioError(misuse)
    if html:
        check_page_path(html, file)
    overruled = dict.fromkeys(pushback or (), True) | dict.fromkeys(no_pushback or (), False)
    anatomy = analyse(
        open_log(file),
        None if final is None else open_final(final, repo),
        Settings(Weights(*weights), overruled, trust_commands),
        likeliest_draft(None, rubric).rubric.task,
    )
    if export:
        _export(anatomy, export, mask or Mask.all_agent_turns, output)
    if as_json or html or not export:
        _show(anatomy, html, as_json=as_json)


def _export(anatomy: "Anatomy", export: Export, mask: Mask, output: Path | None) -> None:
    from studio.anatomy.export import dpo_record, redacted_line, sft_record
    from studio.base.storage import write_atomically

    line = redacted_line(dpo_record(anatomy) if export is Export.dpo else sft_record(anatomy, mask.value))
    if output:
        write_atomically(output, f"{line}\n")
        warn(f"Wrote {output}.")
    else:
        say(line)
    if any(segment.span is None and segment.actor != "system" for segment in anatomy.conversation.segments):
        warn("The log hides part of the conversation, so the export has gaps.")
    warn("Keys, e-mail addresses and user names in home paths are redacted. Read the rest before you share it.")


def _show(anatomy: "Anatomy", html: Path | None, *, as_json: bool) -> None:
    from studio.anatomy.report import report
    from studio.anatomy.terminal import sections

    data = report(anatomy)
    if html:
        from studio.anatomy.page import render_page
        from studio.base.storage import write_atomically

        write_atomically(html, render_page(anatomy, data))
        warn(f"Wrote {html}. Open it in a browser.")
    if as_json:
        say_json(data)
    elif not html:
        for index, (heading, rows) in enumerate(sections(data)):
            say("\n" * bool(index) + heading, "heading")
            say("\n".join(rows))
