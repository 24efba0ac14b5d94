"""Moves the person's later edit back into the tool call that wrote those lines."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from studio.anatomy.authorship import Authorship, Traced
from studio.anatomy.lines import Hunk, hunks
from studio.anatomy.project import Fate
from studio.anatomy.segments import Conversation, Segment
from studio.anatomy.steps import FileStep
from studio.base.text import split_lines
from studio.model.session import Replacement


class Fix(NamedTuple):
    """The person's version of some lines of one step."""

    start: int
    old: list[str]
    new: list[str]
    only_adds: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    segment: Segment
    name: str
    original: str
    corrected: str
    fixes: list[Fix]
    swaps: dict[str, str]
    """What to put in place of which of the call's arguments."""


def _line_by_line(hunk: Hunk) -> list[Hunk]:
    """Neighbouring lines may come from different edits."""
    if len(hunk.old) != len(hunk.new):
        return [hunk]
    return [Hunk(range(old, old + 1), range(new, new + 1)) for old, new in zip(hunk.old, hunk.new, strict=True)]


def _fixes(left: Traced, final: str) -> Iterator[tuple[FileStep, Fix]]:
    old, new = left.lines, split_lines(final)
    for hunk in (part for whole in hunks(old, new) for part in _line_by_line(whole)):
        theirs, start = new[hunk.new.start : hunk.new.stop], hunk.old.start
        if hunk.old:
            first = left.origins[start]
            if first and all(left.origins[index] == (first.step, first.line + index - start) for index in hunk.old):
                yield first.step, Fix(first.line, old[start : hunk.old.stop], theirs)
        elif start and (above := left.origins[start - 1]):
            yield above.step, Fix(above.line, [old[start - 1]], [old[start - 1], *theirs], only_adds=True)
        elif not start and old and (below := left.origins[0]):
            yield below.step, Fix(below.line, old[:1], [*theirs, old[0]], only_adds=True)


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _applied(lines: list[str], first: int, fixes: list[Fix]) -> str:
    """`lines` start at index `first` of the file."""
    lines = list(lines)
    for fix in sorted(fixes, reverse=True):
        lines[fix.start - first : fix.start - first + len(fix.old)] = fix.new
    return _joined(lines)


def _in_replacement(after: str, each: Replacement, fixes: list[Fix]) -> tuple[list[Fix], str, str, dict[str, str]]:
    """The fixes that fall in one replacement, its text without and with them, and the arguments to swap."""
    offset = after.find(each.new) if each.new else -1
    while offset >= 0:
        first = after.count("\n", 0, offset)
        end = first + len(split_lines(each.new))
        if inside := [fix for fix in fixes if first <= fix.start and fix.start + len(fix.old) <= end]:
            lines = split_lines(after)[first:end]
            whole, corrected = _joined(lines), _applied(lines, first, inside)
            head = after[after.rfind("\n", 0, offset) + 1 : offset]
            tail = whole[len(head) + len(each.new) :]
            if corrected.startswith(head) and corrected[len(head) :].endswith(tail):
                corrected = corrected[len(head) : len(corrected) - len(tail)]
                return inside, each.new, corrected, {each.new: corrected}
            # The person changed more of the line than the agent did, so the edit grows to whole lines.
            return inside, whole, corrected, {each.new: corrected, each.old: head + each.old + tail}
        offset = after.find(each.new, offset + len(each.new))
    return [], "", "", {}


def _corrections_to(step: FileStep, fixes: list[Fix], segment: Segment, name: str) -> Iterator[Correction]:
    after = step.after or ""
    for replacement in step.replacements:
        inside, original, corrected, swaps = _in_replacement(after, replacement, fixes)
        if inside:
            fixes = [fix for fix in fixes if fix not in inside]
            yield Correction(segment, name, original, corrected, inside, swaps)
    if fixes and step.change.edit and step.change.edit.after is not None:
        corrected = _applied(split_lines(after), 0, fixes)
        yield Correction(segment, name, after, corrected, fixes, {after: corrected})
    else:
        for fix in fixes:
            yield Correction(segment, name, _joined(fix.old), _joined(fix.new), [fix], {})


def find_corrections(conversation: Conversation, lines: Authorship, fates: Mapping[str, Fate]) -> list[Correction]:
    """Those of one turn: the last whose lines the person rewrote or, failing that, added to. The chief one is last."""
    segments = {id(segment.call): segment for turn in conversation.turns for segment in turn.authored}
    by_step: dict[tuple[FileStep, str], list[Fix]] = defaultdict(list)
    for path, fate in fates.items():
        if fate.status == "changed" and path in lines.left:
            for step, fix in _fixes(lines.left[path], fate.final or ""):
                by_step[step, fate.name].append(fix)
    found = [
        correction
        for (step, name), fixes in by_step.items()
        if (segment := segments.get(id(step.change.call)))
        for correction in _corrections_to(step, fixes, segment, name)
    ]
    found.sort(key=lambda each: (not all(fix.only_adds for fix in each.fixes), each.segment.id))
    return [each for each in found if each.segment.turn == found[-1].segment.turn]
