"""The plain text in which older versions of Cursor keep a chat."""

import re

from studio.model.session import Session
from studio.trace.agents.cursor.wording import REMEDY, prompt_in
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import body_of
from studio.trace.readers.text.chats import read_chat
from studio.trace.readers.text.recognition import log_start

NAME = "Cursor's older logs (prompts and answers only)"

_LABEL = re.compile(r"(?:(?P<person>user)|assistant|A):\s*$")


def recognises(source: Source) -> bool:
    tagged = re.search(r"(?m)^user:\s+<", source.head) and log_start(source, "user:".__eq__) is not None
    return bool(tagged) and "<user_query>" in source.text


def read(source: Source) -> Session:
    return read_chat(
        source,
        "cursor-text",
        "Cursor",
        body_of(source),
        label=_LABEL,
        remedy=REMEDY,
        prompt_in=lambda said: prompt_in(said.text) or said.text,
    )
