"""Decides what a program's name means: a launcher, a shell, a known tool, or something we cannot vouch for."""

import posixpath
import re
from dataclasses import replace
from fnmatch import fnmatch
from itertools import pairwise, takewhile

from studio.trace.replay import archives, builtin_commands, file_commands, other_programs, python_commands
from studio.trace.replay.effects import effect_of
from studio.trace.replay.git_commands import git
from studio.trace.replay.invocation import Argument, Handler, Invocation, Stream
from studio.trace.replay.model import Launch
from studio.trace.replay.other_programs import by_table
from studio.trace.replay.paths import ARBITRARY, resolve
from studio.trace.replay.reading import read_arguments, read_as_given
from studio.trace.runners import runner_of
from studio.trace.spelling import forms

_ALWAYS_SUCCEED = """: b2sum basename certutil chmod cksum clear deactivate df du eza file hexdump hostname id ls md5
    md5sum mkdir od printenv ps rmdir sha1sum sha256sum sha512sum shasum sleep stat sw_vers sync tree true
    uname wait wc whoami xxd"""
# Each launcher, with those of its options that take a value.
_LAUNCHERS = {
    **dict.fromkeys(["command", "builtin", "exec", "nohup", "stdbuf", "winpty", "xcrun", "call", "time"], ()),
    **dict.fromkeys(["arch", "caffeinate", "rtk", "unbuffer"], ()),
    **dict.fromkeys(["timeout", "gtimeout"], ("-s", "-k")),
    "env": ("-u",),
    "nice": ("-n",),
    "sudo": ("-u",),
    "wsl": ("-d", "-u"),
}
_PROJECT_RUNNERS = [
    "uv",
    "poetry",
    "pipenv",
    "pdm",
    "hatch",
    "conda",
    "mamba",
    "micromamba",
    "pixi",
    "pyenv",
    "coverage",
]
_RUNNER_OPTIONS = ("--python", "-p", "--with", "-n", "--name", "--project", "--prefix", "--extra", "--group")
_MOST_PIPED_ARGUMENTS = 1_000
_WINDOWS_SHELLS = {"powershell", "pwsh", "cmd"}
_SETTINGS = re.compile(
    r"(?i)(?:^|[/\\])(?:activate(?:\.\w+)?|\.(?:bash|zsh)rc|\.?\w*profile|\.?env(?:\.\w+)?|nvm\.sh)$"
)
"""Files that are read into a shell only to set its variables."""
_COMMAND_FLAGS = ("-c", "-command", "/c", "//c")
SHELLS = {"bash", "sh", "zsh", "dash", "ksh", *_WINDOWS_SHELLS}
_STARTS_ANOTHER = {*_LAUNCHERS, *SHELLS, "xargs"}


def program_name(word: str) -> str:
    return posixpath.basename(word.replace("\\", "/")).lower().removesuffix(".exe")


def runs_code(program: str) -> bool:
    return bool(python_commands.INTERPRETER.fullmatch(program) or runner_of((program, "test")))


def launch(run: Invocation, words: list[Argument]) -> Stream:
    """Replays `words` as a command of their own."""
    if not words:
        return Stream(None if run.arguments else "")
    context, workspace, outer = run.context, run.workspace, run.context.launch
    started = Launch(workspace.next_step(), context.call, tuple(words), context.certain, outer)
    if not context.in_script:
        workspace.timeline.launches.append(started)
    context.launch, first_new = started, len(workspace.timeline.executions)
    try:
        stream = _start(run, words)
    finally:
        context.launch = outer
    if stream.succeeded is None and run.found_no(words[0]):
        stream.succeeded, started.missing = False, True
    started.succeeded = context.ends_well or stream.succeeded
    for execution in workspace.timeline.executions[first_new:][-1:]:
        if execution.launch is started and not execution.runner:
            execution.runner = runner_of(started.words, workspace.test_commands)
    return stream


