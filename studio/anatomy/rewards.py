"""A reward for each turn: how much of its code lasted, less whether the person objected."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean

from studio.anatomy.authorship import Authorship
from studio.anatomy.pushback import Pushback
from studio.anatomy.segments import Turn
from studio.anatomy.steps import FileStep
from studio.trace.replay import Doubt


@dataclass(frozen=True, slots=True)
class Weights:
    persistence: float = 1.0
    pushback: float = 1.0


@dataclass(slots=True)
class FileLines:
    written: int | None = 0
    surviving: int | None = 0


@dataclass(slots=True)
class Score:
    turn: Turn
    pushback: Pushback
    files: dict[str, FileLines] = field(default_factory=dict)
    written: int | None = None
    surviving: int | None = None
    persistence: float | None = None
    reward: float | None = None
    advantage: float | None = None
    notes: list[str] = field(default_factory=list)
    """Why a figure is missing, or what it rests on."""


def _rounded(value: float) -> float:
    """Each figure is worked out from the rounded ones before it, so that a reader's sums agree with ours."""
    return round(value, 3) + 0.0  # never -0.0


def _total(*counts: int | None) -> int | None:
    return None if None in counts else sum(filter(None, counts))


def _count_lines(
    score: Score, steps: list[FileStep], lines: Authorship, names: Mapping[str, str], compared: bool
) -> None:
    for step in steps:
        name, written = names[step.change.path], lines.written[step]
        lost = written != 0 and step in lines.untraced
        file = score.files.setdefault(name, FileLines())
        file.written = _total(file.written, written)
        file.surviving = _total(file.surviving, lines.surviving[step]) if compared and not lost else None
        if lost and (compared or written is None):
            score.notes.append(f"{name}: {lines.untraced[step]}.")
        elif written and step.may_overwrite:
            score.notes.append(f"{name}: the log does not show an earlier version, so every line counts as new.")
    score.written = _total(*(file.written for file in score.files.values()))
    score.surviving = _total(*(file.surviving for file in score.files.values())) if compared else None


def _allow_for(score: Score, doubts: list[Doubt]) -> None:
    """Work that cannot be replayed may have written lines. Then "none" is not a safe thing to say."""
    if doubts:
        more = f" and {len(doubts) - 1} more" if len(doubts) > 1 else ""
        score.notes.append(f"Not counted: anything written by {doubts[0].what} (line {doubts[0].span.line}){more}.")
        if score.written == 0:
            score.written = score.surviving = None


def _reward(score: Score, weights: Weights) -> None:
    if score.written == 0:
        score.notes.append("It wrote no lines, so it has no persistence.")
    elif score.written and score.surviving is not None:
        score.persistence = _rounded(score.surviving / score.written)
    terms = ((weights.persistence, score.persistence), (-weights.pushback, score.pushback.found))
    if all(value is not None for weight, value in terms if weight):
        score.reward = _rounded(sum(weight * (value or 0) for weight, value in terms))


def score_turns(
    pushback: Mapping[Turn, Pushback],
    lines: Authorship,
    names: Mapping[str, str],
    doubts: list[Doubt],
    weights: Weights,
    *,
    compared: bool,
) -> tuple[list[Score], float | None]:
    """The scores and their baseline. `compared` is whether there are final files to look for the lines in."""
    steps_at, doubts_at = defaultdict(list), defaultdict(list)
    for step in lines.written:
        steps_at[id(step.change.call)].append(step)
    for doubt in doubts:
        doubts_at[doubt.span].append(doubt)
    scores = [Score(turn, found) for turn, found in pushback.items()]
    for score in scores:
        events = score.turn.events
        _count_lines(score, [step for event in events for step in steps_at[id(event)]], lines, names, compared)
        _allow_for(score, [doubt for event in events for doubt in doubts_at.pop(event.span, [])])
        _reward(score, weights)
        score.notes = list(dict.fromkeys(score.notes))
    rewards = [score.reward for score in scores if score.reward is not None]
    if not rewards:
        return scores, None
    baseline = _rounded(fmean(rewards))
    for score in scores:
        score.advantage = None if score.reward is None else _rounded(score.reward - baseline)
    return scores, baseline
