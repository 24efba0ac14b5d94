"""Cuts a student's log, commits, tests and changes to the shape in which a marker reads them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from studio.base.text import one_line
from studio.model.results import (
    CommitData,
    CriterionResult,
    FindingData,
    Materials,
    OutlineRow,
    QuoteData,
    Run,
    TimelineRow,
)

_SAME_START = 80
_WORD = re.compile(r"\w+")
_FILE_HEADING = re.compile(r"(?m)^--- (?:a/)?(.*)\n\+\+\+ (?:b/)?(.*)$")


class FileDiff(NamedTuple):
    name: str
    added: int
    removed: int
    diff: str


class ShownLine(NamedTuple):
    line: int | None
    kind: str
    text: str
    cited: bool


class Excerpt(NamedTuple):
    file: str
    lines: list[ShownLine]


def _row_of(quote: QuoteData, rows: list[OutlineRow]) -> int | None:
    """One line may hold both a call and its result: the quotation is from the one with more of its words."""
    line, words = quote["line"] or 0, set(_WORD.findall(quote["quote"]))
    spanning = [index for index, row in enumerate(rows) if row["line"] <= line <= row["end"]]
    return max(spanning, key=lambda index: len(words.intersection(_WORD.findall(rows[index]["text"]))), default=None)


def _cited_line(quote: QuoteData, row: OutlineRow | None) -> ShownLine:
    """A row reads better than a quotation of it, which has no line breaks and may be cut before a run's outcome."""
    if row is None:
        return ShownLine(quote["line"], "", quote["quote"], True)
    quoted, text = one_line(quote["quote"]), one_line(row["text"])
    start, cut, _ = text.partition(" … ")
    if cut:
        says_it = row["kind"] == "result" and quoted.endswith("…") and quoted.startswith(start[:_SAME_START])
    else:
        says_it = row["kind"] == "call" or quoted.strip("… ") in text
    shown = row["text"] if says_it and row["line"] == quote["line"] else quote["quote"]
    return ShownLine(quote["line"], row["kind"], shown, True)


def _excerpt(file: str, quotes: list[QuoteData], rows: list[OutlineRow], with_context: bool) -> Excerpt:
    lines: list[ShownLine] = []
    cited: set[int] = set()
    near: set[int] = set()
    for quote in quotes:
        index = _row_of(quote, rows)
        lines.append(_cited_line(quote, None if index is None else rows[index]))
        if index is not None:
            cited.add(index)
            near |= {index - 1, index + 1}
        elif quote["line"]:
            before = sum(row["line"] < quote["line"] for row in rows)
            near |= {before - 1, before}
    context = [rows[index] for index in sorted(near - cited) if with_context and 0 <= index < len(rows)]
    lines += [ShownLine(row["line"], row["kind"], row["text"], False) for row in context]
    return Excerpt(file, sorted(dict.fromkeys(lines), key=lambda line: line.line or 0))


def in_context(quotes: list[QuoteData], outline: list[OutlineRow], with_context: bool) -> list[Excerpt]:
    """The quotations of each file, if asked for among the log's events just before and after them."""
    return [
        _excerpt(
            file, [q for q in quotes if q["file"] == file], [r for r in outline if r["file"] == file], with_context
        )
        for file in dict.fromkeys(quote["file"] for quote in quotes)
    ]


def whole_log(outline: list[OutlineRow]) -> list[Excerpt]:
    files: dict[str, list[ShownLine]] = {}
    for row in outline:
        files.setdefault(row["file"], []).append(ShownLine(row["line"], row["kind"], row["text"], False))
    return [Excerpt(*file) for file in files.items()]


def _commit_of(quote: QuoteData, materials: Materials) -> CommitData | None:
    """A commit is quoted with the start of its hash in place of a file."""
    commits = () if quote["line"] or not quote["file"] else materials.get("commits", ())
    return next((commit for commit in commits if commit["hash"].startswith(quote["file"])), None)


def commits_and_lines(quotes: list[QuoteData], materials: Materials) -> tuple[list[CommitData], list[QuoteData]]:
    found = [(quote, _commit_of(quote, materials)) for quote in quotes]
    commits = {commit["hash"]: commit for _, commit in found if commit}
    return list(commits.values()), [quote for quote, commit in found if not commit]


def timeline(materials: Materials) -> list[tuple[TimelineRow, CommitData | None]]:
    """Without logs, it holds the commits alone."""
    commits = {commit["hash"]: commit for commit in materials.get("commits", ())}
    rows: list[TimelineRow] = materials.get("timeline") or [
        {
            "kind": "commit",
            "time": c["time"],
            "text": c["subject"],
            "outcome": "",
            "file": "",
            "line": 0,
            "commit": name,
        }
        for name, c in commits.items()
    ]
    return [(row, commits.get(row["commit"])) for row in rows]


def runs_tests(criterion: CriterionResult) -> bool:
    """Its findings are then tests, and not the student's claims."""
    return criterion.get("check", "").startswith("tests-")


def claims(criteria: Iterable[CriterionResult]) -> list[FindingData]:
    findings = (each for criterion in criteria if not runs_tests(criterion) for each in criterion["findings"])
    return list({repr(each): each for each in findings}.values())


def dependants(criterion_id: str, run: Run) -> list[str]:
    return [f"“{each['title']}”" for each in run["criteria"] if criterion_id in each["requires"]]


def changed_files(diff: str) -> list[FileDiff]:
    before, *pieces = _FILE_HEADING.split(diff)
    parts = [("", before)] if before.strip() and not before.startswith("diff ") else []
    for old, new, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        parts.append((old if new == "/dev/null" else new, body))
    return [FileDiff(name, body.count("\n+"), body.count("\n-"), body.lstrip("\n")) for name, body in parts]
