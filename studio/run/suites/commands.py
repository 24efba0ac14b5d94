"""What can be told from a suite's shell commands."""

import re
import shlex
from collections.abc import Iterable

from studio.model.rubric import Suite

_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[~#\n]")
_BEFORE_A_PROGRAM = {"!", "{", "if", "then", "else", "elif", "do", "while", "until", "exec", "env", "command", "time"}
_BUILT_IN = {
    *("}", "fi", "done", "for", "case", "esac", "cd", "export", "set", "unset", "exit", "true", "false", "test", "["),
    *(":", ".", "echo", "printf", "ulimit", "umask", "trap", "wait", "eval", "read"),
}
_BUILT_INTO_CMD = {
    *("call", "chdir", "cls", "copy", "del", "dir", "endlocal", "erase", "errorlevel", "exist", "defined", "not"),
    *("md", "mkdir", "mklink", "move", "path", "popd", "pushd", "rd", "rem", "ren", "rename", "rmdir", "setlocal"),
    *("start", "type", "ver"),
}
_FROM_A_PYTHON_ENVIRONMENT = {"python", "python3", "pip", "pip3"}


def programs(command: str) -> list[str]:
    """The programs that a command starts by name, as far as that is plain."""
    words = shlex.shlex(command.replace("\\\n", " ").replace("\n", "\n;"), posix=True, punctuation_chars=";&|()")
    words.whitespace_split = True
    found, starts, previous = [], True, ""
    try:
        for word in words:
            if set(word) <= set(";&|()"):
                starts = word != ")" and not previous.endswith((">", "<"))
            elif starts and word not in _BEFORE_A_PROGRAM and not re.match(r"\w+=", word):
                starts = False
                if word not in _BUILT_IN and re.fullmatch(r"[A-Za-z][\w.+-]*", word):
                    found.append(word)
            previous = word
    except ValueError:
        pass  # The shell will say what is wrong with it.
    return list(dict.fromkeys(found))


def windows_programs(command: str, files: Iterable[str]) -> list[str]:
    """Those that cmd.exe must find on PATH. It has words of its own, and looks among the project's `files` first."""
    scripts = (re.search(r"([^/]+)\.(?:bat|cmd|exe)$", name.lower()) for name in files)
    own = {*_BUILT_IN, *_BUILT_INTO_CMD, *(script[group] for script in scripts if script for group in (0, 1))}
    return [name for name in programs(command.replace("\\", "/")) if name.lower() not in own]


def needs_python(suite: Suite) -> bool:
    return bool(suite.pip or _FROM_A_PYTHON_ENVIRONMENT.intersection(programs(f"{suite.setup}\n{suite.run}")))


def pytest_arguments(command: str) -> list[str] | None:
    """Those of a command that is `python -m pytest` and nothing else."""
    if _SHELL_SYNTAX.search(command.strip()):
        return None
    try:
        words = shlex.split(command)
    except ValueError:
        return None
    return words[3:] if words[:3] in (["python", "-m", "pytest"], ["python3", "-m", "pytest"]) else None
