"""The `studio` command: its subcommands, and the one place where errors become exit statuses."""

import importlib
import os
import sys
from typing import Annotated

import typer

from studio.base.errors import StudioError
from studio.base.shipped import VERSION
from studio.cli.console import say, set_up_streams, warn

# Each name is a module here with a `command` function, or with a `group` of subcommands.
COMMANDS = (
    *("init", "predict", "capture", "show", "verify", "pack"),
    *("grade", "review", "mark", "adjust", "result", "export", "anatomy"),
    *("new", "rubric", "bundle", "doctor"),
)
_WORDS_FOR_PACK = ("submit", "upload", "handin", "hand-in", "turnin", "zip")


def _show_version(asked: bool) -> None:
    if asked:
        say(f"studio {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Grade the evidence of a coding-agent session: the code, the log and the write-up.

    \b
    Students:     init, predict, capture, show, verify, pack
    TAs:          grade, review, mark, adjust, result, export
    Instructors:  new, rubric, bundle
    Anyone:       doctor, anatomy
    """


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in names:
        module = importlib.import_module(f"studio.cli.{name}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name)
        else:
            app.command(name)(module.command)
    return app


def run(arguments: list[str]) -> int:
    """Exit status: 0 done, 1 the work falls short, 2 bad usage or input, 3 a fault in studio, 130 interrupted."""
    try:
        if arguments[:1] and arguments[0] in _WORDS_FOR_PACK:
            raise StudioError("run `studio pack`, then hand in the zip yourself. Nothing is uploaded for you.")
        if arguments[:1] == ["help"]:
            arguments = [*arguments[1:], "--help"]
        named = tuple(name for name in COMMANDS if arguments[:1] == [name])
        build_app(named or COMMANDS)(arguments, prog_name="studio")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except KeyboardInterrupt:
        return 130
    except StudioError as error:
        warn(f"studio: {error}")
        return 2
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | os.PathLike) else ""
        warn(f"studio: {place}{error.strerror or error}")
        return 2
    except Exception as error:
        import traceback

        from studio.base.crashes import record_crash

        where = record_crash(error) if not os.environ.get("STUDIO_DEBUG") else ""
        warn("".join(traceback.format_exception_only(error) if where else traceback.format_exception(error)))
        warn(f"studio: this is a fault in studio, not in your work. Please report it. {where}".rstrip())
        return 3
    return 0


def main() -> None:
    set_up_streams()
    sys.exit(run(sys.argv[1:]))
