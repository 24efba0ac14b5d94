"""Starts a shell command so that it can be ended together with everything that it starts."""

import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

import psutil

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _CREATION_FLAGS = 0x4  # Suspended, so that it starts nothing before it is in the group.
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = HANDLE

    def _grouped(process: "subprocess.Popen[bytes]") -> Callable[[], None]:
        """Only a job object also holds a process whose parent has ended, or that is just starting."""
        group = HANDLE(_kernel.CreateJobObjectW(None, None))
        _kernel.AssignProcessToJobObject(group, HANDLE(vars(process)["_handle"]))
        psutil.Process(process.pid).resume()

        def end() -> None:
            process.kill()
            _kernel.TerminateJobObject(group, 1)
            _kernel.CloseHandle(group)

        return end

else:
    import os
    import signal
    from contextlib import suppress

    _CREATION_FLAGS = 0

    def _grouped(process: "subprocess.Popen[bytes]") -> Callable[[], None]:
        def end() -> None:
            if process.poll() is None:
                with suppress(psutil.Error):
                    for child in psutil.Process(process.pid).children(recursive=True):
                        with suppress(psutil.Error):
                            child.kill()
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()

        return end


def start(
    command: str, folder: Path, variables: Mapping[str, str], output: BinaryIO
) -> tuple["subprocess.Popen[bytes]", Callable[[], None]]:
    """The process, and what ends its group."""
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=_CREATION_FLAGS,
    )
    return process, _grouped(process)
