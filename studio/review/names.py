"""What the page calls each student, and how it hides who they are."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from studio.gradebook.layout import text_digest
from studio.gradebook.rows import Row
from studio.model.results import Materials, Run, RunEntry

Data = TypeVar("Data")
_HIDDEN = "▇▇▇"
_SHORTEST_PART = 3
# The page computes with these, or they are the staff's own words.
_KEPT_FIELDS = {"id", "title", "status", "state", "standing", "kind", "mistakes", "by", "time"}
_ADDRESS_OR_HOME = re.compile(
    r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}|(?:(?<=home/)|(?<=Users[/\\])|(?<=Users\\\\))[\w.-]+"
)


def handle(student_id: str) -> str:
    """Stands for a student in addresses and markup, since an id is often a name."""
    return text_digest(student_id)[:16]


def _rewritten(value: Data, rewrite: Callable[[str], str]) -> Data:
    result: Any = value
    if isinstance(value, str):
        result = rewrite(value)
    elif isinstance(value, list):
        result = [_rewritten(each, rewrite) for each in value]
    elif isinstance(value, dict):
        result = {name: each if name in _KEPT_FIELDS else _rewritten(each, rewrite) for name, each in value.items()}
    return cast(Data, result)


def _any_of(words: Iterable[str]) -> str:
    """A pattern for these as whole words. An underscore parts words, as it does in file names."""
    choices = "|".join(map(re.escape, sorted(set(words) - {""}, key=len, reverse=True)))
    return rf"(?<![^\W_])(?:{choices})(?![^\W_])" if choices else "(?!)"


def _own_names(entry: RunEntry) -> re.Pattern[str]:
    """Whole names in any letter case; their parts only when capitalised, so that Will Mark's "will" and "mark" stay."""
    whole = [name for name in (entry["id"], entry["name"], *entry["aliases"].values()) if len(name) >= _SHORTEST_PART]
    parts = re.findall(rf"[^\W\d_]{{{_SHORTEST_PART},}}", f"{entry['name']} {entry['id']}")
    spellings = [spelling for part in parts for spelling in (part.title(), part.upper())]
    spellings += [part for part in parts if not part.islower()]
    return re.compile(f"(?i:{_any_of(whole)})|{_any_of(spellings)}")


class Names:
    def __init__(self, run: Run, hidden: bool) -> None:
        self.hidden = hidden
        self.entries = {handle(entry["id"]): entry for entry in run["entries"]}
        if hidden:
            # The order of a class list would give names away too.
            self.entries = dict(sorted(self.entries.items()))
        self.labels = {
            entry["id"]: f"Student {number}" if hidden else entry["name"] or entry["id"]
            for number, entry in enumerate(self.entries.values(), 1)
        }
        """By id, in the order in which students are listed."""

    def relabel(self, text: str) -> str:
        """Staff text that may name any student."""
        if not self.hidden:
            return text
        known = {name: self.labels[each["id"]] for each in self.entries.values() for name in (each["name"], each["id"])}
        return re.sub(_any_of(name for name in known if name in text), lambda found: known[found.group()], text)

    def shown(self, entry: RunEntry, row: Row, materials: Materials) -> tuple[Row, Materials]:
        """A student's work, with the names in it blacked out when names are hidden."""
        if not self.hidden:
            return row, materials
        own = _own_names(entry)

        def black_out(text: str) -> str:
            return own.sub(_HIDDEN, _ADDRESS_OR_HOME.sub(_HIDDEN, text))

        row = row.copy()
        row["flags"] = [_rewritten(flag, self.relabel) if flag in entry["flags"] else flag for flag in row["flags"]]
        return _rewritten(row, black_out), _rewritten(materials, black_out)
