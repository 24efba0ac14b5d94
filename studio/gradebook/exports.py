"""Remembers the grades that were last written for each destination, for `export --changed`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from studio.base.storage import write_atomically
from studio.gradebook.layout import EXPORTS, sole_writer
from studio.gradebook.store import read_object, refuse_newer

EXPORTS_FORMAT = 1


def _destinations(out: Path) -> dict[str, Any]:
    """A damaged list counts as none, so that too much is sent again and never too little."""
    stored = read_object(out / EXPORTS)
    refuse_newer(stored, EXPORTS_FORMAT, out / EXPORTS)
    found = stored.get("destinations")
    return {name: sent for name, sent in found.items() if isinstance(sent, dict)} if isinstance(found, dict) else {}


def last_exported(out: Path, destination: str) -> dict[str, float]:
    """Points by student id."""
    return dict(_destinations(out).get(destination, {}))


def note_exported(out: Path, destination: str, points: Mapping[str, float]) -> None:
    with sole_writer(out):
        destinations = _destinations(out)
        destinations[destination] = {**destinations.get(destination, {}), **points}
        write_atomically(out / EXPORTS, json.dumps({"format": EXPORTS_FORMAT, "destinations": destinations}))
