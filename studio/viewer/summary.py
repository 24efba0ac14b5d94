"""What a log is, and what it does and does not expose."""

from dataclasses import dataclass, field

from studio.base.text import plural
from studio.model.session import Session, Span

_NOT_RECORDED = "not in the log"
_MOST_PLACES = 4
_PROVENANCE = {
    "practice": "This is the course's practice sample, not a real session.",
    "teacher": "This is a teacher's log, not a student's.",
}


@dataclass(frozen=True, slots=True)
class Fact:
    name: str
    value: str
    spans: list[Span] = field(default_factory=list)


def facts_of(session: Session) -> list[Fact]:
    return [
        Fact("Agent", session.agent or _NOT_RECORDED),
        Fact("Version", session.agent_version or _NOT_RECORDED),
        Fact("Model", session.model or _NOT_RECORDED),
        Fact("Date", session.date or _NOT_RECORDED),
        Fact("Form", session.format),
        Fact("Directory", session.cwd or _NOT_RECORDED),
        Fact("Requests", _requests(session)),
        Fact("Tool calls", _tool_calls(session)),
        _instructions(session),
        _tool_list(session),
        Fact("Whole requests", "recorded" if records_whole_requests(session) else _NOT_RECORDED),
    ]


def cautions_of(session: Session) -> list[str]:
    provenance = _PROVENANCE.get(session.provenance)
    return [caution for caution in (provenance, session.remedy, *session.warnings) if caution]


def records_whole_requests(session: Session) -> bool:
    return any(request.sent is not None for request in session.requests or ())


def _requests(session: Session) -> str:
    if session.requests is None:
        return "cannot be counted, because this form does not mark them"
    failed = sum(request.failed for request in session.requests)
    return f"{len(session.requests):,}" + (f", of which {failed:,} failed" if failed else "")


def _tool_calls(session: Session) -> str:
    calls = list(session.calls())
    typed = sum(call.by_human for call in calls)
    nested = sum(call.subagent is not None and not call.by_human for call in calls)
    count = f"{len(calls) - typed - nested:,}"
    if not session.calls_countable:
        count += " shown, but this form can hide others"
    others = [
        f"{number:,} {who}" for number, who in ((nested, "by subagents"), (typed, "typed by the person")) if number
    ]
    return count + (f" (not counting {' and '.join(others)})" if others else "")


def _instructions(session: Session) -> Fact:
    spans = list(dict.fromkeys(message.span for message in session.messages("system", "developer") if message.text))
    return Fact("System or developer messages", "visible" if spans else "not visible", spans[:_MOST_PLACES])


def _tool_list(session: Session) -> Fact:
    if session.tools is None:
        return Fact("Tool list", "not visible")
    shown = "names only, without definitions" if session.tool_names_only else "visible"
    return Fact("Tool list", f"{shown}, {plural(len(session.tools), 'tool')}", session.tool_spans[:_MOST_PLACES])
