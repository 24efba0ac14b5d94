"""People's marks, on disk: one JSON line each, in a file for each marker that is only ever appended to.

A mark names the marks that it replaces. Neither clocks nor the order of lines decide anything, so files
may be copied, concatenated or merged in any way.

A mark on one criterion is format 1. The other kinds are format 2, so that a studio that knows nothing of them
refuses the folder and cannot export a wrong total.
"""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Literal

from studio.base.errors import StudioError
from studio.base.storage import write_atomically
from studio.base.text import clip, decode
from studio.gradebook.layout import MARKS, file_stem
from studio.gradebook.store import refuse_newer

MARK_FORMAT = 2
Kind = Literal["mark", "total", "adjustment", "resolution"]
"""Points for one criterion; points for a whole submission; a change to its score; a note that resolves a flag."""
_FORMATS: dict[Kind, int] = {"mark": 1, "total": 2, "adjustment": 2, "resolution": 2}
_SUFFIX = ".jsonl"
_GIT_MARKER = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: |$)")
# Joining two files can put a mark on the end of another line. Inside a string, these quotes would be escaped.
# A file or a criterion may be called "format" too, but text follows it there, not a number.
_MARK_START = re.compile(r'(?=\{"format"(?!: ?"))')
_TEXT_FIELDS = ("student", "criterion", "comment", "by", "time", "automatic", "basis", "id")


@dataclass(frozen=True, slots=True)
class Mark:
    student: str
    criterion: str
    """For a resolution, the flag's id."""
    points: float | None
    """`None` withdraws the marks that it replaces."""
    out_of: float
    comment: str
    by: str
    time: str
    """For people to read."""
    automatic: str
    """The automatic verdict when the mark was made."""
    basis: str
    id: str
    replaces: tuple[str, ...]
    kind: Kind = "mark"
    files: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What had been handed in, as in `Assessment.files`. The first release did not keep it."""
    confirms: Mapping[str, str] | None = field(default=None, hash=False)
    """The basis of each provisional verdict that the marker was shown. `None` confirms any."""


@dataclass(slots=True)
class MarkLog:
    by_student: dict[str, list[Mark]] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)
    """A sentence for each line that is not a mark."""

    def standing(self) -> Iterator[Mark]:
        """Those that give points and that nothing has replaced."""
        for marks in self.by_student.values():
            replaced = {earlier for mark in marks for earlier in mark.replaces}
            yield from (mark for mark in marks if mark.points is not None and mark.id not in replaced)


def _is_points(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < 1e9  # NaN fails any comparison.


def _fits(kind: str, points: Any, out_of: float) -> bool:
    if kind == "adjustment":
        return type(points) in (int, float) and _is_points(abs(points))
    return _is_points(points) and points <= out_of


def _is_mapping(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _parse(text: str, place: str) -> Mark | None:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict):
        return None
    refuse_newer(record, MARK_FORMAT, place)
    points, out_of, replaces = record.get("points", ""), record.get("out_of", ""), record.get("replaces")
    kind, files, confirms = record.get("kind", "mark"), record.get("files", {}), record.get("confirms")
    if not (
        (kind, record.get("format")) in list(_FORMATS.items())
        and all(isinstance(record.get(name), str) for name in _TEXT_FIELDS)
        and _is_points(out_of)
        and (points is None or _fits(kind, points, out_of))
        and isinstance(replaces, list)
        and all(isinstance(replaced, str) for replaced in replaces)
        and _is_mapping(files)
        and (confirms is None or _is_mapping(confirms))
    ):
        return None
    texts = {name: record[name] for name in _TEXT_FIELDS}
    return Mark(
        points=points, out_of=out_of, replaces=tuple(replaces), kind=kind, files=files, confirms=confirms, **texts
    )


def parse_marks(data: bytes, file: str) -> tuple[list[Mark], list[str]]:
    """The marks in a file, and a sentence for each line that holds something else."""
    marks, unreadable = [], []
    for number, line in enumerate(decode(data).split("\n"), 1):
        if _GIT_MARKER.match(line):
            continue
        for piece in _MARK_START.split(line):
            if not (text := piece.strip("\ufeff\x1a \t\r")):
                continue
            if mark := _parse(text, f"{file}, line {number},"):
                marks.append(mark)
            else:
                unreadable.append(f"{file}, line {number}, is not a whole mark and does not count: {clip(text, 120)}")
    return marks, unreadable


def _mark_files(folder: Path) -> Iterator[Path]:
    """Every visible file, whatever its name, since shared folders rename the copies that they cannot merge."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _mark_files(path)
        elif path.is_file():
            yield path


def read_marks(out: Path) -> MarkLog:
    log = MarkLog()
    distinct: dict[Mark, None] = {}
    for path in _mark_files(out / MARKS):
        marks, unreadable = parse_marks(path.read_bytes(), path.relative_to(out).as_posix())
        distinct.update(dict.fromkeys(marks))
        if marks or _SUFFIX in path.name:  # A README beside the marks is no damage.
            log.unreadable += unreadable
    for mark in sorted(distinct, key=lambda mark: (mark.time, mark.id)):
        log.by_student.setdefault(mark.student, []).append(mark)
    return log


def _own_file(folder: Path, marker: str) -> Path:
    """The marker's file, or a further one if an editor has saved it as UTF-16, which our bytes would spoil."""
    stem = file_stem(marker.casefold())
    paths = (folder / f"{stem}{f'+{number}' if number > 1 else ''}{_SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists() or b"\0" not in path.read_bytes()[:4])


def _flush_folder(folder: Path) -> None:
    """Makes a new file's name durable, on the systems that allow it."""
    if sys.platform != "win32":
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _append_line(path: Path, line: bytes) -> None:
    with path.open("a+b", buffering=0) as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(0, size - 1))
        unwritten = line if stream.read(1) in (b"", b"\n") else b"\n" + line
        try:
            while unwritten:
                unwritten = unwritten[stream.write(unwritten) :]
            os.fsync(stream.fileno())
        except OSError:
            with suppress(OSError):
                stream.truncate(size)  # A mark reported as not saved must not count later.
            raise
    if size == 0:
        _flush_folder(path.parent)
        _flush_folder(path.parent.parent)


def append_marks(out: Path, marks: Sequence[Mark]) -> None:
    """Returns once all are on the disk, or none. They are one marker's, and the caller holds `sole_writer`."""
    folder = out / MARKS
    # ASCII reads the same in every encoding that an editor might save it in.
    lines = "".join(json.dumps({"format": _FORMATS[mark.kind], **asdict(mark)}) + "\n" for mark in marks)
    try:
        folder.mkdir(exist_ok=True)
        if not (folder / ".gitattributes").exists():
            write_atomically(folder / ".gitattributes", f"*{_SUFFIX} merge=union\n")
        _append_line(_own_file(folder, marks[0].by), lines.encode("ascii"))
    except OSError as error:
        raise StudioError(f"the mark was not saved in {folder}: {error.strerror or error}") from error
