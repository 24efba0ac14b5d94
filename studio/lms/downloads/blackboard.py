"""Blackboard: one folder of `<title>_<username>_attempt_<time>_<original name>`, with a receipt per attempt."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from studio.base.text import decode
from studio.lms.aliases import USERNAME
from studio.lms.downloads.download import Download
from studio.lms.times import parse_time
from studio.lms.tree import Node
from studio.model.submission import Entry
from studio.submission.intake.names import tidy

_NAME = re.compile(
    r"(?P<stem>.{1,400}?)_attempt_(?P<date>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:\.txt|_(?P<file>.+))"
)
_STUDENT = re.compile(r"[^:\n]{1,30}: (?P<name>.{1,200}) \((?P<username>[^()\n]{1,100})\)[ \t]*\n")
_FILE = re.compile(r"(?m)^[ \t]{1,8}Original filename: (?P<original>.+)\n[ \t]{1,8}Filename: (?P<stored>.+)")
_NOTHING_TYPED = "There is no student submission text"


@dataclass
class _Attempt:
    stem: str
    """The assignment's title and the username, either of which may hold `_`."""
    time: str
    files: dict[Node, str] = field(default_factory=dict)
    name: str | None = None
    username: str | None = None

    def take_receipt(self, receipt: Node, by_name: dict[str, Node]) -> None:
        text = decode(receipt.read())
        if (student := _STUDENT.match(text)) and self.stem.endswith(f"_{student['username']}"):
            self.name, self.username = student["name"], student["username"]
        # Only the last section: what comes before it was typed by the student.
        for listed in _FILE.finditer(text.rpartition("\nFiles:")[2]):
            stored = by_name.get(tidy(listed["stored"].strip()))
            if stored and (stored in self.files or not _NAME.fullmatch(stored.name)):
                self.files[stored] = tidy(listed["original"].strip()) or stored.name
        typed = text.partition("\nSubmission Field:")[2].partition("\nComments:")[0].strip()
        if typed and not typed.startswith(_NOTHING_TYPED):
            self.files[receipt] = "submission-text.txt"


def _gather(nodes: list[Node]) -> tuple[list[_Attempt], list[Node]]:
    attempts: dict[tuple[str, str], _Attempt] = {}
    receipts = {}
    for node in nodes:
        if (found := _NAME.fullmatch(node.name)) and "_" in found["stem"].strip("_"):
            key = found["stem"], f"{found['date']} {found['clock'].replace('-', ':')}"
            attempt = attempts.setdefault(key, _Attempt(*key))
            if found["file"]:
                attempt.files[node] = found["file"]
            else:
                receipts[node] = attempt
    by_name = {node.name: node for node in nodes}
    for receipt, attempt in receipts.items():
        attempt.take_receipt(receipt, by_name)
    used = {*receipts, *(node for attempt in attempts.values() for node in attempt.files)}
    return list(attempts.values()), [node for node in nodes if node not in used]


def _title(attempts: list[_Attempt], known_ids: Collection[str]) -> str:
    """With its final `_`. The receipts say where it ends, or else the roster, or else what all the names share."""
    votes = Counter(attempt.stem.removesuffix(attempt.username) for attempt in attempts if attempt.username)
    stems = sorted({attempt.stem for attempt in attempts})
    if not votes:
        cuts = [(stem, place + 1) for stem in stems for place, character in enumerate(stem) if character == "_"]
        votes = Counter(stem[:cut] for stem, cut in cuts if stem[cut:].casefold() in known_ids)
    if votes:
        return votes.most_common(1)[0][0]
    shared = os.path.commonprefix(stems)  # noqa: RUF071
    return shared[: (shared.rfind("_") if len(stems) > 1 else shared.find("_")) + 1]


def read(nodes: list[Node], known_ids: Collection[str]) -> Download:
    attempts, strays = _gather(nodes)
    download, title = Download(strays=strays), _title(attempts, known_ids)
    by_user = defaultdict(list)
    for attempt in attempts:
        # An attempt at another assignment keeps its whole stem, so that it cannot replace this one's.
        username = attempt.stem.removeprefix(title) or attempt.stem
        parts = [part for node, name in attempt.files.items() for part in node.parts(name)]
        entry = Entry(username, attempt.name or username, parts, parse_time(attempt.time), aliases={USERNAME: username})
        by_user[username].append(entry)
    for entries in by_user.values():
        download.add_latest(entries)
    return download
