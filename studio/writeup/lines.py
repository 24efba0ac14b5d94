"""A document as lines, each marked as the template's or the student's."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from studio.base.text import clip, decode
from studio.model.rubric import Rubric
from studio.model.verdict import Quote
from studio.submission.documents import Block, Document, Table
from studio.submission.documents.blocks import unescaped
from studio.writeup.languages import UNSPACED

BOX = re.compile(r"\[ ?[xXｘＸхХχ✓✔✅✗✘×*√+vVoO○●■]? ?\]|\([ xX*]\)|[☐☑☒✅✔✓]")
_WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+"
_ASCII_WORD = re.compile("[a-z0-9]+")
_PLACEHOLDER = re.compile(r"\W*(?:(?:TODO|TBD|TBA|FIXME|XXX|(?i:lorem ipsum))\b.{0,100}|(?i:todo|tbd|tba)\W*)")
_IN_BRACKETS = re.compile(r"[-*\s_]*[\[<][^\d\[\]<>]{4,60}[\]>][*_]*")
_ASIDE = re.compile(r"[(（][^()（）]{0,300}[)）]")
# Soft hyphens, spaces of no width, and the marks that editors put around right-to-left text.
_INVISIBLE = re.compile(r"[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_EMPTY_BOX = re.compile(r"[-*+\s]*(?:\[\s*\]|☐)\s*(?P<choice>.*)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?\"”。！？])(?:(?:(?<=[.!?])|(?<=[.!?][\"”]))\s+(?=[^a-z\d])|(?<=[a-z)]{3}[.!?])\s+|(?<=[。！？]))"
)
_LONGEST_SENTENCE = 2000  # Each citation is read against its whole sentence.
_PROSE = (".md", ".markdown", ".txt", ".rst")
_LONG_ENOUGH_TO_MATCH = 5  # Words. A shorter piece of the guidance may well be an answer.
_FULL_LINE = 55  # A shorter line was ended by its writer, not by wrapping.


@dataclass(slots=True, eq=False)
class WrittenLine:
    file: str
    line: int
    text: str
    kind: str
    """A block's kind, or "row" for a row of a table."""
    paragraph: int
    """The rows of one table share a negative number."""
    level: int = 0
    cells: tuple[str, ...] = ()
    own: str = ""
    """What the student wrote of it: not the template's words, nor a placeholder."""

    @property
    def quote(self) -> Quote:
        return Quote(self.file, self.line, clip(self.text.strip(), 400))

    @property
    def is_prose(self) -> bool:
        return bool(self.own) and self.kind in ("text", "item", "quote")


