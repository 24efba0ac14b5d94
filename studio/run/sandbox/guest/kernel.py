"""The two C functions through which confinement is asked for."""

import ctypes
import os
import sys

assert sys.platform == "linux"

_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBC.syscall.argtypes = [ctypes.c_long] * 6
_LIBC.prctl.argtypes = [ctypes.c_long] * 5


PARENT_DEATH_SIGNAL, CHILD_SUBREAPER, NO_NEW_PRIVILEGES = 1, 36, 38


def _checked(result: int, what: str) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{what}: {os.strerror(ctypes.get_errno())}")
    return result


def syscall(what: str, number: int, *arguments: int | bytes) -> int:
    """Bytes are passed by their address."""
    values = [ctypes.create_string_buffer(each) if isinstance(each, bytes) else each for each in arguments]
    words = [each if isinstance(each, int) else ctypes.addressof(each) for each in values]
    return _checked(_LIBC.syscall(number, *words, *[0] * (5 - len(words))), what)


def prctl(what: str, option: int, first: int, second: int = 0) -> None:
    _checked(_LIBC.prctl(option, first, second, 0, 0), what)
