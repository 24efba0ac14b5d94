"""Runs a rubric's suites, and remembers each run by its inputs."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from studio.base import limits
from studio.base.globs import matches
from studio.base.text import decode, strip_escapes
from studio.model.rubric import Rubric, Suite
from studio.run.suites.alone import alone
from studio.run.suites.job import Place, SuiteJob, SuiteUnavailable
from studio.run.suites.results import NamedTest, SuiteRun, read_tests

if TYPE_CHECKING:
    from studio.run.suites.environment import Environment

Confinement = Literal["required", "preferred", "none"]
"""Whether suites must have a sandbox, take one where there is one, or run plainly."""

_RUNS_REMEMBERED = 200
_NO_SOCKET = ("Address family not supported", "address family not supported", "EAFNOSUPPORT")


@dataclass
class _Opened:
    sandbox: str
    environment: "Environment"
    has_loopback: bool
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
        return _Opened(sandbox, environment, sandbox not in choice.WITHOUT_LOOPBACK, place)

    def _open(self, rubric: Rubric, suite: Suite) -> _Opened:
        key = suite, rubric.digest
        if key not in self._opened:
            try:
                self._opened[key] = self._open_anew(rubric, suite)
            except SuiteUnavailable as error:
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
        ending = opened.place.run(job)
        output = strip_escapes(decode(ending.output)).replace(f"{ending.folder}/", "")
        run = SuiteRun(read_tests(ending.reports, ending.folder), output, ending.overrun, ending.seconds)
        if opened.has_loopback:
            return run
        said = [output, *map(decode, ending.reports)]
        return replace(run, lacked_loopback=any(words in text for text in said for words in _NO_SOCKET))

    def close(self) -> None:
        """Ends the helper processes. They start again when they are needed, also in a copy of this runner."""
        for opened in self._opened.values():
            if isinstance(opened, _Opened):
                opened.place.close()
