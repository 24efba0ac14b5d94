"""How each agent program words the end of a shell command: its exit status, a denial, a cut, a background job.

A wording takes the result's text and the record's error flag (`None` where the form has none).
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from studio.trace.readers.values import Json, first_string, integer, mapping, parsed, string


@dataclass(slots=True)
class Ending:
    output: str
    exit_code: int | None = None
    outcome: Literal["finished", "not-run", "unknown"] = "finished"
    job: str | None = None
    """The id under which it goes on running."""


Wording = Callable[[str, bool | None], Ending]

_CODE = r"(-?\d{1,10})"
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
    *("<response clipped>", "Full formatted result stored at"),
)


def was_denied(text: str) -> bool:
    return _DENIED.match(text[:600]) is not None


def was_interrupted(text: str) -> bool:
    return _INTERRUPTED.match(text[:200]) is not None


def was_cut(text: str) -> bool:
    return any(mark in text for mark in _CUTS)


def _unmarked(text: str, failed: bool | None, success: int | None) -> Ending:
    """A result with no exit status in it. `success` is what that means from this program."""
    if failed is not False and was_denied(text):
        return Ending("", outcome="not-run")
    if failed or (failed is None and was_interrupted(text)):
        return Ending(text, outcome="unknown")
    return Ending(text, success)


def _split_last(text: str, pattern: re.Pattern[str]) -> tuple[str, re.Match[str] | None]:
    """The text without its last line, and the match, if that line is `pattern`."""
    rest, _, last = text.rstrip().rpartition("\n")
    found = pattern.fullmatch(last[:2000].strip())
    return (rest, found) if found else (text, None)


_CLAUDE_EXIT = re.compile(rf"(?:Error: )?Exit code {_CODE}(?:\n|$)")
_CLAUDE_JOB = re.compile(r"Command (?:running in|.{0,120}?) background\w{0,2}\b.{0,30}?ID: ([\w-]+)")
_CLAUDE_ASIDE = re.compile(
    r"^(?:Shell cwd was reset to .*|\(Bash completed with no output\)|\[This command modified \d.*)$\n?", re.MULTILINE
)


def claude_code(text: str, failed: bool | None) -> Ending:
    text = _CLAUDE_ASIDE.sub("", text).partition("\n<system-reminder>")[0]
    if failed is not False and (found := _CLAUDE_EXIT.match(text)):
        output = text[found.end() :]
        stopped = output.startswith("Command timed out") or "[Request interrupted" in output
        return Ending(output, None, "unknown") if stopped else Ending(output, int(found[1]))
    if found := _CLAUDE_JOB.match(text):
        return Ending("", outcome="unknown", job=found[1])
    if text.startswith("<tool_use_error>"):
        return Ending("", outcome="not-run")
    return _unmarked(text, failed, 0)


_CODEX_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process exited|Process running|Original token|Total output)[^\n]{0,80}\n){1,6}"
    r"Output:(?:\n|$)"
)
_CODEX_EXIT = re.compile(rf"(?:Exit code:|exited with code) {_CODE}")
_CODEX_JOB = re.compile(r"running with session ID (\w+)")


def codex_result(result: object) -> Ending | None:
    """A result that states how the command ended, as text or as a JSON object."""
    text = string(result)
    if header := _CODEX_HEADER.match(text):
        code, job = _CODEX_EXIT.search(header[0]), _CODEX_JOB.search(header[0])
        output = text[header.end() :]
        return Ending(output, int(code[1])) if code else Ending(output, None, "unknown", job[1] if job else None)
    return _json_ending(mapping(parsed(result)))


def _json_ending(value: Json) -> Ending | None:
    output = first_string(value, "output", "stdout")
    if output is None:
        return None
    for holder in (value, mapping(value, "metadata")):
        for key in ("exit_code", "exitCode", "returncode", "return_code", "exit_status", "exit"):
            if (code := integer(holder.get(key))) is not None:
                return Ending("\n".join(filter(None, (output, string(value.get("stderr"))))), code)
    job = integer(value.get("session_id"))
    return None if job is None else Ending(output, None, "unknown", str(job))


def codex(text: str, failed: bool | None) -> Ending:
    ending = codex_result(text)
    if ending and not (ending.exit_code and was_denied(ending.output)):
        return ending
    if ending or text.startswith(("failed to parse function arguments", "unsupported call")):
        return Ending("", outcome="not-run")
    return _unmarked(text, failed, None)


_DSH_EXIT = re.compile(rf"\[(?:exit code:|shell exited: code|Command finished with exit code) {_CODE}\]")
_DSH_JOB = re.compile(r"(?:\[still running after \d+ms; moved to|started) background (?:job|task) ([^\s\];,]+).{0,300}")
_DSH_STOP = re.compile(r"\[(?:timed out after|killed by signal|stopped:).{0,300}\]")


def _dsh_output(text: str) -> str:
    return (
        "" if text.strip() in ("(no output)", "(no new output)") else ("\n" + text).replace("\n[stderr]\n", "\n", 1)[1:]
    )


def _dsh(text: str) -> Ending | None:
    rest, code = _split_last(text.partition("\nThe persistent bash shell was reset")[0], _DSH_EXIT)
    rest, stop = _split_last(rest, _DSH_STOP)
    rest, job = _split_last(rest, _DSH_JOB)
    if stop or job:
        return Ending(_dsh_output(rest), None, "unknown", job[1] if job else None)
    return Ending(_dsh_output(rest), int(code[1])) if code else None


def dsh(text: str, failed: bool | None) -> Ending:
    return _dsh(text) or _unmarked(_dsh_output(text), failed, 0)


_GEMINI_TRAILER = re.compile(
    r"(Exit Code|Signal|Error(?=: \(none\))|Background PIDs|Process Group PGID): (.{0,500})|</untrusted_context>"
)
_GEMINI_START = re.compile(r"(?:\A|\n)(?:Output|Stdout): ")
_GEMINI_JOB = re.compile(r"Command (?:moved to|is running in) background.{0,12}PID: (\d+)")


def _gemini(text: str, *, known: bool = False) -> Ending | None:
    trailer: dict[str, str] = {}
    rest, found = _split_last(text, _GEMINI_TRAILER)
    while found and found[1] not in trailer:
        trailer[found[1]] = found[2]
        rest, found = _split_last(text := rest, _GEMINI_TRAILER)
    start = _GEMINI_START.search(text)
    if not (start and trailer) and not known:
        return None
    output = text[start.end() :] if start else text
    output = "" if output.strip() == "(empty)" else output
    code = trailer.get("Exit Code", "0")
    if trailer.get("Signal", "(none)") not in ("(none)", "0") or not re.fullmatch(_CODE, code):
        return Ending(output, outcome="unknown")
    return Ending(output, int(code))


def gemini(text: str, failed: bool | None) -> Ending:
    if job := _GEMINI_JOB.search(text[:200]):
        return Ending("", None, "unknown", job[1])
    if "cancelled" in text[:80].partition("Output:")[0] and not was_denied(text):
        return Ending(text, outcome="unknown")
    known = text.startswith(("Output: ", "Output too large"))
    return _gemini(text, known=known) or _unmarked(text, failed, None)


_COPILOT_EXIT = re.compile(rf"<(?:shellId: \S{{1,80}} completed|exited) with exit code {_CODE}>")
_COPILOT_JOB = re.compile(r"<.{0,80}?(?:shellId|sessionId|id): ([\w-]+).{0,600}>")


def _copilot(text: str) -> Ending | None:
    rest, found = _split_last(text, _COPILOT_EXIT)
    if found:
        return Ending(rest, int(found[1]))
    rest, found = _split_last(text, _COPILOT_JOB)
    return Ending(rest, None, "unknown", found[1]) if found else None


def copilot(text: str, failed: bool | None) -> Ending:
    return _copilot(text) or _unmarked(text, failed, None)


def opencode(text: str, failed: bool | None) -> Ending:
    output, _, aside = text.replace("<shell_metadata>", "<bash_metadata>").partition("<bash_metadata>")
    if "terminated command" in aside or "aborted" in aside:
        return Ending(output, outcome="unknown")
    return _unmarked("" if output.strip() == "(no output)" else output, failed, None)


_PLAIN_EXIT = re.compile(
    r"(?i)[\[(<]?(?:error: )?(?:the )?(?:command |process )?(?:(?:exited|finished|failed|completed) with )?"
    rf"(?:exit[ _]?(?:code|status)?|return ?code|code|status)[ :=>]{{1,3}}{_CODE}(?:</returncode>)?\.?[\])>]?"
)
_ECHOED_STATUS = re.compile(r"(?i)(?:exit|status|code)=")


def any_agent(text: str, failed: bool | None) -> Ending:
    """For forms that carry some other agent's results. No marker means no exit status, not success."""
    if ending := codex_result(text) or _dsh(text) or _gemini(text) or _copilot(text):
        return ending
    if job := _CLAUDE_JOB.match(text):
        return Ending("", None, "unknown", job[1])
    first, _, rest = text.partition("\n")
    found = _PLAIN_EXIT.fullmatch(first[:200].strip())
    if not found or _ECHOED_STATUS.match(found[0]):
        rest, found = _split_last(text, _PLAIN_EXIT)
    # `exit=1` is how models spell their own `echo`, which is output and not the command's status.
    if found and not _ECHOED_STATUS.match(found[0]):
        return Ending(rest, int(found[1]))
    return opencode(text, failed)


_TAGGED_EXIT = re.compile(rf"<exit_code>{_CODE}</exit_code>")
_JOB_STATUS = re.compile(rf"\[status: \w+(?:.{{0,40}}?exit code: {_CODE})?.{{0,300}}\]")


def between(text: str, tag: str) -> str | None:
    """What stands between `<tag>` and the last `</tag>`."""
    inside, closed, _ = text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")
    return inside if closed else None


def polled(text: str) -> Ending:
    """The answer of a tool that asks after a background command. With no exit status, it is still running."""
    if ending := codex_result(text) or _copilot(text) or _dsh(text):
        return ending
    if "<status>" in text[:400]:
        code = _TAGGED_EXIT.search(text[:600])
        streams = ((between(text, tag) or "").strip("\n") for tag in ("output", "stdout", "stderr"))
        text = "\n".join(filter(None, streams))
    else:
        text, code = _split_last(text, _JOB_STATUS)
    return Ending(_dsh_output(text), int(code[1])) if code and code[1] else Ending(_dsh_output(text), outcome="unknown")
