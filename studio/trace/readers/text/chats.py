"""Exports that hold what was said and not what was done. Their prompts are known, and each answer hides work."""

import re
from collections.abc import Callable

from studio.model.session import Session
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import Block, gap, message, sections


def read_chat(
    source: Source,
    form: str,
    agent: str,
    body: Block,
    *,
    label: re.Pattern[str],
    remedy: str,
    prompt_in: Callable[[Block], str] = lambda said: said.text,
) -> Session:
    """`label` matches the start of each part, and has the group `person` where the student speaks."""
    session = Session(source.name, form, {source.name: source.lines}, agent=agent, remedy=remedy)
    session.calls_countable, session.leaves_out = False, ("interruption",)
    labels = {index: found for index, row in enumerate(body.rows) if (found := label.match(row))}
    hidden = f"what {agent} ran and changed, which this form of log leaves out"
    for part in sections(body, list(labels), lambda index: bool(labels[index]["person"])):
        found = labels[part.first - body.first]
        said = Block(part.file, part.first, [part.rows[0][found.end() :], *part.rows[1:]]).trimmed(also=("---",))
        if found["person"]:
            # The gap follows the prompt, since an agent may work and say nothing.
            session.events += [message("human", said, prompt_in(said)), gap(part.span, hidden)]
        elif said.text:
            session.events.append(message("agent", said))
    return session
