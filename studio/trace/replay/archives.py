"""`tar` and `zip`. An archive is a copy of what was packed, so to read it may be to read those files."""

import posixpath
import re
from dataclasses import replace
from itertools import pairwise

from studio.trace.replay.invocation import Argument, Handler, Invocation, Stream
from studio.trace.replay.paths import resolve


def _pack(run: Invocation, archive: Argument, sources: list[str | None]) -> Stream:
    target = None if archive in ("-", "/dev/stdout") else run.path(archive)
    if target is None or None in sources:
        run.may_read(None if None in sources else map(str, sources))
    if target:
        run.may_change([target])
        for source in filter(None, sources):
            run.workspace.note_copy(posixpath.dirname(source.partition("*")[0]) if "*" in source else source, target)
    return Stream(None, None if run.complained() else True, foreign=target is None)


def _tar(whole: Invocation) -> Stream:
    # The first word holds options even without a dash.
    first, *rest = whole.arguments or [None]
    run = replace(whole, arguments=[first and (first if first.startswith("-") else f"-{first}"), *rest])
    words = [part for word in run.arguments for part in (word.split("=", 1) if word and word[:2] == "--" else [word])]
    names_file = {word for word in words if word and re.fullmatch(r"-[A-Za-z]*f[vz]*|--file", word)}
    archive = next((word for option, word in pairwise(words) if option in names_file), "-")
    if run.has("-t", "--list", "--version", "--help"):
        return Stream(None, None)
    if not run.has("-c", "--create") or run.has("--remove-files", "-T", "--files-from"):
        if archive != "-":
            run.read(run.path(archive), certain=False)
        return run.not_understood()
    folder = next(
        (run.path(word) for option, word in pairwise(words) if option in ("-C", "--directory")), run.context.cwd
    )
    sources = replace(run, arguments=words).operands(valued={*names_file, "-C", "--directory", "--exclude"})
    return _pack(run, archive, [resolve(folder, source) for source in sources])


def _zip(run: Invocation) -> Stream:
    words = run.arguments[: run.arguments.index("-x")] if "-x" in run.arguments else run.arguments
    archive, *sources = [word for word in words if word == "-" or not (word or "").startswith("-")] or ["-"]
    return run.not_understood() if run.has("-m", "--move") else _pack(run, archive, list(map(run.path, sources)))


HANDLERS: dict[str, Handler] = {"tar": _tar, "zip": _zip}
