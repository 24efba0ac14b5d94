"""Runs a rubric's suites, and remembers each run by its inputs."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from studio.base import limits
from studio.base.globs import matches
from studio.base.text import decode, strip_escapes
from studio.model.rubric import Rubric, Suite
from studio.run.suites import problems
from studio.run.suites.alone import alone
from studio.run.suites.job import Place, SuiteJob, SuiteUnavailable
from studio.run.suites.results import NamedTest, SuiteRun, read_tests

if TYPE_CHECKING:
    from studio.run.suites.environment import Environment

Confinement = Literal["required", "preferred", "none"]
"""Whether suites must have a sandbox, take one where there is one, or run plainly."""

_RUNS_REMEMBERED = 200
_TRIES_WHEN_BUSY = 3
_TIMED_OUT = re.compile(r"(?i)time[d ]*out")
# What a sandbox without namespaces refuses to right code: a socket, shared memory, and on some kernels a signal.
_REFUSED = re.compile(r"(?i)address family not supported|EAFNOSUPPORT|SemLock|operation not permitted|EPERM")


@dataclass
class _Opened:
    sandbox: str
    environment: "Environment"
    is_complete: bool
    """Its sandbox gives right code all that it may ask for."""
    place: Place
    runs: dict[bytes, SuiteRun] = field(default_factory=dict)


def _inputs(job: SuiteJob) -> bytes:
    files = sorted(job.files.items())
    listing = [job.command, job.seconds, job.variables, [(name, len(data)) for name, data in files]]
    digest = hashlib.sha256(ascii(listing).encode())
    for _, data in files:
        digest.update(data)
    return digest.digest()


def _is_within(name: str, other: str) -> bool:
    return name == other or name.startswith(f"{other}/")


class SuiteRunner:
    """Use it from one thread at a time."""

    def __init__(self, confinement: Confinement) -> None:
        self.confinement = confinement
        self._opened: dict[tuple[Suite, str], _Opened | SuiteUnavailable] = {}

    def _open_anew(self, rubric: Rubric, suite: Suite) -> _Opened:
        from studio.run.suites import choice  # Most of this package is loaded only for a rubric that has suites.

        try:
            sandbox = choice.PLAIN if self.confinement == "none" else choice.choose_suite_sandbox(suite, rubric.path)
        except SuiteUnavailable:
            if self.confinement == "required":
                raise
            sandbox = choice.PLAIN
        environment = choice.environment_for(sandbox, suite, rubric.task.template)
        environment.build()
        place = choice.open_place(sandbox, environment, rubric.path)
        return _Opened(sandbox, environment, sandbox not in choice.WITHOUT_NAMESPACES, place)

    def _open(self, rubric: Rubric, suite: Suite) -> _Opened:
        key = suite, rubric.digest
        if key not in self._opened:
            try:
                self._opened[key] = self._open_anew(rubric, suite)
                problems.forget(rubric.path, suite.name)
            except SuiteUnavailable as error:
                problems.remember(rubric.path, suite.name, str(error))
                self._opened[key] = error
        if isinstance(opened := self._opened[key], SuiteUnavailable):
            raise opened
        return opened

    def prepare(self, rubric: Rubric, suite: Suite) -> str:
        """Proves a sandbox, builds the environment and names the sandbox. Raises SuiteUnavailable."""
        return self._open(rubric, suite).sandbox

    @property
    def setting(self) -> list[str]:
        """What results depend on beside the rubric: the sandbox and the toolchain of each suite that is prepared."""
        opened = (each for each in self._opened.values() if isinstance(each, _Opened))
        return [f"{each.sandbox} {each.environment.state()}" for each in opened]

    def run(
        self,
        rubric: Rubric,
        suite: Suite,
        files: Mapping[str, bytes],
        only: NamedTest | None = None,
        seconds: float | None = None,
    ) -> SuiteRun:
        opened = self._open(rubric, suite)
        # A report that was handed in is no result, and what the staff installed is not the student's to replace.
        taken = opened.environment.installed
        kept = {
            name: data
            for name, data in files.items()
            if not matches(name, [suite.report.replace("**", "*")])
            and not any(_is_within(name, other) or _is_within(other, name) for other in taken)
        }
        job = SuiteJob(kept, suite.run, suite.report, seconds or suite.seconds, suite.memory_mb * limits.MB)
        job = alone(job, suite, only) if only else job
        key = _inputs(job)
        # Putting it back at the end keeps the staff's own runs, which every submission asks for.
        opened.runs[key] = opened.runs.pop(key) if key in opened.runs else self._run(opened, job)
        if len(opened.runs) > _RUNS_REMEMBERED:
            del opened.runs[next(iter(opened.runs))]
        return opened.runs[key]

    def _run(self, opened: _Opened, job: SuiteJob) -> SuiteRun:
        """Raises SuiteUnavailable for a failure that may be the machine's doing."""
        for _ in range(_TRIES_WHEN_BUSY):
            ending = opened.place.run(job)
            output = strip_escapes(decode(ending.output)).replace(f"{ending.folder}/", "")
            run = SuiteRun(read_tests(ending.reports, ending.folder), output, ending.overrun, ending.seconds)
            failed = run.named("failed")
            said = [output, *map(decode, ending.reports)] if failed or not run.tests else []
            if not opened.is_complete and any(map(_REFUSED.search, said)):
                raise SuiteUnavailable(
                    "the code asked for a socket, a signal or shared memory, which this machine's sandbox lacks.\n"
                    "Turn on user namespaces, or install Podman or Docker and give the suite an `image`."
                )
            # A runner's own time limit goes by the clock, however busy the machine is.
            if not (ending.starved and any(_TIMED_OUT.search(run.tests[name].message) for name in failed)):
                return run
        raise SuiteUnavailable("a test timed out while this machine was very busy.\nTry again when it is quieter.")

    def close(self) -> None:
        """Ends the helper processes. They start again when they are needed, also in a copy of this runner."""
        for opened in self._opened.values():
            if isinstance(opened, _Opened):
                opened.place.close()
