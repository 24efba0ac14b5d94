"""A document as lines, each marked as the template's or the student's."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from operator import add, attrgetter

from studio.base.text import clip, decode
from studio.model.rubric import Rubric
from studio.model.verdict import Quote
from studio.submission.documents import Block, Document, Table
from studio.submission.documents.blocks import unescaped
from studio.writeup.languages import END, START, UNSPACED

BOX = re.compile(r"\[ ?[xXｘＸхХχ✓✔✅✗✘×*√+vVoO○●■]? ?\]|\([ xX*]\)|[☐☑☒✅✔✓]")
_WORD = rf"[{UNSPACED}]|[^\W_{UNSPACED}]+"
_ASCII_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_PLACEHOLDER = re.compile(r"\W*(?:(?:TODO|TBD|TBA|FIXME|XXX|(?i:lorem ipsum))\b.{0,100}|(?i:todo|tbd|tba)\W*)")
_IN_BRACKETS = re.compile(r"[-*\s_]*[\[<][^\d\[\]<>]{4,60}[\]>][*_]*")
_MARK_AS_A_WORD = re.compile(r"\W*[A-Z]+[ -]\w")  # "TODO list", unlike "TODO: list".
_ASIDE = re.compile(r"[(（][^()（）]{0,300}[)）]")
# Soft hyphens, spaces of no width, and the marks that editors put around right-to-left text.
_INVISIBLE = re.compile(r"[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_EMPTY_BOX = re.compile(r"[-*+\s]*(?:\[\s*\]|☐)\s*(?P<choice>.*)")
_SENTENCE_END = re.compile(
    r"([.!?\"”。！？])(?:(?:(?<=[.!?])|(?<=[.!?][\"”]))\s+(?=[^a-z\d])|(?<=[a-z)]{3}[.!?])\s+|(?<=[。！？]))"
)
_ITEM = re.compile(r"[-*+] |\d+[.)] ")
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
    wording: str = ""
    """Of the whole text."""
    may_be_own: bool = False
    """It looks like a note to oneself, so it earns nothing, but it may be an answer."""

    @property
    def quote(self) -> Quote:
        return Quote(self.file, self.line, clip(self.text.strip(), 400))

    @property
    def is_prose(self) -> bool:
        return bool(self.own) and self.kind in ("text", "item", "quote")


def words(text: str) -> list[str]:
    """In a script without spaces, each character."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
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
        quoted = " ".join(line[1:] if line.startswith(">") else "." for line in lines)
        self._advice = f" {wording(quoted)} "
        said = map(words, _SENTENCE_END.split(quoted)[::2])
        self._sentences = [" ".join(each) for each in said if len(each) >= _LONG_ENOUGH_TO_MATCH]
        # An answer may be typed on after a label, a question or a line of guidance.
        prompts = {line for line in lines if line.rstrip("*").endswith((":", "?")) or line.startswith("> ")}
        self._prompts = tuple(sorted(prompts | {line.lstrip("> ") for line in prompts}, key=len, reverse=True))

    def _is_given(self, text: str, said: list[str]) -> bool:
        """Also where an editor has wrapped it anew, or the course has since changed a word or two."""
        if box := _EMPTY_BOX.fullmatch(text):
            return box["choice"] in self._boxes
        joined, is_quoted, is_long = " ".join(said), text.startswith(">"), len(said) >= _LONG_ENOUGH_TO_MATCH
        if joined in self._lines or ((is_quoted or is_long) and f" {joined} " in self._text):
            return True
        is_alike = is_quoted and is_long and any(len(line ^ set(said)) * 3 <= len(line) for line in self._quoted)
        return is_alike and not text.startswith(self._prompts)

    def _without_sentences(self, text: str, said: str) -> str:
        """An answer may be typed before, after or between the sentences of the guidance."""
        for sentence in self._sentences:
            if sentence in said:
                spelled = r"[\W_]{0,8}".join(sentence.split())
                text = re.sub(rf"(?i)`?{START}{spelled}{END}[`*_.:?!。]*", "", text)
        return text

    def is_wrapped(self, above: WrittenLine, line: WrittenLine) -> bool:
        """The line is the last few words of the guidance above it."""
        is_after = not above.own and len(above.text) >= _FULL_LINE
        return is_after and f" {above.wording} {line.wording} " in self._advice

    def mark(self, line: WrittenLine) -> None:
        """Fills in the line's wording, and the student's own part of it."""
        text, said = line.text.strip(), words(line.text)
        line.wording = " ".join(said)
        if not self._is_given(text, said):
            prompt = next(filter(text.startswith, self._prompts)) if text.startswith(self._prompts) else ""
            own = self._without_sentences(text.removeprefix(prompt), line.wording).strip()
            line.own = "" if _IN_BRACKETS.fullmatch(text) or is_placeholder(own) else own
            line.may_be_own = not line.own and bool(_MARK_AS_A_WORD.match(own) or not is_placeholder(own))


