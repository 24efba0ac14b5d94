"""Runs untrusted code. docs/sandbox.md says what each back end stops."""

# ruff: noqa: F401
# mypy: implicit-reexport
from studio.run.sandbox.backend import UNCONFINED
from studio.run.sandbox.choice import choose_sandbox, open_sandbox, own_code_sandbox, proved_sandbox
from studio.run.sandbox.interface import Sandbox
from studio.run.sandbox.runs import Call, Limit, Outcome, Raised, SandboxFault, ScriptRun
