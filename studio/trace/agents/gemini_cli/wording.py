"""How Gemini CLI words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, split_last, unmarked, was_denied

_TRAILER = re.compile(
    r"(Exit Code|Signal|Error(?=: \(none\))|Background PIDs|Process Group PGID): (.{0,500})|</untrusted_context>"
)
_START = re.compile(r"(?:\A|\n)(?:Output|Stdout): ")
_JOB = re.compile(r"Command (?:moved to|is running in) background.{0,12}PID: (\d+)")


def marked(text: str, *, known: bool = False) -> Ending | None:
    trailer: dict[str, str] = {}
    rest, found = split_last(text, _TRAILER)
    while found and found[1] not in trailer:
        trailer[found[1]] = found[2]
        rest, found = split_last(text := rest, _TRAILER)
    start = _START.search(text)
    if not (start and trailer) and not known:
        return None
    output = text[start.end() :] if start else text
    output = "" if output.strip() == "(empty)" else output
    code = trailer.get("Exit Code", "0")
    if trailer.get("Signal", "(none)") not in ("(none)", "0") or not re.fullmatch(CODE, code):
        return Ending(output, outcome="unknown")
    return Ending(output, int(code))


def ending(text: str, failed: bool | None) -> Ending:
    if job := _JOB.search(text[:200]):
        return Ending("", None, "unknown", job[1])
    if "cancelled" in text[:80].partition("Output:")[0] and not was_denied(text):
        return Ending(text, outcome="unknown")
    known = text.startswith(("Output: ", "Output too large"))
    return marked(text, known=known) or unmarked(text, failed, None)
