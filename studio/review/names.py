"""What the page calls each student, and which of their work it blacks out when names are hidden."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from typing import Any, TypeVar, cast

from studio.gradebook.layout import text_digest
from studio.gradebook.rows import Row, bare_entry
from studio.lms.aliases import IDENTIFIERS, LABEL
from studio.model.results import Flag, Materials, Run, RunEntry
from studio.review.hiding import Blackout, fold, logins_in, words_of

Data = TypeVar("Data")
Rewrite = Callable[[str], str]
_FEWEST_WRITERS = 3
# The page computes with these, or they are the staff's own words.
_KEPT_FIELDS = {
    *("id", "title", "status", "state", "standing", "kind", "mistakes", "by", "confirmed_by", "time", "basis"),
    *("check", "section", "levels", "students", "outcome", "hash", "commit", "pictures", "packed", "confirms"),
}


def handle(student_id: str) -> str:
    """Stands for a student in addresses and markup, since an id is often a name."""
    return text_digest(student_id)[:16]


def ordinary_words(writeups: Collection[str]) -> frozenset[str]:
    """Words that many students write in lower case. In any language, those are unlikely to mean a person."""
    writers = Counter(word for text in set(writeups) for word in {fold(w) for w in words_of(text) if w.islower()})
    return frozenset(word for word, count in writers.items() if count >= max(_FEWEST_WRITERS, len(writeups) // 8))


def _rewritten(value: Data, rewrite: Rewrite) -> Data:
    result: Any = value
    if isinstance(value, str):
        result = rewrite(value)
    elif isinstance(value, list):
        result = [_rewritten(each, rewrite) for each in value]
    elif isinstance(value, dict):
        result = {name: each if name in _KEPT_FIELDS else _rewritten(each, rewrite) for name, each in value.items()}
    return cast(Data, result)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        yield from (text for each in value for text in _texts(each))
    elif isinstance(value, dict):
        yield from _texts([each for name, each in value.items() if name not in _KEPT_FIELDS])


class Names:
    def __init__(self, run: Run, hidden: bool, ordinary: Collection[str] = ()) -> None:
        self.hidden, self._ordinary = hidden, ordinary
        everyone = [*run["entries"], *(bare_entry(person["id"], person["name"]) for person in run["missing"])]
        self.entries = {handle(entry["id"]): entry for entry in everyone}
        """Those who handed in nothing are among them."""
        if hidden:
            # The order of a class list would give names away too.
            self.entries = dict(sorted(self.entries.items()))
        namesakes = Counter(entry["name"] for entry in everyone)
        self.labels = {
            entry["id"]: f"Student {number}" if hidden else _label(entry, namesakes[entry["name"]] > 1)
            for number, entry in enumerate(self.entries.values(), 1)
        }
        """By id, in the order in which students are listed."""

    def _blackout(self, *own: str) -> Rewrite:
        if not self.hidden:
            return str
        ids = [*own, *self.labels]
        names = [entry["name"] for entry in self.entries.values()]
        worded = (each for each in ids if not re.search(r"\d", each))
        return cache(Blackout([*names, *own, *worded], ids, self._ordinary))

    @cached_property
    def black_out(self) -> Rewrite:
        """For a text that is no one student's, such as a comment."""
        return self._blackout()

    def black_out_for(self, entry: RunEntry, *work: object) -> Rewrite:
        """For one student's texts. A login that their work shows in a path or a prompt is one more name of theirs."""
        if not self.hidden:
            return str
        aliases = [entry["aliases"].get(kind, "") for kind in (*IDENTIFIERS, LABEL)]
        addresses = "\n".join([*aliases, *_texts(list(work))])
        codes = (alias for alias in aliases if "@" not in alias)
        return self._blackout(entry["id"], *codes, *logins_in(addresses))

    def _shown_flag(self, flag: Flag, black_out: Rewrite) -> Flag:
        """A flag's message lists other students by id. In the first release, nothing else did."""
        students = flag.get("students", self.labels if flag["id"] == "duplicate-capture" else ())
        ids = "|".join(map(re.escape, sorted(self.labels.keys() & students, key=len, reverse=True)))
        pieces = re.split(rf"(?<!\w)({ids or '(?!)'})(?!\w)", flag["message"])
        words = (_in_a_list(self.labels[piece]) if at % 2 else black_out(piece) for at, piece in enumerate(pieces))
        return {
            **_rewritten(flag, black_out),
            "message": "".join(words),
            "students": flag.get("students") or pieces[1::2],
        }

    def shown(self, entry: RunEntry, row: Row, materials: Materials) -> tuple[Row, Materials]:
        black_out = self.black_out_for(entry, row, materials)
        flags = [self._shown_flag(flag, black_out) for flag in row["flags"]]
        if self.hidden:
            row, materials = _rewritten(row, black_out), _rewritten(materials, black_out)
        return {**row, "flags": flags}, materials


def _in_a_list(label: str) -> str:
    return f"“{label}”" if "," in label else label


def _label(entry: RunEntry, has_namesake: bool) -> str:
    return f"{entry['name']} ({entry['id']})" if has_namesake and entry["name"] else entry["name"] or entry["id"]
