"""Finds a form's sections in a document: by their headings, else by cues, by their order or by a like heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import product
from operator import itemgetter

from studio.model.form import Form, Section
from studio.model.verdict import Quote
from studio.writeup.cues import has_cue, named_by
from studio.writeup.lines import WrittenLine, is_placeholder, paragraphs, wording, words

_NUMBERING = re.compile(r"^(?:(?:part|section|q|step) ?)?(?:\d{1,2} ?|[ivx]{1,4} |[a-h] )+")
_BOLD_LEAD = re.compile(r"[\W\d]{0,6}?(\*\*|__)(?P<label>.{1,80}?)\1[:.]?\s*(?P<rest>.*)")
_LABEL = re.compile(r"(?P<label>[^:：\t=`]{1,70}?)\s*(?:[:：]|\t| = | -> | → | [–—] )\s*(?P<rest>.*)")
_ASIDE = re.compile(r" \([^()]{1,100}\)$")
_NO_TITLE = re.compile(r"[.,。]$|\]\(|`")
_LONGEST_TITLE = 300
_TITLE_WORDS = 6
_LABEL_WORDS = 4
_NEARLY_THE_SAME = 0.9
_UNMARKED = 7  # The level of a title that is no Markdown heading.
_LEAST_IN_ORDER = 3  # With fewer sections, the same number of headings may well be chance.
_STEM, _ENDING = 5, 3  # Letters. "Checked" and "checking" are one word.
EXACT, SIMILAR, EXACT_LABEL, CUED_LABEL, REWORDED, PROSE = range(6)


@dataclass
class FoundSection:
    section: Section
    start: WrittenLine
    """Its heading, or its first line."""
    rank: int
    lines: list[WrittenLine] = field(default_factory=list)
    titles: list[WrittenLine] = field(default_factory=list)
    """Each line that starts it, as "Decision 1" and "Decision 2" do."""
    may_go_on: bool = False
    """A heading of the student's own follows it."""

    @property
    def exact(self) -> bool:
        """It stands under the form's own heading."""
        return self.rank in (EXACT, EXACT_LABEL)

    @property
    def is_whole(self) -> bool:
        """Its start and its end are sure, so what is not here was not written."""
        return (self.exact or self.start.kind == "heading") and self.rank != REWORDED and not self.may_go_on

    @cached_property
    def written(self) -> list[WrittenLine]:
        return [line for line in self.lines if line.own]

    @cached_property
    def text(self) -> str:
        return "\n".join(line.own for line in self.written)

    @cached_property
    def quotes(self) -> list[Quote]:
        lines = {line.line: line for line in (*self.written[:30], self.start)}
        return [lines[number].quote for number in sorted(lines)]


@lru_cache(maxsize=1024)  # A class's write-ups share the form's lines.
def split_label(text: str) -> tuple[str, str] | None:
    """`Label: the rest`, also with a bold label, a tab or an arrow."""
    found = _BOLD_LEAD.fullmatch(text) or _LABEL.fullmatch(text)
    return (found["label"], found["rest"].lstrip("*_ ")) if found else None


def _unnumbered(said: str) -> str:
    return _NUMBERING.sub("", said + " ", count=1).strip()


@lru_cache(maxsize=1024)
def title_words(text: str) -> str:
    return _unnumbered(wording(text))


def _is_title(line: WrittenLine, is_alone: bool) -> bool:
    """It is set off as people set off a heading. A quoted line may be the handout's question."""
    if line.kind in ("heading", "quote"):
        return True
    text = _ASIDE.sub("", line.text.strip())
    if (bold := _BOLD_LEAD.fullmatch(text)) and not bold["rest"]:
        return True
    set_off = is_alone or text.isupper() or (line.kind == "text" and text.endswith(":"))
    return (
        set_off and len(words(text)) <= _TITLE_WORDS and not (_NO_TITLE.search(text) or split_label(text.rstrip(":")))
    )


