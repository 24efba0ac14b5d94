"""The summary and the events, for scripts. What the log does not hold is null."""

import math
from dataclasses import fields, is_dataclass
from typing import Any

from studio.model.session import Call, Command, FileEdit, FileRead, Message, Note, Session, Unseen
from studio.viewer.summary import records_whole_requests

_SCHEMA = 1
_TYPES: dict[type, str] = {
    Message: "message",
    Call: "call",
    Note: "note",
    Command: "command",
    FileEdit: "edit",
    FileRead: "read",
    Unseen: "unseen",
}


def session_json(session: Session) -> dict[str, Any]:
    return {
        "schema": _SCHEMA,
        "file": session.file,
        "format": session.format,
        "agent": session.agent,
        "agent_version": session.agent_version,
        "model": session.model,
        "session_id": session.id,
        "date": session.date,
        "cwd": session.cwd,
        "provenance": session.provenance,
        "requests": session.request_count,
        "tool_calls": session.tool_call_count,
        "system_prompt_visible": session.system_prompt_visible,
        "tool_list_visible": session.tools is not None,
        "tool_definitions_visible": session.tool_list_visible,
        "whole_requests_recorded": records_whole_requests(session),
        "tools": session.tools,
        "hand_copied": session.hand_copied,
        "remedy": session.remedy,
        "warnings": session.warnings,
        "events": _plain(session.events),
    }


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None  # Python reads NaN from a log, but it is not JSON
    if not is_dataclass(value):
        return value
    tag = {"type": _TYPES[type(value)]} if type(value) in _TYPES else {}
    return tag | {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
