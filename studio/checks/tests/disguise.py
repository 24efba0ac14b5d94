"""Makes one version of the code read like another, to tell tests that run it from tests that search its text."""

import posixpath
import re
from difflib import SequenceMatcher

from studio.checks.tests.versions import Files

_COMMENT = {
    **dict.fromkeys([".py", ".rb", ".sh"], b"# "),
    **dict.fromkeys([".js", ".mjs", ".cjs", ".ts", ".java", ".kt", ".go", ".rs", ".cs", ".c", ".cpp", ".h"], b"// "),
}
_READS = re.compile(rb"(?i)open|read|source|inspect|__code__|string\(|include_|subprocess|exec|\?raw")


def may_read_code(tests: Files, given: Files) -> bool:
    """Most tests name no way to get at a file or a function's text, and need no second trial."""
    own = (data for name, data in tests.items() if name.endswith(tuple(_COMMENT)) and data != given.get(name))
    return any(map(_READS.search, own))


def _with_lines_of(own: bytes, other: bytes, comment: bytes) -> bytes:
    ours, theirs = own.split(b"\n"), other.split(b"\n")
    lines = []
    for how, start, end, first, last in SequenceMatcher(None, ours, theirs).get_opcodes():
        # At their own place and depth, they are also part of the function's text.
        lines += [re.sub(rb"^\s*", rb"\g<0>" + comment, line) for line in theirs[first:last] if how != "equal"]
        lines += ours[start:end]
    return b"\n".join([*lines, comment, b""])


def disguised(version: Files, other: Files) -> dict[str, bytes]:
    """It behaves as before, but has as comments the lines that only `other` had."""
    files = dict(version)
    for name in version.keys() & other.keys():
        if version[name] != other[name] and (comment := _COMMENT.get(posixpath.splitext(name)[1])):
            files[name] = _with_lines_of(version[name], other[name], comment)
    return files
