"""The seccomp filters: an allow-list for code that runs in one process, and a deny-list for a suite's toolchain."""

import ctypes
import errno
import os
import struct
import sys

from . import kernel, syscalls

assert sys.platform == "linux"

Instruction = tuple[int, int, int, int]
"""Classic BPF: an operation, how far to jump if true and if false, and an operand."""
_Rule = tuple[syscalls.Numbers, list[Instruction]]

_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_ALLOW: Instruction = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.EPERM)
_FEIGN: Instruction = (_RETURN, 0, 0, 0x00050000)
# Told that a newer call does not exist, the C library falls back to an older one, whose arguments can be checked.
_ABSENT: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)
_NO_SOCKETS: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.EAFNOSUPPORT)
_FIRST_NEWER_CALL = 424
_CLOSE_RANGE = 436  # `posix_spawn` would fall back to /proc, which Landlock hides

_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
_CLONE_THREAD, _SOCK_STREAM = 0x10000, 1
_FCNTLS = (0, 1, 2, 3, 4, 1030)  # copy a descriptor, get and set its flags; not F_SETOWN, which aims signals
_IOCTLS = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)  # is it a terminal, its size, blocking, inheritance
_LOCK_FCNTLS, _PIPE_IOCTLS = (5, 6, 7, 36, 37, 38), (0x541B,)
_NEW_NAMESPACES = 0x7E020000
_NAMESPACED_FAMILIES = (1, 2, 10, 16)  # Unix, IPv4, IPv6 and netlink; not vsock, which reaches a virtual machine's host
_STREAMS = (_SOCK_STREAM, 5)


def _allow_if(argument: int, values: tuple[int, ...], mask: int = 0xFFFFFFFF) -> list[Instruction]:
    """Allows the call when the argument's low half, masked, is one of `values`."""
    tests = [(_JUMP_IF_EQUAL, len(values) - index, 0, value) for index, value in enumerate(values)]
    return [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument), (_AND, 0, 0, mask), *tests, _REFUSE, _ALLOW]


def _allow_if_null(argument: int) -> list[Instruction]:
    high_half = [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument + 4), (_JUMP_IF_EQUAL, 1, 0, 0), _REFUSE]
    return high_half + _allow_if(argument, (0,))


def _guards() -> dict[str, list[Instruction]]:
    # Before its third version, Landlock lets O_TRUNC empty a file that is not being opened for writing.
    modes = (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
    return {
        "open": _allow_if(1, modes, 3 | os.O_TRUNC),
        "openat": _allow_if(2, modes, 3 | os.O_TRUNC),
        "clone": _allow_if(0, (_CLONE_THREAD,), _CLONE_THREAD),
        "fcntl": _allow_if(1, _FCNTLS),
        "ioctl": _allow_if(1, _IOCTLS),
        "prlimit64": _allow_if_null(2),
        # asyncio needs a pair. A datagram pair could send to any address, a stream pair only to itself.
        "socketpair": _allow_if(1, (_SOCK_STREAM,), 0xF),
    }


def _search(numbers: list[int]) -> list[Instruction]:
    """A binary search: the kernel dry-runs the program for every call number each time that it is installed."""
    if len(numbers) <= 8:
        tests = [(_JUMP_IF_EQUAL, len(numbers) - index, 0, number) for index, number in enumerate(numbers)]
        return [*tests, _REFUSE, _ALLOW]
    middle = len(numbers) // 2
    lower = _search(numbers[:middle])
    return [(_JUMP_IF_AT_LEAST, len(lower), 0, numbers[middle]), *lower, *_search(numbers[middle:])]


def _opening(column: int, rules: list[_Rule]) -> list[Instruction]:
    """Refuses other architectures and newer calls, then applies each rule to its call."""
    steps = [(_LOAD, 0, 0, _ARCH), (_JUMP_IF_EQUAL, 1, 0, syscalls.AUDIT_ARCHES[column]), _ABSENT]
    steps += [(_LOAD, 0, 0, _NUMBER), (_JUMP_IF_EQUAL, 0, 1, _CLOSE_RANGE), _ALLOW]
    steps += [(_JUMP_IF_AT_LEAST, 0, 1, _FIRST_NEWER_CALL), _ABSENT]
    for numbers, guard in rules:
        if (number := numbers[column]) is not None:
            steps += [(_JUMP_IF_EQUAL, 0, len(guard), number), *guard]
    return steps


def _each(table: syscalls.Table, guard: list[Instruction]) -> list[_Rule]:
    return [(numbers, guard) for numbers in table.values()]


def suite_program(machine: str, *, own_namespaces: bool, may_signal: bool) -> list[Instruction]:
    """Without namespaces, the network, the processes and the files' attributes are the machine's, so more is shut."""
    rules = [(syscalls.GUARDED["clone"], _allow_if(0, (0,), _NEW_NAMESPACES))]
    rules += _each(syscalls.NEVER_IN_A_SUITE, [_ABSENT])
    if own_namespaces:
        rules += [(syscalls.SOCKET, _allow_if(0, _NAMESPACED_FAMILIES))]
    else:
        rules += [(syscalls.SOCKET, [_NO_SOCKETS]), (syscalls.GUARDED["socketpair"], _allow_if(1, _STREAMS, 0xF))]
        rules += [(syscalls.GUARDED["fcntl"], _allow_if(1, _FCNTLS + _LOCK_FCNTLS))]
        rules += [(syscalls.GUARDED["ioctl"], _allow_if(1, _IOCTLS + _PIPE_IOCTLS))]
        rules += _each(syscalls.ONLY_ON_ITSELF, _allow_if(0, (0,))) + _each(syscalls.SHARED_WITH_THE_MACHINE, [_REFUSE])
        rules += _each(syscalls.FEIGNED | syscalls.LEAVING_THE_GROUP, [_FEIGN])
    rules += [] if may_signal else _each(syscalls.SIGNALS, [_REFUSE])
    return [*_opening(syscalls.MACHINES.index(machine), rules), _ALLOW]


def program(machine: str) -> list[Instruction]:
    """No sockets, new processes, signals to others, links, or changes of owner or mode."""
    column = syscalls.MACHINES.index(machine)
    guarded = [(syscalls.GUARDED[name], guard) for name, guard in _guards().items()]
    steps = _opening(column, guarded + _each(syscalls.FEIGNED, [_FEIGN]))
    allowed = [numbers[column] for numbers in syscalls.ALWAYS.values()]
    return steps + _search(sorted(number for number in allowed if number is not None))


class Filter:
    """Built once, so that each child has only to install it."""

    def __init__(self, steps: list[Instruction]) -> None:
        self._code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        header = struct.pack("HP", len(steps), ctypes.addressof(self._code))
        self.install = kernel.prepared_prctl("seccomp", _PR_SET_SECCOMP, _FILTER_MODE, header)
