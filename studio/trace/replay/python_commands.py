"""What a logged `python` command ran."""

import posixpath
import re
import shlex
from dataclasses import dataclass, replace

from studio.trace.replay.file_commands import cut_down, perhaps_shown
from studio.trace.replay.invocation import Argument, Invocation, Stream
from studio.trace.replay.model import Execution, Version
from studio.trace.replay.reading import read_arguments, read_as_given, read_as_named, read_by_code, read_files

INTERPRETER = re.compile(r"(?:pythonw?|pypy)[\d.]{0,8}|py")
TEST_RUNNERS = {"pytest", "py.test", "unittest", "doctest"}
_READ_ONLY_MODULES = {
    "ast",
    "compileall",
    "dis",
    "json.tool",
    "mypy",
    "pip",
    "py_compile",
    "pyflakes",
    "tokenize",
    "venv",
}
_RUNS_A_SCRIPT = {"trace", "cProfile", "pdb", "coverage"}


@dataclass(slots=True)
class _Launch:
    options: str = ""
    mode: str = "script"
    """`script`, or the option that stands in for one: `c` or `m`."""
    target: Argument = "-"
    rest: tuple[Argument, ...] = ()


def _read_options(arguments: list[Argument]) -> _Launch:
    launch, pending = _Launch(), list(arguments)
    while pending:
        argument = pending.pop(0)
        if argument is None or argument == "-" or not argument.startswith("-"):
            return replace(launch, target=argument, rest=tuple(pending))
        letters, valued, attached = [*re.split(r"([cmWX])", argument[1:], maxsplit=1), "", ""][:3]
        if argument.startswith("--"):
            launch.options += "V" * (argument in ("--version", "--help"))
            continue
        launch.options += letters
        value = attached or (pending.pop(0) if valued and pending else None)
        if valued in ("c", "m"):
            return replace(launch, mode=valued, target=value, rest=tuple(pending))
    return launch


def _ended_well(run: Invocation) -> bool | None:
    command = run.context.command
    if command.outcome != "finished":
        return None
    if "Traceback (most recent call last)" in command.output:
        return False if len(re.findall(r"\bpy(?:thon[\d.]{0,8})?\s", command.text)) == 1 else None
    return True if command.exit_code == 0 and not re.search(r"\|\||;|\n|2>", command.text) else None


def _start(run: Invocation, script: Argument, options: str, irregular: str | None = None) -> Execution:
    execution = run.start(script, irregular)
    optimise = run.environment.get("PYTHONOPTIMIZE", "") if "E" not in options and "I" not in options else ""
    execution.asserts_off = "O" in options or optimise not in ("", "0", None)
    if optimise is None:
        execution.irregular = "may have had its asserts switched off by PYTHONOPTIMIZE"
    elif "P" in options or run.environment.get("PYTHONSAFEPATH"):
        execution.irregular = "did not import from the script's own directory"
    return execution


def _named_scripts(run: Invocation, words: list[str]) -> list[str]:
    """The watched scripts that these words name, as files or as modules."""
    found = []
    for word in words:
        file = word.partition("::")[0]
        file = file if file.endswith(".py") else f"{file.replace('.', '/')}.py"
        if run.workspace.is_watched(file):
            found.append(file)
    return found


def _snippet(run: Invocation, source: str | None, options: str, label: str, folder: str = ".") -> Stream:
    from studio.trace.replay.snippets import snippet_effects

    if source is None:
        return run.not_understood()
    effects = snippet_effects(source, lambda name: run.workspace.get(run.path(name)).known)
    if label in ("<string>", "<stdin>"):
        read_by_code(run, source)
        read_as_named(run, effects.strings if effects.opaque or effects.commands or effects.reads_unnamed else ())
        read_files(run, (name for name in effects.opened if effects.opaque or name not in effects.reads))
    # Which came first, the edit or the command, is not tracked.
    effects.opaque |= bool(effects.commands) and any(map(run.workspace.is_watched, effects.writes))
    words = [word for text in effects.strings for word in text.split()] if effects.opaque else []
    imported = [f"{folder}/{name}.py" for name in sorted(effects.imports)]
    irregular = None if not effects.opaque and effects.only_imports else "ran it from inside other code"
    executions = tuple(_start(run, file, options, irregular) for file in _named_scripts(run, [*imported, *words]))
    if effects.opaque:
        stream = run.not_understood()
        return replace(stream, executions=executions or stream.executions)
    raised = f'{label}", line' in run.context.command.output
    shown = perhaps_shown(run, [name for name in dict.fromkeys(effects.reads) if not run.workspace.is_watched(name)])
    started, inside = Stream(), replace(run, context=replace(run.context, in_script=True, ends_well=False))
    for command in effects.commands:
        started = started.then(cut_down(run.interpret(inside, shlex.join(command), False)))
    if not executions and effects.imports & TEST_RUNNERS:
        executions = (run.start(irregular="is a test runner"),)
    for name, text in effects.writes.items():
        path = run.path(name)
        version = Version(text, assumed=run.workspace.get(path).assumed, output_of=started.executions)
        run.write(path, version, certain=not raised and name not in effects.conditional)
    own = Stream(None, None if raised or executions else True, executions, tuple(effects.strings))
    return shown.then(started).then(own)


def run_script(run: Invocation, script: Argument, options: str = "") -> Stream:
    if script is not None and run.workspace.is_watched(script):
        return Stream(None, _ended_well(run), (_start(run, script, options),))
    source = run.workspace.get(run.path(script)).known
    name = posixpath.basename(script or "")
    if source is None and name and f"{name}': [Errno 2]" in run.context.command.output:
        return Stream(None, False)
    return _snippet(run, source, options, name, posixpath.dirname(script or "") or ".")


def run_tests(run: Invocation) -> Stream:
    """A test runner imports the files that it is given, and tests do not rewrite what they test."""
    scripts = _named_scripts(run, [word for word in run.operands() if word])
    executions = tuple(_start(run, script, "", "ran it through a test runner") for script in scripts)
    executions = executions or (run.start(irregular="is a test runner"),)
    return Stream(None, None, executions)


def python(run: Invocation) -> Stream:
    launch = _read_options(run.arguments)
    if "V" in launch.options or "h" in launch.options:
        return Stream(None, None)
    if launch.mode == "c":
        return _snippet(run, launch.target, launch.options, "<string>")
    if launch.mode == "m":
        return _module(run, launch)
    read_as_given(run, launch.rest)
    if launch.target != "-":
        return run_script(run, launch.target, launch.options)
    source = run.stdin.text if run.stdin else None
    for name in run.workspace.names:
        if source is not None and source == run.workspace.get(run.path(name)).known:
            return run_script(run, name, launch.options)
    return _snippet(run, source, launch.options, "<stdin>")


def _module(run: Invocation, launch: _Launch) -> Stream:
    inner = replace(run, program=launch.target or "", arguments=list(launch.rest))
    if launch.target in TEST_RUNNERS:
        return run_tests(inner)
    read_arguments(inner)
    if launch.target in _READ_ONLY_MODULES:
        return Stream(None, None)
    if launch.target in _RUNS_A_SCRIPT:
        return run_script(run, next((word for word in launch.rest if word and word.endswith(".py")), None))
    if launch.target and _named_scripts(run, [launch.target]):
        stream = run_script(run, f"{launch.target.replace('.', '/')}.py", launch.options)
        for execution in stream.executions if "." in launch.target else ():
            execution.irregular = "ran it as a module from another directory"
        return stream
    return run.dispatch(inner)
