"""The two C functions through which confinement is asked for."""

import ctypes
import os
import sys

assert sys.platform == "linux"

_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBC.syscall.argtypes = [ctypes.c_long] * 5
_LIBC.prctl.argtypes = [ctypes.c_long] * 5


def _checked(result: int, what: str) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{what}: {os.strerror(ctypes.get_errno())}")
    return result


def syscall(what: str, number: int, first: int = 0, second: int = 0, third: int = 0) -> int:
    return _checked(_LIBC.syscall(number, first, second, third, 0), what)


def prctl(what: str, option: int, first: int, second: int = 0) -> None:
    _checked(_LIBC.prctl(option, first, second, 0, 0), what)
