"""Keys in a submission: where they are, and the files with the keys taken out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from studio.base.compression import expand
from studio.base.errors import StudioError
from studio.base.keys import find_keys, may_hold_key, redact_keys
from studio.base.text import decode, is_plain_text
from studio.model.submission import Submission


class Leak(NamedTuple):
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
    if not may_hold_key(data):
        return []
    if is_plain_text(data):
        return list(leaks_in(file, decode(data)))
    return [Leak(file, None, key.kind) for key in find_keys(data.decode("latin-1"))]


def _as_read(data: bytes) -> tuple[bytes, bool]:
    """Some agents store their logs compressed. With it, whether that is the whole file."""
    try:
        return expand(data)
    except StudioError:
        return data, True


def scrub(submission: Submission) -> tuple[Submission, list[Leak]]:
    """Nothing later sees a key, so no quotation can hold one, however it is cut or wrapped."""
    files, originals, leaks = dict(submission.files), {}, []
    for file, data in submission.files.items():
        content, whole = _as_read(data)
        leaks += (found := leaks_in_file(file, content))
        if found and whole and is_plain_text(content):
            files[file], originals[file] = redact_keys(decode(content)).encode("utf-8", "replace"), data
    return replace(submission, files=files, originals=originals), leaks
