"""A seccomp allow-list: no sockets, new processes, signals to others, links, or changes of owner or mode."""

import ctypes
import errno
import os
import struct
import sys

from . import kernel, syscalls

assert sys.platform == "linux"

Instruction = tuple[int, int, int, int]
"""Classic BPF: an operation, how far to jump if true and if false, and an operand."""

_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_ALLOW: Instruction = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.EPERM)
_FEIGN: Instruction = (_RETURN, 0, 0, 0x00050000)
# Told that a newer call does not exist, the C library falls back to an older one, whose arguments can be checked.
_ABSENT: Instruction = (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)
_FIRST_NEWER_CALL = 424

_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
_CLONE_THREAD, _SOCK_STREAM = 0x10000, 1
_FCNTLS = (0, 1, 2, 3, 4, 1030)  # copy a descriptor, get and set its flags; not F_SETOWN, which aims signals
_IOCTLS = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)  # is it a terminal, its size, blocking, inheritance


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


def program(machine: str) -> list[Instruction]:
    column = syscalls.MACHINES.index(machine)
    steps = [(_LOAD, 0, 0, _ARCH), (_JUMP_IF_EQUAL, 1, 0, syscalls.AUDIT_ARCHES[column]), _ABSENT]
    steps += [(_LOAD, 0, 0, _NUMBER), (_JUMP_IF_AT_LEAST, 0, 1, _FIRST_NEWER_CALL), _ABSENT]
    special = [(syscalls.GUARDED[name], guard) for name, guard in _guards().items()]
    for numbers, guard in special + [(numbers, [_FEIGN]) for numbers in syscalls.FEIGNED.values()]:
        if (number := numbers[column]) is not None:
            steps += [(_JUMP_IF_EQUAL, 0, len(guard), number), *guard]
    allowed = [numbers[column] for numbers in syscalls.ALWAYS.values()]
    return steps + _search(sorted(number for number in allowed if number is not None))


class Filter:
    """Built once, so that each child has only to install it."""

    def __init__(self) -> None:
        steps = program(os.uname().machine)
        self._code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        self._header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(self._code)))

    def install(self) -> None:
        kernel.prctl("seccomp", _PR_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(self._header))
