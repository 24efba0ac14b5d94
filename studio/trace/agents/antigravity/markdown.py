"""The Markdown that Antigravity exports. It does not name the program."""

import re

from studio.model.session import Session
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, body_of
from studio.trace.readers.text.chats import read_chat
from studio.trace.readers.text.recognition import log_start

NAME = "Antigravity exports (prompts and answers only)"
_REMEDY = (
    "Antigravity's export leaves out what commands printed and what edits changed. Hand in the log itself: run "
    "`studio capture`, or copy transcript_full.jsonl from ~/.gemini/antigravity*/brain/<id>/.system_generated/logs/."
)

_LABEL = re.compile(r"### (?:(?P<person>User Input)|Planner Response)\s*$")
_ACTION = re.compile(r"\*(?:User|[A-Z][a-z]+ed|Running) ")


def _start(source: Source) -> int | None:
    return log_start(source, "# Chat Conversation".__eq__)


def recognises(source: Source) -> bool:
    return _start(source) is not None


def _prompt_in(said: TextBlock) -> str:
    """What the agent did first stands under the prompt, in italics."""
    return said.part(0, said.find(_ACTION.match)).text


def read(source: Source) -> Session:
    body = body_of(source, _start(source) or 0)
    form, agent = "antigravity-markdown", "Antigravity"
    return read_chat(source, form, agent, body, label=_LABEL, remedy=_REMEDY, prompt_in=_prompt_in)
