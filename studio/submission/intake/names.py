"""File names in one spelling, whichever system wrote them, and which of them are clutter."""

import posixpath
import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import count

from studio.base.storage import PARTIAL_SUFFIX

GIT_FOLDER = ".git"
_CLUTTER_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "__macosx", "node_modules", ".venv", "venv", "site-packages", "conda-meta", ".tox", ".nox"}
    | {"__pycache__", ".cache", ".hypothesis", ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
_CLUTTER_FILES = frozenset({".ds_store", "thumbs.db", "desktop.ini"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
# Only these are dropped beside a mark, since `python -m venv .` makes the draft itself an environment.
_ENVIRONMENT_CONTENT = _ENVIRONMENT_MARKS | {"bin", "dlls", "etc", "include", "lib", "lib64", "library", "man"}
_ENVIRONMENT_CONTENT |= {"scripts", "share", "ssl", "cachedir.tag"}
_DEEPEST = 50  # an environment is not looked for further down
_DRIVE = re.compile(r"^[A-Za-z]:/")


def tidy(name: str) -> str:
    """A relative POSIX path in NFC. Like `unzip`, it drops a drive, a leading `/` and each `..`."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", _without_surrogates(name))
    if "/" not in name and "\\" not in name and name not in (".", ".."):
        return name
    steps = _DRIVE.sub("", name.replace("\\", "/")).split("/")
    return "/".join([step for step in steps if step not in ("", ".", "..")])


def _without_surrogates(name: str) -> str:
    """Python gives each byte of a name that is not UTF-8 as a lone surrogate, which no encoder takes."""
    try:
        raw = name.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raw = name.encode("utf-8", "replace")
    return decode_name(raw, "cp1252")


def decode_name(raw: bytes, legacy: str) -> str:
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode(legacy, "replace")


def under(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def unused(name: str, taken: Container[str], start: int = 2) -> str:
    """The name itself if it is free, else `name (2).ext` and so on."""
    if name not in taken:
        return name
    stem, extension = posixpath.splitext(name)
    numbered = (f"{stem} ({number}){extension}" for number in count(start))
    return next(candidate for candidate in numbered if candidate not in taken)


def is_clutter(name: str, *, folder: bool) -> bool:
    lower = name.lower()
    if folder:
        return lower in _CLUTTER_FOLDERS or lower.endswith(".egg-info")
    return lower in _CLUTTER_FILES or lower.startswith(("._", "~$", ".~lock.")) or lower.endswith(PARTIAL_SUFFIX)


def environment_content(names: Iterable[str]) -> frozenset[str]:
    """Given what one folder holds: the lower-case names in it that belong to a virtual environment."""
    return frozenset() if _ENVIRONMENT_MARKS.isdisjoint(names) else _ENVIRONMENT_CONTENT


def without_clutter(paths: list[str]) -> list[str]:
    """The same rules for an archive's paths, sorted. A folder's ends in `/`, and stays if it holds only clutter."""
    marked = {
        f"/{path}/".partition(f"/{mark}/")[0].lower()
        for mark in _ENVIRONMENT_MARKS
        for path in paths
        if mark in path and f"/{mark}/" in f"/{path}/"
    }
    kept = set()
    for path in paths:
        depth = _clutter_depth(path.lower().split("/"), marked)
        kept.add(path if depth is None else "".join(f"{step}/" for step in path.split("/")[:depth]))
    return sorted(kept - {""})


def in_git_folders(paths: Iterable[str], listed: Container[str]) -> list[str]:
    """The files in the `.git` of each folder that `without_clutter` has `listed`, so not those of a dependency."""
    found = []
    for path in paths:
        folder, mark, _ = f"/{path}".partition(f"/{GIT_FOLDER}/")
        if mark and not path.endswith("/") and (not folder or f"{folder[1:]}/" in listed):
            found.append(path)
    return found


def _clutter_depth(steps: list[str], environments: set[str]) -> int | None:
    """How many folders down a path turns into clutter, if it does."""
    for depth, step in enumerate(steps):
        if is_clutter(step, folder=depth < len(steps) - 1):
            return depth
        if step in _ENVIRONMENT_CONTENT and depth < _DEEPEST and "/".join(["", *steps[:depth]]) in environments:
            return depth
    return None
