"""A write-up, read: its sentences and its dissection table, from one file or several."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from studio.base.text import first_line
from studio.model.verdict import Quote
from studio.submission.documents import Document, Table
from studio.writeup.cues import Cues
from studio.writeup.passages import Outliner, Passage, is_blank
from studio.writeup.rows import Dissection, Entry, from_lists, from_table

_EMPTY_LABEL = re.compile(r"[^:]{1,60}:\s?(.{0,70})")


@dataclass(eq=False)
class Report:
    documents: list[Document]
    cues: Cues
    passages: list[Passage] = field(default_factory=list)
    """Everything outside the dissection table, headings included, without the assignment's own words."""
    tables: list[Dissection] = field(default_factory=list)
    other_tables: list[Quote] = field(default_factory=list)
    """Wide tables whose columns were not recognised."""
    instructions: int = 0
    """How many of the assignment's own sentences it repeats."""

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for table in self.tables for entry in table.entries]

    @cached_property
    def answers(self) -> list[Passage]:
        """The passages that say something: no headings, bare labels or placeholders."""
        return [sentence for sentence in self.passages if sentence.kind != "title" and not self._is_empty(sentence.low)]

    @cached_property
    def topics(self) -> frozenset[str]:
        """The sections that hold an answer."""
        named = frozenset().union(*(sentence.topics for sentence in self.answers))
        return named | {"table"} if self.entries else named

    def _is_empty(self, low: str) -> bool:
        labelled = _EMPTY_LABEL.fullmatch(low)
        return is_blank(low, self.cues) or (labelled is not None and is_blank(labelled[1], self.cues))

    def section(self, topic: str) -> list[Passage]:
        return [sentence for sentence in self.answers if topic in sentence.topics]

    def outside(self, *topics: str) -> list[Passage]:
        """The answers that are neither in these sections nor a prediction."""
        return [s for s in self.answers if s.topics.isdisjoint(topics) and s not in self.foretelling]

    @cached_property
    def foretelling(self) -> set[Passage]:
        """The prediction's passages, less any that report on the session: its section may have no clear end."""
        cues, section = self.cues, (sentence for sentence in self.passages if "prediction" in sentence.topics)
        return {
            sentence
            for sentence in section
            if cues["prediction.future"].search(sentence.low)
            or not any(cues[f"prediction.{cue}"].search(sentence.low) for cue in ("hindsight", "reporting"))
        }

    @cached_property
    def paragraphs(self) -> list[list[Passage]]:
        return [list(group) for _, group in groupby(self.answers, lambda s: (s.file, s.paragraph))]

    def paragraph_from(self, first: Passage) -> list[Passage]:
        """This passage and the rest of its paragraph."""
        return [
            sentence
            for sentence in self.answers
            if (sentence.file, sentence.paragraph) == (first.file, first.paragraph) and sentence.line >= first.line
        ]

    def place_for(self, topic: str) -> Quote:
        """Where to point when a part is missing: at its empty heading, else at the top of the file."""
        heading = next((sentence for sentence in self.passages if topic in sentence.topics), None)
        if heading:
            return heading.quote
        document = self.documents[0]
        line, text = first_line(document.lines)
        return Quote(document.file, line, text.strip()[:200])

    def __add__(self, other: "Report") -> "Report":
        return Report(
            self.documents + other.documents,
            self.cues,
            self.passages + other.passages,
            self.tables + other.tables,
            self.other_tables + other.other_tables,
            self.instructions + other.instructions,
        )


def read_report(document: Document, cues: Cues, given: frozenset[str]) -> Report:
    report, outliner = Report([document], cues), Outliner(document, cues, given)
    for part in document.parts:
        if isinstance(part, Table) and (dissection := from_table(document.file, part, cues)):
            report.tables.append(dissection)
            outliner.end_prediction()
        elif isinstance(part, Table) and len(part.rows) > 2 and len(part.rows[0].cells) > 4:
            report.other_tables.append(Quote(document.file, part.rows[0].line, " | ".join(part.rows[0].cells)[:300]))
        else:
            outliner.add(part)
    report.passages, report.instructions = outliner.passages, outliner.instructions
    if not any(table.entries for table in report.tables):
        listed, report.passages = from_lists(report.passages, cues)
        report.tables = [listed] if listed else report.tables
    return report
