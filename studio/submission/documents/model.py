"""A document as blocks and tables, each of which knows its line."""

from dataclasses import dataclass, field
from typing import Literal

NumberedLine = tuple[int, str]


@dataclass(slots=True)
class Block:
    kind: Literal["heading", "text", "item", "quote", "code"]
    line: int
    text: str
    """As written, inline markup and list markers included. Wrapped lines keep their line breaks."""
    paragraph: int
    """Blocks with no blank line between them share this number."""
    level: int = 0
    """A heading's depth, from 1."""


@dataclass(slots=True)
class TableRow:
    line: int
    cells: list[str]


@dataclass(slots=True)
class Table:
    rows: list[TableRow]
    """The first is the header, if there is one."""
    exact: bool = True
    """False when the borders between cells had to be guessed."""


@dataclass(eq=False)
class Document:
    file: str
    lines: list[str]
    """Physical lines; for a .docx or a PDF, the lines of the text taken from it."""
    parts: list[Block | Table] = field(default_factory=list)
    form: Literal["text", "docx", "pdf"] = "text"
