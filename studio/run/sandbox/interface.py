"""What a sandbox does, the same way over every back end."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from studio.base import limits
from studio.run.sandbox.backend import UNCONFINED, Backend
from studio.run.sandbox.guest.runner import Job
from studio.run.sandbox.reports import Printout, outcome_in, read_printout, script_run_in
from studio.run.sandbox.runs import Call, Outcome, ScriptRun
from studio.run.suites.runner import SuiteRunner

# Once one call has overrun, the verdict is settled and only the share of right answers is open.
_SHORTER_LEASH = 0.25
_LEAST_RESTART_COST = 0.1


def _calling(files: Mapping[str, bytes], file: str, function: str, calls: Sequence[Call]) -> Job:
    inputs = json.dumps([[list(call.args), dict(call.kwargs)] for call in calls])
    return {"files": dict(files), "file": file, "function": function, "calls": inputs}


class Sandbox:
    """Runs code in a folder that holds `files` and nothing else. Use it from one thread at a time."""

    def __init__(self, name: str, backend: Backend, suites: SuiteRunner | None = None) -> None:
        self.name = name
        self._backend = backend
        self.suites = suites or SuiteRunner("none" if name == UNCONFINED else "required")
        """Runs whole test suites, which need a sandbox of another kind."""

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._backend.close()
        self.suites.close()

    def run_script(
        self, files: Mapping[str, bytes], script: str, args: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> ScriptRun:
        """Like `python SCRIPT ARGS`. In `env`, `$PWD` is the folder, and PYTHONPATH is split at colons."""
        job = {"files": dict(files), "file": script, "args": list(args), "env": dict(env or {})}
        return script_run_in(self._execute(job, limits.CODE_CPU_SECONDS))

    def call_function(
        self, files: Mapping[str, bytes], file: str, function: str, calls: Sequence[Call]
    ) -> list[Outcome]:
        """One outcome for each call. They share a process, and when that ends early the rest get a new one."""
        outcomes: list[Outcome] = []
        seconds, budget = float(limits.CODE_CPU_SECONDS), float(limits.CODE_CASES_SECONDS)
        singly = False
        while (pending := calls[len(outcomes) :]) and budget > 0:
            seen = self._execute(_calling(files, file, function, pending[:1] if singly else pending), seconds)
            ending = Outcome("limit" if seen.limit else "died", limit=seen.limit)
            loading, *answers = seen.reports or [{}]
            if not loading.get("loaded"):
                return outcomes + [replace(outcome_in(loading) if loading else ending, loading=True)] * len(pending)
            if seen.limit == "disk":
                # The folder may be seen only after the answers, so each call is tried alone to find the one at fault.
                outcomes += [ending] * (singly or len(pending) == 1)
                singly, budget = True, budget - _LEAST_RESTART_COST
                continue
            outcomes += map(outcome_in, answers[: 1 if singly else len(pending)])
            slow = seen.limit in ("time", "waiting")
            budget -= seconds if slow else _LEAST_RESTART_COST
            # A call is blamed only when it had the process to itself: earlier ones may have used up the limit.
            if not answers:
                outcomes.append(ending)
                seconds = limits.CODE_CPU_SECONDS * _SHORTER_LEASH if slow else seconds
        return outcomes + [Outcome("not run")] * len(pending)

    def _execute(self, job: Job, seconds: float) -> Printout:
        mark = os.urandom(8).hex()
        return read_printout(self._backend.execute(job | {"seconds": seconds, "mark": mark}), mark)
