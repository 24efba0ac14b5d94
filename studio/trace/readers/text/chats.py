"""Exports that hold what was said and not what was done. Their prompts are known, and each answer hides work."""

import re
from collections.abc import Callable

from studio.model.session import Session
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, gap, message, sections


def read_chat(
    source: Source,
    form: str,
    agent: str,
    body: TextBlock,
    *,
    label: re.Pattern[str],
    remedy: str,
    prompt_in: Callable[[TextBlock], str] = lambda said: said.text,
) -> Session:
    """`label` matches the start of each part, and has the group `person` where the student speaks."""
    session = Session(source.name, form, {source.name: source.lines}, agent=agent, remedy=remedy)
    session.calls_countable, session.leaves_out = False, ("interruption",)
    labels = {index: found for index, row in enumerate(body.rows) if (found := label.match(row))}
    hidden = f"what {agent} ran and changed, which this form of log leaves out"
    # A label can stand before an opening fence.
    rows = [row[labels[index].end() :] if index in labels else row for index, row in enumerate(body.rows)]
    parts = sections(TextBlock(body.file, body.first, rows), list(labels), lambda index: bool(labels[index]["person"]))
    for part in parts:
        said = part.trimmed(also=("---",))
        if labels.pop(part.first - body.first)["person"]:
            session.events += [message("human", said, prompt)] if (prompt := prompt_in(said)) else []
            # The gap follows the prompt, since an agent may work and say nothing.
            session.events.append(gap(said.span, hidden))
        elif said.text:
            session.events.append(message("agent", said))
    # Inside a fence, a label may be quoted, or an answer may have left the fence open.
    session.prompts_shown = not any(found["person"] for found in labels.values())
    return session
