"""A document's prose as sentences, each knowing the section that it stands in."""

import html
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from studio.base.text import clip, one_line
from studio.model.verdict import Quote
from studio.submission.documents import Block, Document, Table
from studio.submission.documents.blocks import LIST_MARKER
from studio.writeup.cues import TOPICS, Cues

_PUNCTUATION = str.maketrans("‘’‚′“”„«»″–—−‑\u00a0\u202fİ", '\'\'\'\'""""""----  I', "\u200b\u00ad\ufeff")
_MARKUP = re.compile(
    r"(`[^`]{1,500}`)|\\([!-/:-@\[\]_`{-~])|(<br ?/?>)|\*\*|(?<![\w*])[*_](?=\w)|(?<=[\w.:?])[*_](?![\w*])"
    r"|</?(?:b|i|em|strong|u|p|sub|sup|span|details|summary)>"
)
_SENTENCE_END = re.compile(r"`[^`]{1,500}`|[.!?]\s+| [·•] ")
_ABBREVIATION = re.compile(
    r"(?i)\b(?:(?:e\.g|i\.e|vs|cf|approx|incl|dr|mrs?|prof)\.\s+."
    r"|(?:ll?|lns?|reqs?|v|ver|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.\s+[\d#])$"
)
_BOLD_NUMBER = re.compile(r"^\*\*\d{1,2}[.)] ")
_RUN_IN_HEADING = re.compile(r"(?:\[[ x]\] )?\*\*([^*:.?]{3,40})\*\* (?=[^-:(])")
_QUESTION_OR_ANSWER = re.compile(r"(?i)(q|question) ?\d{0,2}: (?=.{1,300}\?$)|(?:a|answer): (?=\S)")
_LABEL = re.compile(r"\W{0,4}(?:part \w{1,2} ?[-.:] )?([^:`\"]{1,50}?)(?::(?:\s|$)| - |\.$)")
_LEADER = re.compile(r":?(?:\t| ?\.{4,80} ?| ?\.{3} ?(?=\d)| {3,80})")
_OPENING_QUESTION = re.compile(r"^([^.?:`\n]{3,48})\? (?=\S)")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_LATE_DIGIT = re.compile(r"[a-z]{2}(?<!part)(?<!section)(?<!step)\W{1,3}\d")
_QUOTE_WIDTH = 300
_LONGEST_SENTENCE = 1500
_SHORT_PARAGRAPH = 100
_UNMARKED = 7  # The depth of a heading that is only bold, capitals or a line by itself.


def plain(text: str) -> str:
    """Without emphasis, escapes and typographic punctuation. Backticks stay, since they mark a quotation."""
    if "&" in text:
        text = html.unescape(text)
    if "<code>" in text:
        text = text.replace("<code>", "`").replace("</code>", "`")
    if not text.isascii():
        text = text.translate(_PUNCTUATION)
    if "*" in text or "\\" in text or "<" in text or " _" in text or text.startswith("_"):
        text = _MARKUP.sub(lambda found: found[1] or found[2] or ("; " if found[3] else ""), text)
    return text


@dataclass(slots=True, eq=False)
class Passage:
    file: str
    line: int
    text: str
    low: str
    kind: str = "text"
    """A block's kind, or "title" for anything that serves as a heading."""
    paragraph: int = 0
    topics: frozenset[str] = frozenset()

    @property
    def quote(self) -> Quote:
        return Quote(self.file, self.line, clip(self.text, _QUOTE_WIDTH))


def passage(file: str, line: int, raw: str) -> Passage:
    text = one_line(plain(raw))
    return Passage(file, line, text, text.lower())


@lru_cache(maxsize=1024)
def is_blank(low: str, cues: Cues) -> bool:
    """Empty, or only a promise of an answer."""
    if not any(map(str.isalnum, low)):
        return True
    placeholder = cues["words.placeholder"]
    return bool(placeholder.search(low) if len(low) < 70 else placeholder.match(low.lstrip("[(<")))


@lru_cache(maxsize=1024)  # A class shares most of its headings and labels.
def topics_of(low: str, cues: Cues) -> frozenset[str]:
    return frozenset(topic for topic in TOPICS if cues[f"sections.{topic}"].search(low))


