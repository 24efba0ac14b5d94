"""The files that a command reads, where the replay has no other use for their text."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise

from studio.trace.replay.invocation import Argument, Invocation

_PRINT_FILES = frozenset(
    ["base64", "comm", "expand", "fmt", "fold", "hexdump", "join", "od", "paste", "rev", "strings", "xxd", "json.tool"]
)
_TAKE_A_FILE = ("--env-file", "--env-file-if-exists", "if")
_FILE_NAME = re.compile(r"[\w@~*/\\:-]{0,200}[./\\][\w@~.*/\\-]{1,200}")
_LOADS = re.compile(r"""(?i)(?:read|load|require|dotenv|get_contents)\w{0,20}\(\s{0,9}["'`]([^"'`\n]{1,300})["'`]""")
_QUOTED_FILE = re.compile(r"(?m)^([\w./\\@-]{1,300}):")
_DIFFED_FILE = re.compile(r"(?m)^(?:--- a|\+\+\+ b)/(\S{1,300})$")
_SEARCHED = 200_000
_MOST_WORDS = 200


def read_files(run: Invocation, words: Iterable[Argument], certain: bool = True) -> None:
    """Those of the words that look like the names of files."""
    for word in dict.fromkeys(words):
        if word and (path := run.path(word)) and (_FILE_NAME.fullmatch(word) or run.workspace.is_known(path)):
            run.read(path, certain)


def read_arguments(run: Invocation) -> None:
    if run.program in _PRINT_FILES:
        read_files(run, run.operands(valued=("-o",)))
    joined = (word.split("=", 1) for word in run.arguments if word and "=" in word)
    given = [file for option, file in (*joined, *pairwise(run.arguments)) if option in _TAKE_A_FILE]
    sent = [word.rpartition("@")[2] for word in run.arguments if word and re.match(r"(?:\w+=)?@", word)]
    read_files(run, given + sent if run.program == "curl" else given, certain=False)


def read_as_given(run: Invocation, words: Iterable[Argument]) -> None:
    """A program that is not replayed may read each file that it is given."""
    if run.program not in _PRINT_FILES:
        read_files(run, islice(words, _MOST_WORDS), certain=False)


def read_by_code(run: Invocation, code: str) -> None:
    """Code in the command line may read a file that it hands to something like `readFileSync` or `load_dotenv`."""
    read_files(run, _LOADS.findall(code[:_SEARCHED]), certain=False)


def read_as_named(run: Invocation, strings: Iterable[str]) -> None:
    """Code that cannot be followed may read each file or folder that it names."""
    words = [word for text in strings for word in text.split()][:_MOST_WORDS]
    read_files(run, words, certain=False)
    named = (run.path(word) for word in words if word.strip("./"))
    if folders := [path for path in named if path and path in run.workspace.files_in]:
        run.may_read(folders)


def read_as_quoted(run: Invocation) -> None:
    """A search through folders is a possible read of each file that it quotes."""
    read_files(run, _QUOTED_FILE.findall(run.context.command.output[:_SEARCHED]), certain=False)


def read_as_diffed(run: Invocation, root: str) -> None:
    """A diff shows some lines of each file that it names."""
    names = _DIFFED_FILE.findall(run.context.command.output[:_SEARCHED])
    read_files(run, (f"{root}/{name}" for name in names), certain=False)
