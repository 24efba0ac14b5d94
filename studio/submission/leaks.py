"""Keys in a submission: where they are, and the files with the keys taken out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from studio.base.keys import find_keys, redact_keys
from studio.base.text import decode, is_plain_text
from studio.model.submission import Submission


@dataclass(frozen=True, slots=True)
class Leak:
    file: str
    line: int | None
    kind: str


def leaks_in(file: str, text: str) -> Iterator[Leak]:
    line, position = 1, 0
    for key in find_keys(text):
        line += text.count("\n", position, key.start)
        position = key.start
        yield Leak(file, line, key.kind)


def leaks_in_file(file: str, data: bytes) -> list[Leak]:
    if is_plain_text(data):
        return list(leaks_in(file, decode(data)))
    return [Leak(file, None, key.kind) for key in find_keys(data.decode("latin-1"))]


def scrub(submission: Submission) -> tuple[Submission, list[Leak]]:
    """Nothing later sees a key, so no quotation can hold one, however it is cut or wrapped."""
    files, originals, leaks = dict(submission.files), {}, []
    for file, data in submission.files.items():
        leaks += (found := leaks_in_file(file, data))
        if found and is_plain_text(data):
            files[file], originals[file] = redact_keys(decode(data)).encode("utf-8", "replace"), data
    return replace(submission, files=files, originals=originals), leaks
