from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from studio.run.sandbox import (
    UNCONFINED,
    Call,
    Limit,
    Outcome,
    Raised,
    Sandbox,
    SandboxFault,
    ScriptRun,
    choose_sandbox,
    open_sandbox,
    own_code_sandbox,
)

__all__ = [
    "UNCONFINED",
    "Batch",
    "Call",
    "Limit",
    "Outcome",
    "Raised",
    "Sandbox",
    "SandboxFault",
    "ScriptRun",
    "choose_sandbox",
    "open_sandbox",
    "own_code_sandbox",
]


@dataclass(frozen=True, slots=True)
class Batch:
    file: str
    function: str
    calls: Sequence[Call]


def _rehearse(
    self: Sandbox, files: Mapping[str, bytes], batches: Sequence[Batch], script: str
) -> tuple[list[list[Outcome]], ScriptRun]:
    """Each part now runs apart from the others."""
    code = {name: data for name, data in files.items() if name != script}
    called = [self.call_function(code, batch.file, batch.function, batch.calls) for batch in batches]
    return called, self.run_script(files, script)


Sandbox.rehearse = _rehearse  # type: ignore[attr-defined]
