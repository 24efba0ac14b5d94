"""Submissions that did not come with the class, such as one sent by e-mail. OUT keeps a copy of each.

`OUT/added/N/` holds the copy in `files/`, and `added.json` to say whose it is. That file is written last, so a
folder without one is what a killed command left, and does not count.
"""

import json
import os
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.storage import write_atomically
from studio.gradebook.layout import ADDED
from studio.gradebook.store import read_object, refuse_newer

ADDED_FORMAT = 1
_RECORD, _FILES = "added.json", "files"
# Never read, and often larger than all the rest.
_INSTALLED = ("node_modules", ".venv", "venv", "__pycache__")


@dataclass(frozen=True)
class AddedStudent:
    id: str
    name: str
    aliases: dict[str, str]
    submitted: str | None
    marked_late: bool
    replaces: str | None
    """The basis of the work that the class's download held for this student, if it held any."""


@dataclass(frozen=True)
class Addition:
    source: Path
    """The copy in OUT."""
    whole: bool = False
    """All of it is one student's, because the TA said so."""
    students: list[AddedStudent] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return self.source.parent.parent


def _folders(out: Path) -> list[Path]:
    numbered = (path for path in (out / ADDED).glob("*") if path.name.isascii() and path.name.isdigit())
    return sorted(numbered, key=lambda path: int(path.name))


def copy_in(out: Path, source: Path) -> Path:
    """Copies `source` to a new place in OUT. Links stay links, and are not followed."""
    original, earlier = source.resolve(), _folders(out)
    name = Path(os.path.abspath(source)).name or "submission"  # noqa: PTH100  A link's own name is the student's id.
    copy = out / ADDED / str(int(earlier[-1].name) + 1 if earlier else 1) / _FILES / name
    copy.parent.mkdir(parents=True)

    def left_out(folder: str, names: list[str]) -> list[str]:
        paths = (Path(folder, name) for name in names)
        return [
            path.name
            for path in paths
            if path.name in _INSTALLED
            or path == out.resolve()
            or not (path.is_symlink() or path.is_file() or path.is_dir())
        ]

    if original.is_dir():
        shutil.copytree(original, copy, symlinks=True, ignore=left_out)
    else:
        shutil.copyfile(original, copy)
    return copy


def keep(addition: Addition) -> None:
    students = [asdict(student) for student in addition.students]
    record = {"format": ADDED_FORMAT, "source": addition.source.name, "whole": addition.whole, "students": students}
    write_atomically(addition.folder / _RECORD, json.dumps(record, indent=1), durable=True)


def kept_additions(out: Path) -> list[Addition]:
    """The oldest first."""
    additions = []
    for folder in _folders(out):
        if (folder / _RECORD).exists():
            record = read_object(folder / _RECORD)
            refuse_newer(record, ADDED_FORMAT, folder / _RECORD)
            try:
                students = [AddedStudent(**student) for student in record["students"]]
                source = folder / _FILES / Path(record["source"]).name
                source.lstat()
                additions.append(Addition(source, record["whole"], students))
            except (KeyError, TypeError, FileNotFoundError):
                raise StudioError(
                    f"{folder} is damaged. Restore it, or move it away and add that submission again with --add."
                ) from None
    return additions
