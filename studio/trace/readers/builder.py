"""What every JSON reader does alike: numbering requests, pairing results, and accounting for what was not read."""

import json
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from heapq import merge
from typing import Any, Literal, TypeVar

from studio.base.text import clip, plural
from studio.model.session import (
    Call,
    Command,
    Event,
    Located,
    Message,
    Note,
    Request,
    Result,
    Role,
    Session,
    Span,
    Unseen,
)
from studio.trace.readers import endings, tools
from studio.trace.readers.calls import commands, hides_subagent, is_response, mark_not_run
from studio.trace.readers.completeness import LOST_START, WHOLE_LOG, gap_note
from studio.trace.readers.endings import Ending, Wording
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, has_words, identifier, mapping, parsed

E = TypeVar("E", bound=Event)
Repeated = Literal["message", "call", "result"]

PICTURE = "[picture]"
"""The text of a prompt that has no words."""
_REMOVED = "lines that were taken out of the log"
_LOST_WORDS = "a prompt whose words are not shown"
_LOST_PROMPT = Unseen(_LOST_WORDS, may_run=False, may_edit=False, may_talk=True)
_KEPT_FROM_POLLS = 200_000
_JOB_KEYS = ("bash_id", "task_id", "shell_id", "job_id", "session_id", "shellId", "sessionId", "pid")
_WORK = re.compile(
    r'"(?:command|cmd|patch|diff|unified_diff|changes|new_?[sS]tr(?:ing)?|arguments|exit_?[cC]ode)": (?:-?\d|["\[{])'
    r'|"(?:tool_use|toolCall|functionCall)"(?!: [\d.])'
)
_TALK = re.compile(r'"(?:role|type|source)": "(?:user|human)"|"(?:text|message|content|prompt)": "[^"]')


