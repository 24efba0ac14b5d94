"""Ties a repository to the logs that came with it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import itemgetter

from studio.base.text import decode, one_line
from studio.model.session import Call, Command
from studio.trace.commits.history import SHORT, GitCommit
from studio.trace.events import CommandRun, Trace
from studio.trace.replay.model import Change
from studio.trace.replay.paths import relative
from studio.trace.spelling import is_spelling_of

_ANNOUNCED = re.compile(rf"^\[[^\]\n]{{1,200}} ([0-9a-f]{{{SHORT},64}})\] ", re.MULTILINE)
_WORD = re.compile(r"[^\W_]+")
_MAKERS = [("git", name) for name in ("commit", "cherry-pick", "revert", "merge")]
# Hooks, and the wait for the student's approval, lie between a call and its commit.
_NEAR_SECONDS = 600


def _commands(call: Call | None) -> list[Command]:
    return [action for action in call.actions if isinstance(action, Command)] if call else []


def _words(text: str) -> str:
    """A message in a command has quotes and escapes that the commit's has not."""
    return f" {' '.join(_WORD.findall(text))} "


def _typed(run: CommandRun) -> str:
    """Its message is among its words, unless the shell made it, as from a here-document."""
    whole = " ".join(command.text for command in _commands(run.call))
    return _words(whole if None in run.words or "-" in run.words else " ".join(filter(None, run.words[2:])))


def commit_moments(commits: Collection[GitCommit], trace: Trace) -> dict[str, CommandRun]:
    """The command that made each commit: known by the hash that it printed, or else by its message and time."""
    runs = [
        event
        for event in trace.events
        if isinstance(event, CommandRun) and any(is_spelling_of(maker, event.words) for maker in _MAKERS)
    ]
    announced: dict[str, CommandRun] = {}
    for run in runs:
        for name in _ANNOUNCED.findall("\n".join(command.output for command in _commands(run.call))):
            announced.setdefault(name[:SHORT], run)
    moments = {commit.hash: announced[commit.short] for commit in commits if commit.short in announced}
    taken = set(moments.values())
    typed = {run: _typed(run) for run in runs if run.succeeded is not False}
    pairs = []
    for commit in commits:
        subject = _words(commit.subject)
        fitting = [run for run, text in typed.items() if subject.strip() and subject in text]
        for run in fitting:
            # Without a time, only a message that one command alone has can tell.
            apart = abs(run.time - commit.authored) if run.time else _NEAR_SECONDS * len(fitting)
            pairs += [(apart, commit.hash, run)] * (apart <= _NEAR_SECONDS)
    for _, name, run in sorted(pairs, key=itemgetter(0)):
        if name not in moments and run not in taken:
            moments[name] = run
            taken.add(run)
    return moments


def _said(lines: Iterable[str]) -> Iterator[str]:
    """Those that say something, whatever their white space."""
    return (one_line(line) for line in lines if _WORD.search(line))


def _added(change: Change) -> set[str]:
    edit = change.edit
    if edit and edit.replacements:
        old, new = ("\n".join(side) for side in zip(*((each.old, each.new) for each in edit.replacements), strict=True))
    elif (after := change.after.text or (edit.after if edit else None)) is not None:
        old, new = change.before.text or (edit.before if edit else None) or "", after
    else:  # What is added to a file that the log never shows stands in the command.
        old, new = "", "\n".join(command.text for command in _commands(change.call))
    return set(_said(set(new.split("\n")) - set(old.split("\n"))))


def lines_in_logs(files: Mapping[str, bytes], starter: Mapping[str, bytes], traces: Iterable[Trace]) -> tuple[int, int]:
    """Of the lines that are not the starter's: how many a log shows being written to that file, and how many in all."""
    written: defaultdict[str, set[str]] = defaultdict(set)
    for timeline in (timeline for trace in traces for timeline in trace.timelines):
        for change in timeline.changes:
            if change.by != "outside" and not change.suspected:
                written[relative(change.path, timeline.project)] |= _added(change)
    shown = total = 0
    for path, data in files.items():
        given = set(_said(decode(starter.get(path, b"")).split("\n")))
        new = [line for line in _said(decode(data).split("\n")) if line not in given]
        shown += sum(line in written[path] for line in new)
        total += len(new)
    return shown, total