_guidance = lru_cache(maxsize=4)(Guidance)


def guidance_of(rubric: Rubric) -> Guidance:
    prose = (
        data for name, data in rubric.task.template.items() if name.lower().endswith(_PROSE) or name == rubric.form.file
    )
    return _guidance(tuple(prose))


def _as_shown(text: str) -> str:
    return unescaped(text if text.isascii() else _INVISIBLE.sub("", text))


def _block_lines(file: str, block: Block) -> Iterator[WrittenLine]:
    for number, text in enumerate(block.text.split("\n"), block.line):
        # To Markdown, an answer typed right under a line of guidance is a part of that quotation.
        kind = "text" if block.kind == "quote" and not text.startswith(">") else block.kind
        yield WrittenLine(file, number, text if kind == "code" else _as_shown(text), kind, block.paragraph, block.level)


def _table_lines(file: str, table: Table) -> Iterator[WrittenLine]:
    """A table of two columns is a list of labels and answers."""
    is_list = all(len(row.cells) <= 2 for row in table.rows)
    for row in table.rows:
        cells = tuple(map(_as_shown, row.cells))
        text, kind = (": ".join(cells), "item") if is_list else (" | ".join(cells), "row")
        yield WrittenLine(file, row.line, text, kind, -table.rows[0].line, 0, cells)


def read_lines(document: Document, guidance: Guidance) -> list[WrittenLine]:
    lines: list[WrittenLine] = []
    for part in document.parts:
        lines += _block_lines(document.file, part) if isinstance(part, Block) else _table_lines(document.file, part)
    for line in lines:
        guidance.mark(line)
    for above, line in pairwise(lines):
        if line.own and guidance.is_wrapped(above, line):
            line.own = ""
    # A box that stands alone was kept when the others were deleted, which is a way to choose.
    boxes = {index for index, line in enumerate(lines) if guidance.has_choices and BOX.search(line.text)}
    for index in boxes:
        if boxes.isdisjoint((index - 1, index + 1)):
            lines[index].own = lines[index].own or lines[index].text
    return lines


def paragraphs(lines: Iterable[WrittenLine]) -> Iterator[list[WrittenLine]]:
    return (list(group) for _, group in groupby(lines, attrgetter("file", "paragraph")))


def _runs_on(above: WrittenLine, line: WrittenLine) -> bool:
    """An editor wrapped the two, which were one line."""
    is_wrapped = len(above.text) >= _FULL_LINE and not above.text.endswith((".", "!", "?", ":", "。"))
    is_same_paragraph = (above.file, above.paragraph) == (line.file, line.paragraph)
    return is_wrapped and is_same_paragraph and not line.cells and not _ITEM.match(line.text)


def sentences(lines: Iterable[WrittenLine]) -> Iterator[Quote]:
    """Of the student's prose and tables, with wrapped lines joined. Each is placed where its run of lines starts."""
    runs: list[list[WrittenLine]] = []
    for line in lines:
        if line.own and line.kind not in ("heading", "code"):
            if runs and _runs_on(runs[-1][-1], line):
                runs[-1].append(line)
            else:
                runs.append([line])
    for run in runs:
        parts = _SENTENCE_END.split(" ".join([line.own for line in run]))
        for text in map(add, parts[::2], [*parts[1::2], ""]):
            for piece in textwrap.wrap(text, _LONGEST_SENTENCE) if len(text) > _LONGEST_SENTENCE else (text,):
                if piece.strip():
                    yield Quote(run[0].file, run[0].line, piece)
