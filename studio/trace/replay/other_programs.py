"""Programs that are not replayed one by one: only what they may have written matters."""

import re
from collections.abc import Iterable
from itertools import pairwise

from studio.trace.replay.effects import ANYTHING, NOTHING, Effect, effect_of
from studio.trace.replay.invocation import Argument, Handler, Invocation, Stream
from studio.trace.replay.model import Version
from studio.trace.replay.reading import read_as_given, read_by_code
from studio.trace.spelling import PlainCommand, forms

_PATH_LIKE = re.compile(r"[\w@~.*/\\:-]{1,300}")
_INLINE_CODE = ("-e", "-p", "-r", "--eval", "--print", "-pe", "eval")
_MAY_WRITE = re.compile(
    r"(?i)write(?!ln|line|head)(?<!stdout\.write)(?<!stderr\.write)|append_?file|unlink|rename|rm(?:sync|dir|_)|\brm\("
    r"|copy_?file|cp(?:sync)?\(|truncate|file_?utils|file\.(?:open|new|delete)|fopen|put_contents|opensync"
    r"|child_process|spawn|\bexec|system|popen|open3|%x|\$`|\beval\b"
)
"""What JavaScript, Ruby and PHP call the ways of changing a file or starting a program."""
_COPIERS = ("ln", "rsync", "scp", "install")
_LOOK_AT_NAMES = ("[", "[[", "test", "chown", "fd", "lsof", "truncate", *_COPIERS)
_OUTPUT_OPTION = re.compile(r"(?i)--out(?:put)?-?(?:dir|file|path)")
_LEFT_UNCHANGED = re.compile(r"(?m)^\d+ files? left unchanged\.?$")


def _places(run: Invocation, words: Iterable[Argument]) -> list[str]:
    """The words that look like files or folders. `./...` is Go's way to name a whole tree."""
    named = (word.removesuffix("...") for word in words if word and _PATH_LIKE.fullmatch(word) and "://" not in word)
    paths = ((word, run.path(word)) for word in named)
    return [path for word, path in paths if path and (re.search(r"[./\\]", word) or path in run.workspace.files_in)]


def _changed_nothing(run: Invocation, command: PlainCommand) -> bool:
    """By the formatter's own report."""
    text, output = run.context.command.text, run.context.command.output
    if "--fix" in command.options:
        is_alone = command.program == "ruff" and text.count("ruff check") == text.count("--fix") == 1
        # Other checkers print the same words.
        is_heard = not command.options & {"-q", "--quiet", "-s", "--silent"} and not re.search(r">(?!&)", text)
        return is_alone and is_heard and "All checks passed!" in output and " fixed" not in output
    return bool(_LEFT_UNCHANGED.search(output)) and "reformatted" not in output


def _outputs(run: Invocation) -> list[str]:
    """Where an option such as `--outDir` sends what is built."""
    words = [part for word in run.arguments for part in (word or "").split("=", 1)]
    return [path for option, word in pairwise(words) if _OUTPUT_OPTION.fullmatch(option) and (path := run.path(word))]


def _reformat(run: Invocation, command: PlainCommand, effect: Effect) -> None:
    workspace = run.workspace
    if _changed_nothing(run, command):
        return
    places = _places(run, command.operands) if None not in command.operands else []
    places = places or [run.context.cwd or workspace.timeline.root]
    run.may_change(places, effect.names, layout_only=True)
    for place in places:
        workspace.blur(place, effect.names)


def _unknown(run: Invocation, command: PlainCommand) -> Stream:
    """An installed program that we do not know is taken to touch only the files that it is given."""
    if run.found_no(run.program):
        return Stream(None, False)
    if None in command.operands and run.workspace.names:
        return run.not_understood()
    stream = run.runs_other_code()
    places = _places(run, (*command.operands, *command.values))
    here = [place for place in places if f"{run.context.cwd}/".startswith(f"{place}/")]
    run.may_change_at_least([*places, *(file for place in here for file in run.workspace.watched(place))])
    if places:
        run.may_read(places)
    return stream


def _apply(run: Invocation, command: PlainCommand, effect: Effect) -> Stream:
    if command.program in _COPIERS:
        run.note_copies()
    if command.program not in _LOOK_AT_NAMES and command.program not in _INTERPRETERS:
        read_as_given(run, command.operands)
    if effect.writes == "anything" or (effect.writes == "given" and None in command.operands):
        return run.not_understood()
    stream = run.runs_other_code() if effect.runs_code else Stream(None, None)
    if outputs := _outputs(run):
        run.may_change(outputs)
    if effect.writes == "named":
        run.may_change(filter(None, map(run.path, effect.names)))
    elif effect.writes == "given":
        run.may_change(filter(None, (run.path(str(word).removeprefix("of=")) for word in command.operands)))
    elif effect.writes == "layout":
        _reformat(run, command, effect)
    return stream


def by_table(run: Invocation) -> Stream:
    """A wrapper such as `npx` has the effect of what it starts."""
    command = forms((run.program, *run.arguments))[-1]
    effect = effect_of(command)
    is_script = command.program in ("bun", "deno") and any(
        re.search(r"\.[cm]?[jt]sx?$", word or "") for word in command.operands[:2]
    )
    if effect != NOTHING and (
        command.program in _INTERPRETERS or is_script or (command.program == "bun" and "-e" in command.options)
    ):
        return _interpreter(run, command)
    if command.program in ("bash", "sh", "python") or command.program is None:
        return run.not_understood()
    return _apply(run, command, effect) if effect else _unknown(run, command)


def _interpreter(run: Invocation, command: PlainCommand) -> Stream:
    """Code that the log shows, and that has no word for writing a file, changes none."""
    if command.options & {"--check", "-c", "-l"} and not command.options & set(_INLINE_CODE):
        return Stream(None, None)
    pairs = zip(run.arguments, run.arguments[1:], strict=False)
    inline = [code for option, code in pairs if option in _INLINE_CODE and (option != "-r" or command.program == "php")]
    scripts = [word for word in command.operands if word not in ("run", "-")]
    read_as_given(run, scripts[1:])
    if inline or not scripts:
        code = inline[0] if inline else run.stdin and run.stdin.text
        read_by_code(run, code if isinstance(code, str) else "")
    else:
        code = run.workspace.get(run.path(scripts[0])).text
    harmless = isinstance(code, str) and not _MAY_WRITE.search(code) and "-i" not in command.options
    return run.runs_other_code() if harmless else _apply(run, command, ANYTHING)


def _download(run: Invocation) -> Stream:
    """`curl -o FILE` and `wget -O FILE`. Without that, one prints and the other keeps the address's last part."""
    option = "o" if run.program == "curl" else "O"
    pairs = zip(run.arguments, run.arguments[1:], strict=False)
    targets = [word for flag, word in pairs if re.fullmatch(rf"-[A-Za-z]*{option}|--output(?:-document)?", flag or "")]
    keeps_name = run.has("-O", "--remote-name") if run.program == "curl" else not run.has("-O", "--spider")
    addresses = [word for word in run.arguments if word and "://" in word] if keeps_name else []
    for target in [*targets, *(address.rpartition("/")[2] or "index.html" for address in addresses)]:
        if target != "-":
            run.write(run.path(target), Version(), certain=not run.complained())
    return Stream(None, None, foreign=True)


_INTERPRETERS = ("node", "tsx", "ts-node", "ruby", "php")
HANDLERS: dict[str, Handler] = dict.fromkeys(["curl", "wget"], _download)
