"""Where agents keep their logs on this machine."""

import os
from pathlib import Path

from studio.trace.readers.registry import Location, agents


def known_locations() -> list[Location]:
    """Outside any project."""
    return [place for agent in agents() for place in agent.locations() if place.folder.is_absolute()]


def home_folder(variable: str, default: str) -> Path:
    """The folder that an environment variable names, or else this one in the user's home."""
    return Path(os.environ.get(variable) or Path.home() / default).absolute()


def lies_in(recorded: str, directory: Path) -> bool:
    return any(is_same_place(str(folder), directory) for folder in (Path(recorded), *Path(recorded).parents))


def is_same_place(recorded: str | None, directory: Path) -> bool:
    """Through links, and whatever the letter case where the disk ignores it."""
    try:
        return recorded is not None and Path(recorded).is_absolute() and directory.samefile(recorded)
    except (OSError, ValueError):
        return False
