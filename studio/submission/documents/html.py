"""HTML as lines of Markdown, each with the line of the source that it began on."""

from html.parser import HTMLParser

from studio.base.text import one_line
from studio.submission.documents.model import NumberedLine

IMAGE = "![picture]()"
_INLINE = {"b": "**", "strong": "**", "code": "`", "tt": "`", "kbd": "`"}
_OPENERS = {"li": "- ", "blockquote": "> ", "summary": "###### "} | {
    f"h{level}": "#" * level + " " for level in range(1, 7)
}
_BLOCKS = {"p", "div", "pre", "ul", "ol", "br", "dt", "dd", "details", *_OPENERS}
_UNSHOWN = {"script", "style", "title"}


class _Converter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[NumberedLine] = []
        self._pieces: list[str] = []
        self._opener = ""
        self._start = 0
        self._cells: list[str] | None = None
        self._rows = 0
        self._inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("tr", "table"):
            self.end_line()
            self._rows *= tag == "tr"
            self._cells, self._start = ([], self.getpos()[0]) if tag == "tr" else (None, 0)
        elif tag in ("td", "th"):
            self._end_cell()
        elif tag == "img":
            self.handle_data(IMAGE)
        else:
            self._edge(tag)
            self._opener = _OPENERS.get(tag, self._opener)
        self._inside.add(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("tr", "table"):
            self.end_line()
        else:
            self._edge(tag)
        self._inside.discard(tag)
        if self._cells is None and tag in _BLOCKS - {"li", "br"} | {"table"}:
            self.lines.append((self.getpos()[0], ""))

    def handle_data(self, data: str) -> None:
        if self._inside & _UNSHOWN:
            return
        if "pre" in self._inside and self._cells is None:
            self.lines += enumerate(data.split("\n"), self.getpos()[0])
            return
        if not self._start and data.strip():
            self._start = self.getpos()[0] + data[: -len(data.lstrip())].count("\n")
        self._pieces.append(data)

    def _edge(self, tag: str) -> None:
        if tag in _INLINE and "pre" not in self._inside:
            self._pieces.append(_INLINE[tag])
        elif tag in _BLOCKS and self._cells is not None:
            self._pieces.append("\0")
        elif tag in _BLOCKS:
            self.end_line()

    def _end_cell(self) -> None:
        if self._cells is not None:
            paragraphs = map(one_line, "".join(self._pieces).split("\0"))
            self._cells.append("<br>".join(filter(None, paragraphs)).replace("|", "\\|"))
            self._pieces = []

    def end_line(self) -> None:
        if self._cells is not None:
            self._end_cell()
            cells = self._cells[1:]  # What came before the first cell is not one.
            self.lines.append((self._start, f"| {' | '.join(cells)} |"))
            self._rows += 1
            if self._rows == 1:
                self.lines.append((self._start, "|---" * len(cells) + "|"))
        elif self._start:
            # Tabs stay, since they may be all that marks out a table.
            self.lines.append((self._start, self._opener + "".join(self._pieces).replace("\n", " ").strip()))
            self._opener = ""
        self._pieces, self._start, self._cells = [], 0, None


def html_lines(html: str, first_line: int = 1) -> list[NumberedLine]:
    converter = _Converter()
    converter.feed(html.replace("<![", "&lt;!["))  # Older Pythons raise on a marked section that they do not know.
    converter.close()
    converter.end_line()
    return [(number + first_line - 1, text) for number, text in converter.lines]
