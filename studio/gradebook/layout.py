"""What is where in OUT, and who may write there when."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from studio.base.errors import StudioError

RUN = "run.json"
GRADES_JSON = "grades.json"
GRADES_CSV = "grades.csv"
OVERVIEW = "overview.html"
RESULTS = "results"
FEEDBACK = "feedback"
MARKS = "marks"
ADDED = "added"
EXPORTS = "exports.json"
LEDGER = ".published.json"

_WRITING_WAIT_SECONDS = 120
_GRADING_WAIT_SECONDS = 1800
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,79}")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def file_stem(name: str) -> str:
    """A file name that is legal everywhere and that no other name gets, even where letter case is ignored."""
    if _PLAIN_NAME.fullmatch(name) and not _WINDOWS_DEVICE.match(name):
        return name
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode("ascii")
    readable = re.sub(r"[^A-Za-z0-9_]+", "-", unaccented).strip("-")[:60]
    return f"{readable}+{text_digest(name)[:12]}"


def feedback_path(out: Path, student_id: str) -> Path:
    return out.joinpath(FEEDBACK, f"{file_stem(student_id)}.html")


def result_path(out: Path, key: str) -> Path:
    return out.joinpath(RESULTS, f"{file_stem(key)}.json")


@contextmanager
def _locked(path: Path, wait_seconds: float) -> Iterator[None]:
    """The system releases the lock when its holder dies, so a killed command blocks no one."""
    from filelock import FileLock, Timeout

    if not os.access(path.parent, os.W_OK):
        try:
            yield  # We can change nothing here, and reading needs no lock.
        except PermissionError as error:
            raise StudioError(
                f"{error.filename}: {error.strerror}. You cannot write to {path.parent}; work on a copy of it."
            ) from error
        return
    lock = FileLock(path, timeout=wait_seconds)
    try:
        lock.acquire(poll_interval=0.01)
    except Timeout:
        raise StudioError(f"another studio command is still writing to {path.parent}; try again when it ends") from None
    try:
        yield
    finally:
        lock.release()


def sole_writer(out: Path) -> AbstractContextManager[None]:
    """Held briefly, to add a mark or to rewrite the grades."""
    return _locked(out / ".writing.lock", _WRITING_WAIT_SECONDS)


def sole_grader(out: Path) -> AbstractContextManager[None]:
    """Held from a batch's first look at the cache until it is published, which prunes all other results."""
    out.mkdir(parents=True, exist_ok=True)
    return _locked(out / ".grading.lock", _GRADING_WAIT_SECONDS)
