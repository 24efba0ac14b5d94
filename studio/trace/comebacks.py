"""Work that was taken away and then put back. A test that failed meanwhile did not lead to that work."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from studio.trace.events import CommandRun, Edit, Event, TestRun, Words
from studio.trace.selectors import Selector
from studio.trace.spelling import forms

_COMMENT = re.compile(r"(?m)^[ \t]*//.*|(?:^|[ \t])#(?: .*)?$")
_FETCH_A_VERSION = ("git", "cp", "mv")
_SWAP_FILES = ("apply", "checkout", "cherry-pick", "restore", "revert", "stash", "switch")


class Comeback(NamedTuple):
    taken: Event
    returned: Event
    is_own_work: bool
    """The log itself had written what came back. If not, a change was merely undone."""


def _lines(texts: Iterable[str | None]) -> set[str]:
    return {"".join(line.split()) for text in texts for line in _COMMENT.sub("", text or "").split("\n")} - {""}


def _difference(edit: Edit) -> tuple[set[str], set[str]] | None:
    """The lines that it added and those that it dropped, if the log shows them."""
    if (change := edit.change) is None:
        return None
    before, after = change.before, change.after
    if not after.exists and before.text is not None:
        return set(), _lines([before.text])
    if after.text is not None and not (before.doubt and before.text == after.text):
        old, new = _lines([before.text]), _lines([after.text])
    elif change.edit and (parts := change.edit.replacements):
        old, new = _lines(part.old for part in parts), _lines(part.new for part in parts)
    else:
        return None
    return new - old, old - new


def _size(lines: Iterable[str]) -> int:
    return sum(map(len, lines))


def _in_file(edits: Sequence[Edit], commands: dict[int, Words]) -> Iterator[Comeback]:
    added_by: dict[str, int] = {}
    dropped_by: dict[str, int] = {}
    sizes_dropped: dict[int, int] = {}
    ran: dict[Words, int] = {}
    last_unseen = -1
    for index, edit in enumerate(edits):
        if (difference := _difference(edit)) is None:
            words = commands.get(edit.step, ())
            fetches = bool(words) and forms(words)[-1].program in _FETCH_A_VERSION
            if index and (fetches or (words and ran.get(words, index) < index - 1)):
                yield Comeback(edits[index - 1], edit, is_own_work=index > 1)
            ran[words] = last_unseen = index
            continue
        added, dropped = difference
        lost = {line: last_unseen for line in added if added_by.get(line, index) < last_unseen}
        lost |= {line: dropped_by[line] for line in added if line in dropped_by}
        if lost:
            taker, is_own = lost[max(sorted(lost), key=len)], not added_by.keys().isdisjoint(lost)
            # Work that comes back may bring more with it.
            whole = min(_size(added), sizes_dropped.get(taker, _size(added))) if is_own else _size(added)
            if 2 * _size(lost) > whole:
                yield Comeback(edits[taker], edit, is_own)
        elif dropped and not added and dropped <= added_by.keys():
            yield Comeback(edits[max(added_by[line] for line in dropped)], edit, dropped <= dropped_by.keys())
        added_by |= dict.fromkeys(added, index)
        dropped_by |= dict.fromkeys(dropped, index)
        sizes_dropped[index] = _size(dropped)


def _swaps_files(words: Words) -> bool:
    plain = forms(words)[-1]
    if plain.program != "git" or plain.options & {"-b", "-c", "--staged", "--check"} or "list" in plain.operands:
        return plain.program == "patch"
    return "--hard" in plain.options or any(verb in _SWAP_FILES for verb in plain.operands[:1])


def _by_git(events: Sequence[Event], files: Selector) -> Iterator[Comeback]:
    """What git swaps in is often not shown. Two swaps with no work between them may be a round trip."""
    has_worked, swap = False, None
    for event in events:
        if isinstance(event, CommandRun) and has_worked and event.words and _swaps_files(event.words):
            if swap:
                yield Comeback(swap, event, is_own_work=True)
            swap = event
        elif isinstance(event, Edit) and files.matches(event) is not False and not (swap and swap.step == event.step):
            has_worked, swap = True, None


def comebacks(events: Sequence[Event], files: Selector) -> list[Comeback]:
    by_file: dict[str, list[Edit]] = {}
    for event in events:
        if isinstance(event, Edit) and files.matches(event) is not False:
            by_file.setdefault(event.path, []).append(event)
    commands = {event.step: event.words for event in events if isinstance(event, CommandRun)}
    in_files = (each for edits in by_file.values() if len(edits) > 1 for each in _in_file(edits, commands))
    return [*in_files, *_by_git(events, files)]


def without_comebacks(events: Sequence[Event], files: Selector) -> list[Event]:
    """Less the edits that put something back, and the runs that failed while the log's own work was away."""
    found = comebacks(events, files)
    returns = {each.returned for each in found if isinstance(each.returned, Edit)}
    ends: dict[Event, set[Event]] = {}
    for each in found:
        ends.setdefault(each.taken, set()).update([each.returned] * each.is_own_work)
    kept, awaited = [], set[Event]()
    for event in events:
        awaited.discard(event)
        awaited.update(ends.get(event, ()))
        if event not in returns and not (awaited and isinstance(event, TestRun) and event.outcome != "pass"):
            kept.append(event)
    return kept
