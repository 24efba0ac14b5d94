"""Hashes of what a criterion rests on. A mark goes stale when its criterion's hash changes."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property

from studio.base.compression import compression_of
from studio.base.text import decode, is_text
from studio.checks.spec import Source
from studio.facts import Facts
from studio.model.submission import Submission
from studio.submission.history import reads_history
from studio.writeup import prediction_document, writeup_files

_HISTORY = "the git history"
_UNLIKE_THE_FIRST_RELEASE = b"2"
"""Goes into each basis, so that none equals one that the first release worked out from fewer files."""


def content_hash(data: bytes) -> bytes:
    """The same whatever the file's name, encoding and line ends."""
    if is_text(data) and (b"\r" in data or not data.isascii() or b"\0" in data):
        data = decode(data).encode("utf-8", "replace")
    return hashlib.sha256(data.rstrip()).digest()


def joined(hashes: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(sorted(set(hashes)))).hexdigest()[:16]


def file_hashes(submission: Submission) -> dict[str, bytes]:
    """Of everything that was handed in, read or not."""
    unread = (*submission.unread, *submission.history_skipped)
    compressed = {path: data for path, data in submission.originals.items() if compression_of(data)}
    return {
        **{each.name: content_hash(f"unread {each.digest or each.reason}".encode()) for each in unread},
        **{path: content_hash(data) for path, data in (submission.files | compressed).items()},
    }


def short_hashes(hashes: Mapping[str, bytes]) -> dict[str, str]:
    return {path: each.hex()[:12] for path, each in hashes.items()}


class Bases:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    @cached_property
    def hashes(self) -> dict[str, bytes]:
        """A history counts by its commits, since git repacks its files when it likes."""
        hashes = file_hashes(self._facts.submission)
        if history := self._facts.history:
            hashes[_HISTORY] = content_hash(" ".join(sorted(each.hash for each in history.commits)).encode())
        return hashes

    @cached_property
    def _known(self) -> dict[Source, set[str]]:
        facts = self._facts
        prediction = facts.get(prediction_document)
        return {
            "code": facts.roles.code_paths,
            "capture": set(facts.roles.log_files),
            "writeup": {document.file for document in facts.get(writeup_files)},
            "prediction": {prediction.file} if prediction else set(),
            "history": {_HISTORY},
        }

    @cached_property
    def _loose(self) -> set[str]:
        """A file with no known part to play may bear on any criterion. So may commits that the rubric reads."""
        loose = set(self.hashes).difference(*self._known.values())
        return loose | ({_HISTORY} if any(map(reads_history, self._facts.rubric.criteria)) else set())

    def _paths(self, source: Source) -> Iterable[str]:
        """Where the write-up was not found, a marker may have found it in any file."""
        known = self._known.get(source, set())
        return known if known or source in ("code", "capture") else self.hashes

    def of(self, sources: Iterable[Source]) -> str:
        paths = self._loose.union(*map(self._paths, sources))
        return joined([_UNLIKE_THE_FIRST_RELEASE, *(self.hashes[path] for path in paths if path in self.hashes)])