@lru_cache(maxsize=4)
def _headings(form: Form) -> dict[str, str]:
    """The id of each section, by the words of its heading."""
    return {title_words(each.heading) or each.heading: each.id for each in form.sections.values()}


@lru_cache(maxsize=1024)
def _mistyped(title: str, form: Form) -> set[str]:
    headings = _headings(form)
    return {headings[each] for each in get_close_matches(title, headings, len(headings) or 1, _NEARLY_THE_SAME)}


def _ranks(line: WrittenLine, is_alone: bool, form: Form) -> dict[str, int]:
    """The ids of the sections that the line could start, and how surely."""
    headings = _headings(form)
    whole = _unnumbered(line.wording) if len(line.text) <= _LONGEST_TITLE else ""
    if whole in headings:
        return {headings[whole]: EXACT}
    labelled = split_label(line.text)
    label = title_words(labelled[0]) if labelled else ""
    if label in headings:
        return {headings[label]: EXACT_LABEL}
    ranks: dict[str, int] = {}
    if label and line.kind != "item":
        longest = 2 * _LABEL_WORDS if _BOLD_LEAD.fullmatch(line.text) else _LABEL_WORDS
        ranks |= dict.fromkeys(named_by(form, "sections", label) if len(label.split()) <= longest else (), CUED_LABEL)
    if whole and (line.own or line.kind != "quote") and _is_title(line, is_alone):
        ranks |= dict.fromkeys(named_by(form, "sections", whole), SIMILAR)
        if line.kind == "heading":
            extended = (name for heading, name in headings.items() if not label and whole.startswith(f"{heading} "))
            ranks |= dict.fromkeys((*extended, *_mistyped(whole, form)), SIMILAR)
    return ranks and {name: ranks[name] for name in form.sections if name in ranks}


def _starts(lines: Sequence[WrittenLine], form: Form) -> dict[int, list[tuple[Section, int]]]:
    """By the index of the line. Of the lines that could start a section, only the surest kind do."""
    opens = ((each[0], len(each)) for each in paragraphs(lines))
    alone = {line for line, size in opens if size == 1 or (line.kind == "text" and len(line.text.split(None, 2)) < 3)}
    ranked = [
        (index, name, rank)
        for index, line in enumerate(lines)
        if line.kind not in ("code", "row")
        for name, rank in _ranks(line, line in alone, form).items()
    ]
    best = {name: rank for _, name, rank in sorted(ranked, key=itemgetter(2), reverse=True)}
    marked = {name for index, name, rank in ranked if rank == EXACT and lines[index].kind == "heading"}
    starts: dict[int, list[tuple[Section, int]]] = {}
    for index, name, rank in ranked:
        # On the form, a label or a short line in an answer is a part of that answer.
        in_an_answer = lines[index].kind != "heading" and (
            name in marked or (2 * len(marked) > len(form.sections) and rank not in (EXACT, EXACT_LABEL))
        )
        if rank == best[name] and not in_an_answer:
            starts.setdefault(index, []).append((form.sections[name], rank))
    return starts


def _in_order(lines: Sequence[WrittenLine], form: Form, starts: dict[int, list[tuple[Section, int]]]) -> None:
    """A translated form has the same number of headings, and those that are recognised are in their places."""
    own = [section for section in form.sections.values() if section.file == form.file]
    levels = [(line.level, index) for index, line in enumerate(lines) if line.level]
    for sections, level in product((own, list(form.sections.values())), sorted(dict(levels))):
        indexes = [index for each, index in levels if each == level]
        if len(indexes) == len(sections) >= _LEAST_IN_ORDER:
            pairs = dict(zip(indexes, sections, strict=True))
            if all(pairs[index] in dict(starts[index]) for index in indexes if index in starts):
                placed = {section for each in starts.values() for section, rank in each if rank <= SIMILAR}
                starts |= {index: [(each, SIMILAR)] for index, each in pairs.items() if each not in placed}