def _start(run: Invocation, words: list[Argument]) -> Stream:
    first = words[0]
    inner = replace(run, program=program_name(first or ""), arguments=words[1:])
    read_arguments(inner)
    if inner.program not in _STARTS_ANOTHER and runner_of(tuple(words), run.workspace.test_commands):
        return python_commands.run_tests(inner)
    if first is None:
        return run.not_understood()
    if inner.program.endswith(".py"):
        return python_commands.run_script(inner, first)
    is_local = re.search(r"[/\\]", first) and not re.search(r"(?i)(?:bin|scripts|shims|python\d*)[/\\][^/\\]+$", first)
    is_script = inner.program.endswith((".sh", ".ps1", ".bat")) or (is_local and not inner.program.startswith("py"))
    return _shell_script(inner, first) if is_script and effect_of(forms(tuple(words))[0]) is None else dispatch(inner)


def dispatch(run: Invocation) -> Stream:
    if python_commands.INTERPRETER.fullmatch(run.program):
        return python_commands.python(run)
    return _HANDLERS.get(run.program, _other)(run)


def _other(run: Invocation) -> Stream:
    """`TOOL exec -- COMMAND` is how most tools that set up an environment are told what to start in it."""
    own = list(takewhile(lambda word: word != "--", run.arguments))
    command, effect = run.arguments[len(own) + 1 :], effect_of(forms((run.program, *own))[-1])
    starts = {"exec", "x", "shell"} if effect else {"exec", "x", "shell", "run"}
    if command and command[0] and not command[0].startswith("-") and not starts.isdisjoint(own[:2]):
        return launch(run, command)
    return by_table(run)


def _after_options(run: Invocation, arguments: list[Argument], valued: tuple[str, ...]) -> Stream:
    pending, environment, context = list(arguments), dict(run.environment), run.context
    while pending and pending[0] is not None and re.fullmatch(r"-.*|\w+=.*|[\d.]+[smh]?", pending[0], re.DOTALL):
        word = str(pending.pop(0))
        if word in ("-C", "--directory", "--chdir", "--cwd", "--cd") and pending:
            context = replace(context, cwd=resolve(context.cwd, pending.pop(0)))
        elif word.startswith(("--directory=", "--chdir=")):
            context = replace(context, cwd=resolve(context.cwd, word.partition("=")[2]))
        elif word in valued:
            del pending[:1]
        elif "=" in word and word[0] != "-":
            environment[word.partition("=")[0]] = word.partition("=")[2]
    return launch(replace(run, context=context, environment=environment), pending)


def _launcher(run: Invocation) -> Stream:
    if run.program == "command" and run.arguments[:1] in (["-v"], ["-V"]):
        return _which(run)
    has_verb = run.program == "rtk" and run.arguments[:1] in (["test"], ["proxy"], ["err"], ["summary"])
    return _after_options(run, run.arguments[has_verb:], _LAUNCHERS[run.program])


def _which(run: Invocation) -> Stream:
    """Enough for `$(which python3)` to name the program."""
    names = run.operands()
    return Stream(f"/{ARBITRARY}/bin/{names[0]}\n" if names and names[0] else None, None)


def _path_of(run: Invocation) -> Stream:
    path = run.path(next(iter(run.operands()), None))
    return Stream(path and (posixpath.dirname(path) if run.program == "dirname" else path))


def _project_runner(run: Invocation) -> Stream:
    verb = next((word for word in ("run", "exec") if word in run.arguments), None)
    rest = [word for index, word in enumerate(run.arguments) if not verb or index != run.arguments.index(verb)]
    return _after_options(run, rest, _RUNNER_OPTIONS) if verb else by_table(run)


def _shell_script(run: Invocation, file: Argument) -> Stream:
    if file and _SETTINGS.search(file):
        return Stream("", not run.found_no(file))
    text = run.workspace.get(run.path(file)).known
    read_as_given(run, [word for word in run.arguments if word != file])
    if text is None:
        return run.not_understood()
    inside = replace(run, context=replace(run.context, in_script=True), environment=run.environment | {"0": file})
    return run.interpret(inside, text, str(file).endswith(".ps1"))


def _source(run: Invocation) -> Stream:
    file = next(iter(run.operands()), None)
    if path := run.path(file):
        run.read(path)
    return _shell_script(run, file)


