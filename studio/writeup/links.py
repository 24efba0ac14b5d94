"""The links and pictures in a write-up, and the files that they lead to."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import unescape
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from studio.base.text import decode
from studio.facts import Facts
from studio.model.verdict import Quote
from studio.submission.intake.names import tidy, under, without_clutter
from studio.trace.commits.repositories import below

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_ATTRIBUTE = re.compile(r"""(?<![\w-])(href|src)\s*=\s*["']([^"']*)""", re.IGNORECASE)
_DEFINITION = re.compile(r"""(?m)^ {0,3}\[[^^\]][^\]]{0,200}\]:[ \t]*\S*[./]\S+(?:[ \t]+["'(].*)?$""")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]+:|//")


class Link(NamedTuple):
    target: str
    is_picture: bool


@lru_cache(maxsize=4)
def _parser(document: str) -> "tuple[MarkdownIt, dict[str, Any]]":
    from markdown_it import MarkdownIt

    parser = MarkdownIt()
    found: dict[str, Any] = {}
    if "]:" in document:
        parser.parse(document, found)
    # To this parser, a footnote looks like an address.
    return parser, {label: place for label, place in found.get("references", {}).items() if label[:1] != "^"}


def inline_tokens(markdown: str, document: str) -> "list[Token]":
    """Of a paragraph. `document` is the whole text, where a link's address may be given by reference."""
    parser, references = _parser(document)
    text = _DEFINITION.sub("", markdown) if references else markdown
    return parser.parseInline(text, {"references": references})[0].children or []


def html_links(html: str) -> list[Link]:
    found = [] if html.startswith("<!--") else _ATTRIBUTE.findall(html)
    return [Link(unescape(target), attribute.lower() == "src") for attribute, target in found]


def links_in(markdown: str, document: str) -> Iterator[Link]:
    for token in inline_tokens(markdown, document) if "[" in markdown or "<" in markdown else ():
        if token.type == "html_inline":
            yield from html_links(token.content)
        elif target := token.attrGet("href") or token.attrGet("src"):
            yield Link(str(target), token.type == "image")


def linked_path(target: str, file: str, facts: Facts) -> str | None:
    """Where a link in `file` leads in the submission. `None` if it leads out of it, as `../../issues` does."""
    name = unquote(re.split(r"[?#]", target)[0]).replace("\\", "/")
    if not name or _ELSEWHERE.match(name):
        return None
    roots = (facts.history.root if facts.history else facts.project.root, facts.project.root, "")
    root, inner = next((root, inner) for root in roots if (inner := below(file, root)) is not None)
    path = posixpath.normpath(posixpath.join("/root", "" if name[0] == "/" else posixpath.dirname(inner), f"./{name}"))
    inside = below(path, "/root")
    return None if inside is None else under(root, tidy(inside))


def _places(facts: Facts) -> set[str]:
    """Every file and folder."""
    places: set[str] = set()
    for path in (*facts.submission.files, *(each.name for each in facts.submission.skipped)):
        while path and path not in places:
            places.add(path)
            path = path.rpartition("/")[0]
    return places


def documents_of(paragraphs: Sequence[Quote], facts: Facts) -> dict[str, str]:
    """The whole text of each file that they come from."""
    return {file: decode(facts.submission.files.get(file, b"")) for file in {each.file for each in paragraphs}}


def dead_links(paragraphs: Sequence[Quote], facts: Facts) -> Iterator[tuple[Quote, Link]]:
    documents = documents_of(paragraphs, facts)
    for paragraph in paragraphs:
        for link in dict.fromkeys(links_in(paragraph.quote, documents[paragraph.file])):
            path = linked_path(link.target, paragraph.file, facts)
            if path and path not in facts.get(_places) and without_clutter([path]) == [path]:
                yield paragraph, link
