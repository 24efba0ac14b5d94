"""Canvas: one flat folder of `<name>[_LATE]_<user id>_<attachment id>_<original name>`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from studio.lms.aliases import ATTACHMENT, LABEL
from studio.lms.downloads.download import Download
from studio.lms.tree import Node
from studio.model.submission import Entry

_NUMBER = re.compile(r"[0-9]{1,20}")
_ANONYMOUS = re.compile(r"(?P<late>(?i:late)_)?anon_(?P<user>[A-Za-z0-9]{5})_(?:[0-9]{1,20}_|(?=(?:text|link)\.html$))")
_TYPED_IN = ("text.html", "link.html")
# Added when the name is already in the student's Canvas folder: -1 to -7, then a random UUID.
# Agents put UUIDs in their logs' names too, and write-ups cite those names, so most endings keep theirs.
_RENAMED = re.compile(
    r"(?<=.)-(?:[1-7](?=(?:\.[A-Za-z0-9]{1,8}){1,2}$)|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.(?:py|txt)$))"
)


@dataclass(frozen=True)
class _Reading:
    """One way to split a file's name."""

    label: str
    late: bool
    user: str
    attachment: str | None
    original: str


def _readings(name: str) -> list[_Reading]:
    """More than one if a group's name ends in a number, or the original name starts with one."""
    if found := _ANONYMOUS.match(name):
        return [_Reading("anonymous", bool(found["late"]), found["user"], None, name[found.end() :] or name)]
    fields, readings = name.split("_", 30), []
    for place in range(1, len(fields) - 1):
        late = place > 1 and fields[place - 1].lower() == "late"
        label, user, following = "_".join(fields[: place - late]), fields[place], fields[place + 1]
        if not _NUMBER.fullmatch(user) or label != label.lower() or re.search(r"[ .-]", label):
            continue
        if following in _TYPED_IN:
            readings.append(_Reading(label, late, user, None, following))
        elif _NUMBER.fullmatch(following) and (original := "_".join(fields[place + 2 :])):
            readings.append(_Reading(label, late, user, following, original))
        # Further in, the student chose the words, and could spell out someone else's id.
        if readings and readings[0].label != label:
            break
    return readings


def _likeliest(readings: list[_Reading], known_ids: Collection[str], uses: Counter[str]) -> _Reading:
    """An attachment id belongs to one file, and a team's number is shorter than a user id."""
    return max(
        readings,
        key=lambda reading: (
            reading.user in known_ids,
            reading.attachment is None or uses[f"{reading.user}_{reading.attachment}"] == 1,
            len(reading.user) > 2,
        ),
    )


def read(nodes: list[Node], known_ids: Collection[str]) -> Download:
    options = {node: _readings(node.name) for node in nodes}
    # An archive that was unpacked beside itself repeats its ids, so folders are not counted.
    uses = Counter(
        f"{reading.user}_{reading.attachment}" for node in nodes if not node.is_folder for reading in options[node]
    )
    download = Download(strays=[node for node in nodes if not options[node]])
    by_user: dict[str, dict[Node, _Reading]] = defaultdict(dict)
    for node, readings in options.items():
        if readings:
            reading = _likeliest(readings, known_ids, uses)
            by_user[reading.user][node] = reading
    if _plausible(by_user, known_ids):
        download.entries = [_entry(user, files) for user, files in by_user.items()]
    return download


def _plausible(by_user: dict[str, dict[Node, _Reading]], known_ids: Collection[str]) -> bool:
    """`ann_2026_10_a1.zip` and `hw_1_20417_ann.zip` fit the pattern too, and would merge a class into one student."""
    shared = sum(len({reading.label for reading in files.values()}) > 1 for files in by_user.values())
    if 2 * shared >= len(by_user) or all(node.is_folder for files in by_user.values() for node in files):
        return False
    if len(by_user) > 1 or any(user in known_ids for user in by_user):
        return True
    (files,) = by_user.values()
    return len(files) == 1 or not all(node.is_folder or node.is_archive for node in files)


def _entry(user: str, files: dict[Node, _Reading]) -> Entry:
    label = next(iter(files.values())).label
    entry = Entry(user, label, [], marked_late=any(reading.late for reading in files.values()), aliases={LABEL: label})
    restored = {node: _RENAMED.sub("", reading.original) for node, reading in files.items()}
    clashes = Counter(restored.values())
    for node, reading in files.items():
        name = restored[node] if clashes[restored[node]] == 1 else reading.original
        entry.parts += node.parts(name)
        if reading.attachment and not node.is_folder:
            entry.aliases[ATTACHMENT + name] = f"{reading.attachment}_{reading.original}"
    return entry