class Builder:
    """A reader sets `time` and `subagent` as it goes; every event takes them from here."""

    def __init__(self, source: Source, form: str, agent: str | None, wording: Wording = endings.any_agent) -> None:
        self.source = source
        self.requests: list[Request] = []
        self.session = Session(source.name, form, {source.name: source.lines}, requests=self.requests, agent=agent)
        self.wording = wording
        self.time: float | None = None
        self.subagent: str | None = None
        self.calls: dict[str, Call] = {}
        """The latest call with each id."""
        self.jobs: dict[str, Command] = {}
        """Commands left running, by the id that later calls ask after them with."""
        self._settled: set[int] = set()
        self._unknown: Counter[str] = Counter()
        self._echoes: list[tuple[Repeated, str, Span]] = []
        self._after_removals: list[Span] = []

    def request(
        self, span: Span, *, failed: bool = False, stop_reason: str | None = None, tokens: int | None = None
    ) -> Request:
        self.requests.append(Request(len(self.requests) + 1, span, failed, stop_reason, tokens=tokens))
        return self.requests[-1]

    def message(self, role: Role, text: str, span: Span, id: str | None = None) -> Message | None:
        if not text.strip():
            if role == "human" and not self.subagent:  # its words are under a key that we do not know
                self._add(Note(kind="gap", text=_LOST_WORDS, span=span, unseen=_LOST_PROMPT), produced=False)
            return None
        if role == "human" and self.subagent:
            role = "injected"
        last = self.session.events[-1] if self.session.events else None
        if role == "human" and isinstance(last, Message) and (last.role, last.span, last.id) == (role, span, id):
            last.text += f"\n{text}"  # one prompt in several parts
            return last
        return self._add(Message(role=role, text=text, span=span, id=id), produced=role in ("agent", "reasoning"))

    def call(self, name: str, arguments: Any, span: Span, id: str | None = None, *, by_human: bool = False) -> Call:
        call = Call(name=name or "(unnamed)", arguments=parsed(arguments), span=span, id=id, by_human=by_human)
        call.may_repeat = not name
        if id is not None:
            self.calls[id] = call
        return self._add(call, produced=not by_human)

    def typed_command(self, text: str, span: Span, ending: Ending | None = None) -> Call:
        """A command that the person ran from inside the agent."""
        call = self.call("shell", {"command": text}, span, by_human=True)
        call.actions = [command := Command(text)]
        if ending:
            call.result = Result(text=ending.output, span=span)
            tools.end_command(command, ending)
        return call

    def awaiting(self, id: str | None, span: Span) -> Call | None:
        """The call that a result belongs to. A second result is a repeat, and a stray one shows a lost call."""
        call = self.calls.get(id or "")
        if call is None:
            self.gap("a tool result whose call is missing", span)
        elif call.result:
            call.result.echoes.append(span)
            return None
        return call

    def answer(self, call: Call, text: str, span: Span, failed: bool | None = None) -> None:
        call.result = Result(text=text, span=span, is_error=failed)
        call.actions = tools.actions_for(call.name, call.arguments, text, failed, self.wording)
        self.follow_jobs(call)

    def never_started(self, call: Call) -> None:
        call.actions = tools.actions_for(call.name, call.arguments)
        mark_not_run(call)
        self._settled.add(id(call))

    def follow_jobs(self, call: Call) -> None:
        """Notes a command that the call left running, or gives one the output that the call fetched."""
        if call.result is None:
            return
        text, failed = call.result.text, call.result.is_error
        for command in commands(call):
            if command.outcome == "unknown" and (job := self.wording(text, failed).job):
                self.jobs[job] = command
        if tools.kind_of(call.name) == "poll" and not failed:
            self.poll(mapping(tools.in_usual_names(call.arguments)), endings.polled(text), call.result.span)

    def poll(self, arguments: Json, ending: Ending, span: Span) -> None:
        """Gives a background command the output that a later call fetched."""
        job = next((identifier(arguments[key]) for key in _JOB_KEYS if key in arguments), None)
        if (command := self.jobs.get(job or "")) is None:
            return
        if ending.output.strip():
            # Some tools return only what is new, others everything so far.
            earlier = "" if ending.output.startswith(command.output) else command.output
            lost = len(earlier) > _KEPT_FROM_POLLS or (command.truncated and bool(earlier))
            command.output, command.span = earlier[-_KEPT_FROM_POLLS:] + ending.output, span
            command.truncated = lost or endings.was_cut(ending.output)
        if ending.outcome == "finished":
            command.outcome, command.exit_code = "finished", ending.exit_code

    def note(
        self, kind: Literal["feedback", "turn-end", "interruption", "rewind", "plan"], text: str, span: Span
    ) -> Note:
        return self._add(Note(kind=kind, text=text, span=span), produced=True)

    def interruption(self, span: Span) -> None:
        if not self.subagent:
            self.note("interruption", "The person stopped the agent.", span)

    def gap(self, what: str, span: Span) -> Note:
        """Anything may be missing here."""
        return self._add(gap_note(what, span), produced=True)

    def unseen(self, what: str, span: Span) -> None:
        """Commands and edits may be missing here, but no prompt."""
        self._add(Note(kind="gap", text=what, span=span, unseen=Unseen(what)), produced=True)

    def lost_start(self) -> None:
        self.gap(LOST_START, self.source.rows[0].span)

    def lines_missing_before(self, spans: Iterable[Span]) -> None:
        self._after_removals += spans

    def files_put_back(self, what: str, span: Span) -> None:
        self._add(Note(kind="gap", text=what, span=span, unseen=Unseen(what, may_run=False)), produced=True)

    def compaction(self, text: str, span: Span) -> None:
        """The work before a summary still counts. It is hidden only when the file starts at the summary."""
        first = next((event for event in self.session.events if not _is_preamble(event)), None)
        unseen = None if first else Unseen("work that was replaced by a summary", may_talk=True)
        self._add(Note(kind="compaction", text=text, span=span, unseen=unseen), produced=True)

    def unknown(self, kind: str, value: Any, span: Span) -> None:
        """Its keys may be new too, so it hides nothing only if it has a type and no words to say or run."""
        written = json.dumps(value)
        works = bool(_WORK.search(written))
        hides = works or not kind or _TALK.search(written) or has_words(value)
        kind = clip(kind or "untyped", 60)
        self._unknown[kind] += 1
        what = f"a `{kind}` entry that studio does not understand"
        unseen = Unseen(what, works, works, may_talk=True) if hides else None
        self._add(Note(kind="unknown", text=kind, span=span, unseen=unseen), produced=True)

    def echo(self, repeated: Repeated, key: Any, span: Span) -> None:
        """`span` repeats the message with this text, or the call or result with this id. It may come first."""
        if isinstance(key, str):
            self._echoes.append((repeated, key.strip(), span))

    def finish(self, subagent_remedy: str | None = None) -> Session:
        session = self.session
        for call in session.calls():
            if call.result is None and not call.actions and id(call) not in self._settled:
                call.actions = tools.actions_for(call.name, call.arguments)
        self._place_echoes()
        self._place_removals()
        self._place_broken_lines()
        self._complete_requests()
        if session.started is None:
            session.started = next((event.time for event in session.events if event.time), None)
        if session.date is None and session.started:
            session.date = datetime.fromtimestamp(session.started, timezone.utc).date().isoformat()
        if self._unknown:
            kinds = ", ".join(f"{kind} ({count})" for kind, count in self._unknown.most_common(8))
            session.warnings.append(f"{plural(self._unknown.total(), 'record')} not understood and kept: {kinds}.")
        if any(isinstance(event, Note) and event.unseen and event.kind != "unknown" for event in session.events):
            session.remedy = session.remedy or WHOLE_LOG
        if any(map(hides_subagent, session.calls())):
            session.remedy = session.remedy or subagent_remedy
        return session

    def _add(self, event: E, *, produced: bool) -> E:
        event.time, event.subagent = self.time, self.subagent
        event.request = (len(self.requests) or None) if produced or self.subagent else len(self.requests) + 1
        self.session.events.append(event)
        return event

    def _place_echoes(self) -> None:
        originals: dict[tuple[Repeated, str], list[Located]] = defaultdict(list)
        for event in self.session.events if self._echoes else ():
            if isinstance(event, Message):
                originals["message", event.text.strip()].append(event)
            elif isinstance(event, Call) and event.id:
                originals["call", event.id].append(event)
                originals["result", event.id] += [event.result] if event.result else []
        for repeated, key, span in self._echoes:
            original = _nearest(originals.get((repeated, key), []), span.line)
            if original and span != original.span and span not in original.echoes[-1:]:
                original.echoes.append(span)

    def _place_removals(self) -> None:
        broken = {span.end for span in self.source.broken}
        if spans := [span for span in self._after_removals if span.line - 1 not in broken]:
            self.session.damaged = True
            self.session.warnings.append(f"Lines are missing just before line {spans[0].line}.")
            gaps = [gap_note(_REMOVED, span) for span in spans]
            self.session.events[:] = merge(gaps, self.session.events, key=lambda event: event.span.line)

    def _place_broken_lines(self) -> None:
        broken, events = self.source.broken, self.session.events
        if self.source.clutter:
            self.session.warnings.append(f"Skipped {plural(self.source.clutter, 'line')} of text between entries.")
        if not broken:
            return
        self.session.damaged = True
        last_row = self.source.rows[-1].span.line
        if torn := broken[-1].line > last_row:
            self.session.warnings.append(f"Line {broken[-1].line}, the last, is cut off and was left out.")
        lost = broken[:-1] if torn else broken
        if lost:
            self.session.warnings.append(f"{plural(len(lost), 'line')} could not be read, first line {lost[0].line}.")
        gaps = [gap_note("a damaged line", span) for span in broken]
        events[:] = merge(events, gaps, key=lambda event: event.span.line)  # no sort: lines are not always in order

    def _complete_requests(self) -> None:
        """A request's lines reach to the last thing that it produced. A message that was never sent has none."""
        marked = self.session.requests is not None
        for event in self.session.events:
            if not marked or event.request is None or event.request > len(self.requests):
                event.request = None
            elif is_response(event) and (request := self.requests[event.request - 1]).sent is None:
                last = event.result.span if isinstance(event, Call) and event.result else event.span
                if last.end > request.span.end:
                    request.span = self.source.span(request.span.line, last.end)


def _is_preamble(event: Event) -> bool:
    return not is_response(event) and not (isinstance(event, Note) and event.kind == "compaction")


def _nearest(candidates: Sequence[Located], line: int) -> Located | None:
    index = bisect_left(candidates, line, key=lambda each: each.span.line)
    return min(candidates[max(0, index - 1) : index + 1], key=lambda each: abs(each.span.line - line), default=None)
