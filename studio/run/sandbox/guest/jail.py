"""Confines files where there is root but no Landlock, as in a container: a chroot, entered as a user with nothing."""

import ctypes
import os
import stat
import sys
from contextlib import suppress

from . import library

assert sys.platform == "linux"

_NOBODY = 65534
_LEFT_OUT = ("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "config-", "_tkinter", "_test")


def _copy(source: str, target: str) -> None:
    """A hard link is quicker, but shares its mode with the original."""
    if os.lstat(source).st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH and not os.path.islink(source):
        with suppress(OSError):
            os.link(source, target)
            return
    with open(source, "rb") as original, open(target, "wb") as copy:
        copy.write(original.read())


def _furnish(root: str, entries: list[os.DirEntry[str]]) -> None:
    for entry in entries:
        if entry.name.startswith(_LEFT_OUT) or ".opt-" in entry.name or os.path.exists(root + entry.path):
            continue
        if entry.is_dir(follow_symlinks=False):
            os.makedirs(root + entry.path)
            _furnish(root, list(os.scandir(entry)))
        elif entry.is_file():
            _copy(entry.path, root + entry.path)
            if entry.name.endswith(".so"):
                # The system's libraries are not in the jail, so those that this module needs are loaded now.
                with suppress(OSError):
                    ctypes.CDLL(entry.path)


class Jail:
    folder_inside = "/draft"

    def __init__(self, base: str) -> None:
        os.umask(0o022)
        self._root = os.path.join(base, "root")
        self.folder = self._root + self.folder_inside
        for folder in (self.folder_inside, "/dev", *library.folders()):
            os.makedirs(self._root + folder, exist_ok=True)
        os.chown(self.folder, _NOBODY, _NOBODY)
        with suppress(OSError):
            os.mknod(self._root + os.devnull, stat.S_IFCHR, os.stat(os.devnull).st_rdev)
            os.chmod(self._root + os.devnull, 0o666)
        _furnish(self._root, library.contents())

    def confine_server(self) -> None:
        """It stays outside, where a child has no right to signal it."""

    def confine_child(self) -> None:
        os.chroot(self._root)
        os.chdir(self.folder_inside)
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
