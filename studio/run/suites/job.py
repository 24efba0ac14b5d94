"""What every place that runs a suite is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from studio.base.errors import StudioError
from studio.run.suites.results import Overrun

VARIABLES = {
    "CI": "1",
    "NO_COLOR": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    # Otherwise one test file that cannot be imported would stop all the others from running.
    "PYTEST_ADDOPTS": "--continue-on-collection-errors",
}
"""Set in every run."""


class SuiteUnavailable(StudioError):
    """This machine cannot run the suite, whatever the code. The message has the remedy."""


@dataclass(frozen=True)
class SuiteJob:
    files: Mapping[str, bytes]
    command: str
    report: str
    seconds: float
    memory_bytes: int
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SuiteEnding:
    reports: list[bytes]
    output: bytes
    overrun: Overrun | None
    seconds: float
    folder: str
    """Where the project was, as the command saw it."""
    starved: bool
    """It spent most of its time queueing on a busy machine."""


class SuiteHost(Protocol):
    """Runs the jobs of one suite, each in a new folder."""

    def run(self, job: SuiteJob) -> SuiteEnding: ...

    def close(self) -> None: ...
