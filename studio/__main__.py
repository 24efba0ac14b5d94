"""The `studio` process."""

import atexit
import os
import sys
from contextlib import suppress


def _leave(status: list[int]) -> None:
    """Ends the process without freeing each module, which takes a sixth of a short command's time."""
    with suppress(OSError, ValueError, AttributeError):  # Python's own ending reports output that was not written.
        sys.stdout.flush()
        sys.stderr.flush()
        if status:
            os._exit(status[0])


def launch() -> None:
    status: list[int] = []
    atexit.register(_leave, status)  # Before any other, so that it runs after them.
    from studio.cli.main import main

    try:
        main()
    except SystemExit as stop:
        status += [stop.code] if isinstance(stop.code, int) else []
        raise


if __name__ == "__main__":
    launch()
