"""How Claude Code words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, between, unmarked

_EXIT = re.compile(rf"(?:Error: )?Exit code {CODE}(?:\n|$)")
_JOB = re.compile(r"Command (?:running in|.{0,120}?) background\w{0,2}\b.{0,30}?ID: ([\w-]+)")
_TAGGED_EXIT = re.compile(rf"<exit_code>{CODE}</exit_code>")
_ASIDE = re.compile(
    r"^(?:Shell cwd was reset to .*|\(Bash completed with no output\)|\[This command modified \d.*)$\n?", re.MULTILINE
)


def ending(text: str, failed: bool | None) -> Ending:
    text = _ASIDE.sub("", text).partition("\n<system-reminder>")[0]
    if failed is not False and (found := _EXIT.match(text)):
        output = text[found.end() :]
        stopped = output.startswith("Command timed out") or "[Request interrupted" in output
        return Ending(output, None, "unknown") if stopped else Ending(output, int(found[1]))
    if job := _job(text):
        return job
    if text.startswith("<tool_use_error>"):
        return Ending("", outcome="not-run")
    return unmarked(text, failed, 0)


def _job(text: str) -> Ending | None:
    return Ending("", outcome="unknown", job=found[1]) if (found := _JOB.match(text)) else None


def marked(text: str) -> Ending | None:
    """A command sent to the background, or the answer of the tool that asks after one."""
    if "<status>" not in text[:400] or not text.lstrip().startswith("<"):
        return _job(text)
    code = _TAGGED_EXIT.search(text[:600])
    output = "\n".join(filter(None, ((between(text, tag) or "").strip("\n") for tag in ("output", "stdout", "stderr"))))
    return Ending(output, int(code[1])) if code else Ending(output, outcome="unknown")
