"""What a log may hide, and about which files. Nothing else decides whether a log is complete."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from studio.model.session import Note, Session, Span
from studio.trace.events import EVERYTHING, Gap, Kind, Trace
from studio.trace.replay.model import Doubt, Surprise, Timeline
from studio.trace.replay.paths import folders_above

_MOST_TURNING_POINTS = 200
_PLURALS = {"tests": "test runs", "read": "reads of files", "denial": "refused calls", "interruption": "interruptions"}


def first_gap(trace: Trace, kind: Kind, after: int = 0, before: int | None = None) -> Gap | None:
    """The first that may hide such an event between two steps. Only if there is none did no such event happen."""
    hiding = (gap for gap in trace.gaps if kind in gap.hides)
    return next((gap for gap in hiding if gap.anywhere or after < gap.step < (before or math.inf)), None)


def gaps_of(session: Session, timeline: Timeline, surprises: list[Surprise] | None) -> Iterator[Gap]:
    """`surprises` are the files that were handed in unlike the log left them, or `None` if no code was handed in.

    A program of unknown effect is suspected of editing only those.
    """
    yield from _gaps_of_the_form(session, timeline)
    reach = _Reach(timeline, surprises)
    yield from _edits_of_copies(timeline, {each.path for each in surprises or ()})
    for doubt in (*timeline.doubts, *timeline.local_doubts):
        step, hides = timeline.step_of(doubt.moment), set(doubt.also_hides)
        hides |= {"command", "tests", "read"} if doubt.may_run else set()
        hides |= {"edit"} if doubt.may_edit else set()
        parts: list[tuple[set[Kind], frozenset[str] | None]] = [(hides, reach.named_by(doubt))]
        if doubt.by_program and doubt.may_edit and surprises is not None:
            parts = [(hides - {"edit"}, reach.named_by(doubt)), ({"edit"}, reach.unexplained_by(doubt))]
        for kinds, paths in parts:
            if kinds and (paths is None or paths):
                yield Gap(
                    step=step,
                    span=doubt.span,
                    text=doubt.what,
                    call=doubt.call,
                    hides=frozenset(kinds),
                    paths=paths,
                    suffixes=doubt.suffixes,
                    words=doubt.words,
                )


def with_unlogged_edits(trace: Trace, changed: Iterable[str]) -> Trace:
    """No log shows these files being changed, so it was done by hand or in a log that is lost."""
    span, hides = Span(trace.sessions[0].file, 1, 1), frozenset[Kind]({"edit"})
    gaps = [
        Gap(
            step=0,
            span=span,
            text=f"the change to {path}, which was handed in but is in no log",
            hides=hides,
            paths=frozenset({path}),
            anywhere=True,
        )
        for path in changed
    ]
    orders = trace.other_orders and [[*gaps, *order] for order in trace.other_orders]
    return replace(trace, events=[*gaps, *trace.events], other_orders=orders)


def _edits_of_copies(timeline: Timeline, unexplained: set[str]) -> Iterator[Gap]:
    """A clone, a copy or a link to the project may be where the work that was handed in was done."""
    for change in timeline.changes if unexplained else ():
        path = timeline.name_of(change.path)
        endings = (path[len(folder) + 1 :] for folder in folders_above(path) if path.startswith(("/", "../")))
        if change.by != "outside" and (names := unexplained.intersection(endings)):
            step, what = timeline.step_of(change.moment), f"the edit of {path}, which may be the project's own file"
            call, hides = change.call, frozenset[Kind]({"edit"})
            yield Gap(step=step, span=call.span, text=what, call=call, hides=hides, paths=frozenset(names))


def _gaps_of_the_form(session: Session, timeline: Timeline) -> Iterator[Gap]:
    marks_damage = any(isinstance(event, Note) and event.unseen for event in session.events)
    left_out = session.leaves_out
    lacks: list[tuple[bool, str, frozenset[Kind]]] = [
        (session.hand_copied, "what was left out when the log was copied by hand", EVERYTHING),
        (session.damaged and not marks_damage, "a damaged line", EVERYTHING),
        (not session.calls_countable, "the calls that this form of log leaves out", frozenset({"call"})),
        (session.requests is None, "the requests, which this form of log does not mark", frozenset({"request"})),
        (not session.prompts_shown, "the prompts, which this form of log leaves out", frozenset({"prompt"})),
        (timeline.project_guessed, "the project's folder, which the log does not name", frozenset({"edit", "read"})),
    ]
    lacks += [(True, f"{_PLURALS[kind]}, which this form of log can leave out", frozenset({kind})) for kind in left_out]
    for applies, what, hides in lacks:
        if applies:
            yield Gap(step=0, span=Span(session.file, 1, 1), text=what, hides=hides, anywhere=True)


class _Reach:
    """Which of the project's files a doubt is about."""

    def __init__(self, timeline: Timeline, surprises: list[Surprise] | None) -> None:
        self.timeline, self.surprises = timeline, surprises or []
        self._unexplained_in = cache(self._find_unexplained_in)

    def named_by(self, doubt: Doubt) -> frozenset[str] | None:
        project = f"{self.timeline.project}/"
        places = [self.timeline.in_first_checkout(place) for place in doubt.places or ()]
        if doubt.places is None or any(project.startswith(f"{place.rstrip('/')}/") for place in places):
            return None
        paths = [self.timeline.name_of(place) for place in places]
        folders = (f"{path}/" for path in paths if "." not in path.rpartition("/")[2][1:])
        return frozenset([*paths, *folders])

    def unexplained_by(self, doubt: Doubt) -> frozenset[str] | None:
        """A program that we do not know is suspected of any difference, and a known one of those in its reach."""
        period = bisect_left(self._turning_points, doubt.moment)
        return self._unexplained_in(None if doubt.may_stray else self.named_by(doubt), doubt.suffixes, period)

    @cached_property
    def _turning_points(self) -> list[float]:
        """Between two of these, the same files are in question. With too many, each is in question throughout."""
        moments = {moment for each in self.surprises for moment in (each.after, each.before)}
        return sorted(moments) if len(moments) <= _MOST_TURNING_POINTS else []

    def _find_unexplained_in(
        self, places: frozenset[str] | None, suffixes: tuple[str, ...], period: int
    ) -> frozenset[str]:
        points = self._turning_points
        end = points[period] if period < len(points) else math.inf
        files = (each.path for each in self.surprises if not points or each.after < end <= each.before)
        folders = ("",) if places is None else tuple(place for place in places if place.endswith("/"))
        inside = (file for file in files if file.startswith(folders) or file in (places or ()))
        return frozenset(file for file in inside if file.endswith(suffixes or ""))
