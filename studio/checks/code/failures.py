"""Words and citations for the ways in which running code goes wrong."""

import re
import sys
from collections.abc import Iterable

from studio.base import limits
from studio.base.keys import redact_keys
from studio.base.python_source import too_new
from studio.base.text import clip
from studio.checks.code.programs import Program
from studio.checks.code.quoting import quote_definition, quote_line
from studio.model.verdict import Quote, Verdict, review
from studio.run.sandbox import Limit, Raised
from studio.submission.code_files import CodeFile

OVERRUNS: dict[Limit, str] = {
    "time": f"ran past the limit of {limits.CODE_CPU_SECONDS} seconds of CPU time",
    "waiting": f"slept or waited for more than {limits.CODE_WAIT_SECONDS} seconds",
    "memory": f"asked for more than {limits.CODE_MEMORY_BYTES // limits.MB} MB of memory, or too many threads",
    "output": f"produced more than {limits.CODE_OUTPUT_BYTES // limits.MB} MB of output",
    "disk": f"wrote more than {limits.CODE_DISK_BYTES // limits.MB} MB, or more than {limits.CODE_FILES:,} files",
}
_REMEDIES = {
    "IndentationError": "Fix the indentation at the line cited. Text pasted from a web page often loses it.",
    "SyntaxError": "Fix the syntax at the line cited.",
    "ModuleNotFoundError": "Import only the standard library and files of your own that you hand in beside the code.",
    "EOFError": 'The code gets no input. Put anything interactive under `if __name__ == "__main__":`.',
    "PermissionError": "The code is graded without a network, other programs, or files outside its own folder.",
}
# Before Linux 5.19, Landlock refuses every move between folders, as if they lay on different disks.
_REFUSED_BY_THE_MACHINE = ("can't start new thread", "[Errno 28] No space left", "[Errno 18] Invalid cross-device link")
ENDED_EARLY = 'Do not exit from code that is imported. Put it under `if __name__ == "__main__":`.'


def brief(text: object, width: int = 240) -> str:
    """Keys go first: one that is cut in half would no longer be recognised."""
    return clip(redact_keys(str(text)).strip().replace("\n", " "), width)


def remedy(raised: Raised | None, limit: Limit | None) -> str:
    """Empty when the rubric's own help is the best advice."""
    if limit:
        return "Look for a loop that never ends, or for work that the task does not need."
    kinds = raised.kinds if raised else ()
    return ENDED_EARLY if "SystemExit" in kinds else next((_REMEDIES[kind] for kind in kinds if kind in _REMEDIES), "")


def beyond_the_sandbox(raised: Raised | None) -> bool:
    """The code asked for a module, a thread, disk space or a move that the student may have and this sandbox lacks."""
    if raised is None:
        return False
    lacking = re.match(r"No module named '(\w+)'", raised.message)
    if lacking and "ModuleNotFoundError" in raised.kinds:
        return lacking[1] in sys.stdlib_module_names
    return raised.message.startswith(_REFUSED_BY_THE_MACHINE)


def unless_too_new(verdict: Verdict, files: Iterable[CodeFile]) -> Verdict:
    """Code that this Python cannot read may be right on the student's."""
    for file in files if verdict.status == "unmet" else ():
        if file.path.endswith(".py") and (line := too_new(file.data)):
            version = f"Python {sys.version_info.major}.{sys.version_info.minor}"
            message = f"{file.path} seems to need something newer than {version}, so a person runs it."
            return review(message, quote_line(file, line), next_step=f"Rewrite the line cited for {version}.")
    return verdict


def cite(program: Program, file: str | None, function: str | None, raised: Raised | None = None) -> Quote:
    """The student's own line nearest to the error, or else where the function is defined."""
    for frame in reversed(raised.frames if raised else ()):
        if frame.file in program.own:
            return quote_line(program.own[frame.file], frame.line)
    if file and file in program.own:
        return quote_definition(program.own[file], function)
    return quote_definition(next(iter(program.own.values())))
