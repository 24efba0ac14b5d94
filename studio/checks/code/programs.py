"""The student's program as the sandbox gets it, and what it does there."""

import posixpath
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from studio.base import limits
from studio.base.python_source import runnable
from studio.base.text import decode, is_text
from studio.facts import Facts
from studio.run.sandbox import Batch, Call, Outcome, ScriptRun
from studio.submission.code_files import CodeFile

Chosen = Mapping[str, CodeFile]
"""The student's files, by their names in the task."""

_HELPER_BYTES = 4 * limits.SOURCE_BYTES


@dataclass(frozen=True)
class Program:
    own: Chosen
    """The candidates that were handed in, and the helpers that they use."""
    files: Mapping[str, bytes]
    """Those and the staff's files, ready to run."""


def chosen_candidates(facts: Facts) -> Chosen:
    return {name: facts.code[name] for name in facts.rubric.task.candidates if name in facts.code}


def draft_folder(name: str, file: CodeFile) -> str:
    """Where the draft that holds this file lies in the submission, ending in `/` unless it is the top."""
    return "".join(f"{part}/" for part in file.path.split("/")[: -1 - name.count("/")])


def _import_names(path: str) -> list[str]:
    return path.lower().removesuffix(".py").split("/")


def _may_help(name: str, staff: Iterable[str]) -> bool:
    """A helper must not stand in for the standard library or for a staff file, under any import path."""
    parts, taken = _import_names(name), [_import_names(path) for path in staff]
    # Any folder of the staff's may be on the import path, so what counts is the first name that is the student's.
    folders = {tuple(path[:depth]) for path in taken for depth in range(len(path))}
    own = parts[max(depth for depth in range(len(parts)) if tuple(parts[:depth]) in folders)]
    shadows = own in sys.stdlib_module_names or (own != "__init__" and any(own in path for path in taken))
    return not shadows and parts not in taken and not name.endswith((".pyc", ".pth", ".zip"))


def _is_mentioned(name: str, text: str) -> bool:
    if not name.endswith(".py"):
        return posixpath.basename(name) in text
    words = name.removesuffix(".py").removesuffix("/__init__").split("/")
    return all(word in text and re.search(rf"\b{re.escape(word)}\b", text) for word in words)


def _helpers(facts: Facts, chosen: Chosen, staff: Iterable[str]) -> dict[str, CodeFile]:
    """Text files beside the candidates that the code names, directly or through another helper."""
    task, files = facts.rubric.task, facts.submission.files
    taken = (*task.candidates, task.check, *task.support, *staff)
    folder = draft_folder(*next(iter(chosen.items())))
    beside = {path[len(folder) :]: path for path in files if path.startswith(folder)}
    found: dict[str, CodeFile] = {}
    unread, room = [file.text for file in chosen.values()], _HELPER_BYTES
    while unread:
        text = unread.pop()
        for name in [name for name in beside if _is_mentioned(name, text)]:
            path = beside.pop(name)
            if len(files[path]) <= room and is_text(files[path]) and _may_help(name, taken):
                room -= len(files[path])
                found[name] = CodeFile(path, files[path])
                unread += [decode(files[path])] if name.endswith(".py") else []
    return found


def assemble(facts: Facts, chosen: Chosen, staff: Mapping[str, bytes]) -> Program:
    """The starter stands in for a candidate that is missing. `chosen` must not be empty."""
    task = facts.rubric.task
    own = {**chosen, **_helpers(facts, chosen, staff)}
    cleaned = {name: runnable(file.data) if name.endswith(".py") else file.data for name, file in own.items()}
    return Program(own, {**task.starter(*task.candidates, *task.support), **cleaned, **staff})


def oversized(chosen: Chosen) -> CodeFile | None:
    return next((file for file in chosen.values() if len(file.data) > limits.SOURCE_BYTES), None)


def cases_of(params: Mapping[str, Any], staff_only: bool) -> list[Mapping[str, Any]]:
    """A criterion's public cases, or its staff-only ones."""
    default = params.get("staff_only", False)
    return [case for case in params.get("cases", ()) if case.get("staff_only", default) == staff_only]


def batch_of(params: Mapping[str, Any], staff_only: bool) -> Batch:
    """The inputs of those cases. What is expected of them stays out of the sandbox."""
    calls = [Call(case["args"], case.get("kwargs", {})) for case in cases_of(params, staff_only)]
    return Batch(params["file"], params["function"], calls)


class Bench:
    """One choice of the student's files, with the runs that several criteria share."""

    def __init__(self, facts: Facts, chosen: Chosen) -> None:
        self._sandbox, self._task = facts.sandbox, facts.rubric.task
        calling = [one.params for one in facts.rubric.criteria if one.params.keys() >= {"file", "function", "cases"}]
        self._calling = [params for params in calling if cases_of(params, staff_only=False)]
        self.program = assemble(facts, chosen, {})
        self.with_check = replace(self.program, files={**self.program.files, **self._task.starter(self._task.check)})

    @cached_property
    def _rehearsal(self) -> tuple[list[list[Outcome]], ScriptRun] | None:
        """Most code is right, and then one process settles the check and every public case."""
        batches = [batch_of(params, staff_only=False) for params in self._calling]
        return self._sandbox.rehearse(self.with_check.files, batches, self._task.check)

    def rehearsed(self, params: Mapping[str, Any]) -> list[Outcome] | None:
        """For a criterion's public cases. To be believed only if every outcome is right."""
        index = next((index for index, known in enumerate(self._calling) if known is params), None)
        return self._rehearsal[0][index] if index is not None and self._rehearsal else None

    def call(self, batch: Batch) -> list[Outcome]:
        return self._sandbox.call_function(self.program.files, batch.file, batch.function, batch.calls)

    @cached_property
    def check_run(self) -> ScriptRun:
        run = self._rehearsal[1] if self._rehearsal else None
        if run and not run.exit_code and not run.cut_short and self._task.passing_output in run.output:
            return run
        return self._sandbox.run_script(self.with_check.files, self._task.check)


def _benches(facts: Facts) -> dict[tuple[str, ...], Bench]:
    return {}


def bench_for(facts: Facts, chosen: Chosen) -> Bench:
    benches, key = facts.get(_benches), tuple(file.path for file in chosen.values())
    if key not in benches:
        benches[key] = Bench(facts, chosen)
    return benches[key]


def candidate_run(facts: Facts) -> ScriptRun | None:
    """The staff's check on the student's code, or None when there is no code that can be run."""
    chosen = chosen_candidates(facts)
    return bench_for(facts, chosen).check_run if chosen and not oversized(chosen) else None
