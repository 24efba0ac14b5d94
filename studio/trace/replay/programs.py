"""Decides what a program's name means: a launcher, a shell, a known tool, or something we cannot vouch for."""

import posixpath
import re
from dataclasses import replace
from fnmatch import fnmatch
from itertools import takewhile

from studio.trace.replay import builtin_commands, file_commands, python_commands
from studio.trace.replay.git_commands import git
from studio.trace.replay.invocation import NOT_UNDERSTOOD, Argument, Handler, Invocation, Stream
from studio.trace.replay.paths import ARBITRARY, resolve

_ALWAYS_SUCCEED = """: b2sum basename certutil chmod cksum clear deactivate df du eza file hexdump hostname id ls md5
    md5sum mkdir od printenv ps rmdir sha1sum sha256sum sha512sum shasum sleep stat sw_vers sync touch tree true
    uname wait wc whoami xxd zip"""
_MAY_FAIL = "[ [[ cmp comm fd flake8 hash kill mypy pip pip3 pycodestyle pyflakes pylint pyright read test type whereis"
_RUN_OTHER_CODE = """alias bun cargo deno docker ed eval ex go invoke-expression iex java just ln make nano node nox npm
    npx nvim parallel pnpm pre-commit rsync ruby script ssh start-process tar tox unzip vi vim watch yarn"""
_FORMATTERS = {"autopep8", "black", "isort", "ruff", "yapf", "dos2unix", "unix2dos"}
# Each launcher, with those of its options that take a value.
_LAUNCHERS = {
    **dict.fromkeys(["command", "builtin", "exec", "nohup", "stdbuf", "winpty", "xcrun", "call", "time"], ()),
    **dict.fromkeys(["arch", "caffeinate", "rtk", "unbuffer"], ()),
    **dict.fromkeys(["timeout", "gtimeout"], ("-s", "-k")),
    "env": ("-u",),
    "nice": ("-n",),
    "sudo": ("-u",),
}
_PROJECT_RUNNERS = {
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
}
_RUNNER_OPTIONS = ("--python", "-p", "--with", "-n", "--name", "--project", "--prefix", "--extra", "--group")
_MOST_PIPED_ARGUMENTS = 1_000
_WINDOWS_SHELLS = {"powershell", "pwsh", "cmd"}
_NO_SUCH_PROGRAM = (": command not found", ": not found", "' is not recognized")
_COMMAND_FLAGS = ("-c", "-command", "/c", "//c")
SHELLS = {"bash", "sh", "zsh", "dash", "ksh", *_WINDOWS_SHELLS}


def program_name(word: str) -> str:
    return posixpath.basename(word.replace("\\", "/")).lower().removesuffix(".exe")


def launch(run: Invocation, words: list[Argument]) -> Stream:
    """Replays `words` as a command of their own."""
    if not words:
        return Stream(None if run.arguments else "")
    first = words[0]
    if first is None:
        return run.not_understood()
    inner = replace(run, program=program_name(first), arguments=words[1:])
    if inner.program.endswith(".py"):
        return python_commands.run_script(inner, first)
    is_local = re.search(r"[/\\]", first) and not re.search(r"(?i)(?:bin|scripts|shims|python\d*)[/\\][^/\\]+$", first)
    if inner.program.endswith((".sh", ".ps1", ".bat")) or (is_local and not inner.program.startswith("py")):
        return _shell_script(inner, first)
    return dispatch(inner)


def dispatch(run: Invocation) -> Stream:
    if python_commands.INTERPRETER.fullmatch(run.program):
        return python_commands.python(run)
    return _HANDLERS.get(run.program, _unknown_program)(run)


def _after_options(run: Invocation, arguments: list[Argument], valued: tuple[str, ...]) -> Stream:
    pending, environment, context = list(arguments), dict(run.environment), run.context
    while pending and pending[0] is not None and re.fullmatch(r"-.*|\w+=.*|[\d.]+[smh]?", pending[0], re.DOTALL):
        word = str(pending.pop(0))
        if word in ("-C", "--directory", "--chdir", "--cwd") and pending:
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
    return _after_options(run, run.arguments, _LAUNCHERS[run.program])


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
    return _after_options(run, rest, _RUNNER_OPTIONS) if verb else Stream(None, None)


