"""The Markdown that Gemini CLI's `/chat share` saves. It holds what the JSON share does, and is read as one."""

import re
from collections.abc import Iterator

from studio.model.session import Session, Span
from studio.trace.agents.gemini_cli import log
from studio.trace.readers.source import JsonRow, Source
from studio.trace.readers.text.blocks import TextBlock, body_of
from studio.trace.readers.text.recognition import log_start
from studio.trace.readers.values import Json, mapping, parsed

NAME = "Gemini CLI Markdown shares"

_HEADING = re.compile(r"(?:\S{1,4} )?## (?:USER|MODEL)(?: [^\w\s]{1,5})?\s*$")
_SIGNS = ("## USER 🧑", "## MODEL ✨", "<session_context>", "**Tool Command**")
_TOOL = re.compile(r"\*\*Tool (?:Command|Response)\*\*:$")
_LABELLED_JSON = re.compile(r'\*\*:\n```json\n\{\n +"(?:id|name|args)"')  # a call or a result under a new label
_CONTEXT_END = "</session_context>"


def _start(source: Source) -> int | None:
    return log_start(source, _HEADING.match)


def recognises(source: Source) -> bool:
    return any(sign in source.head for sign in _SIGNS) and _start(source) is not None


def read(source: Source) -> Session:
    session = log.read(_Share(source))
    session.format = "gemini-cli-markdown"
    return session


class _Share(Source):
    """The entries of the JSON share, at their places in the Markdown."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.name, source.data)
        self.lines = source.lines
        self._places: dict[int, Span] = {}
        body = body_of(source, _start(source) or 0)
        starts = (
            index
            for index, row in enumerate(body.rows)
            if _HEADING.match(row) and (index < 2 or body.rows[index - 2].strip() == "---")
        )
        self.rows = [self._entry(section.trimmed(also=("---",))) for section in body.cut_at(starts)]

    def span_of(self, holder: Json, key: str | None = None) -> Span:
        return self._places[id(holder)]

    def _entry(self, section: TextBlock) -> JsonRow:
        role = "model" if "MODEL" in section.head else "user"
        parts = []
        for block, part in _parts(section, role):
            self._places[id(part)] = block.span
            parts.append(part)
        return JsonRow(section.span, {"role": role, "parts": parts})


def _parts(section: TextBlock, role: str) -> Iterator[tuple[TextBlock, Json]]:
    """One part may start on the row where another ends. Only the program answers a call, under the user's heading."""
    rows, position = section.rows, 1
    marker, key = ("Command", "functionCall") if role == "model" else ("Response", "functionResponse")
    while position < len(rows):
        at = section.find(lambda row: row.rstrip().endswith(f"**Tool {marker}**:"), position)
        above = [*rows[position:at], *(_TOOL.sub("", row.rstrip()) for row in rows[at : at + 1])]
        above[0] = above[0].removeprefix("```") if position > 1 else above[0]
        yield from _texts(TextBlock(section.file, section.first + position, above).trimmed())
        if at == len(rows):
            return
        position = section.find(lambda row: row.startswith("```"), at + 2)
        value = mapping(parsed("\n".join(rows[at + 2 : position])))
        yield section.part(at, position), {key: value or {"name": "(damaged)"}}


def _texts(block: TextBlock) -> Iterator[tuple[TextBlock, Json]]:
    """The first prompt follows the program's own context on the same row."""
    pieces = [block]
    if block.head.startswith("<session_context>") and (end := block.find(lambda row: _CONTEXT_END in row)) < len(
        block.rows
    ):
        context, tag, prompt = block.rows[end].partition(_CONTEXT_END)
        pieces = [
            TextBlock(block.file, block.first, [*block.rows[:end], context + tag]),
            TextBlock(block.file, block.first + end, [prompt, *block.rows[end + 1 :]]),
        ]
    return (
        (piece, {"other" if _LABELLED_JSON.search(piece.text) else "text": piece.text})
        for piece in pieces
        if piece.text
    )
