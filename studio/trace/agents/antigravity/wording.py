"""How Antigravity words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, unmarked

_TIMES = re.compile(r"(?:(?:Created|Completed) At: .{1,40}\n){1,2}")
_EXIT = re.compile(rf"\s*The command (?:completed successfully|(?:failed with exit code:|exited with code) {CODE})\.?")
_LABEL = re.compile(r"\n[\t ]*(?:Output|Stdout):(?:\n\t*|$)")
_JOB = re.compile(r"Tool is running as a background task with task id: (\S{1,200})")
_REFUSED = re.compile(r"(?i)\s*Encountered error in step execution: (?:user (?:denied|rejected)|permission denied)")


def without_times(text: str) -> str:
    return text[found.end() :] if (found := _TIMES.match(text)) else text


def was_refused(text: str) -> bool:
    return _REFUSED.match(without_times(text)) is not None


def marked(text: str) -> Ending | None:
    text = without_times(text)
    if job := _JOB.match(text):
        return Ending("", outcome="unknown", job=job[1])
    status = _EXIT.match(text)
    label = _LABEL.search(text, status.end()) if status else None
    if not status or not label:
        return None
    return Ending(re.sub(r"\n\t+Stderr:(?:\n\t*|$)", "\n", text[label.end() :]), int(status[1] or 0))


def ending(text: str, failed: bool | None) -> Ending:
    """A failed command is `DONE` like any other, so one whose status is worded otherwise has no known end."""
    text = without_times(text)
    if (status := _EXIT.match(text)) and not marked(text):
        return Ending(text[status.end() :].strip(), int(status[1] or 0))
    return marked(text) or unmarked(text, True, None)
