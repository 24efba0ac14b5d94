"""Does one job, in whichever back end: runs a script or calls a function.

Reports go out as lines of JSON on the same stream as the code's own output, each behind the job's random mark.
This file stands alone, because the WASI back end hands it to its interpreter as text.
"""

import builtins
import io
import json
import os
import sys
import types
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any

Job = dict[str, Any]
Report = Callable[..., None]

_TEXT_WIDTH = 2_000
_FRAMES_KEPT = 20
_encode = json.JSONEncoder(allow_nan=False).encode


def _words(show: Callable[[Any], str], value: object) -> str:
    try:
        return show(value)[:_TEXT_WIDTH]
    except BaseException:
        return f"<{type(value).__name__}>"


def _source_line(path: str, line: int) -> str:
    with suppress(OSError, IndexError), open(path, encoding="utf-8", errors="replace") as file:
        return file.readlines()[line - 1].strip()[:_TEXT_WIDTH]
    return ""


def _describe(error: BaseException, root: str) -> dict[str, Any]:
    """An exception as plain data, with only those frames that lie in the job's own files."""
    places: list[tuple[str, int, str | None]] = []
    entry = error.__traceback__
    while entry:
        places.append((entry.tb_frame.f_code.co_filename, entry.tb_lineno or 0, entry.tb_frame.f_code.co_name))
        entry = entry.tb_next
    message = _words(str, error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1, None))
        message = _words(str, error.msg)
    own = [place for place in places if place[0].startswith(root)][-_FRAMES_KEPT:]
    frames = [
        [path[len(root) :].replace(os.sep, "/"), line, name, _source_line(path, line)] for path, line, name in own
    ]
    return {
        "kinds": [kind.__name__ for kind in type(error).__mro__[:-1]],
        "message": message.replace(root, ""),
        "frames": frames,
    }


def _write_files(files: dict[str, bytes]) -> None:
    for name, data in files.items():
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        with io.FileIO(name, "w") as file:
            if file.write(data) != len(data):
                raise OSError(f"no room for {name}")


def _module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _set_surroundings(job: Job, root: str) -> None:
    """As if `python FILE` had been typed in the job's folder, which stays importable wherever FILE is."""
    env = job.get("env", {})
    for name, value in env.items():
        os.environ[name] = value.replace("$PWD", root[:-1])
    extra = env.get("PYTHONPATH", "").replace("$PWD", ".").split(":")
    folders = dict.fromkeys([job["file"].rpartition("/")[0], *extra, ""])
    sys.path[:0] = [os.path.normpath(root + folder) for folder in folders]
    sys.argv = [job["file"], *job.get("args", ())]


def _load(job: Job, path: str, name: str, **attributes: object) -> None:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(attributes, __file__=path)
    exec(compile(job["files"][job["file"]], path, "exec", dont_inherit=True), vars(module))


def _import(job: Job, root: str) -> Any:
    """A file in no package needs no search, which would cost as much as a short job."""
    name, path = _module_name(job["file"]), root + job["file"]
    if "/" in job["file"]:
        __import__(name)
    else:
        spec = ModuleSpec(name, SourceFileLoader(name, path), origin=path)
        _load(job, path, name, __spec__=spec, __loader__=spec.loader, __package__="")
    return sys.modules[name]


def _run_script(job: Job, root: str, report: Report) -> None:
    try:
        _load(job, os.path.normpath(root + job["file"]), "__main__")
    except SystemExit as stop:
        said = stop.code is not None and not isinstance(stop.code, int)
        if said:
            print(_words(str, stop.code), file=sys.stderr)
        report(exit=1 if said else int(stop.code or 0), raised=_describe(stop, root))
    except BaseException as error:
        report(exit=1, raised=_describe(error, root))
    else:
        report(exit=0)


def _call_function(job: Job, root: str, report: Report) -> None:
    try:
        function = _import(job, root)
        for attribute in job["function"].split("."):
            function = getattr(function, attribute)
    except BaseException as error:
        report(loaded=False, raised=_describe(error, root))
        return
    report(loaded=True)
    for args, kwargs in json.loads(job["calls"]):
        _call(function, args, kwargs, root, report)


def _call(function: Any, args: list[Any], kwargs: dict[str, Any], root: str, report: Report) -> None:
    try:
        value = function(*args, **kwargs)
    except BaseException as error:
        report(raised=_describe(error, root))
        return
    try:
        # JSON takes a value's data and leaves its methods behind, a forged `__eq__` among them.
        report(value=value)
    except Exception:
        report(opaque=type(value).__name__)


def prepare() -> None:
    """Comes before `run`. Output and errors share one stream with `\\n` line ends, so that they keep their order."""
    sys.stdout = sys.stderr = open(  # noqa: SIM115
        1, "w", buffering=1, encoding="utf-8", errors="backslashreplace", newline="\n", closefd=False
    )
    sys.stdin = io.StringIO()
    sys.dont_write_bytecode = True
    vars(builtins).update(exit=sys.exit, quit=sys.exit)


def run(job: Job, write: Callable[[str], object]) -> None:
    mark, output = job["mark"], sys.stdout

    def report(**fields: object) -> None:
        line = f"{mark}{_encode(fields)}\n"
        # Code written on Windows often wraps standard output again, to change its encoding.
        for stream in (sys.stdout, output) if sys.stdout is not output else (output,):
            try:
                stream.flush()
            except Exception:
                continue
        write(line)

    root = os.getcwd() + os.sep
    _write_files(job["files"])
    for name in job["files"]:
        if name.endswith(".py"):
            sys.modules.pop(_module_name(name), None)  # It may be named like a module that we have loaded.
    _set_surroundings(job, root)
    report(root=root)
    (_call_function if "calls" in job else _run_script)(job, root, report)
