"""Digests of what a criterion rests on. They depend on the student's files alone, so no release makes a mark stale."""

import hashlib
from collections.abc import Iterable

from studio.base.text import decode, is_text
from studio.checks.spec import Source
from studio.facts import Facts
from studio.writeup import prediction_document, writeup_files


def _files(facts: Facts, source: Source) -> Iterable[str]:
    if source == "code":
        return (file.path for file in facts.code.values())
    if source == "capture":
        return (file for task_log in facts.task_logs for file in task_log.session.lines)
    if source == "prediction" and (document := facts.get(prediction_document)):
        return [document.file]
    if source == "writeup" and (documents := facts.get(writeup_files)):
        return (document.file for document in documents)
    return facts.submission.files


class Bases:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.digests: dict[str, bytes] = {}

    def _digest(self, file: str) -> bytes:
        """The same whatever the file's name, encoding and line ends."""
        if file not in self.digests:
            data = self.facts.submission.files.get(file, b"")
            if is_text(data) and (b"\r" in data or not data.isascii() or b"\0" in data):
                data = decode(data).encode("utf-8", "replace")
            self.digests[file] = hashlib.sha256(data.rstrip()).digest()
        return self.digests[file]

    def of(self, sources: Iterable[Source]) -> str:
        digests = {self._digest(file) for source in sources for file in _files(self.facts, source)}
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
