"""Commits as events of a trace, so that the rules about a log also serve for a repository."""

from collections.abc import Iterator

from studio.model.session import Span
from studio.trace.commits.history import GitCommit, History
from studio.trace.commits.ordering import orders
from studio.trace.commits.own_work import OwnWork
from studio.trace.events import Commit, Edit, Event, Gap, Kind, Trace

_EDITS: frozenset[Kind] = frozenset({"edit"})
_COMMITS: frozenset[Kind] = frozenset({"commit", "edit"})


def _events(commit: GitCommit, step: int, history: History, certain: bool) -> Iterator[Event]:
    span, subject, time = Span(commit.short, 0, 0), commit.subject, commit.authored
    yield Commit(step=step, span=span, text=commit.message.strip(), time=time, hash=commit.hash, certain=certain)
    if commit.changes is None:
        text = history.cut if history.is_cut_at(commit) else "files missing from the repository"
        yield Gap(step=step, span=span, text=text, hides=_EDITS)
    for path, _, new in commit.changes or ():
        yield Edit(step=step, span=span, text=subject, time=time, path=path, certain=certain)
        if new and new.is_submodule:
            yield Gap(step=step, span=span, text=f"the submodule {path}", hides=_EDITS, paths=frozenset({f"{path}/"}))


def _in_order(order: list[GitCommit], history: History, own: OwnWork) -> list[Event]:
    whole = Span(history.path, 0, 0)
    events: list[Event] = [Gap(step=0, span=whole, text=why, hides=_COMMITS, anywhere=True) for why in history.lost]
    for place, commit in enumerate(order, 1):
        if history.is_cut_at(commit) and commit.hash not in own.starter:
            events.append(Gap(step=2 * place - 1, span=Span(commit.short, 0, 0), text=history.cut, hides=_COMMITS))
        if commit.hash in own.commits:
            events += _events(own.commits[commit.hash], 2 * place, history, commit.hash not in own.doubted)
    return events


def history_trace(history: History, own: OwnWork) -> Trace:
    """The student's commits by date. A date is their own word, so a rule must also hold with either branch first."""
    commits = [own.commits.get(commit.hash, commit) for commit in history.commits]
    dated, *others = (_in_order(order, history, own) for order in orders(commits))
    return Trace(dated, other_orders=others)
