"""Keys for stored results. A key covers everything that a verdict depends on, so a hit cannot change one."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from studio.base.shipped import PACKAGE
from studio.model.rubric import Rubric
from studio.model.submission import Submission


@cache
def _own_source() -> bytes:
    sources = [Path(folder, name) for folder, _, names in os.walk(PACKAGE) for name in names if name.endswith(".py")]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources, key=str))).digest()


def setting_digest(rubric: Rubric, sandbox: str) -> bytes:
    """The rubric, our own source, the interpreter, the installed libraries and the sandbox."""
    libraries = sorted(entry.name for folder in sys.path if folder for entry in Path(folder).glob("*.dist-info"))
    return hashlib.sha256(repr([rubric.digest, sandbox, sys.version, libraries]).encode() + _own_source()).digest()


def result_key(setting: bytes, submission: Submission) -> str:
    groups = (submission.files, submission.archives, submission.history)
    sizes = [[(name, len(data)) for name, data in group.items()] for group in groups]
    digest = hashlib.sha256(setting + ascii([sizes, submission.skipped, submission.history_skipped]).encode())
    for group in groups:
        for data in group.values():
            digest.update(data)
    return digest.hexdigest()[:32]
