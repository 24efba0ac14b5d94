"""The dates that LMSs write. `strptime` would depend on the locale, and reads `105 PM` as five past ten."""

import re
from datetime import datetime

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3], name[:4])
}
_IN_WORDS = re.compile(
    r"(?:[a-z]{3,9}, )?(?:(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<month_last>[a-z]{3,9})\.?)"
    r",? (?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?::\d\d)? ?(?:(?P<half>[ap])\.?m\.?)?"
)
_IN_DIGITS = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)[t ](?P<minute>\d\d:\d\d)(?P<second>:\d\d)?(?:\.\d{1,9})?"
    r" ?(?:(?P<utc>z|utc)|(?P<hours>[+-]\d\d):?(?P<minutes>\d\d))?"
)


def parse_time(text: str) -> datetime | None:
    """ISO 8601, or an English date with a clock. None for all else, since 9/10/2026 is two different days."""
    text = " ".join(text[:100].lower().split())
    try:
        if found := _IN_DIGITS.fullmatch(text):
            zone = "+00:00" if found["utc"] else f"{found['hours']}:{found['minutes']}" if found["hours"] else ""
            return datetime.fromisoformat(f"{found['date']}T{found['minute']}{found['second'] or ':00'}{zone}")
        if found := _IN_WORDS.fullmatch(text):
            hour = int(found["hour"])
            if found["half"]:
                hour = hour % 12 + 12 * (found["half"] == "p")
            month = _MONTHS.get(found["month"] or found["month_last"], 0)
            day = int(found["day"] or found["day_first"])
            return datetime(int(found["year"]), month, day, hour, int(found["minute"]))
    except ValueError:
        pass
    return None


def show_time(time: datetime) -> str:
    return f"{time.date().isoformat()} {time:%H:%M %z}".strip()
