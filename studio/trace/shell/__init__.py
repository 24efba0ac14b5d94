"""Parses the commands in a log. Nothing here is ever executed."""

import re
from functools import lru_cache

from studio.base import limits
from studio.trace.shell.bash import parse_bash
from studio.trace.shell.syntax import NotUnderstood, Script

_POWERSHELL_SIGN = re.compile(
    r"(?im)(?:^|[;|(&])[ \t]{0,40}"
    r"(?:Get|Set|Write|Out|Select|Copy|Move|Remove|Add|New|Test|Push|Tee|ForEach|Where)-[A-Z]"
    r"|\$LASTEXITCODE|\$env:|^& |^@['\"]\r?$|\[(?:System\.)?IO\.File\]::"
)


@lru_cache(maxsize=512)
def parse_command(text: str, powershell: bool = False) -> Script | None:
    """`None` for a command that we cannot take apart with confidence."""
    if len(text) > limits.SHELL_COMMAND_BYTES:
        return None
    try:
        if powershell or _POWERSHELL_SIGN.search(text):
            from studio.trace.shell.powershell import parse_powershell

            return parse_powershell(text)
        return parse_bash(text)
    except (NotUnderstood, RecursionError):
        return None
