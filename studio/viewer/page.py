"""One self-contained HTML page: no script, nothing fetched, and an anchor for every line of the log."""

from collections.abc import Iterator
from dataclasses import dataclass

from studio.base.html import page_environment
from studio.base.text import plural
from studio.model.session import Session, Span
from studio.viewer.cards import Card, card_of
from studio.viewer.marks import Marks
from studio.viewer.steps import steps_of
from studio.viewer.summary import cautions_of, facts_of
from studio.viewer.wording import place

_MOST_MARKS_LISTED = 12
# A browser cannot lay out 50 MB, so a long log's texts share this many characters, and so do its lines.
_PAGE_CHARACTERS = 4_000_000
_LEAST_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class _Shortener:
    width: int

    def __call__(self, text: str) -> str:
        if len(text) <= self.width:
            return text
        left_out = plural(len(text) - self.width, "character")
        return f"{text[: self.width // 2]} [… {left_out} left out of this page …] {text[-(self.width // 2) :]}"


def _share(count: int) -> _Shortener:
    return _Shortener(max(_LEAST_CHARACTERS, _PAGE_CHARACTERS // max(count, 1)))


def render_page(session: Session, marks: Marks) -> str:
    numbers = {file: index for index, file in enumerate(dict.fromkeys([session.file, *session.lines]))}

    def anchor(file: str, line: int) -> str:
        return f"F{numbers[file]}-L{line}" if numbers.get(file) else f"L{line}"

    steps = [(step, [card_of(event, session, marks) for event in step.events]) for step in steps_of(session)]
    cards = [card for _, step_cards in steps for card in step_cards]
    card_numbers = {id(card): number for number, card in enumerate(cards, 1)}
    event_numbers = {id(event): n for n, event in enumerate((each for step, _ in steps for each in step.events), 1)}
    landmarks = marks.landmarks(session, _MOST_MARKS_LISTED)
    return (
        page_environment("studio.viewer")
        .get_template("session.html")
        .render(
            session=session,
            facts=facts_of(session),
            cautions=cautions_of(session),
            marks=[(mark, where, event_numbers[id(mark.event)]) for mark, where in landmarks],
            missing=marks.missing,
            steps=steps,
            number_of=lambda card: card_numbers[id(card)],
            card_at=_card_at(cards),
            files=_files(session),
            anchor=anchor,
            place=lambda span: place(span, session.file),
            shorten=_share(2 * len(cards)),
        )
    )


def _card_at(cards: list[Card]) -> dict[tuple[str, int], int]:
    """The card that starts at each line, or whose result does, for links from the raw lines back up."""
    found: dict[tuple[str, int], int] = {}
    for number, card in enumerate(cards, 1):
        spans: list[Span] = [card.span, *(part.span for part in card.parts if part.span)]
        for span in spans:
            found.setdefault((span.file, span.line), number)
    return found


def _files(session: Session) -> Iterator[tuple[str, Iterator[str]]]:
    shorten = _share(sum(map(len, session.lines.values())))
    for file, lines in session.lines.items():
        yield file, map(shorten, lines)
