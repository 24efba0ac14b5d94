"""Saying where a mistake in a rubric is, and what may have been meant."""

import difflib
from collections.abc import Iterable
from typing import Any

from studio.rubric.located_yaml import LocatedDict, Place

Problem = tuple[Place, str]


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    if close := difflib.get_close_matches(name, names, n=1):
        return f"unknown {kind} '{name}'; did you mean '{close[0]}'?"
    return f"unknown {kind} '{name}'; " + (f"the choices are {', '.join(names)}" if names else "there are none")


def place_in(root: LocatedDict, path: Iterable[str | int]) -> Place:
    place = root.place
    value: Any = root
    for step in path:
        place, value = value.places[step], value[step]
    return place