@lru_cache(maxsize=1024)
def _bare_topics(low: str, cues: Cues) -> frozenset[str]:
    """The topics of a label that is nothing but a section's name."""
    label = low.partition("(")[0]
    name = " ".join(_LETTERS.findall(label))
    if name.count(" ") > 5 or _LATE_DIGIT.search(label):
        return frozenset()
    topics = topics_of(name, cues)
    if topics:
        for key in (*sorted(topics), "trimming"):
            name = cues[f"sections.{key}"].sub("", name)
    return frozenset() if name.strip() else topics


def file_words(path: str) -> str:
    """A file's name as words for cues: `docs/AI_use-v2.md` gives "ai use v2"."""
    return " ".join(re.split(r"[\W_]+", posixpath.splitext(posixpath.basename(path))[0].lower())).strip()


def _sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of line breaks before it."""
    start = breaks = 0
    for found in _SENTENCE_END.finditer(text):
        if found.group()[0] != "`" and not _ABBREVIATION.search(text, max(found.start() - 6, 0), found.end() + 1):
            yield breaks, text[start : found.end()]
            breaks += text.count("\n", start, found.end())
            start = found.end()
    if start < len(text):
        yield breaks, text[start:]


def _in_parts(sentences: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """No one writes a sentence this long, and the work on a sentence grows faster than its length."""
    for breaks, text in sentences:
        yield from ((breaks, text[at : at + _LONGEST_SENTENCE]) for at in range(0, len(text), _LONGEST_SENTENCE))


def _as_labelled_lines(table: Table, paragraph: int) -> Iterator[Block]:
    """A table of details, counts or answers, read as "label: value" lines."""
    rows = table.rows
    if len(rows) == 2 and all(rows[0].cells):
        pairs = [(rows[1].line, list(pair)) for pair in zip(rows[0].cells, rows[1].cells, strict=False)]
        if len(pairs) > 2 or not any(map(str.isdigit, "".join(rows[0].cells))):
            yield from (Block("item", line, ": ".join(pair), paragraph) for line, pair in pairs)
            return
    for row in rows:
        cells = row.cells[1:] if row.cells and row.cells[0].isdigit() else row.cells
        if any(cells):
            yield Block("item", row.line, f"{cells[0].rstrip(':')}: {'; '.join(cells[1:])}", paragraph)


class Outliner:
    """Walks a document, keeping track of the headings above and of any run-in label such as "Decision:"."""

    def __init__(self, document: Document, cues: Cues, given: Collection[str]) -> None:
        """`given` holds the lines of our own templates, which are nobody's answer."""
        self.passages: list[Passage] = []
        self.instructions = 0
        self._document, self._cues, self._given = document, cues, given
        name = file_words(document.file)
        self._headings = [(0, _bare_topics(name, cues) or topics_of(name, cues) & {"prediction"})]
        self._label: frozenset[str] = frozenset()
        self._last: Block | None = None

    def add(self, part: Block | Table) -> None:
        if isinstance(part, Table):
            for block in _as_labelled_lines(part, self._last.paragraph if self._last else 0):
                self.add(block)
            return
        opens_paragraph = self._last is None or self._last.paragraph != part.paragraph
        self._last = part
        if part.kind == "quote" and part.text in self._given:
            return
        marker = LIST_MARKER.match(part.text) if part.kind == "item" else None
        raw = part.text[marker.end() :] if marker else part.text.lstrip("> ") if part.kind == "quote" else part.text
        raw = _BOLD_NUMBER.sub("**", raw)
        if (run_in := _RUN_IN_HEADING.match(raw)) and _bare_topics(run_in[1].lower(), self._cues):
            raw = f"{run_in[1]}: {raw[run_in.end() :]}"
        text = (raw if part.kind == "code" else plain(raw)).strip()
        if part.kind in ("text", "item"):
            if turn := _QUESTION_OR_ANSWER.match(text):
                text = text[turn.end() :]
                if turn[1]:
                    self._heading(part, text, _UNMARKED + 1, topics_of(text.lower(), self._cues))
                    return
            text = _LEADER.sub(": ", text, 1)
            text = _OPENING_QUESTION.sub(r"\1: ", text)
        if part.kind == "heading":
            self._heading(part, text, part.level, topics_of(text.lower(), self._cues))
        elif topics := self._unmarked_heading(part, raw, text.lower(), opens_paragraph):
            self._heading(part, text, _UNMARKED, topics)
        else:
            if opens_paragraph:
                self._end_sections(part, text)
            self._prose(part, text)

    def end_prediction(self) -> None:
        """Many write-ups head the prediction and nothing after it."""
        self._headings = [(level, topics - {"prediction"}) for level, topics in self._headings]
        self._label -= {"prediction"}

    def _end_sections(self, block: Block, text: str) -> None:
        has_content = bool(self.passages) and self.passages[-1].kind != "title"
        predicting = has_content and "prediction" in self.passages[-1].topics - self._headings[0][1]
        if predicting and self._cues["prediction.future"].search(text.lower()):
            return
        runs_on = not self._label.isdisjoint(("prediction", "verification", "revision", "decision"))
        if has_content and block.kind == "text" and (len(text) > _SHORT_PARAGRAPH or not runs_on):
            self._label = frozenset()
        if predicting and self._cues["prediction.hindsight"].search(text.lower()):
            self.end_prediction()

    def _unmarked_heading(self, block: Block, raw: str, low: str, opens_paragraph: bool) -> frozenset[str]:
        if len(low) > 70 or block.kind == "code" or ": " in low.partition("(")[0]:
            return frozenset()
        if opens_paragraph and ((raw.startswith("**") and raw.rstrip(":.").endswith("**")) or raw.isupper()):
            return topics_of(low, self._cues)
        topics = frozenset() if low.endswith(".") else _bare_topics(low, self._cues)
        # "No AI" under a heading about AI is the answer, not a second heading.
        return frozenset() if topics <= self._headings[-1][1] else topics

    def _heading(self, block: Block, text: str, level: int, topics: frozenset[str]) -> None:
        while self._headings[-1][0] >= level:
            self._headings.pop()
        inherited = self._headings[-1][1]
        if level == 1 and not self.passages and not _bare_topics(text.lower(), self._cues):
            topics = frozenset()  # The document's title.
        # An unmarked "Diff" or "Rerun" may be a part of the decision above it.
        kept = inherited & {"decision"} if topics <= {"verification"} else frozenset()
        self._headings.append((level, topics | kept if topics else inherited))
        self._label = frozenset()
        title, _, rest = text.replace(" - ", ": ").partition(": ")
        answered = bool(rest and topics and _bare_topics(title.lower(), self._cues))
        self._emit(block, 0, title if answered else text, "title")
        if answered:
            self._emit(block, 0, rest, "text")

    def _prose(self, block: Block, text: str) -> None:
        for number, (breaks, sentence) in enumerate(
            _in_parts([(0, text)] if block.kind == "code" else _sentences(text))
        ):
            low = one_line(sentence.lower())
            if self._cues["words.instruction"].match(low):
                self.instructions += 1
                self._heading(block, "", _UNMARKED, topics_of(low[:60], self._cues))
                continue
            label = _LABEL.match(low)
            if label and (number == 0 or ":" in label.group()):
                bold = number == 0 and block.text.lower().startswith(
                    (f"**{label[1]}.**", f"**{label[1]}:**", f"**{label[1]}?")
                )
                topics = (topics_of if bold else _bare_topics)(label[1], self._cues)
                if topics and not topics <= self._headings[-1][1] | self._label:
                    self._label = topics
                    if label.end() == len(low):
                        self._emit(block, breaks, sentence, "title")
                        continue
            self._emit(block, breaks, sentence, block.kind)

    def _emit(self, block: Block, breaks: int, sentence: str, kind: str) -> None:
        text = one_line(sentence)
        section = self._headings[-1][1]
        # A label such as "Rerun:" inside a decision or a prediction belongs to that section too.
        whole = section & {"decision", "prediction", "revision"} if self._label <= {"verification", "table"} else ()
        topics = self._label.union(whole) if self._label else section
        if text:
            line = block.line + breaks
            self.passages.append(Passage(self._document.file, line, text, text.lower(), kind, block.paragraph, topics))
