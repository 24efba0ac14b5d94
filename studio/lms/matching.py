"""Joins submissions to a roster by their ids. An id that fits two students joins neither."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from studio.base.text import plural
from studio.lms.aliases import IDENTIFIERS, LABEL, identifiers
from studio.lms.roster import DOWNLOAD_ID, Roster, Student

# These number people in their own way, so their ids mean nothing in another system's file.
_PRIVATE_IDS = ("canvas", "moodle", "brightspace")

Submitters = Mapping[str, Mapping[str, str]]
"""Each submission's id, with its aliases."""


@dataclass
class Matches:
    students: dict[str, Student] = field(default_factory=dict)
    """By the submission's id. No student is there twice."""
    uncertain: set[Student] = field(default_factory=set)
    """Unmatched, but a submission that could not be placed may well be theirs."""
    notes: list[str] = field(default_factory=list)

    def absent(self, roster: Roster) -> list[Student]:
        """Those who handed in nothing."""
        present = self.uncertain.union(self.students.values())
        return [student for student in roster.students if student not in present and not student.is_test_student]


class _Joiner:
    """Tries one kind of key after another, each on those who are still unmatched."""

    def __init__(self, submitters: Submitters, roster: Roster) -> None:
        self.waiting = dict(submitters)
        self.matched: dict[str, Student] = {}
        self._roster = roster

    def index(self, keys: Callable[[Student], Iterable[object]]) -> dict[object, set[Student]]:
        index = defaultdict(set)
        for student in self._roster.students:
            for key in filter(None, keys(student)):
                index[key].add(student)
        return dict(index)

    def join(self, offered: Callable[[str], Iterable[object]], keys: Callable[[Student], Iterable[object]]) -> int:
        index, taken = self.index(keys), set(self.matched.values())
        claims = defaultdict(list)
        for submission in self.waiting:
            fits = {student for key in offered(submission) for student in index.get(key, ())}
            # A student whose submission the TA has named can have no other.
            if len(fits) == 1 and (student := fits.pop()).fields.get("download", submission) == submission:
                claims[student].append(submission)
        sole = {found[0]: student for student, found in claims.items() if len(found) == 1 and student not in taken}
        self.matched |= sole
        self.waiting = {submission: known for submission, known in self.waiting.items() if submission not in sole}
        return len(sole)


def match(lms: str | None, submitters: Submitters, roster: Roster) -> Matches:
    joiner, notes = _Joiner(submitters, roster), []
    joiner.join(lambda submission: [submission], lambda student: [student.fields.get("download")])
    if lms == "moodle":
        notes += _join_participants(joiner, submitters, roster)
    elif lms is None or roster.lms is None or (lms == roster.lms and lms != "brightspace"):
        joiner.join(lambda submission: [submission], lambda student: [student.id])
        if lms == "canvas":  # Its ids are numbers, so a spreadsheet may have dropped their zeros.
            joiner.join(lambda submission: [submission.lstrip("0")], lambda student: [student.id.lstrip("0")])
    if lms not in _PRIVATE_IDS:
        joiner.join(lambda submission: [submission.casefold()], _public_keys)
    joiner.join(lambda submission: identifiers(submitters[submission]), _public_keys if roster.lms else _all_keys)
    if lms is None:
        _join_repositories(joiner, list(submitters))
    if lms == "brightspace":
        notes += _join_labels(joiner, submitters)
    unplaced = {_words(known.get(LABEL, "")) for known in joiner.waiting.values()} - {frozenset()}
    return Matches(joiner.matched, {student for student in roster.students if _words(student.name) in unplaced}, notes)


def _public_keys(student: Student) -> set[str]:
    return {student.fields[kind].casefold() for kind in (*IDENTIFIERS, "account") if kind in student.fields}


def _all_keys(student: Student) -> set[str]:
    return _public_keys(student) | {student.id.casefold()}


def _words(name: str) -> frozenset[str]:
    """A name without the order, case and punctuation that differ between a file's name and a gradebook."""
    return frozenset(re.findall(r"[^\W_]+", re.sub("['’`]", "", unicodedata.normalize("NFC", name).casefold())))


def _join_participants(joiner: _Joiner, submitters: Submitters, roster: Roster) -> list[str]:
    """A group's folder holds a group id where a participant id would be, so the name has to agree as well."""
    if roster.lms not in ("moodle", None):
        return []
    by_id, doubted = {student.id: student for student in roster.students}, set()
    for submission in joiner.waiting.keys() & by_id.keys():
        student, label = by_id[submission], _words(submitters[submission].get(LABEL, ""))
        name, anonymous = _words(student.name), _words(student.fields.get("anonymous", "Participant"))
        if not (label <= name or name <= label or label == anonymous):
            doubted.add(submission)
    joiner.join(lambda submission: {submission} - doubted, lambda student: [student.id])
    return [
        f"{submission} is {submitters[submission].get(LABEL)} in the download but {by_id[submission].name} on the "
        f"roster, so they are not joined. It may be a group's id; if not, put it in a {DOWNLOAD_ID} column."
        for submission in sorted(doubted)
    ]


def _join_repositories(joiner: _Joiner, names: list[str]) -> None:
    """Cloned repositories are called `<assignment>-<login>`. The prefix is one that most of them share."""
    shared = Counter(name[: found.end()] for name in names for found in re.finditer("[-_]", name[:100]))
    index = joiner.index(_all_keys)

    def logins(prefix: str, name: str) -> list[str]:
        return [name[len(prefix) :].casefold()] if name.startswith(prefix) else []

    prefixes = [prefix for prefix, count in shared.items() if 2 * count > len(names)]
    if prefixes and joiner.waiting:
        best = max(prefixes, key=lambda prefix: sum(key in index for name in names for key in logins(prefix, name)))
        joiner.join(lambda name: logins(best, name), _all_keys)


def _join_labels(joiner: _Joiner, submitters: Submitters) -> list[str]:
    """Brightspace's download and its grade export share no id, unless the site puts one before the name."""
    labels = {submission: _words(known.get(LABEL, "")) for submission, known in submitters.items()}
    joiner.join(
        lambda submission: [labels[submission]],
        lambda student: [_words(f"{key} {student.name}") for key in _public_keys(student)],
    )
    uses = Counter(labels.values())
    by_name = joiner.join(
        lambda submission: [labels[submission]] if uses[labels[submission]] == 1 else [],
        lambda student: [_words(student.name)],
    )
    notes = []
    if by_name:
        notes.append(
            f"Brightspace's download has no id that the roster has. For {plural(by_name, 'submission')}, the full "
            "name was used, being that of exactly one submission and one student."
        )
    if joiner.waiting:
        unsettled = ", ".join(f"{submission} ({known.get(LABEL)})" for submission, known in joiner.waiting.items())
        notes.append(
            f"Add a {DOWNLOAD_ID} column to the roster, and put each of these in its student's row: {unsettled}."
        )
    return notes
