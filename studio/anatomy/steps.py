"""Each change to a project file, with its text before and after wherever that can be known."""

from collections.abc import Mapping
from dataclasses import dataclass

from studio.anatomy.project import Fate
from studio.model.session import Replacement
from studio.trace.replay import Change, Timeline, Version


@dataclass(slots=True, eq=False)
class FileStep:
    change: Change
    before: str | None
    after: str | None
    """Empty for a file that is not there; `None` when it is not known."""
    certain: bool
    copied: bool
    """The shell put back or copied a text that was already there, so nobody wrote it now."""

    @property
    def replacements(self) -> list[Replacement]:
        return self.change.edit.replacements if self.change.edit else []

    @property
    def may_overwrite(self) -> bool:
        """It wrote a whole file, and the log does not say whether one was there."""
        result = self.change.call.result
        return self.before is None and self.after is not None and not (result and "created" in result.text[:40].lower())

    @property
    def by_agent(self) -> bool:
        return self.change.by != "outside" and not self.change.call.by_human


def _text(version: Version, *, presumable: bool) -> str | None:
    if not version.exists:
        return ""
    return version.text if presumable or not version.assumed else None


def _undo(text: str, replacements: list[Replacement]) -> str | None:
    """The text before these replacements, if each can be found in just one place."""
    for each in reversed(replacements):
        if not each.new:
            continue
        if each.everywhere or text.count(each.new) != 1 or (each.new in each.old and each.old in text):
            return None
        text = text.replace(each.new, each.old)
    return text


def _fill_backwards(steps: list[FileStep], fates: Mapping[str, Fate]) -> None:
    """A file that was never shown whole is rebuilt from the next whole text, by undoing its edits."""
    later = {path: fate.final for path, fate in fates.items()}
    for step in reversed(steps):
        text = later.get(step.change.path)
        if step.after is None and step.certain and step.replacements and text is not None:
            earlier = _undo(text, step.replacements)
            if earlier is not None and step.before is None:
                step.before, step.after = earlier, text
        elif step.after is not None and step.after == text:
            step.certain = True
        later[step.change.path] = step.before


def _first_seen(timeline: Timeline) -> dict[str | None, int]:
    moments: dict[str | None, int] = dict.fromkeys(timeline.starters.values(), 0)
    for states in timeline.history.values():
        for moment, version in states:
            moments[version.text] = min(moment, moments.get(version.text, moment))
    return moments


def steps_of(timeline: Timeline, names: Mapping[str, str], fates: Mapping[str, Fate]) -> list[FileStep]:
    """A presumed start is used only where the final file bears it out."""
    steps: list[FileStep] = []
    first_seen = _first_seen(timeline)
    for previous, change in zip([None, *timeline.changes], timeline.changes, strict=False):
        if change.path not in names:
            continue
        borne_out = change.path in fates and fates[change.path].status != "unknown"
        edit, source = change.edit, change
        if edit and edit.moved_to and previous and previous.call is change.call and not previous.after.exists:
            source = previous
        before = _text(source.before, presumable=borne_out)
        after = _text(change.after, presumable=borne_out or (edit is not None and edit.after is not None))
        copied = change.by == "shell" and not edit and bool(after) and first_seen[after] < change.moment
        steps.append(FileStep(change, before, after, change.certain, copied))
    _fill_backwards(steps, fates)
    return steps
