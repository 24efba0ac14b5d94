"""Lines into headings, paragraphs, list items and tables.

This is a scanner of our own because write-ups are only loosely Markdown, and because markdown-it-py's
block pass alone took 2.2 ms on a typical one.
"""

import re

from studio.submission.documents.model import Block, NumberedLine, Table
from studio.submission.documents.tables import is_rule, table_at

LIST_MARKER = re.compile(r"\s{0,40}(?:[-*+•◦▪●–\uf0b7]|\(?(?:\d{1,2}|[a-h])[.)])\s+")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+(?!of )|(?=[A-Z]))(.*)")  # "# of calls" is no heading.
_FENCE = re.compile(r"\s{0,40}(?:```+|~~~+)[^`]*$")
_LABEL = re.compile(r"\s{0,40}(?:\*\*|\w[\w /()'’-]{0,40}(?::(?:\s|$)|\t| = | -> )|(?:\w{1,12} ){1,4}[-–—] )")
_HTML_PAGE = re.compile(r"(?i)\s{0,40}<(?:!doctype html|html)")
_HTML_BLOCK = re.compile(r"(?i) {0,3}<(?:h[1-6]|p|[uo]l|li|div|details|summary)[ >]")
_FULL_LINE = 55  # A shorter line was ended by its writer, not by wrapping.


def parse_lines(physical: list[str]) -> list[Block | Table]:
    lines = _without_html(physical)
    parts: list[Block | Table] = []
    index = paragraph = 0
    fenced = False
    while index < len(lines):
        number, text = lines[index]
        previous = parts[-1] if parts else None
        above = previous if isinstance(previous, Block) and previous.paragraph == paragraph else None
        if not text.strip():
            paragraph += not fenced
        elif _FENCE.match(text):
            fenced = not fenced
        elif is_rule(text):
            if above and above.kind in ("text", "item") and len(above.text) < 80 and text.strip()[:3] in ("===", "---"):
                above.kind, above.level = "heading", 1 if "=" in text else 2
            paragraph += 1
        elif found := table_at(lines, index):
            parts.append(found[0])
            index, paragraph = found[1] - 1, paragraph + 1
        elif fenced:
            parts.append(Block("code", number, text, paragraph))
        elif above and _continues(above, lines[index - 1][1], text):
            above.text += "\n" + text.strip().lstrip("> ")
        else:
            parts.append(_block(number, text, paragraph))
        index += 1
    return parts


def _block(number: int, text: str, paragraph: int) -> Block:
    if heading := _HEADING.match(text):
        return Block("heading", number, heading[2].rstrip("# "), paragraph, len(heading[1]))
    if text.lstrip().startswith(">"):
        return Block("quote", number, text.strip(), paragraph)
    return Block("item" if LIST_MARKER.match(text) else "text", number, text.strip(), paragraph)


def _continues(block: Block, above: str, text: str) -> bool:
    if block.kind in ("heading", "code") or (block.kind == "quote") != text.lstrip().startswith(">"):
        return False
    if _HEADING.match(text) or LIST_MARKER.match(text) or _LABEL.match(text):
        return False
    ended = above.rstrip().endswith((".", "!", "?", ":", "**"))
    in_mid_sentence = above.endswith(",") or (2 * len(above) > _FULL_LINE and text.lstrip()[0].islower())
    return not ended and (len(above) >= _FULL_LINE or in_mid_sentence)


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
