"""The `**Name:** value` lines at the top of a Markdown share."""

import re

_DATE = re.compile(r"(\d{1,4})[/.-] ?(\d{1,2})[/.-] ?(\d{1,4})")


def header_field(head: str, name: str) -> str | None:
    found = re.search(rf"\*\*{name}:\*\* `?([^`\n]{{1,200}})", head)
    return found[1].strip() if found else None


def local_date(written: str | None) -> str | None:
    """As year-month-day where the order of day and month is certain, else as the user's locale wrote it."""
    if not written or not (found := _DATE.match(written)):
        return written
    first, second, third = map(int, found.groups())
    if first > 1000:
        return f"{first}-{second:02}-{third:02}"
    if third > 1000 and (max(first, second) > 12 or first == second):
        return f"{third}-{min(first, second):02}-{max(first, second):02}"
    return found[0]