def _shell_script(run: Invocation, file: Argument) -> Stream:
    if file and re.search(r"(?i)[/\\]activate(?:\.\w+)?$|[/\\]\.(?:bash|zsh)rc$", file):
        return Stream("")
    text = run.workspace.get(run.path(file)).known
    if text is None:
        return run.not_understood()
    return run.interpret(replace(run, environment=run.environment | {"0": file}), text, str(file).endswith(".ps1"))


def _shell(run: Invocation) -> Stream:
    if run.program in _WINDOWS_SHELLS:
        flags = [index for index, word in enumerate(run.arguments) if (word or "").lower() in _COMMAND_FLAGS]
        words = run.arguments[flags[0] + 1 :] if flags else [None]
        return run.not_understood() if None in words else run.interpret(run, " ".join(map(str, words)), True)
    operands = run.operands(valued=("-o",))
    if operands and not run.has("-c"):
        return _shell_script(run, operands[0])
    text = operands[0] if operands else (run.stdin or Stream()).text
    return run.not_understood() if text is None else run.interpret(run, text, False)


def _found(run: Invocation) -> Argument:
    """A stand-in for what `find` finds, unless that may be one of the task's files."""
    words = run.arguments
    patterns = [word for word, option in zip(words[1:], words, strict=False) if option in ("-name", "-iname")]
    alternatives = 1 + words.count("-o")
    if len(patterns) < alternatives or {None, "!", "-not"} & set(words):
        return None
    names = [posixpath.basename(run.context.cwd or ""), *map(posixpath.basename, run.workspace.names)]
    harmless = not any(fnmatch(name.lower(), str(pattern).lower()) for name in names for pattern in patterns)
    return ARBITRARY if harmless else None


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
    words = [None if "{}" in (word or "") else word for word in run.arguments]
    given = [None] if text is None else text.split()[:_MOST_PIPED_ARGUMENTS]
    return _after_options(replace(run, stdin=None), [*words, *given], ("-n", "-I", "-P"))


def _formatter(run: Invocation) -> Stream:
    """It changes layout alone, which no verdict turns on."""
    if run.has("--check", "--diff") or ("check" in run.arguments and not run.has("--fix")):
        return Stream(None, None)
    for path in map(run.path, run.operands()):
        for file in run.workspace.below(path) if path and not path.endswith(".py") else [path]:
            if file and run.workspace.get(file).text is not None:
                run.write(file, replace(run.workspace.get(file), assumed=True))
    return Stream(None, None)


def _unknown_program(run: Invocation) -> Stream:
    """An installed program that we do not know is taken to touch only the files that it is given."""
    if any(f"{run.program}{refusal}" in run.context.command.output for refusal in _NO_SUCH_PROGRAM):
        return Stream(None, False)
    if None in run.arguments:
        return run.not_understood()
    execution = run.start(irregular=NOT_UNDERSTOOD)
    for word in map(str, run.arguments):
        path = run.path(word.rpartition("=")[2])
        named = run.workspace.below(path) if path and word in (".", "..", "./") else [path]
        for file in named:
            if file and (run.workspace.is_watched(file) or file in run.workspace.timeline.history):
                run.workspace.suspect(file, run.described(), run.context.call)
    return Stream(None, None, (execution,))


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_ALWAYS_SUCCEED.split(), lambda run: Stream(None, None if run.complained() else True)),
    **dict.fromkeys(_MAY_FAIL.split(), lambda run: Stream(None, None)),
    **dict.fromkeys(_RUN_OTHER_CODE.split(), Invocation.not_understood),
    **dict.fromkeys(_FORMATTERS, _formatter),
    **dict.fromkeys(_LAUNCHERS, _launcher),
    **dict.fromkeys(_PROJECT_RUNNERS, _project_runner),
    **dict.fromkeys(SHELLS, _shell),
    **dict.fromkeys(python_commands.TEST_RUNNERS, python_commands.run_tests),
    **dict.fromkeys(["source", "."], lambda run: _shell_script(run, next(iter(run.operands()), None))),
    **builtin_commands.HANDLERS,
    **file_commands.HANDLERS,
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
