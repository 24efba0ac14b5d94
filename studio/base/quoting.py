"""Paths in the commands that messages tell people to type."""

import os
import re
import shlex


def shell_word(path: str | os.PathLike[str], *, windows: bool = os.name == "nt") -> str:
    """A path as it is typed in a command. On Windows it suits cmd.exe, PowerShell and Git Bash alike."""
    word = re.sub(r"^(?=[-~])", "./", os.fspath(path))
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    if not windows:
        return shlex.quote(word)
    # PowerShell would expand these between double quotes, and it is the usual shell.
    return "'{}'".format(word.replace("'", "''")) if re.search("[$`]", word) else f'"{word}"'
