"""Matching a rubric's cues, which find the parts of a write-up that was made without the template."""

import re
from collections.abc import Iterator
from functools import lru_cache

from studio.model.form import Form
from studio.writeup.languages import END, START

_START = re.compile(START)


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    """A word's start is tested afterwards: at the head of a pattern, it would be tested at every character."""
    return re.compile(f"(?:{pattern}){END}")


def whole_words(pattern: str, lowered: str) -> Iterator[re.Match[str]]:
    """Each match that starts and ends at the edge of a word."""
    search, position = _compiled(pattern).search, 0
    while position <= len(lowered) and (found := search(lowered, position)):
        position = found.start() + 1
        if _START.match(lowered, found.start()):
            position = max(position, found.end())
            yield found


def cue_pattern(form: Form, name: str) -> str:
    """Matches nothing where the rubric has no such cue."""
    return form.cues.get(name, "(?!)")


def cues_in(form: Form, name: str, text: str) -> list[str]:
    return [found[0] for found in whole_words(cue_pattern(form, name), text.lower())]


def has_cue(form: Form, name: str, text: str) -> bool:
    return name in form.cues and any(whole_words(form.cues[name], text.lower().replace("’", "'")))


@lru_cache(maxsize=1024)  # A class's write-ups share most of their titles.
def named_by(form: Form, group: str, title: str) -> set[str]:
    """The names in a group of cues that a heading or a label holds."""
    names = (name for name in form.cues if name.startswith(f"{group}."))
    return {name.removeprefix(f"{group}.") for name in names if has_cue(form, name, title)}
