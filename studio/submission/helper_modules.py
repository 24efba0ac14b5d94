"""The student's further files that the task's named code files use."""

import posixpath
import re
import sys
from collections.abc import Iterable, Mapping

from studio.base import limits
from studio.base.text import decode, is_text
from studio.model.rubric import Task
from studio.submission.code_files import CodeFile

_HELPER_BYTES = 4 * limits.SOURCE_BYTES


def draft_folder(name: str, file: CodeFile) -> str:
    """Where the draft that holds this file lies in the submission, ending in `/` unless it is the top."""
    return "".join(f"{part}/" for part in file.path.split("/")[: -1 - name.count("/")])


def _import_names(path: str) -> list[str]:
    return path.lower().removesuffix(".py").split("/")


def _may_help(name: str, staff: Iterable[str]) -> bool:
    """A helper must not stand in for the standard library or for a staff file, under any import path."""
    parts, taken = _import_names(name), [_import_names(path) for path in staff]
    # Any folder of the staff's may be on the import path, so what counts is the first name that is the student's.
    folders = {tuple(path[:depth]) for path in taken for depth in range(len(path))}
    own = parts[max(depth for depth in range(len(parts)) if tuple(parts[:depth]) in folders)]
    shadows = own in sys.stdlib_module_names or (own != "__init__" and any(own in path for path in taken))
    return not shadows and parts not in taken and not name.endswith((".pyc", ".pth", ".zip"))


def _is_mentioned(name: str, user: str, text: str) -> bool:
    """A relative import leaves out the folders that the two files share, and loads their `__init__.py` unnamed."""
    if not name.endswith(".py"):
        return posixpath.basename(name) in text
    shared = posixpath.commonprefix([name, user]).count("/")
    words = name.removesuffix(".py").removesuffix("/__init__").split("/")[shared:]
    return all(word in text and re.search(rf"\b{re.escape(word)}\b", text) for word in words)


def helpers_of(
    chosen: Mapping[str, CodeFile], task: Task, files: Mapping[str, bytes], staff: Iterable[str] = ()
) -> dict[str, CodeFile]:
    """Text files beside the chosen ones that the code names, directly or through another helper."""
    if not chosen:
        return {}
    taken = (*task.named_files, *task.support, *staff)
    folder = draft_folder(*next(iter(chosen.items())))
    beside = {path[len(folder) :]: path for path in files if path.startswith(folder)}
    found: dict[str, CodeFile] = {}
    unread, room = [(name, file.text) for name, file in chosen.items()], _HELPER_BYTES
    while unread:
        user, text = unread.pop()
        for name in [name for name in beside if _is_mentioned(name, user, text)]:
            path = beside.pop(name)
            if len(files[path]) <= room and is_text(files[path]) and _may_help(name, taken):
                room -= len(files[path])
                found[name] = CodeFile(path, files[path])
                unread += [(name, decode(files[path]))] if name.endswith(".py") else []
    return found
