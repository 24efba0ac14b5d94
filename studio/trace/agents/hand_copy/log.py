"""A log that a person copied from any agent's screen, with role labels. docs/logs.md shows the plain form."""

import re
from collections.abc import Iterator

from studio.model.session import Session
from studio.trace.agents.hand_copy.labels import TOOL_KINDS, LabelledBlock, entries, label_of
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import TextBlock, body_of, fenced_rows
from studio.trace.readers.text.recognition import ROWS_TO_JUDGE_BY, is_commentary, log_start

NAME = "logs copied by hand, with a label such as `User:` or `Tool call:` above each part"

_FIELD = re.compile(
    r"(?i)[\s#*_>-]{0,8}(?P<name>(?:coding )?agent(?: name| used| version)?|tool|version|date|model|task|name|student"
    r"|(?:working )?directory|cwd)[*_]{0,2} ?[:=][*_]{0,2} *(?P<value>\S.{0,400})"
)
_VERSION = re.compile(r"[ ,(]{1,3}(?:version:? |v)?(\d{1,4}(?:\.\w{1,12}){1,3})")
_SHOWS_FILE = re.compile(r"(?i)\b(?:cat|head|sed|read|read_file|view)\b")
_MOST_HEADINGS_IN_ANSWERS = 6
_MOST_WORDS_IN_A_NAME = 8


def _opens(row: str) -> bool:
    """`Agent: DeskAgent 3.2` above the first message is a header, not a turn."""
    label = label_of(row)
    if not label or label.kind in ("result", "command", "reasoning"):
        return False
    field = _FIELD.match(row)
    return not field or (len(field["value"].split()) > _MOST_WORDS_IN_A_NAME and field["name"].lower() == "student")


def _header(source: Source, start: int) -> dict[str, str]:
    parts = (part for row in source.lines[:start] for part in re.split(r" \| | · |; |, (?=\w{1,10}:)", row[:2000]))
    fields = {
        found["name"].lower().split()[-1]: found["value"].strip(" *`")
        for part in parts
        if (found := _FIELD.match(part))
    }
    agent = next((fields[key] for key in ("agent", "used", "tool") if key in fields), "")
    if not agent and any("agent name" in row.lower() for row in source.lines[:start]):
        agent = fields.get("name", "")
    if version := _VERSION.search(agent):
        fields.setdefault("version", version[1])
        agent = agent[: version.start()]
    return fields | {"agent": agent}


def _entries(source: Source, stop: int | None = None) -> tuple[dict[str, str], list[LabelledBlock]]:
    start = log_start(source, _opens)
    if start is None:
        return {}, []
    header = _header(source, start)
    body = body_of(source, start, stop)
    if sum(row.startswith("```") for row in source.lines[:start]) % 2:
        body = _inside_fence(body)
    return header, entries(body, header["agent"])


def _inside_fence(body: TextBlock) -> TextBlock:
    """The whole log may be fenced. If more follows the fence, it is an excerpt in some other document."""
    body = body.trimmed()
    return (
        body.part(0, -1)
        if body.rows[-1].startswith("```") and body.find(lambda row: row.startswith("```")) == len(body.rows) - 1
        else body.part(0, 0)
    )


def recognises(source: Source) -> bool:
    found = _entries(source, ROWS_TO_JUDGE_BY)[1]
    kinds = [entry.label.kind for entry in found]
    is_dialogue = "agent" in kinds and ("human" in kinds or "result" in kinds)
    is_work_log = "human" in kinds and sum(kind in TOOL_KINDS for kind in kinds) > 2
    return (is_dialogue or is_work_log) and not is_commentary(_own_words(found), _MOST_HEADINGS_IN_ANSWERS)


def _own_words(found: list[LabelledBlock]) -> Iterator[str]:
    """Every row that is not a label, not fenced, and not the output of a command that prints a file."""
    shows_file = False
    for entry in found:
        if entry.label.kind not in ("result", "stranger"):
            shows_file = entry.label.kind in TOOL_KINDS and bool(_SHOWS_FILE.search(entry.block.text[:300]))
        if not shows_file:
            quoted = fenced_rows(entry.block.rows)
            skipped = 0 if entry.label.kind == "stranger" else 1
            yield from (row for index, row in enumerate(entry.block.rows) if index >= skipped and index not in quoted)


def read(source: Source) -> Session:
    from studio.trace.agents.hand_copy.turns import session_of  # Every write-up comes to `recognises`, and few here.

    return session_of(source, *_entries(source))
