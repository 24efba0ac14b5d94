"""What some tests need of the machine. Mark one `@pytest.mark.needs("git")`, or call `require` in a helper."""

import importlib.util
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest


def _makes_links():
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "link")
        try:
            link.symlink_to(folder)
        except OSError:  # Windows lets few users make them.
            return False
        return link.is_symlink()


_ABILITIES = {
    "Linux": lambda: sys.platform == "linux",
    "Unix": lambda: os.name == "posix",
    "Windows": lambda: sys.platform == "win32",
    "symlinks": _makes_links,
    "a sandbox": lambda: sys.platform == "linux" or importlib.util.find_spec("eryx") is not None,
}


@cache
def has(need):
    """Any other name is a program's."""
    return _ABILITIES[need]() if need in _ABILITIES else shutil.which(need) is not None


def require(*needs):
    if missing := [need for need in needs if not has(need)]:
        pytest.skip(f"it needs {' and '.join(missing)}")
