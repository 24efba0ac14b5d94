"""Lines into headings, paragraphs, list items and tables, by markdown-it's block rules."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal

from studio.submission.documents.model import Block, NumberedLine, Table
from studio.submission.documents.tables import is_rule, table_at

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_HTML_PAGE = re.compile(r"(?i)\s{0,40}<(?:!doctype html|html)")
_HTML_BLOCK = re.compile(r"(?i) {0,3}<(?:h[1-6]|p|[uo]l|li|div|details|summary)[ >]")
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[A-Z])")
_LONGEST_UNDERLINED = 80
_MOST_OPEN_FENCES = 3
_CODE_SPAN = re.compile(r"((?<!\\)(?:``.{1,600}?``|`[^`]{1,600}`))")


def _table_rule(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """In place of markdown-it's own, which drops what follows a pipe in backticks and knows no plain-text tables."""
    found = table_at(state.env["lines"], start)
    if found and not silent:
        state.push("table", "", 0).meta = {"table": found[0]}
        state.line = min(found[1], end)
    return found is not None


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Indenting means little in plain text, and a link's definition is a line like any other.
    parser = MarkdownIt("commonmark", {"html": False}).disable(
        ["inline", "text_join", "code", "reference", "html_block"]
    )
    parser.block.ruler.before("lheading", "any_table", _table_rule, {"alt": ["paragraph", "blockquote"]})
    return parser


def _tokens(lines: list[NumberedLine]) -> list["Token"]:
    """A fence that is never closed would swallow the rest of the document, so it is taken out."""
    texts = [(_TIGHT_HEADING.sub(r"\1 ", text) if text[:1] == "#" else text).replace("\r", " ") for _, text in lines]
    for _ in range(_MOST_OPEN_FENCES):
        tokens = _parser().parse("\n".join(texts) + "\n", {"lines": lines})
        last = tokens[-1] if tokens else None
        if not (
            last and last.type == "fence" and last.map and last.content.count("\n") == len(texts) - last.map[0] - 1
        ):
            break
        texts[last.map[0]] = ""
    return tokens


def _fenced(lines: list[NumberedLine], paragraph: int) -> Iterator[Block | Table]:
    index = 0
    while index < len(lines):
        if found := table_at(lines, index):
            yield found[0]
        elif lines[index][1].strip():
            yield Block("code", *lines[index], paragraph)
        index = found[1] if found else index + 1


def parse_lines(physical: list[str]) -> list[Block | Table]:
    lines = _without_html(physical)
    parts: list[Block | Table] = []
    inside: list[Token] = []
    paragraph = 0
    for token in _tokens(lines):
        if token.nesting:
            inside = [*inside, token] if token.nesting > 0 else inside[:-1]
        elif token.type == "table":
            parts.append(token.meta["table"])
        elif token.map and token.type in ("fence", "inline"):
            start, end = token.map
            paragraph += start == 0 or not lines[start - 1][1].strip()
            if token.type == "fence":
                parts += _fenced(lines[start + 1 : start + 1 + token.content.count("\n")], paragraph)
            elif not is_rule(token.content):
                parts.append(_block(token.content, inside, lines[start:end], paragraph))
    return parts


def _block(content: str, inside: list["Token"], lines: list[NumberedLine], paragraph: int) -> Block:
    opener = inside[-1]
    is_underlined_text = not opener.markup.startswith("#") and ("\n" in content or len(content) > _LONGEST_UNDERLINED)
    if opener.type == "heading_open" and not is_underlined_text:
        return Block("heading", lines[0][0], content, paragraph, int(opener.tag[1]))
    tags = [token.tag for token in inside]
    kind: Literal["quote", "item", "text"] = "quote" if "blockquote" in tags else "item" if "li" in tags else "text"
    return Block(kind, lines[0][0], "\n".join(text.strip() for _, text in lines), paragraph)


def unescaped(text: str) -> str:
    """Editors that export Markdown write `2\\.0` and `&nbsp;`. In a code span, both mean themselves."""
    if "\\" not in text and "&" not in text:
        return text
    from markdown_it.common.utils import unescapeAll

    pieces = _CODE_SPAN.split(text)
    return "".join(piece if index % 2 else unescapeAll(piece) for index, piece in enumerate(pieces))


def _without_html(physical: list[str]) -> list[NumberedLine]:
    """Comments are dropped, and an HTML page, table or line becomes Markdown."""
    text = "\n".join(physical)
    if "<" not in text:
        return list(enumerate(physical, 1))
    from studio.submission.documents.html import html_lines

    if _HTML_PAGE.match(text):
        return html_lines(text)
    lines: list[NumberedLine] = []
    table: list[str] = []
    for number, line in enumerate(_without_comments(text).split("\n"), 1):
        if table or line.lstrip()[:6].lower() == "<table":
            table.append(line)
            if "</table" in line.lower() or number == len(physical):
                lines += html_lines("\n".join(table), number - len(table) + 1)
                table = []
        elif _HTML_BLOCK.match(line):
            lines += html_lines(line, number)
        else:
            lines.append((number, line))
    return lines


def _without_comments(text: str) -> str:
    kept, *commented = text.split("<!--")
    pieces = [kept]
    for piece in commented:
        comment, closed, rest = piece.partition("-->")
        pieces.append("\n" * comment.count("\n") + rest if closed else piece)
    return "".join(pieces)
