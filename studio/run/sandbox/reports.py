"""Separates the runner's reports from the code's own output. Neither is trusted to be well formed."""

import json
from dataclasses import dataclass
from typing import Any

from studio.run.sandbox.backend import RawRun
from studio.run.sandbox.runs import Frame, Limit, Outcome, Raised, SandboxFault, ScriptRun

_FILE_TOO_LARGE = ("File too large", "[Errno 29] I/O error")  # natively, and under WASI


@dataclass(slots=True)
class Printout:
    output: str
    reports: list[dict[str, Any]]
    status: int
    limit: Limit | None


def read_printout(execution: RawRun, mark: str) -> Printout:
    """The first report, made before any of the code runs, names the code's folder."""
    before, *pieces = execution.stream.decode("utf-8", "replace").split(mark)
    lines = [piece.partition("\n") for piece in pieces]
    root = _parse(lines[0][0]).get("root") if lines else None
    if not isinstance(root, str):
        raise SandboxFault(f"the code was not started (status {execution.status}): {before[-300:].strip()}")
    output = "".join(printed for _, _, printed in lines).replace(root, "")
    reports = [_parse(line) for line, ended, _ in lines[1:] if ended]
    return Printout(output, reports, execution.status, execution.limit)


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


def script_run_in(seen: Printout) -> ScriptRun:
    last = seen.reports[-1] if seen.reports else {}
    if seen.limit or not isinstance(last.get("exit"), int):
        return ScriptRun(seen.status or int(bool(seen.limit)), seen.output, seen.limit, cut_short=True)
    raised = _raised_in(last)
    traceback = raised.traceback() if raised and "SystemExit" not in raised.kinds else ""
    return ScriptRun(last["exit"], seen.output + traceback, _limit_behind(raised), raised)
