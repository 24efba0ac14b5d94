"""Runs each part of the analysis, and says why when one has nothing to give."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from studio.anatomy.authorship import Authorship, trace
from studio.anatomy.bare_reads import with_bare_reads
from studio.anatomy.final import FinalFiles
from studio.anatomy.hindsight import Correction, find_corrections
from studio.anatomy.identifiers import defining_files, unseen_identifiers
from studio.anatomy.project import Fate, fate_of, logged_files, names_under, project_folder
from studio.anatomy.pushback import find_pushback
from studio.anatomy.rewards import Score, Weights, score_turns
from studio.anatomy.segments import Conversation, Turn, cut, strings_in
from studio.anatomy.steps import steps_of
from studio.base.text import plural
from studio.model.rubric import Task
from studio.model.session import Session
from studio.trace.replay import Change, Timeline, replay
from studio.trace.task_log import mentions_task, read_task_log


@dataclass(frozen=True, slots=True)
class Settings:
    weights: Weights = field(default_factory=Weights)
    pushback: Mapping[int, bool] = field(default_factory=dict)
    """Overrules what is found, by turn number."""
    trust_commands: bool = False
    """Take it that work which cannot be replayed changed no file."""


@dataclass(frozen=True, slots=True)
class Hindsight:
    turn: Turn
    corrections: list[Correction]
    unseen: list[str]
    defined_in: list[str]


@dataclass(slots=True)
class Anatomy:
    session: Session
    settings: Settings
    conversation: Conversation
    scores: list[Score]
    baseline: float | None
    fates: list[Fate]
    not_compared: str | None
    """Why there are no `fates`."""
    interim: list[tuple[str, Change]]
    """Files that a call found changed by something outside the log."""
    hindsight: Hindsight | None
    notes: list[str]

    @property
    def no_hindsight(self) -> str:
        statuses = {fate.status for fate in self.fates}
        if self.not_compared:
            return self.not_compared
        if statuses & {"changed", "deleted"}:
            return "What changed outside the log is not a rewrite of lines that one of the main agent's calls wrote."
        if "unknown" in statuses:
            return "No edit by a person can be shown: not every file could be compared."
        return "Nobody edited the agent's work after the log ended."


def _replay(session: Session, task: Task | None) -> Timeline:
    """The assignment's starter is presumed only in a session about the assignment."""
    asked = (message.text for message in session.messages("human"))
    done = (text for call in session.calls() for text in strings_in(call.arguments))
    if task is not None and any(mentions_task(text, task) for text in chain(asked, done)):
        return read_task_log(session, task).timeline
    return replay(session)


def _timeline(session: Session, task: Task | None, settings: Settings) -> Timeline:
    """Trust lifts the doubts that could be about any file. A doubt about one particular edit stays."""
    timeline = _replay(session, task)
    if settings.trust_commands:
        general, timeline.edit_doubts = set(timeline.edit_doubts), []
        for states in timeline.history.values():
            moment, version = states[-1]
            if version.doubt in general:
                states[-1] = moment, replace(version, doubt=None)
    return timeline


def _fates(session: Session, timeline: Timeline, names: Mapping[str, str], final: FinalFiles) -> dict[str, Fate]:
    changes = defaultdict(list)
    for change in timeline.changes:
        changes[change.path].append(change)
    exact = session.keeps_white_space
    return {path: fate_of(name, path, timeline, changes[path], final, exact=exact) for path, name in names.items()}


def _hindsight(
    conversation: Conversation, lines: Authorship, fates: Mapping[str, Fate], final: FinalFiles
) -> Hindsight | None:
    corrections = find_corrections(conversation, lines, fates)
    if not corrections:
        return None
    last = max((each.segment for each in corrections), key=lambda segment: segment.id)
    turn = next(turn for turn in conversation.turns if turn.number == last.turn)
    unseen = unseen_identifiers(corrections, conversation.before(last))
    return Hindsight(turn, corrections, unseen, defining_files(unseen, final))


def _not_compared(final: FinalFiles | None, folder: str | None, names: Mapping[str, str]) -> str | None:
    if final is None:
        return "There are no final files to compare with. Name them with --final."
    if folder is None:
        return f"None of the files in the log is in {final.title}. Is that the project's directory?"
    return None if names else "The log shows no file of the project, so there is nothing to compare."


def _notes(
    session: Session, timeline: Timeline, settings: Settings, fates: Mapping[str, Fate], elsewhere: set[str]
) -> Iterator[str]:
    yield from session.warnings
    if any(event.subagent for event in session.events):
        yield "A subagent has a context of its own, so it has no segments. Its edits count for the turn that ran it."
    if elsewhere:
        yield f"Not counted: edits to {plural(len(elsewhere), 'file')} outside the project's directory."
    for fate in fates.values():
        if fate.presumed:
            yield f"The log never shows {fate.name} whole and exactly. Its text is presumed; the final file fits that."
    if settings.trust_commands:
        yield "As asked, commands that cannot be replayed are taken to have changed no file."
    elif any(fate.status == "unknown" and fate.doubt in timeline.edit_doubts for fate in fates.values()):
        yield "If you know that the commands which cannot be replayed changed no file, add --trust-commands."


def analyse(session: Session, final: FinalFiles | None, settings: Settings, task: Task | None = None) -> Anatomy:
    timeline = _timeline(session, task, settings)
    paths = logged_files(timeline)
    folder = project_folder(timeline, paths, final)
    names = names_under(folder or timeline.root, paths)
    fates = _fates(session, timeline, names, final) if final and folder else {}
    if final and session.keeps_white_space and (fuller := with_bare_reads(session, timeline, fates)):
        session, timeline = fuller, _timeline(fuller, task, settings)
        fates = _fates(session, timeline, names, final)
    conversation = cut(session)
    lines = trace(steps_of(timeline, names, fates), fates)
    pushback = find_pushback(conversation.turns, settings.pushback)
    compared = bool(final and folder)
    scores, baseline = score_turns(pushback, lines, names, timeline.edit_doubts, settings.weights, compared=compared)
    elsewhere = {change.path for change in timeline.changes}.intersection(paths).difference(names)
    return Anatomy(
        session,
        settings,
        conversation,
        scores,
        baseline,
        list(fates.values()),
        _not_compared(final, folder, names),
        [(names[each.path], each) for each in timeline.changes if each.by == "outside" and each.path in names],
        _hindsight(conversation, lines, fates, final) if final else None,
        list(_notes(session, timeline, settings, fates, elsewhere)),
    )
