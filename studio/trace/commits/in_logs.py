"""Ties a repository to the logs that came with it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from studio.base.text import decode, one_line
from studio.model.session import Call, Command, FileEdit
from studio.trace.commits.history import SHORT, GitCommit
from studio.trace.events import CommandRun, Edit, Trace
from studio.trace.spelling import is_spelling_of

_ANNOUNCED = re.compile(rf"^\[[^\]\n]{{1,200}} ([0-9a-f]{{{SHORT},64}})\] ", re.MULTILINE)
_MAKERS = [("git", name) for name in ("commit", "cherry-pick", "revert", "merge")]
# Hooks, and the wait for the student's approval, lie between a call and its commit.
_NEAR_SECONDS = 600


def _commands(call: Call | None) -> list[Command]:
    return [action for action in call.actions if isinstance(action, Command)] if call else []


def _letters(text: str) -> str:
    """A message in a command has quotes and escapes that the commit's has not."""
    return "".join(filter(str.isalnum, text))


def commit_moments(commits: Iterable[GitCommit], trace: Trace) -> dict[str, CommandRun]:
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
    typed = [
        (run, _letters(" ".join(command.text for command in _commands(run.call))))
        for run in runs
        if run.succeeded is not False
    ]
    moments = {}
    for commit in commits:
        if commit.short in announced:
            moments[commit.hash] = announced[commit.short]
        elif subject := _letters(commit.subject):
            near = [
                run
                for run, text in typed
                if (run.time is None or abs(run.time - commit.authored) <= _NEAR_SECONDS) and subject in text
            ]
            if len(near) == 1 or (near and all(run.time is not None for run in near)):
                moments[commit.hash] = min(near, key=lambda run: abs((run.time or 0) - commit.authored))
    return moments


def _lines(text: str) -> Iterator[str]:
    """Those that say something, whatever their white space."""
    return (one_line(line) for line in text.split("\n") if any(map(str.isalnum, line)))


def _written(call: Call) -> set[str]:
    texts = [command.text for command in _commands(call)]
    known: list[str] = []
    for edit in (action for action in call.actions if isinstance(action, FileEdit)):
        texts += [each.new for each in edit.replacements] or [edit.after or ""]
        known += [each.old for each in edit.replacements] or [edit.before or ""]
    return set(_lines("\n".join(texts))) - set(_lines("\n".join(known)))


def lines_in_logs(files: Mapping[str, bytes], starter: Mapping[str, bytes], trace: Trace) -> tuple[int, int]:
    """Of the lines that are not the starter's: how many a log shows being written to that file, and how many in all."""
    by_call: dict[int, set[str]] = {}
    written: defaultdict[str, set[str]] = defaultdict(set)
    for event in trace.events:
        if isinstance(event, Edit) and event.call and event.path in files:
            if id(event.call) not in by_call:
                by_call[id(event.call)] = _written(event.call)
            written[event.path] |= by_call[id(event.call)]
    shown = total = 0
    for path, data in files.items():
        given = set(_lines(decode(starter.get(path, b""))))
        new = [line for line in _lines(decode(data)) if line not in given]
        shown += sum(line in written[path] for line in new)
        total += len(new)
    return shown, total
