"""Printing. Everything passes through here, so that no one's text can be an escape code or hold a key."""

import io
import json
import os
import re
import shutil
import sys
import textwrap
from typing import Any, Literal

from studio.base.keys import redact_keys
from studio.base.text import printable

Style = Literal["good", "bad", "doubt", "heading"]
_CODES: dict[Style, str] = {"good": "32", "bad": "31", "doubt": "33", "heading": "1"}


def set_up_streams() -> None:
    """A file or a pipe gets UTF-8 on every system. A terminal keeps its encoding, and no character can crash it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def say(text: str = "", style: Style | None = None) -> None:
    shown = printable(redact_keys(text))
    if style and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        import typer

        typer.echo(f"\x1b[{_CODES[style]}m{shown}\x1b[0m")
    else:
        print(shown, flush=True)


def say_heading(text: str, style: Style = "heading") -> None:
    say()
    say(text, style)


def say_wrapped(text: str, indent: str = "", style: Style | None = None, *, lead: str = "") -> None:
    """`lead`, such as a number, stands before the first line. A `command` is never split, so that it can be copied."""
    width = max(min(shutil.get_terminal_size().columns, 120), 50)
    first, rest = indent + lead, indent + " " * len(lead)
    for line in redact_keys(text).split("\n"):
        glued = re.sub("`[^`]{1,200}`", lambda found: found.group().replace(" ", "\ue000"), line)
        wrapper = textwrap.TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
        say(wrapper.fill(glued).replace("\ue000", " "), style)
        first = rest


def warn(text: str) -> None:
    print(printable(redact_keys(text)), file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    print(redact_keys(json.dumps(value, indent=2)))
