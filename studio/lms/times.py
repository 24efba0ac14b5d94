"""The times that LMSs and spreadsheets write.

`strptime` would depend on the locale, and reads `105 PM` as five past ten. `dateutil` guesses what is not there.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3], name[:4])
}
_YEAR = r"(?P<year>\d{4}|\d\d)"
_CLOCK = (
    r"(?:,? (?:at )?|t)(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d{1,9})?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?:(?P<utc>z|utc|gmt)?(?:(?P<hours>[+-]\d\d?):?(?P<minutes>\d\d)?)?)"
)
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"(?P<name>[a-z]{{3,9}})\.? (?P<day>\d\d?),? {_YEAR}",
    rf"(?P<day>\d\d?)[ -](?P<name>[a-z]{{3,9}})\.?,?[ -]{_YEAR}",
    rf"(?P<first>\d\d?)[-/.] ?(?P<other>\d\d?)[-/.] ?{_YEAR}",
)
_TIMES = [rf"(?:[a-z]{{3,9}},? )??{date}{_CLOCK}" for date in _DATES]
# A cell that has lost its format shows days since this date.
_SERIAL, _SERIAL_START = r"[4-6]\d{4}[.,]\d{1,15}", datetime(1899, 12, 30)


def _built(parts: dict[str, str], month: int, day: int) -> datetime | None:
    year, hour = int(parts["year"]), int(parts["hour"])
    if parts["half"] and hour <= 12:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    offset = timedelta(hours=abs(int(parts["hours"] or 0)), minutes=int(parts["minutes"] or 0))
    try:
        zone = timezone(-offset if "-" in parts["hours"] else offset) if parts["utc"] or parts["hours"] else None
        clock = (hour, int(parts["minute"]), int(parts["second"] or 0))
        return datetime(year + 2000 * (year < 100), month, day, *clock, tzinfo=zone)
    except ValueError:
        return None


def _readings(text: str) -> tuple[datetime | None, datetime | None]:
    """With the day first, and with the month first. They differ only for a date such as 9/10/2026."""
    text = " ".join(text[:100].lower().split())
    if re.fullmatch(_SERIAL, text):
        time = _SERIAL_START + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        return time, time
    found = next(filter(None, (re.fullmatch(pattern, text) for pattern in _TIMES)), None)
    if found is None:
        return None, None
    parts = found.groupdict("")
    if "first" in parts:
        first, other = int(parts["first"]), int(parts["other"])
        return _built(parts, other, first), _built(parts, first, other)
    sole = _built(parts, _MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["month"]), int(parts["day"]))
    return sole, sole


def parse_time(text: str) -> datetime | None:
    """A date with a clock. None for all else, and for 9/10/2026, which is two different days."""
    times = set(_readings(text)) - {None}
    return times.pop() if len(times) == 1 else None


@dataclass
class TimeColumn:
    """A spreadsheet's column of times. Each is by its line."""

    times: dict[int, datetime] = field(default_factory=dict)
    ambiguous: dict[int, str] = field(default_factory=dict)
    unreadable: dict[int, str] = field(default_factory=dict)


def read_times(cells: Mapping[int, str]) -> TimeColumn:
    """One 21/10 puts the day first all the way down, unless there is a 10/21 too. A blank or `-` is no time."""
    readings = {line: _readings(text) for line, text in cells.items() if any(map(str.isalnum, text))}
    orders = {day_first is None for day_first, month_first in readings.values() if bool(day_first) != bool(month_first)}
    column = TimeColumn()
    for line, (day_first, month_first) in readings.items():
        if day_first and month_first and day_first != month_first:
            if len(orders) == 1:
                column.times[line] = month_first if True in orders else day_first
            else:
                column.ambiguous[line] = cells[line]
        elif time := day_first or month_first:
            column.times[line] = time
        elif cells[line].casefold() != "n/a":
            column.unreadable[line] = cells[line]
    return column


def show_time(time: datetime) -> str:
    return f"{time.date().isoformat()} {time:%H:%M %z}".strip()
