"""The dates that a text may mean, however its writer orders and spells them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from studio.writeup.languages import in_digits, month_of

_GAP = r"(?:st|nd|rd|th|er|º)?[\s,./年月년월-]{1,3}(?:(?:of|de|del|the) )?"
_NAME = r"[^\W\d_]{3,12}"
_DATE = re.compile(
    rf"(?<![\w.])(?=(\d{{1,4}}|{_NAME}){_GAP}(\d{{1,2}}|{_NAME}){_GAP}(\d{{1,4}})(?![\d]|\.\d))|(?<!\d)(20\d\d)(\d\d)(\d\d)(?!\d)"
)
_NO_YEAR = rf"(?<![\w.])(?=(\d{{1,2}}|{_NAME}){_GAP}(\d{{1,2}}|{_NAME})(?![\da-z]|\.\d))"
_TIME = re.compile(r" \d\d?(?:(?::\d\d){1,2}(?: ?[ap]m)?| ?[ap]m\b)(?: [a-z]{2,4}(?= \d{4}))?")
_DIGIT = re.compile(r"\d")
_ORDERS = ((0, 1, 2), (2, 1, 0), (2, 0, 1))  # Where the year, the month and the day stand.


def _date(year: str, month: str, day: str) -> date | None:
    """A year such as 2569 or 1405 is of another calendar."""
    number = int(month) if month.isdecimal() else month_of(month)
    if number and year.isdecimal() and day.isdecimal() and re.fullmatch(r"(?:19|20)?\d\d", year):
        with suppress(ValueError):
            return date(int(year) + 2000 * (len(year) == 2), number, int(day))
    return None


def _without_times(text: str) -> str:
    if not text.isascii():  # A number may touch a word of a script without spaces.
        text = re.sub(r"(?<=[^\0-\u0dff])(?<![年月])(?=\d)", " ", unicodedata.normalize("NFKC", in_digits(text)))
    return _TIME.sub("", re.sub(r"[*_`]", " ", text.lower()))


def date_numbers(text: str) -> list[int]:
    """Its numbers in rising order, for a date whose words are not known."""
    return sorted(map(int, re.findall(r"\d{1,8}", _without_times(text))))


def dates_in(text: str, year: int | None = None) -> set[date]:
    """Every reading. `year` is for a text that gives a day and a month alone."""
    if text.isascii() and not _DIGIT.search(text):
        return set()
    low = _without_times(text)
    triples = [[part for part in found.groups() if part] for found in _DATE.finditer(low)]
    readings = {_date(*(parts[index] for index in order)) for parts in triples for order in _ORDERS}
    if year and not any(readings) and not re.search(r"\d{4}", low):
        pairs = [found.groups() for found in re.finditer(_NO_YEAR, low)]
        readings = {_date(str(year), *each) for pair in pairs for each in (pair, pair[::-1])}
    return {each for each in readings if each}
