"""Runs a suite as an ordinary process, with limits but no confinement: for one's own code, on any system."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from studio.base import limits
from studio.run.sandbox.backend import SCRATCH_PREFIX
from studio.run.sandbox.guest import project_folder, scratch
from studio.run.suites.environment import Environment
from studio.run.suites.job import VARIABLES, SuiteEnding, SuiteJob
from studio.run.suites.meter import Meter

_POLL_SECONDS = 0.02
_LEFT_OUT = ("PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV", "PYTEST_", "NODE_TEST_")


@contextmanager
def scratch_project(job: SuiteJob, links: Mapping[str, str]) -> Iterator[Path]:
    """The project, in a folder that is removed afterwards together with whatever is put beside it."""
    base = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX)).resolve()
    try:
        project_folder.fill(str(base / "project"), dict(job.files), dict(links))
        yield base / "project"
    finally:
        with suppress(OSError):
            scratch.remove(str(base))


def follow(process: "subprocess.Popen[bytes]", meter: Meter, log: Path, stop: Callable[[], None]) -> None:
    """Until it ends or passes a limit. Its output is in a file, since Windows cannot wait on a pipe with a timeout."""
    with log.open("rb", buffering=0) as printed:

        def listen() -> None:
            printed.seek(printed.tell())  # Or else Wine reads no more of a file whose end it has seen.
            meter.hear(printed.read(limits.SUITE_OUTPUT_BYTES))

        try:
            while process.poll() is None and meter.within_limits():
                time.sleep(_POLL_SECONDS)
                listen()
        finally:
            stop()
            process.wait()
        listen()


class Plain:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def run(self, job: SuiteJob) -> SuiteEnding:
        from studio.run.suites import group

        variables = {name: value for name, value in os.environ.items() if not name.startswith(_LEFT_OUT)}
        variables |= VARIABLES | {"PATH": self._environment.search_path(os.environ.get("PATH", os.defpath))}
        with scratch_project(job, self._environment.links) as project:
            log = project.with_name("output")
            with log.open("wb") as output:
                process, end = group.start(job.command, project, variables | dict(job.variables), output)
            # Where links cannot be made, what was installed is copied in, and would count as written.
            meter = Meter(job, process.pid, None if sys.platform == "win32" else str(project))
            follow(process, meter, log, end)
            reports = project_folder.read_reports(str(project), job.report, limits.SUITE_REPORT_BYTES)
            return meter.ending(reports, str(project))

    def close(self) -> None:
        """Nothing outlives a job."""
