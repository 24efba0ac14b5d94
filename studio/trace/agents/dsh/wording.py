"""How DeepSeek Harness words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, split_last, unmarked

_EXIT = re.compile(rf"\[(?:exit code:|shell exited: code|Command finished with exit code) {CODE}\]")
_JOB = re.compile(r"(?:\[still running after \d+ms; moved to|started) background (?:job|task) ([^\s\];,]+).{0,300}")
_JOB_STATUS = re.compile(rf"\[status: \w+(?:.{{0,40}}?exit code: {CODE})?.{{0,300}}\]")
_STOP = re.compile(r"\[(?:timed out after|killed by signal|stopped:).{0,300}\]")


def _output(text: str) -> str:
    return (
        "" if text.strip() in ("(no output)", "(no new output)") else ("\n" + text).replace("\n[stderr]\n", "\n", 1)[1:]
    )


def _ended(text: str) -> Ending | None:
    rest, code = split_last(text.partition("\nThe persistent bash shell was reset")[0], _EXIT)
    rest, stop = split_last(rest, _STOP)
    rest, job = split_last(rest, _JOB)
    if stop or job:
        return Ending(_output(rest), None, "unknown", job[1] if job else None)
    return Ending(_output(rest), int(code[1])) if code else None


def ending(text: str, failed: bool | None) -> Ending:
    return _ended(text) or unmarked(_output(text), failed, 0)


def marked(text: str) -> Ending | None:
    """Also the answer of the tool that asks after a background job."""
    rest, status = split_last(text, _JOB_STATUS)
    if not status:
        return _ended(text)
    return Ending(_output(rest), int(status[1])) if status[1] else Ending(_output(rest), outcome="unknown")
