"""How a shell command ended: its exit status, a denial, a cut, a background job.

Each agent has a wording, which takes the result's text and the record's error flag (`None` where the form has none).
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from studio.trace.readers.registry import markers
from studio.trace.readers.values import Json, first_string, integer, mapping, string


@dataclass(slots=True)
class Ending:
    output: str
    exit_code: int | None = None
    outcome: Literal["finished", "not-run", "unknown"] = "finished"
    job: str | None = None
    """The id under which it goes on running."""


Wording = Callable[[str, bool | None], Ending]

CODE = r"(-?\d{1,10})"
_DENIED = re.compile(
    r"(?i)\s*(?:<tool_use_error>|error: |\[operation cancelled\] reason: )?(?:"
    r"the user (?:doesn't want to|rejected|denied|declined|has specified a rule|dismissed)"
    r"|user (?:rejected|denied|did not allow)|permission (?:to use|for this)|permission denied (?:by|and could not)"
    r"|claude requested permission|(?:hook )?pretooluse:\w{1,40} (?:hook|denied)"
    r"|(?:this|the) (?:\w{1,12} )?command (?:requires approval|contains multiple operations)"
    r"|(?:exec command |patch |tool call |command |call )?(?:was )?(?:rejected|denied|declined|blocked) by "
    r"|tool execution (?:for .{1,60} )?denied|exec_command failed.{0,300}rejected|patch rejected|approval policy is)"
)
_INTERRUPTED = re.compile(
    r"(?i)\s*(?:error: )?(?:\[request interrupted|\[operation cancelled|(?:wall time: .{1,30}\n)?aborted\b"
    r"|tool (?:call|execution) (?:was )?(?:aborted|interrupted|cancelled)|command was cancelled)"
)
_CUTS = (
    *("<persisted-output>", " characters truncated] ...", " lines truncated] ...", "Warning: truncated output"),
    *(" tokens truncated…", " chars truncated…", "output truncated", "Output too large", "[... omitted "),
    *("<response clipped>", "Full formatted result stored at", ". Full output: ", "[CONTENT TRUNCATED]"),
    *("<truncated ", "... (truncated)", "Large tool result (", "[... PREVIOUS OUTPUT TRUNCATED"),
)


def was_denied(text: str) -> bool:
    return _DENIED.match(text[:600]) is not None


def was_interrupted(text: str) -> bool:
    return _INTERRUPTED.match(text[:200]) is not None


def was_cut(text: str) -> bool:
    return any(mark in text for mark in _CUTS)


def unmarked(text: str, failed: bool | None, success: int | None) -> Ending:
    """A result with no exit status in it. `success` is what that means from this program."""
    if failed is not False and was_denied(text):
        return Ending("", outcome="not-run")
    if failed or (failed is None and was_interrupted(text)):
        return Ending(text, outcome="unknown")
    return Ending(text, success)


def split_last(text: str, pattern: re.Pattern[str]) -> tuple[str, re.Match[str] | None]:
    """The text without its last line, and the match, if that line is `pattern`."""
    rest, _, last = text.rstrip().rpartition("\n")
    found = pattern.fullmatch(last[:2000].strip())
    return (rest, found) if found else (text, None)


def json_ending(value: Json) -> Ending | None:
    output = first_string(value, "output", "stdout")
    if output is None:
        return None
    for holder in (value, mapping(value, "metadata")):
        for key in ("exit_code", "exitCode", "returncode", "return_code", "exit_status", "exit"):
            if (code := integer(holder.get(key))) is not None:
                return Ending("\n".join(filter(None, (output, string(value.get("stderr"))))), code)
    job = integer(value.get("session_id"))
    return None if job is None else Ending(output, None, "unknown", str(job))


_PLAIN_EXIT = re.compile(
    r"(?i)[\[(<]?(?:error: )?(?:the )?(?:command |process )?(?:(?:exited|finished|failed|completed) with )?"
    rf"(?:exit[ _]?(?:code|status)?|return ?code|code|status)[ :=>]{{1,3}}{CODE}(?:</returncode>)?\.?[\])>]?"
)
_ECHOED_STATUS = re.compile(r"(?i)(?:exit|status|code)=")


def any_agent(text: str, failed: bool | None) -> Ending:
    """For forms that carry some other agent's results. No marker means no exit status, not success."""
    if ending := _marked(text):
        return ending
    first, _, rest = text.partition("\n")
    found = _PLAIN_EXIT.fullmatch(first[:200].strip())
    if not found or _ECHOED_STATUS.match(found[0]):
        rest, found = split_last(text, _PLAIN_EXIT)
    # `exit=1` is how models spell their own `echo`, which is output and not the command's status.
    if found and not _ECHOED_STATUS.match(found[0]):
        return Ending(rest, int(found[1]))
    return unmarked("" if text.strip() == "(no output)" else text, failed, None)


def _marked(text: str) -> Ending | None:
    return next(filter(None, (marked(text) for marked in markers())), None)


def between(text: str, tag: str) -> str | None:
    """What stands between `<tag>` and the last `</tag>`."""
    inside, closed, _ = text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")
    return inside if closed else None


def polled(text: str) -> Ending:
    """The answer of a tool that asks after a background command. With no exit status, it is still running."""
    return _marked(text) or Ending(text, outcome="unknown")
