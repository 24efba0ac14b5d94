"""How Codex words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, json_ending, unmarked, was_denied
from studio.trace.readers.values import mapping, parsed, string

_HEADER = re.compile(
    r"(?:Command: (?s:.{1,20000}?)\n(?=Chunk ID: ))?"
    r"(?:(?:Chunk ID|Wall time|Exit code|Process exited|Process running|Original token|Total output)[^\n]{0,80}\n){1,6}"
    r"Output:(?:\n|$)"
)
_EXIT = re.compile(rf"(?:Exit code:|exited with code) {CODE}")
_JOB = re.compile(r"running with session ID (\w+)")


def marked(result: object) -> Ending | None:
    """A result that states how the command ended, as text or as a JSON object."""
    text = string(result)
    if header := _HEADER.match(text):
        status = header[0].rpartition("\nChunk ID: ")[2]  # the command above it may hold the same words
        code, job = _EXIT.search(status), _JOB.search(status)
        output = text[header.end() :]
        return Ending(output, int(code[1])) if code else Ending(output, None, "unknown", job[1] if job else None)
    return json_ending(mapping(parsed(result)))


def ending(text: str, failed: bool | None) -> Ending:
    found = marked(text)
    if found and not (found.exit_code and was_denied(found.output)):
        return found
    if found or text.startswith(("failed to parse function arguments", "unsupported call")):
        return Ending("", outcome="not-run")
    return unmarked(text, failed, None)
