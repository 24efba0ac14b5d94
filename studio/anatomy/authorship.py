"""Follows every line that the agent wrote, from its edit to the final files."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.anatomy.lines import hunks
from studio.anatomy.project import Fate
from studio.anatomy.steps import FileStep
from studio.base.text import split_lines


class Origin(NamedTuple):
    step: FileStep
    line: int
    """Its index in the file as that step left it."""


@dataclass(frozen=True, slots=True)
class Traced:
    """A text, and the step of the agent's that wrote each line."""

    text: str = ""
    lines: list[str] = field(default_factory=list)
    origins: list[Origin | None] = field(default_factory=list)

    def become(self, text: str, author: FileStep | None = None) -> tuple["Traced", int]:
        """The next version, and how many lines it adds."""
        if text == self.text:
            return self, 0
        origins: list[Origin | None] = []
        lines, position, added = split_lines(text), 0, 0
        for hunk in hunks(self.lines, lines):
            origins += self.origins[position : hunk.old.start]
            origins += (Origin(author, line) if author else None for line in hunk.new)
            position, added = hunk.old.stop, added + len(hunk.new)
        return Traced(text, lines, origins + self.origins[position:]), added


@dataclass(slots=True)
class Authorship:
    written: dict[FileStep, int | None] = field(default_factory=dict)
    """For each step of the agent's; `None` where its effect is not known."""
    surviving: Counter[FileStep] = field(default_factory=Counter)
    untraced: dict[FileStep, str] = field(default_factory=dict)
    """Why the lines of these steps cannot be followed to the end."""
    left: dict[str, Traced] = field(default_factory=dict)
    """Each file as the log left it."""

    def lose(self, path: str, why: str) -> None:
        for origin in filter(None, self.left.pop(path, Traced()).origins):
            self.untraced.setdefault(origin.step, why)


def _added_by_replacements(step: FileStep) -> int | None:
    if not step.certain or not step.replacements or any(each.everywhere for each in step.replacements):
        return None
    pairs = ((split_lines(each.old), split_lines(each.new)) for each in step.replacements)
    return sum(len(hunk.new) for old, new in pairs for hunk in hunks(old, new))


def _follow(steps: list[FileStep]) -> Authorship:
    found = Authorship()
    copied = {step.after for step in steps if step.copied}
    kept: dict[str | None, Traced] = {}
    """Versions that a later copy or move brings back."""
    removed = Traced()
    for step in steps:
        path, edit, line = step.change.path, step.change.edit, step.change.call.span.line
        current = found.left.get(path, removed if edit and edit.moved_to else Traced())
        added: int | None = 0
        if step.after is None or not step.certain:
            added = _added_by_replacements(step)
            found.untraced[step] = why = (
                f"the effect of the edit at line {line} is not known"
                if added is None
                else "the log never shows it whole, and not every edit to it can be found in the final file"
            )
            found.lose(path, why)
        elif step.copied:
            found.left[path] = kept.get(step.after) or current.become(step.after)[0]
        else:
            if step.before is not None:
                current, _ = current.become(step.before)
            found.left[path], added = current.become(step.after, step if step.by_agent else None)
            removed = current
            if step.after in copied:
                kept[step.after] = found.left[path]
        if step.by_agent:
            found.written[step] = added
    return found


def trace(steps: list[FileStep], fates: Mapping[str, Fate]) -> Authorship:
    found = _follow(steps)
    alive: set[Origin] = set()  # a set, because a copy of a file must not make its lines survive twice
    for path, fate in fates.items():
        if fate.final is None:
            found.lose(path, fate.reason or "")
        elif path in found.left:
            if fate.left is not None:  # a read after the last edit may have shown more changes
                found.left[path], _ = found.left[path].become(fate.left)
            alive.update(filter(None, found.left[path].become(fate.final)[0].origins))
    found.surviving.update(origin.step for origin in alive)
    return found
