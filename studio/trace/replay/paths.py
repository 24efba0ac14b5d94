"""One spelling for each path, whichever system and shell wrote it."""

import posixpath
import re
from urllib.parse import unquote

HOME = "/~"
# Deep enough that `..` still leads somewhere distinct.
UNKNOWN_ROOT = "/?/?/?/?"
ARBITRARY = "\ufffc"
"""Stands for text that we cannot know but that names no file of the task, such as a date or a temporary name."""

_REDACTION = re.compile(r"\[REDACTED[^\]\n]{0,40}\]")
_DRIVE = re.compile(r"(?:/?([A-Za-z]):|/mnt/([a-z])|/([a-z]))(?=/|$)")
_HOME = re.compile(r"(?i)(?:~|(?:/[a-z])?/(?:home|users)/[^/]+|/root)(?=/|$)")
_BLANKED = re.compile(r"(?i)^/[<\[]?redacted|^/path/to(?:/|$)|/(?:\*+|x{3,}|\.{3}|…|<[^/]*>|redacted)$")
_WINDOWS_SHARE = re.compile(r"(?i)//(?:\?(?=/[a-z]:)|wsl(?:\$|\.localhost)/[^/]+)")
_MACOS_ALIAS = re.compile(r"/private(?=/(?:tmp|var)\b)")


def without_redactions(text: str) -> str:
    """A redaction mark holds a space and brackets, which would split a shell word."""
    return _REDACTION.sub("REDACTED", text) if "[REDACTED" in text else text


def _canonical(path: str) -> str:
    path = without_redactions(unquote(path[7:]) if path.startswith("file://") else path).replace("\\", "/")
    if share := _WINDOWS_SHARE.match(path):
        path = path[share.end() :]
    if drive := _DRIVE.match(path):
        path = f"/{drive[drive.lastindex or 1].lower()}{path[drive.end() :]}"
    if alias := _MACOS_ALIAS.match(path):
        path = path[alias.end() :]
    if home := _HOME.match(path):
        path = HOME + path[home.end() :]
    return path


def resolve(directory: str | None, path: str | None) -> str | None:
    """`path` as seen from `directory`; `None` if that needs a part that is unknown."""
    if path is None:
        return None
    path = _canonical(path)
    if not path.startswith("/"):
        if directory is None:
            return None
        path = f"{directory}/{path}"
    return "/" + posixpath.normpath(path).lstrip("/")


def folders_above(path: str) -> list[str]:
    """Nearest first, without `/` itself."""
    return [path[:index] for index in range(len(path) - 1, 0, -1) if path[index] == "/"]


def named_directory(text: str | None) -> str | None:
    """A directory as a log gives it; `None` if it is missing or was blanked out."""
    path = resolve(None, text) if text else None
    return None if path is None or _BLANKED.search(path) or _BLANKED.search(without_redactions(text or "")) else path


def relative(path: str, project: str) -> str:
    """Windows and macOS ignore case, so one folder can be spelled in two ways."""
    if path.lower().startswith(f"{project.lower().rstrip('/')}/"):
        return path[len(project.rstrip("/")) + 1 :]
    return posixpath.relpath(path, project) if path.startswith("/?") and project.startswith("/?") else path


def folder_of(path: str | None, name: str) -> str | None:
    """The directory in which `path` is the file `name`."""
    return path[: -len(name) - 1] if path and path.lower().endswith(f"/{name}".lower()) else None
