"""The files as they ended up: a directory or a git revision. Names come from a log, so none is trusted."""

import shutil
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Protocol

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.text import decode, is_text
from studio.submission.intake.folders import is_link, list_folder, open_regular
from studio.submission.intake.item import FoundFile, Unreadable

_LINK = "it is reached through a link, and links are not followed"
_TOO_LARGE = f"it is larger than {limits.SOURCE_BYTES // limits.MB} MB"
_LFS_POINTER = b"version https://git-lfs."


class NotRead(Exception):
    """The file may be there, but its text cannot be had. The message says why."""


class FinalFiles(Protocol):
    title: str

    def read(self, name: str) -> str | None:
        """`name` is relative, with `/` between its parts. `None` if there is no such file."""

    def names(self) -> Iterator[str]: ...


def _as_text(data: bytes) -> str:
    if len(data) > limits.SOURCE_BYTES:
        raise NotRead(_TOO_LARGE)
    if not is_text(data):
        raise NotRead("it is not text")
    return decode(data)


class Directory:
    def __init__(self, path: Path) -> None:
        self.path, self.title = path, str(path)

    def read(self, name: str) -> str | None:
        path = self.path
        try:
            for part in name.split("/"):
                if part in ("", ".", "..") or "\\" in part or PureWindowsPath(part).drive:
                    raise NotRead("its name leads out of the directory")
                path = path / part
                if is_link(path.lstat()):
                    raise NotRead(_LINK)
            with open_regular(path) as stream:
                return _as_text(stream.read(limits.SOURCE_BYTES + 1))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, Unreadable):
            raise NotRead("it cannot be opened as a regular file") from None

    def names(self) -> Iterator[str]:
        return (item.name for item in list_folder("", self.path) if isinstance(item, FoundFile))


class Revision:
    """Reads stored objects only. Nothing is checked out, so no filter, hook or file monitor runs."""

    def __init__(self, revision: str, repository: Path) -> None:
        from git import Git, GitCommandError

        self.title = f"revision {revision}"
        self._git = Git(repository)
        self._git.set_persistent_git_options(c=["core.fsmonitor=false", "protocol.allow=never"])
        self._git.update_environment(GIT_NO_LAZY_FETCH="1", GIT_NO_REPLACE_OBJECTS="1")
        whole = ["--full-tree"] if ":" in revision else []  # `HEAD:folder` already says where to start
        try:
            listing = self._git.ls_tree("-r", "-z", "--long", *whole, revision, stdout_as_string=False)
        except GitCommandError as error:
            cause = str(error.stderr).partition("fatal: ")[2].partition("\n")[0].rstrip("'.")
            raise StudioError(
                f"--final {revision} is neither a directory nor a git revision in {repository.resolve()} ({cause})."
            ) from None
        rows = (row.partition("\t") for row in listing.decode("utf-8", "replace").split("\0") if row)
        self._entries = {name: details.split() for details, _, name in rows}

    def read(self, name: str) -> str | None:
        from git import GitCommandError

        parts = name.split("/")
        if any("/".join(parts[:depth]) in self._entries for depth in range(1, len(parts))):
            raise NotRead("it lies behind a link or in a submodule")
        if name not in self._entries:
            return None
        mode, _, blob, size = self._entries[name]
        if not mode.startswith("100"):
            raise NotRead(_LINK)
        if size.isdigit() and int(size) > limits.SOURCE_BYTES:
            raise NotRead(_TOO_LARGE)
        try:
            data: bytes = self._git.get_object_data(blob)[3]
        except (GitCommandError, ValueError):
            raise NotRead("the repository does not hold its content") from None
        if data.startswith(_LFS_POINTER):
            raise NotRead("Git LFS keeps its content")
        return _as_text(data)

    def names(self) -> Iterator[str]:
        return iter(self._entries)


def open_final(name: str, repository: Path | None = None) -> FinalFiles:
    """A directory wins over a revision of the same name, unless a repository is named."""
    if repository is None and name and Path(name).is_dir():
        return Directory(Path(name))
    if repository is not None and not repository.is_dir():
        raise StudioError(f"--repo {repository} is not a directory.")
    if not name or name.startswith("-"):
        raise StudioError(f"--final '{name}' is neither a directory nor a git revision.")
    if shutil.which("git") is None:
        raise StudioError(f"--final {name} is not a directory, and reading a revision needs git, which is not here.")
    return Revision(name, repository or Path())