def words(text: str) -> list[str]:
    """In a script without spaces, each character."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return re.findall(_WORD, unicodedata.normalize("NFKC", text).lower())


def wording(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return " ".join(words(text))


def is_placeholder(text: str) -> bool:
    return not any(map(str.isalnum, text)) or _PLACEHOLDER.fullmatch(text.strip()) is not None


def without_asides(text: str) -> str:
    """What stands outside round brackets."""
    return _ASIDE.sub(" ", text)


class Guidance:
    """What the template says, so that none of it is taken for an answer."""

    def __init__(self, templates: Iterable[bytes]) -> None:
        lines = [line.strip() for data in templates for line in decode(data).split("\n") if line.strip()]
        self._boxes = {box["choice"] for line in lines if (box := _EMPTY_BOX.fullmatch(line))}
        self._lines = {wording(line) for line in lines if not _EMPTY_BOX.fullmatch(line)}
        self.has_choices = len(self._boxes) > 1
        self._text = f" {wording(' '.join(lines))} "
        self._quoted = [set(words(line)) for line in lines if line.startswith(">")]
        self._prompts = sorted({line for line in lines if line.rstrip("*").endswith((":", "?"))}, key=len, reverse=True)

    def _is_given(self, text: str) -> bool:
        """Also where an editor has wrapped it anew, or the course has since changed a word or two."""
        if box := _EMPTY_BOX.fullmatch(text):
            return box["choice"] in self._boxes
        said = words(text)
        if (joined := " ".join(said)) in self._lines:
            return True
        if text.startswith(">") and f" {joined} " in self._text:
            return True
        reworded = text.startswith(">") and any(len(line ^ set(said)) * 3 <= len(line) for line in self._quoted)
        return len(said) >= _LONG_ENOUGH_TO_MATCH and (reworded or f" {joined} " in self._text)

    def own_part(self, text: str) -> str:
        text = text.strip()
        # A whole line in brackets is a note to oneself. After a label, it may well be the answer.
        if self._is_given(text) or _IN_BRACKETS.fullmatch(text):
            return ""
        own = text.removeprefix(next((prompt for prompt in self._prompts if text.startswith(prompt)), "")).strip()
        return "" if is_placeholder(own) else own


_guidance = lru_cache(maxsize=4)(Guidance)


def guidance_of(rubric: Rubric) -> Guidance:
    prose = (
        data for name, data in rubric.task.template.items() if name.lower().endswith(_PROSE) or name == rubric.form.file
    )
    return _guidance(tuple(prose))


def _as_shown(text: str) -> str:
    return unescaped(text if text.isascii() else _INVISIBLE.sub("", text))


def _block_lines(file: str, block: Block, guidance: Guidance) -> Iterator[WrittenLine]:
    for number, text in enumerate(block.text.split("\n"), block.line):
        # To Markdown, an answer typed right under a line of guidance is a part of that quotation.
        kind = "text" if block.kind == "quote" and not text.startswith(">") else block.kind
        text = text if kind == "code" else _as_shown(text)
        yield WrittenLine(file, number, text, kind, block.paragraph, block.level, own=guidance.own_part(text))


def _table_lines(file: str, table: Table, guidance: Guidance) -> Iterator[WrittenLine]:
    """A table of two columns is a list of labels and answers."""
    is_list = max((len(row.cells) for row in table.rows), default=0) <= 2
    for row in table.rows:
        cells = tuple(map(_as_shown, row.cells))
        text, kind = (": ".join(cells), "item") if is_list else (" | ".join(cells), "row")
        yield WrittenLine(file, row.line, text, kind, -table.rows[0].line, 0, cells, guidance.own_part(text))


def read_lines(document: Document, guidance: Guidance) -> list[WrittenLine]:
    lines: list[WrittenLine] = []
    for part in document.parts:
        if isinstance(part, Block):
            lines += _block_lines(document.file, part, guidance)
        else:
            lines += _table_lines(document.file, part, guidance)
    # A box that stands alone was kept when the others were deleted, which is a way to choose.
    boxes = {index for index, line in enumerate(lines) if guidance.has_choices and BOX.search(line.text)}
    for index in boxes:
        if boxes.isdisjoint((index - 1, index + 1)):
            lines[index].own = lines[index].own or lines[index].text
    return lines


def paragraphs(lines: Iterable[WrittenLine]) -> Iterator[list[WrittenLine]]:
    return (list(group) for _, group in groupby(lines, lambda line: (line.file, line.paragraph)))


def sentences(lines: Iterable[WrittenLine]) -> Iterator[Quote]:
    """Of the student's prose and tables, with wrapped lines joined. Each is placed where its run of lines starts."""
    for paragraph in paragraphs(line for line in lines if line.is_prose or (line.own and line.kind == "row")):
        runs: list[list[WrittenLine]] = []
        for line in paragraph:
            above = runs[-1][-1].text if runs else ""
            is_wrapped = len(above) >= _FULL_LINE and not above.endswith((".", "!", "?", ":", "。"))
            if is_wrapped and not line.cells and not re.match(r"[-*+] |\d+[.)] ", line.text):
                runs[-1].append(line)
            else:
                runs.append([line])
        for run in runs:
            text = " ".join(line.own for line in run)
            pieces = _SENTENCE_END.split(text)
            if len(text) > _LONGEST_SENTENCE:
                pieces = [piece for each in pieces for piece in textwrap.wrap(each, _LONGEST_SENTENCE)]
            yield from (Quote(run[0].file, run[0].line, each) for each in pieces if each.strip())
