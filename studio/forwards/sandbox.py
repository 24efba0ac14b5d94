from studio.run.sandbox import (
    UNCONFINED,
    Batch,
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
