"""Where the standard library is: the only files outside its own folder that confined code may read."""

import os
import sys

_NOT_STANDARD = ("site-packages", "dist-packages")


def folders() -> list[str]:
    """The interpreter's own import path. The last entry is this package's, and is left out."""
    return [folder for folder in sys.path[:-1] if os.path.isdir(folder)]


def contents() -> list[os.DirEntry[str]]:
    """What is in those folders, less installed packages, which are often there too."""
    return [entry for folder in folders() for entry in os.scandir(folder) if entry.name not in _NOT_STANDARD]
