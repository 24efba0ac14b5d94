"""The arguments that a shell makes of one word with braces or a glob in it."""

import posixpath
import re

from studio.base.globs import matches
from studio.trace.replay.invocation import Argument, Context
from studio.trace.replay.paths import UNKNOWN_ROOT, resolve
from studio.trace.shell.syntax import Chars, Word

_MOST_GLOBBED = 300


def expanded(word: Word, value: Argument, context: Context) -> list[Argument]:
    """`value` is the word with its variables filled in."""
    bare = "".join(piece.text for piece in word if isinstance(piece, Chars) and not piece.quoted)
    if value is not None and re.search(r"\{.*,", bare[:500]):
        return _alternatives(value)
    return _matching_files(value, context) if value is not None and re.search(r"[*?]", bare) else [value]


def _alternatives(word: str) -> list[Argument]:
    """`a/{b,c}` is `a/b a/c`."""
    found = re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", word)
    return [f"{found[1]}{each}{found[3]}" for each in found[2].split(",")] if found else [None]


def known_parts(word: Word) -> str:
    return "".join(piece.text for piece in word if isinstance(piece, Chars))


def _matching_files(pattern: str, context: Context) -> list[Argument]:
    """A glob, over the files that the replay knows of. Where it may not know them all, the glob stays as well."""
    path, workspace = resolve(context.cwd, pattern), context.workspace
    if path is None or pattern.count("*") > 4:
        return [None]
    folder = posixpath.dirname(re.split(r"[*?]", path.removeprefix(UNKNOWN_ROOT))[0])
    folder = UNKNOWN_ROOT + folder.rstrip("/") if path.startswith(UNKNOWN_ROOT) else folder
    if len(workspace.files_in.get(folder, ())) > _MOST_GLOBBED:
        return [pattern]
    files = [file for file in workspace.below(folder) if matches(file, [path]) and workspace.get(file).exists]
    knows_all = files and (workspace.names or workspace.timeline.template)
    return [*files] if knows_all else [*files, pattern]
