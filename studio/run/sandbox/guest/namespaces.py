"""Gives a suite's run a file system, a network and a list of processes of its own. It needs no root."""

import fcntl
import os
import socket
import struct
import sys
from contextlib import suppress

from . import kernel, syscalls

assert sys.platform == "linux"

DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]
_MOUNTS, _HOST_NAME, _IPC, _USERS, _PROCESSES, _NETWORK = 0x20000, 1 << 26, 1 << 27, 1 << 28, 1 << 29, 1 << 30
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _BIND, _RECURSIVE, _PRIVATE = 1, 2, 4, 1 << 12, 1 << 14, 1 << 18
_AT_CWD, _AT_RECURSIVE, _DETACH = -100, 0x8000, 2
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
_CAPABILITIES_VERSION = 0x20080522
_ORDINARY_USER = 1000
_LINKS = {"/dev/fd": "/proc/self/fd", "/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}


def _call(name: str, *arguments: int | str | bytes) -> None:
    number = syscalls.SETTING_UP[name][syscalls.MACHINES.index(os.uname().machine)]
    kernel.syscall(name, number, *(os.fsencode(each) if isinstance(each, str) else each for each in arguments))


def _write(path: str, text: str) -> None:
    with open(path, "w", encoding="ascii") as file:
        file.write(text)


def leave_shared() -> None:
    """The next child of this process is the first of a new list of processes, and takes them all with it."""
    wanted, user, group = _MOUNTS | _HOST_NAME | _IPC | _PROCESSES | _NETWORK, os.geteuid(), os.getegid()
    if user == 0:
        with suppress(PermissionError):  # Root in a container may have to ask as anyone else does.
            _call("unshare", wanted)
            return
    _call("unshare", wanted | _USERS)
    _write("/proc/self/setgroups", "deny")
    _write("/proc/self/uid_map", f"{_ORDINARY_USER} {user} 1")
    _write("/proc/self/gid_map", f"{_ORDINARY_USER} {group} 1")


def _make_read_only(target: str) -> None:
    attributes = struct.pack("=QQQQ", _READ_ONLY | _NO_SETUID, 0, 0, 0)
    _call("mount_setattr", _AT_CWD, target, _AT_RECURSIVE, attributes, len(attributes))


def _show(path: str) -> None:
    """Puts a file or folder of the machine's at the same path below the current folder."""
    target = "." + path
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.dirname(path) == "/" and os.path.islink(path):
        os.symlink(os.readlink(path), target)
        return
    if os.path.isdir(path):
        os.makedirs(target, exist_ok=True)
    else:
        _write(target, "")
    _call("mount", path, target, 0, _BIND | _RECURSIVE, 0)
    _make_read_only(target)


def furnish(base: str, readable: list[str], hidden: list[str], disk_bytes: int, files: int, user: int) -> None:
    """Afterwards, all that can be written is in memory, and goes with the last process."""
    _call("mount", 0, "/", 0, _RECURSIVE | _PRIVATE, 0)
    _call("mount", "tmpfs", base, "tmpfs", _NO_SETUID | _NO_DEVICES, f"size={disk_bytes},nr_inodes={files},mode=777")
    os.chdir(base)
    for folder in ("tmp", "dev", "dev/shm", "proc", "etc"):
        os.mkdir(folder)
    for folder in ("tmp", "dev/shm"):
        os.chmod(folder, 0o1777)
    _write("etc/passwd", f"student:x:{user}:{user}::/tmp:/bin/sh\n")
    _write("etc/group", f"student:x:{user}:\n")
    _write("etc/hosts", "127.0.0.1 localhost\n")
    for link, target in _LINKS.items():
        os.symlink(target, "." + link)
    for path in (*readable, *DEVICES):
        _show(path)
    for path in hidden:
        _call("mount", "tmpfs", "." + path, "tmpfs", _READ_ONLY, "mode=755")
    with suppress(PermissionError):  # A container may forbid it, and most runners can do without.
        _call("mount", "proc", "proc", "proc", _READ_ONLY | _NO_SETUID | _NO_DEVICES, 0)
    _call("pivot_root", ".", ".")
    _call("umount2", ".", _DETACH)
    os.chdir("/")
    socket.sethostname("localhost")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def drop_capabilities() -> None:
    _call("capset", struct.pack("=Ii", _CAPABILITIES_VERSION, 0), bytes(24))
