"""Confines files with Landlock, which needs no privileges."""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress

from . import kernel, library

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = 1, 2, 4, 8, 16, 32
_MAKE_DIR, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_FIRST_VERSION_RIGHTS, _THIRD_VERSION_RIGHTS = (1 << 13) - 1, (1 << 15) - 1
_SIGNAL_SCOPE = 2
_OWN_FOLDER = _WRITE_FILE | _READ_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MOVE


def _shared_libraries() -> Iterator[str]:
    """What extension modules such as `zlib` load. A folder that also holds a Python is not opened whole."""
    with open("/proc/self/maps", encoding="utf-8", errors="surrogateescape") as maps:
        loaded = {line[line.index("/") :].rstrip() for line in maps if "/lib" in line}
    places = {
        os.path.dirname(path) for path in loaded if os.path.basename(path).startswith(("libc.", "libc-", "libffi"))
    }
    for folder in filter(os.path.isdir, {*places, os.path.join(sys.base_prefix, "lib")}):
        entries = list(os.scandir(folder))
        if any(entry.name.startswith("python") for entry in entries) or not folder.startswith(("/usr/lib", "/lib")):
            yield from (entry.path for entry in entries if ".so" in entry.name and entry.is_file(follow_symlinks=False))
        else:
            yield folder


def version() -> int:
    return kernel.syscall("Landlock", _CREATE_RULESET, 0, 0, 1)


class Rules:
    """Of the rights that are `handled`, only those that are granted remain."""

    def __init__(self, handled: int, scopes: int = 0) -> None:
        self._handled = handled
        wanted = struct.pack("=QQQ", handled, 0, scopes)
        self._rules = kernel.syscall("Landlock", _CREATE_RULESET, wanted, len(wanted))
        self.enter = kernel.prepared_syscall("Landlock", _RESTRICT_SELF, self._rules)

    def grant(self, path: str, rights: int) -> None:
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights & self._handled, descriptor)
            kernel.syscall("Landlock", _ADD_RULE, self._rules, 1, rule)
            os.close(descriptor)


class Landlock(Rules):
    """For code that runs in one process. Version 1 refuses every move between folders, whatever the rules."""

    def __init__(self, base: str) -> None:
        super().__init__(_FIRST_VERSION_RIGHTS | (_MOVE if version() > 1 else 0))
        self.folder = self.folder_inside = base
        self.grant(base, _OWN_FOLDER)
        for folder in library.folders():
            self.grant(folder, _READ_DIR)
        self.grant(os.devnull, _READ_FILE | _WRITE_FILE)
        readable = (entry.path for entry in library.contents())
        for path in (*readable, *_shared_libraries(), "/etc/ld.so.cache"):
            self.grant(path, _READ_FILE)

    def confine_server(self) -> None:
        self.enter()

    def confine_child(self) -> None:
        """It has inherited the rules."""


class SuiteRules(Rules):
    def __init__(self, folder: str, readable: list[str], hidden: list[str], devices: list[str]) -> None:
        if (known := version()) < 3:
            raise OSError("its Landlock is older than Linux 6.2's, and cannot stop a file from being emptied")
        self.scopes_signals = known >= 6
        super().__init__(_THIRD_VERSION_RIGHTS, _SIGNAL_SCOPE * self.scopes_signals)
        self.grant(folder, _THIRD_VERSION_RIGHTS)
        for device in devices:
            self.grant(device, _READ_FILE | _WRITE_FILE | _TRUNCATE)
        for path in (*readable, "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"):
            self._grant_reading(os.path.realpath(path), hidden)

    def _grant_reading(self, path: str, hidden: list[str]) -> None:
        """Landlock has no exceptions to a rule, so a folder that holds a hidden one is granted piece by piece."""
        if path in hidden or os.path.islink(path):
            return
        if any(each.startswith(path + "/") for each in hidden):
            self.grant(path, _READ_DIR)
            for entry in os.scandir(path):
                self._grant_reading(entry.path, hidden)
        else:
            self.grant(path, _EXECUTE | _READ_FILE | (_READ_DIR if os.path.isdir(path) else 0))
