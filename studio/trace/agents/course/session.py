"""The course's `course-session` format: a header, then every request and response in full."""

import re

from studio.base.errors import StudioError
from studio.model.session import Call, Message, Role, SentMessage, Session, Span
from studio.trace.readers.builder import Builder
from studio.trace.readers.removals import skipped_numbers
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, integer, mapping, mappings, optional, string, text_of, tool_names, total

NAME = "course-session"

_ROLES: dict[str, Role] = {"system": "system", "developer": "developer", "user": "human", "assistant": "agent"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def recognises(source: Source) -> bool:
    return any(row.get("kind") == "header" and row.get("format") == "course-session" for row in source.opening[:1])


def read(source: Source) -> Session:
    header = source.opening[0]
    if (version := integer(header.get("format_version")) or 1) > 1:
        raise StudioError(f"is course-session format {version}; this studio reads format 1, so update it")
    log = _Exchanges(Builder(source, "course-session", optional(header.get("agent"))))
    session = log.out.session
    session.agent_version = optional(header.get("agent_version"))
    session.date = header["recorded_on"] if _DATE.fullmatch(string(header.get("recorded_on"))) else None
    if header.get("provenance") == "course-made-sample":
        session.provenance = "practice"
    elif header.get("provenance") == "teacher-recording":
        session.provenance = "teacher"
    log.out.lines_missing_before(skipped_numbers(source.rows, "seq"))
    for span, row in source.rows[1:]:
        if row.get("kind") == "exchange":
            log.exchange(mapping(row, "request"), mapping(row, "response"), span)
        else:
            log.out.unknown(string(row.get("kind")), row, span)
    return log.out.finish()


class _Exchanges:
    """Every request repeats the history, so whatever was seen before is an echo."""

    def __init__(self, out: Builder) -> None:
        self.out = out
        self.messages: dict[tuple[Role, str], list[Message]] = {}
        self.calls: dict[str, list[Call]] = {}

    def exchange(self, request: Json, response: Json, span: Span) -> None:
        out, session = self.out, self.out.session
        history = mappings(request.get("messages"))
        self._history(history, span)
        choice = next(iter(mappings(response.get("choices"))), {})
        current = out.request(span, failed=not choice, stop_reason=optional(choice.get("finish_reason")))
        current.tokens = total(mapping(response, "usage"), "prompt_tokens", "completion_tokens")
        current.sent = [_sent(message) for message in history]
        current.settings = {key: value for key, value in request.items() if key not in ("messages", "tools")}
        session.model = session.model or optional(request.get("model"))
        if "tools" in request:
            session.tools = current.tools = tool_names(request["tools"])
            session.tool_spans.append(span)
        reply = mapping(choice, "message")
        out.message("reasoning", string(reply.get("reasoning_content") or reply.get("reasoning")), span)
        self._message("agent", text_of(reply.get("content")), span)
        for asked in mappings(reply.get("tool_calls")):
            self._call(asked, span)

    def _history(self, history: list[Json], span: Span) -> None:
        repeats: dict[object, int] = {}
        asked_by_id: dict[str, Call] = {}
        for message in history:
            role, text = _ROLES.get(string(message.get("role"))), text_of(message.get("content"))
            if role is None:
                call_id = string(message.get("tool_call_id"))
                self._result(asked_by_id.get(call_id) or self.out.calls.get(call_id), text, span)
                continue
            count = repeats[role, text] = repeats.get((role, text), 0) + 1
            if count <= len(earlier := self.messages.get((role, text), [])):
                earlier[count - 1].echoes.append(span)
            else:
                self._message(role, text, span)
            for asked in mappings(message.get("tool_calls")):
                asked_by_id[string(asked.get("id"))] = self._repeated_call(asked, repeats, span)

    def _repeated_call(self, asked: Json, repeats: dict[object, int], span: Span) -> Call:
        """Some servers use one id again and again, so the nth use in the history is the nth call with it."""
        call_id = string(asked.get("id"))
        count = repeats[call_id] = repeats.get(call_id, 0) + 1
        if count > len(earlier := self.calls.get(call_id, [])):
            return self._call(asked, span)  # made before the log began, or in a line that is lost
        earlier[count - 1].echoes.append(span)
        return earlier[count - 1]

    def _message(self, role: Role, text: str, span: Span) -> None:
        if message := self.out.message(role, text, span):
            self.messages.setdefault((role, text), []).append(message)

    def _call(self, asked: Json, span: Span) -> Call:
        function = mapping(asked, "function")
        call = self.out.call(string(function.get("name")), function.get("arguments"), span, optional(asked.get("id")))
        self.calls.setdefault(string(call.id), []).append(call)
        return call

    def _result(self, call: Call | None, text: str, span: Span) -> None:
        if call is None:
            self.out.awaiting(None, span)
        elif call.result:
            call.result.echoes.append(span)
        else:
            self.out.answer(call, text, span)


def _sent(message: Json) -> SentMessage:
    functions = (mapping(asked, "function") for asked in mappings(message.get("tool_calls")))
    calls = [f"{function.get('name')}({function.get('arguments', '')})" for function in functions]
    text = "\n".join(filter(None, [text_of(message.get("content")), *calls]))
    return SentMessage(string(message.get("role")), text, optional(message.get("tool_call_id")))
