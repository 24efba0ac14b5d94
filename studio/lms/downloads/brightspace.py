"""Brightspace: `<user id>-<assignment id> - <name> - <date>` for each attempt, as a folder or a file's prefix."""

import re
from collections import defaultdict
from collections.abc import Collection

from studio.lms.aliases import LABEL, USERNAME
from studio.lms.downloads.download import Download
from studio.lms.times import parse_time
from studio.lms.tree import Node
from studio.model.submission import Entry

_IDS = re.compile(r"(?P<user>[0-9]{1,20})-(?P<assignment>[0-9]{1,20})")
_YEAR = re.compile(r"(?<!\w)20[0-9]{2}(?![0-9]).*[0-9]|[0-9].*(?<!\w)20[0-9]{2}(?![0-9])")
_SEPARATOR = " - "


def _is_date(field: str) -> bool:
    """In any language: a year and another number."""
    return _YEAR.search(field[:60]) is not None


def read(nodes: list[Node], known_ids: Collection[str]) -> Download:
    download = Download()
    attempts: dict[str, dict[str, Entry]] = defaultdict(dict)
    assignments = set()
    for node in nodes:
        fields = node.name.split(_SEPARATOR)
        ids = _IDS.fullmatch(fields[0])
        place = next((place for place in range(2, len(fields)) if _is_date(fields[place])), None)
        if ids is None or place is None:
            if node.name != "index.html":
                download.strays.append(node)
            continue
        assignments.add(ids["assignment"])
        user, date = ids["user"], fields[place]
        attempt = attempts[user].setdefault(date, _attempt(user, fields[1:place], date))
        name = _SEPARATOR.join(fields[place + 1 :])
        if name or not node.is_folder:
            attempt.parts += node.parts(name)
        else:
            # File by file, so that a partial attempt can be told from a full one.
            attempt.parts += [part for child in node.children() for part in child.parts(child.name)]
    for by_date in attempts.values():
        download.add_latest(list(by_date.values()))
    if len(assignments) > 1:
        download.notes.append(f"The download mixes assignments {', '.join(sorted(assignments))}.")
    return download


def _attempt(user: str, who: list[str], date: str) -> Entry:
    aliases = {}
    # Some sites put a username or a student number first.
    if len(who) > 1 and " " not in who[0] and not who[0].istitle():
        aliases[USERNAME], *who = who
    aliases[LABEL] = _SEPARATOR.join(who)
    return Entry(user, aliases[LABEL], [], parse_time(date), aliases=aliases)
