"""The answers to a section's fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from studio.model.form import Field, Form, Section
from studio.model.verdict import Quote
from studio.writeup.choices import STRUCK_OUT
from studio.writeup.citations import find_citations
from studio.writeup.cues import named_by
from studio.writeup.lines import BOX, WrittenLine, is_placeholder
from studio.writeup.sections import REWORDED, FoundSection, split_label, title_words

_NUMBERED = re.compile(r"\(?\d[.)] ?(?P<rest>.*)")
_LABEL_WORDS = 7


@dataclass
class FieldAnswer:
    asked: Field
    lines: list[WrittenLine]
    """The label's first."""
    exact: bool
    """It has the form's own label."""
    text: str
    """At first, what follows the label."""

    def __post_init__(self) -> None:
        rest, self.text = self.text, ""
        self.add(self.lines[0], rest)

    @property
    def quotes(self) -> list[Quote]:
        return [line.quote for line in self.lines]

    def add(self, line: WrittenLine, text: str) -> None:
        # A choice or a fact that is struck out is taken back. In free text, it shows what was revised.
        text = (STRUCK_OUT.sub("", text) if self.asked.choices or self.asked.equals else text).strip()
        self.exact &= not (is_placeholder(text) and "~~" in line.text)  # To strike one choice out may pick the other.
        is_the_templates = not line.own and text.startswith(("[", "<")) and not BOX.match(text)
        if not (is_placeholder(text) or is_the_templates) or re.search("[✓✔✅✗✘❌]", text):
            self.text += f"\n{text}" if self.text else text
            self.lines += [line] if line is not self.lines[0] else []


@lru_cache(maxsize=64)
def _label_pattern(label: str) -> re.Pattern[str]:
    spelled = r"[\W_]{1,4}".join(map(re.escape, re.findall(r"\w+", label)))
    end = r"(?: ?\([^)]{0,60}\))?[*_]{0,2}(?:\s*(?:[:：=?\t]|[-–—]>? |→)|\s*$)[*_]{0,2}"
    return re.compile(rf"[\W\d_]{{0,8}}(?i:{spelled}){end}")


def _labels(lines: Sequence[WrittenLine], section: Section, form: Form) -> dict[int, FieldAnswer]:
    """By the index of the line. The form's own labels are looked for first, then cues."""
    starts: dict[int, FieldAnswer] = {}
    left = list(section.fields)
    usable = [(index, line) for index, line in enumerate(lines) if line.kind != "row"]
    for index, line in usable:
        for each in left:
            if found := _label_pattern(each.label).match(line.text):
                starts[index] = FieldAnswer(each, [line], True, line.text[found.end() :])
                left.remove(each)
                break
    for index, line in usable if left else ():
        labelled = split_label(line.text) or ((line.text, "") if line.level > 2 else None)
        if index not in starts and line.kind != "code" and labelled:
            label = title_words(labelled[0])
            is_short = len(label.split()) <= _LABEL_WORDS
            named = [each for each in left if is_short and each.id in named_by(form, "fields", label)]
            if len(named) == 1 and not find_citations(labelled[0]):
                starts[index] = FieldAnswer(named[0], [line], False, labelled[1])
                left.remove(named[0])
    return starts


def _by_order(found: FoundSection, starts: dict[int, FieldAnswer]) -> None:
    """Translated labels, or numbers alone: there are as many items as fields, and known ones are in their places."""
    given = []
    for index, line in enumerate(found.lines):
        if line.kind in ("item", "text") and (labelled := split_label(line.text)):
            given.append((index, labelled[1]))
        elif numbered := _NUMBERED.fullmatch(line.text):
            given.append((index, numbered["rest"]))
    if len(given) == len(found.section.fields) and set(starts) <= {index for index, _ in given}:
        pairs = list(zip(given, found.section.fields, strict=True))
        if all(starts[index].asked == each for (index, _), each in pairs if index in starts):
            for (index, rest), each in pairs:
                starts.setdefault(index, FieldAnswer(each, [found.lines[index]], False, rest))


def _loose_text(lines: Sequence[WrittenLine], labels: list[int]) -> set[int]:
    """The numbers of the student's lines before the first label and after the last, other than boxes."""
    around = (*lines[: labels[0]], *lines[labels[-1] + 1 :])
    return {line.line for line in around if line.own and not BOX.search(line.text)}


def read_fields(
    section: Section, found: FoundSection | None, everything: Sequence[WrittenLine], form: Form
) -> dict[str, FieldAnswer]:
    """Those that have a label. Without the section, a label anywhere will do, and takes only its own line."""
    if found and found.rank == REWORDED and not _labels(found.lines, section, form):
        found = None
    lines = found.lines if found else everything
    starts = _labels(lines, section, form)
    if found and len(starts) < len(section.fields):
        _by_order(found, starts)
    answers: dict[str, FieldAnswer] = {}
    current = None
    for index, line in enumerate(lines):
        if index in starts:
            current = answers[starts[index].asked.id] = starts[index]
            current.exact &= found is not None
        elif current and found and line.own and line.kind != "row":
            current.add(line, line.own)
    if found and len(answers) > 1 and (loose := _loose_text(lines, sorted(starts))):
        # The labels may have been left as they were, and all of them answered in a paragraph.
        if all(answer.lines[-1].line in loose for answer in answers.values() if answer.text):
            return {}
        for answer in answers.values():
            answer.exact &= bool(answer.text)
    return answers
