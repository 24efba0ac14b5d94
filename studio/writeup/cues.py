"""Matching a rubric's cues, which find the parts of a write-up that was made without the template."""

import re
from functools import lru_cache

from studio.model.form import Form
from studio.writeup.languages import END, START


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{START}(?:{pattern}){END}")


def cue_pattern(form: Form, name: str) -> str:
    """Matches nothing where the rubric has no such cue."""
    return form.cues.get(name, "(?!)")


def cues_in(form: Form, name: str, text: str) -> list[str]:
    return [found[0] for found in _compiled(cue_pattern(form, name)).finditer(text.lower())]


def has_cue(form: Form, name: str, text: str) -> bool:
    return name in form.cues and _compiled(form.cues[name]).search(text.lower().replace("’", "'")) is not None
