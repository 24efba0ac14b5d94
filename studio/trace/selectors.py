"""Which events a rule is about."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from studio.base import globs
from studio.base.text import one_line
from studio.trace.events import (
    KINDS,
    CommandRun,
    Commit,
    Edit,
    Event,
    Gap,
    Kind,
    Prompt,
    Read,
    TestRun,
    ToolCall,
    Words,
)
from studio.trace.spelling import forms, is_spelling_of

_OUTSIDE = ("/", "../", "~")
_BY_PRODUCT = re.compile(
    r"__pycache__|\.(?:pyc|class)$|\.egg-info\b|\.(?:pytest|mypy|ruff)_cache|\.(?:DS_Store|gitkeep)$"
)
_BACKUP = re.compile(r"(?:\.(?:bak|orig|rej|swp)|~)$")
"""Making or removing one changes no code. Reading one still shows what it holds."""


def any_of(answers: Iterable[bool | None]) -> bool | None:
    """`or`, where `None` is "cannot tell"."""
    given = set(answers)
    return True if True in given else None if None in given else False


def stages_of(command: str) -> list[Words]:
    """The words of each stage of a pipe. Raises ValueError, with a clause, for anything but a plain command or pipe."""
    reader = shlex.shlex(command.replace("\\", "/"), posix=True, punctuation_chars=True)
    reader.whitespace_split, reader.commenters = True, ""
    try:
        words = list(reader)
    except ValueError:
        raise ValueError("has a quotation mark that is not closed") from None
    stages: list[Words] = [tuple(stage) for is_bar, stage in groupby(words, "|".__eq__) if not is_bar]
    if any(re.fullmatch(r"[&;<>()|]+", word) for word in words if word != "|") or len(stages) != words.count("|") + 1:
        raise ValueError("must be one command or one pipe; for several, write a list")
    return stages


def _ends_pipe(stages: list[Words], command: CommandRun) -> bool | None:
    """Other stages may lie between those named."""
    last = is_spelling_of(stages[-1], command.words)
    if last is False or len(stages) == 1:
        return last
    feeders, feeder = [], command.fed_by
    while feeder:
        feeders.append(_ends_pipe(stages[:-1], feeder))
        feeder = feeder.fed_by
    fed = any_of(feeders)
    return last if fed else fed


def _is_path(path: str, wanted: tuple[str, ...]) -> bool | None:
    """Only a glob that itself leads outside the project matches what lies there. What tools leave behind, such as
    `src/__pycache__`, is matched only by a glob that names it."""
    fitting = [glob for glob in wanted if glob.startswith(_OUTSIDE) == path.startswith(_OUTSIDE)]
    if left_behind := _BY_PRODUCT.findall(path):
        fitting = [glob for glob in fitting if any(part in glob for part in left_behind)]
    if path.endswith("/"):
        return None if globs.could_match_below(path.removeprefix("./"), fitting) else False
    return globs.matches(path, fitting)


def _edit_globs(wanted: tuple[str, ...], names: Iterable[str]) -> tuple[str, ...]:
    """If all of the files are backups, only a glob that names a backup is about them."""
    only_backups = set(map(bool, map(_BACKUP.search, names))) == {True}
    return tuple(filter(_BACKUP.search, wanted)) if only_backups else wanted


@lru_cache(maxsize=256)
def _may_hold(paths: frozenset[str], wanted: tuple[str, ...]) -> bool:
    return any(_is_path(path, wanted) is not False for path in paths)


def _is_mentioned(stages: list[Words], words: frozenset[str]) -> bool:
    """Git's verbs have one spelling each, so the verb must be there too."""
    plains = (forms(stage)[-1] for stage in stages)
    return all(words >= {plain.program, *plain.operands[: plain.program == "git"]} for plain in plains)


def _is_named(tool: str, wanted: tuple[str, ...]) -> bool:
    return any(fnmatchcase(tool.lower(), name.lower()) for name in wanted)


