"""How OpenCode words the end of a shell command."""

import re

from studio.trace.readers.endings import CODE, Ending, split_last, unmarked

_EXIT = re.compile(rf"Exited with code {CODE}")


def marked(text: str) -> Ending | None:
    output, _, aside = text.replace("<shell_metadata>", "<bash_metadata>").partition("<bash_metadata>")
    return Ending(output, outcome="unknown") if "terminated command" in aside or "aborted" in aside else None


def ending(text: str, failed: bool | None) -> Ending:
    output = text.partition("<shell_metadata>")[0].partition("<bash_metadata>")[0]
    rest, code = split_last(output, _EXIT)
    if code and not marked(text):
        return Ending("" if rest.strip() == "(no output)" else rest, int(code[1]))
    return marked(text) or unmarked("" if output.strip() == "(no output)" else output, failed, None)