def _is_same_word(one: str, other: str) -> bool:
    stem = max(_STEM, len(one) - _ENDING, len(other) - _ENDING)
    return one[:stem] == other[:stem]


def _rewords(title: str, heading: str) -> bool:
    """It keeps most of the heading, and its longest word: "what went well" is not "what went wrong"."""
    asked, said = heading.split(), title.split()
    kept = [word for word in asked if any(_is_same_word(word, each) for each in said)]
    is_most = 2 * sum(map(len, kept)) > sum(map(len, asked))
    return is_most and max(reversed(asked), key=len) in kept


def _reworded(lines: Sequence[WrittenLine], form: Form, starts: dict[int, list[tuple[Section, int]]]) -> None:
    """Without cues, a title like a section's heading starts that section if it is missing, or carries it on."""
    headings = {heading: name for heading, name in _headings(form).items() if f"sections.{name}" not in form.cues}
    placed = {section.id for each in starts.values() for section, _ in each}
    levels = [line.level for line in lines if line.level]
    # The document's own title stands above every other heading.
    top = levels[0] if len(levels) > 1 and levels[0] < min(levels[1:]) else None
    current, depth = "", _UNMARKED
    for index, line in enumerate(lines if headings else ()):
        level = line.level or _UNMARKED
        if index in starts:
            current, depth = starts[index][0][0].id, level
        elif level <= depth and level != top and line.kind in ("heading", "text", "item") and _is_title(line, False):
            names = [name for heading, name in headings.items() if _rewords(line.wording[:_LONGEST_TITLE], heading)]
            if len(names) == 1 and (names[0] not in placed or (line.level and names[0] == current)):
                starts[index], current, depth = [(form.sections[names[0]], REWORDED)], names[0], level
            elif line.level:
                current, depth = "", _UNMARKED


def _on_first_line(first: WrittenLine, section: Section, rank: int, form: Form) -> Iterator[WrittenLine]:
    """The answer may begin on the line that starts its section: `Decision: accept`."""
    label, rest = split_label(first.text) or ("", "")
    is_heading = first.kind == "heading"
    if label and not is_heading and any(each.id in named_by(form, "fields", label) for each in section.fields):
        yield first
    elif (
        rank != EXACT
        and not is_placeholder(rest)
        and (rank not in (SIMILAR, REWORDED) or not is_heading or section.choices)
    ):
        yield replace(first, text=rest, own=rest, wording=wording(rest), kind="text")


def _end(lines: Sequence[WrittenLine], start: int, ends: set[int]) -> int:
    level = lines[start].level or _UNMARKED
    later = range(start + 1, len(lines))
    return next((index for index in later if index in ends or 0 < lines[index].level <= level), len(lines))


def find_sections(lines: Sequence[WrittenLine], form: Form) -> dict[str, FoundSection]:
    starts = _starts(lines, form)
    _in_order(lines, form, starts)
    _reworded(lines, form, starts)
    found: dict[str, FoundSection] = {}
    ends = set(starts)
    for index, sections in sorted(starts.items()):
        for section, rank in sections:
            part = found.setdefault(section.id, FoundSection(section, lines[index], rank))
            end = _end(lines, index, ends)
            part.titles.append(lines[index])
            part.lines += [*_on_first_line(lines[index], section, rank, form), *lines[index + 1 : end]]
            part.may_go_on = end < len(lines) and end not in ends and bool(lines[end].own)
    taken = {line for part in found.values() if part.rank == EXACT for line in part.lines}
    missing = [each for name, each in form.sections.items() if name not in found and f"paragraphs.{name}" in form.cues]
    for paragraph in paragraphs(line for line in lines if missing and line.is_prose and line not in taken):
        text = " ".join(line.own for line in paragraph)
        for section in (each for each in missing if has_cue(form, f"paragraphs.{each.id}", text)):
            found.setdefault(section.id, FoundSection(section, paragraph[0], PROSE)).lines += paragraph
    return found