def _says(text: str, phrase: str) -> bool | None:
    """`None` where it only starts a longer word: "tests" is about `test`, but "wipe" is not about `wip`."""
    said, words = one_line(text).casefold(), one_line(phrase).casefold()
    start = r"(?<![a-z0-9])" * _ends_in_word(words[:1]) + re.escape(words.removesuffix("*") or words)
    if re.search(start + r"(?![a-z0-9])" * _ends_in_word(words), said):
        return True
    return None if re.search(start, said) else False


def _ends_in_word(text: str) -> bool:
    """Only in scripts that put spaces between words."""
    return text[-1:].isascii() and text[-1:].isalnum()


@dataclass(frozen=True)
class Selector:
    """An event that fits any of these."""

    runs: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    event: tuple[Kind, ...] = ()
    tool: tuple[str, ...] = ()
    prompt: tuple[str, ...] = ()
    message: tuple[str, ...] = ()

    @staticmethod
    def of(keys: Mapping[str, Any]) -> "Selector":
        """From an event as a rubric spells it."""
        values: dict[str, Any] = {key: (each,) if isinstance(each, str) else tuple(each) for key, each in keys.items()}
        return Selector(**values)

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        by_kind: dict[Kind, tuple[str, ...]] = {"command": self.runs, "tests": self.tests, "edit": self.edits}
        by_kind |= {"read": self.reads, "call": self.tool, "prompt": self.prompt, "commit": self.message}
        return frozenset({*self.event, *(kind for kind, values in by_kind.items() if values)})

    @cached_property
    def _pipes(self) -> list[list[Words]]:
        return [stages_of(command) for command in self.runs]

    def _fits_run(self, run: TestRun) -> bool | None:
        if run.outcome in self.tests or ("any" in self.tests and run.outcome != "missing"):
            return True
        return None if run.outcome is None or (run.outcome == "broken" and "fail" in self.tests) else False

    def _fits(self, event: Event) -> bool | None:
        if any(isinstance(event, KINDS[kind]) for kind in self.event):
            return True
        if isinstance(event, CommandRun) and self.runs:
            return any_of(_ends_pipe(stages, event) for stages in self._pipes) if event.words else None
        if isinstance(event, TestRun) and self.tests:
            return self._fits_run(event)
        if isinstance(event, Edit | Read):
            return _is_path(
                event.path, _edit_globs(self.edits, [event.path]) if isinstance(event, Edit) else self.reads
            )
        if isinstance(event, ToolCall):
            used = {**event.inner, event.name: True}.items()
            return any_of(sure or None for name, sure in used if _is_named(name, self.tool))
        if isinstance(event, Prompt | Commit) and (
            phrases := self.prompt if isinstance(event, Prompt) else self.message
        ):
            return any_of(_says(event.text, phrase) for phrase in phrases) if event.text else None
        return False

    def _may_lie_in(self, gap: Gap) -> bool:
        hidden = gap.hides & self.kinds
        if gap.words is not None and not any(_is_mentioned(stages, gap.words) for stages in self._pipes):
            hidden -= {"command"}
        if hidden - {"edit", "read"}:
            return True
        named = (*_edit_globs(self.edits, gap.suffixes) * ("edit" in hidden), *self.reads * ("read" in hidden))
        wanted = tuple(glob for glob in named if not gap.suffixes or globs.could_end_in(glob, gap.suffixes))
        if gap.suffixes and all(map(_BY_PRODUCT.search, gap.suffixes)):
            wanted = tuple(glob for glob in wanted if _BY_PRODUCT.search(glob))
        return bool(wanted) if gap.paths is None else _may_hold(gap.paths, wanted)

    def matches(self, event: Event) -> bool | None:
        """`None` for an event that may fit or may not have happened, and for a gap that may hide one that fits."""
        if isinstance(event, Gap):
            return None if self._may_lie_in(event) else False
        fits = self._fits(event)
        return None if fits and not event.certain else fits