def _shell(run: Invocation) -> Stream:
    if run.program in _WINDOWS_SHELLS:
        flags = [index for index, word in enumerate(run.arguments) if (word or "").lower() in _COMMAND_FLAGS]
        words = run.arguments[flags[0] + 1 :] if flags else [None]
        return run.not_parsed() if None in words else run.interpret(run, " ".join(map(str, words)), True)
    operands = run.operands(valued=("-o",))
    if operands and operands[0] and not run.has("-c"):
        return _shell_script(run, operands[0])
    text = operands[0] if operands else (run.stdin or Stream()).text
    if text is None:
        return run.not_parsed() if operands else run.not_understood()
    return run.interpret(run, text, False)


def _indirect(run: Invocation) -> Stream:
    """A program that starts its arguments later, or many times, or after the shell has read them again."""
    text = " ".join(filter(None, [*run.arguments, (run.stdin or Stream()).text]))
    is_plain = run.program == "eval" and None not in run.arguments and not re.search(r"\bcd\b|=", text)
    return run.interpret(run, text, False) if is_plain else run.not_parsed(text)


def _found(run: Invocation) -> Argument:
    """A glob for what `find` finds, unless that may be one of the files that the task names."""
    words = run.arguments
    patterns = [word for word, option in zip(words[1:], words, strict=False) if option in ("-name", "-iname")]
    alternatives = 1 + words.count("-o")
    tops = list(takewhile(lambda word: not str(word).startswith(("-", "(", "!")), words)) or ["."]
    top = tops[0] if len(tops) == 1 else None if any(str(each).startswith(("/", "..", "~")) for each in tops) else "."
    negated = any(word in ("!", "-not") and test in ("-name", "-iname", "(") for word, test in pairwise(words))
    if top is None or None in words:
        return None
    if len(patterns) < alternatives or negated:
        return None if run.workspace.names or top == "." else f"{top}/**"
    names = [posixpath.basename(run.context.cwd or ""), *map(posixpath.basename, run.workspace.names)]
    harmless = not any(fnmatch(name.lower(), str(pattern).lower()) for name in names for pattern in patterns)
    endings = {str(pattern).rpartition("*")[2] for pattern in patterns}
    return f"{top}/**{endings.pop() if len(endings) == 1 else ''}" if harmless else None


def _find(run: Invocation) -> Stream:
    found, words = _found(run), iter(run.arguments)
    stream = Stream(found)
    for word in words:
        if word == "-delete":
            stream = stream.then(launch(run, ["rm", found]))
        elif word in ("-exec", "-execdir", "-ok"):
            action = takewhile(lambda each: each not in (";", "+"), words)
            stream = stream.then(launch(run, [found if "{}" in (each or "") else each for each in action]))
    return stream


def _xargs(run: Invocation) -> Stream:
    if not run.operands():
        return replace(run.stdin or Stream(), text=None)
    text = run.stdin.text if run.stdin and not run.has("-I", "-i") else None
    words = [None if "{}" in (word or "") and word != "-I{}" else word for word in run.arguments]
    given = [None] if text is None else text.split()[:_MOST_PIPED_ARGUMENTS]
    return _after_options(replace(run, stdin=None), [*words, *given], ("-n", "-I", "-P"))


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_ALWAYS_SUCCEED.split(), lambda run: Stream(None, None if run.complained() else True)),
    **dict.fromkeys(_LAUNCHERS, _launcher),
    **dict.fromkeys(_PROJECT_RUNNERS, _project_runner),
    **dict.fromkeys(SHELLS, _shell),
    **dict.fromkeys(
        ["alias", "eval", "iex", "invoke-expression", "parallel", "script", "start-process", "watch"], _indirect
    ),
    **dict.fromkeys(python_commands.TEST_RUNNERS, python_commands.run_tests),
    **dict.fromkeys(["source", "."], _source),
    **archives.HANDLERS,
    **builtin_commands.HANDLERS,
    **file_commands.HANDLERS,
    **other_programs.HANDLERS,
    **dict.fromkeys(["dirname", "readlink", "realpath"], _path_of),
    **dict.fromkeys(["where", "which"], _which),
    "date": lambda run: Stream(ARBITRARY),
    "false": lambda run: Stream("", False),
    "find": _find,
    "git": git,
    "mktemp": lambda run: Stream(f"/tmp/{ARBITRARY}{run.workspace.tick()}"),
    "pwd": lambda run: Stream(run.context.cwd),
    "xargs": _xargs,
}
