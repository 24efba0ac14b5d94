"""A write-up in the shape in which a marker reads it: each passage with the verdicts and evidence that concern it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from studio.base.text import printable, split_lines
from studio.model.results import CriterionResult, DocumentText, FindingData, Materials
from studio.review.hiding import HIDDEN
from studio.submission.documents import Block, Table
from studio.submission.documents.blocks import parse_lines

_LONGEST_STYLED = 5_000
_WRAPPED_LINE_END = re.compile(r"(?<=[^\n]{60}[^\n.:|])\n")
_BULLET = re.compile(r"^\s*[-*+] +")
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


@dataclass
class Passage:
    """A block of a write-up, or one row of a table as labelled cells."""

    line: int
    end: int
    kind: str
    text: str
    cells: list[tuple[str, str]] = field(default_factory=list)
    about: list[str] = field(default_factory=list)
    """The criteria that rest on it."""
    ends: list[str] = field(default_factory=list)
    """The criteria whose longest stretch of passages ends here. The sheet puts their verdicts after it."""
    findings: list[FindingData] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    """As `data:` addresses."""


def lines_about(criterion: CriterionResult, materials: Materials) -> dict[str, set[int]]:
    """By file, the lines of the write-up that a criterion is about. Empty for a person's view of all of it."""
    sections = materials.get("sections", [])
    chosen = [each for each in sections if each["id"] == criterion.get("section")]
    quotes = [each["claim"] for each in criterion["findings"]]
    # Where its section was not found, a verdict only quotes the write-up's opening.
    is_lost = criterion.get("section") and not chosen and criterion["status"] != "met"
    if criterion.get("check") != "human" and not is_lost:
        quotes += criterion["evidence"]
    places = [(each["file"], each["line"]) for each in quotes]
    places += [(each["file"], line) for each in chosen for line in each["lines"]]
    files = {document["file"] for document in materials["documents"]}
    lines: dict[str, set[int]] = {}
    for file, line in places:
        if line and file in files:
            lines.setdefault(file, set()).add(line)
    return lines


def _table_passages(table: Table) -> Iterator[Passage]:
    """Seven columns do not fit half a screen, so each row stands as a list."""
    header, *rows = table.rows
    if not rows:
        yield Passage(header.line, header.line, "text", " | ".join(header.cells))
    for row in rows:
        labels = header.cells + [""] * (len(row.cells) - len(header.cells))
        yield Passage(row.line, row.line, "row", " ".join(row.cells), list(zip(labels, row.cells, strict=False)))


def _block_passage(block: Block) -> Passage:
    text = block.text.lstrip("# ") if block.kind == "heading" else block.text
    shown = text if block.kind == "code" else _BULLET.sub("• ", _WRAPPED_LINE_END.sub(" ", text))
    return Passage(block.line, block.line + text.count("\n"), block.kind, shown)


def _plain_passages(document: DocumentText) -> list[Passage]:
    passages: list[Passage] = []
    for part in parse_lines(split_lines(document["text"])):
        if not isinstance(part, Block):
            passages += _table_passages(part) if part.rows else ()
        elif part.kind == "code" and passages and (passages[-1].kind, passages[-1].end + 1) == ("code", part.line):
            passages[-1].text, passages[-1].end = f"{passages[-1].text}\n{part.text}", _block_passage(part).end
        else:
            passages.append(_block_passage(part))
    return passages


def _place_pictures(found: list[Passage], materials: Materials) -> None:
    """Each goes after the passage that names its file, or else at the end."""
    for source, picture in materials.get("pictures", {}).items():
        if picture["type"] in _PICTURE_TYPES and found:
            naming = (each for each in found if source in each.text or unquote(source) in each.text)
            blacked_out = (each for each in found if "![" in each.text and HIDDEN in each.text and not each.pictures)
            place = next(naming, None) or next(blacked_out, found[-1])
            place.pictures.append(f"data:{picture['type']};base64,{picture['data']}")


def _mark_ends(passages: list[Passage]) -> None:
    for name in dict.fromkeys(name for passage in passages for name in passage.about):
        stretches = groupby(passages, key=lambda passage: name in passage.about)
        max((list(stretch) for is_about, stretch in stretches if is_about), key=len)[-1].ends.append(name)


def read_documents(materials: Materials, criteria: Iterable[CriterionResult]) -> dict[str, list[Passage]]:
    documents = {document["file"]: _plain_passages(document) for document in materials["documents"]}
    at = {
        (file, line): each
        for file, found in documents.items()
        for each in found
        for line in range(each.line, each.end + 1)
    }
    for criterion in criteria:
        about = ((file, line) for file, lines in lines_about(criterion, materials).items() for line in lines)
        for passage in (at[place] for place in about if place in at):
            passage.about += [] if criterion["id"] in passage.about else [criterion["id"]]
        for finding in criterion["findings"]:
            home = at.get((finding["claim"]["file"], finding["claim"]["line"] or 0))
            if home and finding not in home.findings:
                home.findings.append(finding)
    passages = [each for found in documents.values() for each in found]
    _mark_ends(passages)
    _place_pictures(passages, materials)
    return documents


@cache
def _inline_markdown() -> MarkdownIt:
    markdown = MarkdownIt("zero").enable(["backticks", "emphasis", "link", "image"])
    rules: dict[str, Callable[[Token], str]] = {
        "link_open": lambda token: Markup('<span class="address" title="{}">').format(token.attrs["href"]),
        "link_close": lambda _: "</span>",
        "image": lambda token: Markup('<span class="address" title="{}">Picture: {}</span>').format(
            token.attrs["src"], token.content or token.attrs["src"]
        ),
    }
    for name, rule in rules.items():
        markdown.add_render_rule(name, lambda _, tokens, at, *__, rule=rule: str(rule(tokens[at])))
    return markdown


def styled(text: str) -> Markup:
    """Code and emphasis. A link or an image only names its address, and HTML stays as the student typed it."""
    if len(text) > _LONGEST_STYLED:
        return Markup.escape(printable(text))
    return Markup(_inline_markdown().renderInline(printable(text)))
