"""Separates the runner's reports from the code's own output. Neither is trusted to be well formed."""

import json
from dataclasses import dataclass
from typing import Any

from studio.run.sandbox.backend import Execution
from studio.run.sandbox.runs import Frame, Limit, Outcome, Raised, SandboxFault, ScriptRun

_FILE_TOO_LARGE = ("File too large", "[Errno 29] I/O error")  # natively, and under WASI


@dataclass(slots=True)
class Transcript:
    """Of one step. The status and the limit are those of the whole process."""

    output: str
    reports: list[dict[str, Any]]
    status: int
    limit: Limit | None


def read_transcripts(execution: Execution, mark: str) -> list[Transcript]:
    """One for each step that was started."""
    before, *pieces = execution.stream.decode("utf-8", "replace").split(mark)
    steps: list[Transcript] = []
    root = ""
    for piece in pieces:
        line, ended, printed = piece.partition("\n")
        report = _parse(line)
        if isinstance(report.get("root"), str):
            root = report["root"]
            steps.append(Transcript(printed.replace(root, ""), [], execution.status, execution.limit))
        elif steps and ended:
            steps[-1].reports.append(report)
            steps[-1].output += printed.replace(root, "")
    if not steps:
        raise SandboxFault(f"the code was not started (status {execution.status}): {before[-300:].strip()}")
    return steps


def _parse(line: str) -> dict[str, Any]:
    try:
        report = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return report if isinstance(report, dict) else {}


def _raised_in(report: dict[str, Any]) -> Raised | None:
    try:
        error = report["raised"]
        frames = [
            Frame(str(file), int(line), name and str(name), str(source)) for file, line, name, source in error["frames"]
        ]
        first, *bases = map(str, error["kinds"])
        return Raised((first, *bases), str(error["message"]), tuple(frames))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def _limit_behind(raised: Raised | None) -> Limit | None:
    """Two limits show as exceptions, since the system refuses the request and does not end the process."""
    # Under WASI, sizes have 32 bits, so a request for gigabytes fails before it is made.
    if raised and ("MemoryError" in raised.kinds or raised.message.endswith("into an index-sized integer")):
        return "memory"
    return "disk" if raised and "OSError" in raised.kinds and raised.message.endswith(_FILE_TOO_LARGE) else None


def outcome_in(report: dict[str, Any]) -> Outcome:
    if "value" in report:
        return Outcome("returned", report["value"])
    if raised := _raised_in(report):
        limit = _limit_behind(raised)
        return Outcome("limit" if limit else "raised", raised=raised, limit=limit)
    return Outcome("opaque", str(report.get("opaque", "object")))


def script_run_in(step: Transcript) -> ScriptRun:
    last = step.reports[-1] if step.reports else {}
    if step.limit or not isinstance(last.get("exit"), int):
        return ScriptRun(step.status or int(bool(step.limit)), step.output, step.limit, cut_short=True)
    raised = _raised_in(last)
    traceback = raised.traceback() if raised and "SystemExit" not in raised.kinds else ""
    return ScriptRun(last["exit"], step.output + traceback, _limit_behind(raised), raised)
