"""Confines files with Landlock, which needs no privileges."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress

from . import kernel, library

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = 2, 4, 8, 16, 32
_MAKE_DIR, _MAKE_FILE, _MOVE = 1 << 7, 1 << 8, 1 << 13
_FIRST_VERSION_RIGHTS = (1 << 13) - 1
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


class Landlock:
    def __init__(self, base: str) -> None:
        self.folder = self.folder_inside = base
        version = kernel.syscall("Landlock", _CREATE_RULESET, 0, 0, 1)
        self._handled = _FIRST_VERSION_RIGHTS | (_MOVE if version > 1 else 0)
        rights = ctypes.c_uint64(self._handled)
        self._rules = kernel.syscall("Landlock", _CREATE_RULESET, ctypes.addressof(rights), ctypes.sizeof(rights))
        self._grant(base, _OWN_FOLDER)
        for folder in library.folders():
            self._grant(folder, _READ_DIR)
        self._grant(os.devnull, _READ_FILE | _WRITE_FILE)
        readable = (entry.path for entry in library.contents())
        for path in (*readable, *_shared_libraries(), "/etc/ld.so.cache"):
            self._grant(path, _READ_FILE)

    def _grant(self, path: str, rights: int) -> None:
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            rule = ctypes.create_string_buffer(struct.pack("=Qi", rights & self._handled, descriptor))
            kernel.syscall("Landlock", _ADD_RULE, self._rules, 1, ctypes.addressof(rule))
            os.close(descriptor)

    def enter(self) -> None:
        kernel.syscall("Landlock", _RESTRICT_SELF, self._rules)
