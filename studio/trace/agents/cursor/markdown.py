"""The Markdown that Cursor's Export Chat saves."""

import re

from studio.model.session import Session
from studio.trace.agents.cursor.wording import REMEDY
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import body_of
from studio.trace.readers.text.chats import read_chat
from studio.trace.readers.text.recognition import log_start

NAME = "Cursor exports (prompts and answers only)"

_STAMP = re.compile(r"[_*]Exported on .{1,80} from Cursor \(([^)]{1,30})\)[_*]$")
_LABEL = re.compile(r"\*\*(?:(?P<person>User)|Cursor)\*\*\s*$")


def _start(source: Source) -> int | None:
    return log_start(source, _STAMP.match)


def recognises(source: Source) -> bool:
    return _start(source) is not None and "**User**" in source.head


def read(source: Source) -> Session:
    body = body_of(source, _start(source) or 0)
    session = read_chat(source, "cursor-markdown", "Cursor", body, label=_LABEL, remedy=REMEDY)
    session.agent_version = stamp[1] if (stamp := _STAMP.match(body.head)) else None
    return session
