"""The two C functions through which confinement is asked for."""

import ctypes
import os
import sys
from collections.abc import Callable

assert sys.platform == "linux"

_LIBC = ctypes.CDLL(None, use_errno=True)

PARENT_DEATH_SIGNAL, CHILD_SUBREAPER, NO_NEW_PRIVILEGES = 1, 36, 38


def _prepared(function: Callable[..., int], what: str, *arguments: int | bytes) -> Callable[[], int]:
    """Bytes are passed by their address. Unused arguments must be 0."""
    padded = (*arguments, *[0] * (6 - len(arguments)))
    words = tuple(
        ctypes.create_string_buffer(each) if isinstance(each, bytes) else ctypes.c_long(each) for each in padded
    )

    def call() -> int:
        if (result := function(*words)) < 0:
            raise OSError(ctypes.get_errno(), f"{what}: {os.strerror(ctypes.get_errno())}")
        return result

    return call


def prepared_syscall(what: str, number: int, *arguments: int | bytes) -> Callable[[], int]:
    """For a call that each child of a server makes."""
    return _prepared(_LIBC.syscall, what, number, *arguments)


def prepared_prctl(what: str, option: int, *arguments: int | bytes) -> Callable[[], int]:
    return _prepared(_LIBC.prctl, what, option, *arguments)


def syscall(what: str, number: int, *arguments: int | bytes) -> int:
    return prepared_syscall(what, number, *arguments)()


def prctl(what: str, option: int, *arguments: int) -> None:
    prepared_prctl(what, option, *arguments)()
