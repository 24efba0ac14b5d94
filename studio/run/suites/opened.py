"""One suite, ready to run in its sandbox. It remembers each run by its inputs."""

import hashlib
import re
from collections.abc import Mapping

from studio.base import limits
from studio.base.globs import matches
from studio.base.text import decode, strip_escapes
from studio.model.rubric import Rubric, Suite
from studio.run.suites import choice
from studio.run.suites.alone import alone
from studio.run.suites.job import SuiteJob, SuiteUnavailable
from studio.run.suites.results import NamedTest, SuiteRun, read_tests
from studio.run.suites.runner import Confinement

_RUNS_REMEMBERED = 200
_TRIES = 3
_TIMED_OUT = re.compile(r"(?i)time[d ]*out")
# What a sandbox without namespaces refuses to right code: a socket, shared memory, and on some kernels a signal.
_REFUSED = re.compile(r"(?i)address family not supported|EAFNOSUPPORT|SemLock|operation not permitted|EPERM")


def _inputs(job: SuiteJob) -> bytes:
    files = sorted(job.files.items())
    listing = [job.command, job.seconds, job.variables, [(name, len(data)) for name, data in files]]
    digest = hashlib.sha256(ascii(listing).encode())
    for _, data in files:
        digest.update(data)
    return digest.digest()


def _is_within(name: str, other: str) -> bool:
    return name == other or name.startswith(f"{other}/")


def _sandbox_for(rubric: Rubric, suite: Suite, confinement: Confinement) -> str:
    try:
        return choice.PLAIN if confinement == "none" else choice.choose_suite_sandbox(suite, rubric.path)
    except SuiteUnavailable:
        if confinement == "required":
            raise
        return choice.PLAIN


class OpenedSuite:
    def __init__(self, rubric: Rubric, suite: Suite, confinement: Confinement) -> None:
        self.suite, self.sandbox = suite, _sandbox_for(rubric, suite, confinement)
        self.environment = choice.environment_for(self.sandbox, suite, rubric.task.template)
        self.environment.build()
        self.place = choice.open_place(self.sandbox, self.environment, rubric.path)
        self._runs: dict[bytes, SuiteRun] = {}

    def run(self, files: Mapping[str, bytes], only: NamedTest | None, seconds: float | None) -> SuiteRun:
        suite = self.suite
        # A report that was handed in is no result, and what the staff installed is not the student's to replace.
        taken = self.environment.installed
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
        self._runs[key] = self._runs.pop(key) if key in self._runs else self._run(job)
        if len(self._runs) > _RUNS_REMEMBERED:
            del self._runs[next(iter(self._runs))]
        return self._runs[key]

    def _run(self, job: SuiteJob) -> SuiteRun:
        """Raises SuiteUnavailable for a failure that may be the machine's doing."""
        for _ in range(_TRIES):
            try:
                ending = self.place.run(job)
            except OSError as error:  # Such as a report that a virus scanner holds open. Its path may be a secret.
                problem = f"this machine refused a file or a process ({error.strerror}).\nTry again."
                continue
            output = strip_escapes(decode(ending.output)).replace(f"{ending.folder}/", "")
            run = SuiteRun(read_tests(ending.reports, ending.folder), output, ending.overrun, ending.seconds)
            failed = run.named("failed")
            said = [output, *map(decode, ending.reports)] if failed or not run.tests else []
            if self.sandbox in choice.WITHOUT_NAMESPACES and any(map(_REFUSED.search, said)):
                raise SuiteUnavailable(
                    "the code asked for a socket, a signal or shared memory, which this machine's sandbox lacks.\n"
                    "Turn on user namespaces, or install Podman or Docker and give the suite an `image`."
                )
            # A runner's own time limit goes by the clock, however busy the machine is.
            if not (ending.starved and any(_TIMED_OUT.search(run.tests[name].message) for name in failed)):
                return run
            problem = "a test timed out while this machine was very busy.\nTry again when it is quieter."
        raise SuiteUnavailable(problem)
