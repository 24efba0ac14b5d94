"""Runs the filter of each architecture in a small interpreter, since a machine can install only its own."""

import os
import struct
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("seccomp is Linux's", allow_module_level=True)

from studio.run.sandbox.guest import seccomp, syscalls

CLOSE_RANGE = 436


def allows(steps, arch, number, *args):
    data = struct.pack("<IIQ6Q", number, arch, 0, *args, *[0] * (6 - len(args)))
    position = value = 0
    while True:
        operation, if_true, if_false, operand = steps[position]
        position += 1
        if operation == 0x06:
            return operand == 0x7FFF0000
        if operation == 0x20:
            (value,) = struct.unpack_from("<I", data, operand)
        elif operation == 0x54:
            value &= operand
        else:
            position += if_true if (value == operand if operation == 0x15 else value >= operand) else if_false


@pytest.mark.parametrize("column", range(len(syscalls.MACHINES)))
def test_exactly_the_listed_calls_are_allowed(column):
    steps, arch = seccomp.program(syscalls.MACHINES[column]), syscalls.AUDIT_ARCHES[column]
    listed = {numbers[column] for numbers in syscalls.ALWAYS.values()} - {None} | {CLOSE_RANGE}
    guarded = {name: numbers[column] for name, numbers in syscalls.GUARDED.items()}
    numbers = {*range(600), 0x40000000, 0x40000001} - set(guarded.values())
    assert {number for number in numbers if allows(steps, arch, number)} == listed
    assert not allows(steps, syscalls.AUDIT_ARCHES[1 - column], min(listed))

    assert allows(steps, arch, guarded["clone"], 0x3D0F00)
    assert not allows(steps, arch, guarded["clone"], 0x1200011)
    assert allows(steps, arch, guarded["openat"], 0, 0, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    assert not allows(steps, arch, guarded["openat"], 0, 0, os.O_TRUNC)
    assert allows(steps, arch, guarded["prlimit64"], 0, 0, 0, 1)
    assert not allows(steps, arch, guarded["prlimit64"], 0, 0, 1 << 32)
