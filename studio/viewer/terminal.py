"""The overview as plain text. It is all words and indentation, with no drawing, so a screen reader can follow it."""

from collections.abc import Iterator
from itertools import groupby

from studio.base.text import clip, first_few, one_line, plural
from studio.model.session import Session
from studio.viewer.cards import Card, CardPart, card_of
from studio.viewer.marks import Marks
from studio.viewer.steps import steps_of
from studio.viewer.summary import cautions_of, facts_of
from studio.viewer.wording import place

_FIRST_ROWS, _LAST_ROWS = 6, 8
_OUTPUT_WIDTH, _PROSE_WIDTH = 200, 1_200
_MOST_LISTED = 8

Section = tuple[str, list[str]]
"""A heading and its rows."""


def overview(session: Session, marks: Marks) -> Iterator[Section]:
    yield session.file, [*_facts(session)]
    if cautions := cautions_of(session):
        yield "Take care", [f"  {caution}" for caution in cautions]
    found = [f"{mark.label.capitalize()}: {where}" for mark, where in marks.landmarks(session, _MOST_LISTED)]
    if found or marks.missing:
        yield "The task", [f"  {row}" for row in (*found, *marks.missing)]
    for step in steps_of(session):
        rows = [*_step_rows([card_of(event, session, marks) for event in step.events], session.file)]
        yield step.title, rows + [f"  {step.ending}."] * bool(step.ending)


def _facts(session: Session) -> Iterator[str]:
    for fact in facts_of(session):
        places = ", ".join(place(span, session.file) for span in fact.spans)
        yield f"  {fact.name}: {fact.value}" + (f" ({places})" if places else "")


def _step_rows(cards: list[Card], file: str) -> Iterator[str]:
    for (in_background, _, _), group in groupby(cards, lambda card: (card.in_background, card.title, card.subagent)):
        alike = list(group)
        if not in_background:
            yield from (row for card in alike for row in card_rows(card, file, whole=False))
        elif len(alike) == 1:
            yield f"{_heading(alike[0], file)}: {clip(one_line(alike[0].parts[0].text[:400]), 70)}"
        else:
            places = [*dict.fromkeys(place(card.span, file) for card in alike)]
            listed = first_few(places, _MOST_LISTED)
            yield f"{_indent(alike[0])}{alike[0].title}, {plural(len(alike), 'time')}: {listed}"


def _indent(card: Card) -> str:
    return "    " if card.subagent else "  "


def _heading(card: Card, file: str) -> str:
    details = [card.title, place(card.span, file), card.id and f"id {card.id}", card.subagent and "in a subagent"]
    return _indent(card) + ", ".join(filter(None, details)) + "".join(f" [{mark.label}]" for mark in card.marks)


def card_rows(card: Card, file: str, *, whole: bool) -> Iterator[str]:
    yield _heading(card, file)
    margin = _indent(card) + "  "
    for part in card.parts:
        if part.label:
            where = f", {place(part.span, file)}" if part.span else ""
            yield f"{margin}{part.label}{where}" + (f": {part.outcome}" if part.outcome else "")
        rows = part.text.strip("\n").rstrip().split("\n") if part.text.strip() else []
        for index, row in enumerate(rows if whole else _excerpt(rows, part)):
            lead = ("  " if index else "$ ") if part.look == "command" else "  " if part.label else ""
            yield f"{margin}{lead}{row}".rstrip()


def _excerpt(rows: list[str], part: CardPart) -> list[str]:
    """Both ends, since an error comes last."""
    if (hidden := len(rows) - _FIRST_ROWS - _LAST_ROWS) > 1:
        rows = [*rows[:_FIRST_ROWS], f"({plural(hidden, 'more line')})", *rows[-_LAST_ROWS:]]
    return [clip(row, _OUTPUT_WIDTH if part.look in ("output", "diff") else _PROSE_WIDTH) for row in rows]
