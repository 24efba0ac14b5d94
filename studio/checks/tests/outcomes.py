"""How each test ends on one version of a project, even when some test stops the whole run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from studio.base import limits
from studio.base.keys import redact_keys
from studio.base.text import split_lines
from studio.checks.tests import versions
from studio.checks.tests.versions import Files
from studio.model.rubric import Rubric, Suite
from studio.run.suites.alone import NO_TEST, can_run_alone
from studio.run.suites.job import SuiteUnavailable
from studio.run.suites.results import NamedTest, Overrun, SuiteRun
from studio.run.suites.runner import SuiteRunner

_LEAST_RUN_SECONDS = 0.3
_LINES_SHOWN, _LINE_WIDTH = 10, 200


@dataclass(frozen=True)
class Outcomes:
    run: SuiteRun
    """The run of all tests together."""
    tests: Mapping[str, NamedTest]
    whole: bool = True
    """False if a test that is absent may have been cut off by another."""

    def passes(self, name: str) -> bool:
        return name in self.tests and self.tests[name].outcome == "passed"


def last_words(run: SuiteRun) -> str:
    lines = [line for line in split_lines(redact_keys(run.output)) if line.strip()][-_LINES_SHOWN:]
    return "It printed:" + "".join(f"\n  {line[:_LINE_WIDTH]}" for line in lines) if lines else "It printed nothing."


@dataclass(frozen=True)
class RubricSuite:
    """One of a rubric's suites, ready to run."""

    rubric: Rubric
    suite: Suite
    runner: SuiteRunner

    def run(self, files: Files, only: NamedTest | None = None, seconds: float | None = None) -> SuiteRun:
        run = self.runner.run(self.rubric, self.suite, files, only, seconds)
        if run.lacked_loopback and (run.named("failed") or not run.tests):
            raise SuiteUnavailable(
                f"the tests of the suite '{self.suite.name}' need a loopback, which this machine's sandbox lacks. "
                "Turn on user namespaces, or install Podman or Docker and give the suite an `image`."
            )
        return run

    def passed_limit(self, overrun: Overrun) -> str:
        return {
            "time": f"ran past the limit of {self.suite.seconds:g} seconds",
            "memory": f"used more than {self.suite.memory_mb:,} MB of memory",
            "processes": f"started more than {limits.SUITE_PROCESSES} processes or threads",
            "output": f"printed more than {limits.SUITE_OUTPUT_BYTES // limits.MB} MB",
            "disk": f"wrote more than {limits.SUITE_DISK_BYTES // limits.MB} MB or {limits.SUITE_FILES:,} files",
        }[overrun]

    def _alone(self, files: Files, name: str, test: NamedTest, leash: float) -> tuple[NamedTest | None, float]:
        run = self.run(files, test, leash)
        found = run.tests.get(name)
        if run.overrun:
            how = "did not finish in time" if run.overrun == "time" else self.passed_limit(run.overrun)
            found = replace(test, outcome="failed", message=f"It {how}.")
        elif not run.tests:
            found = replace(test, outcome="failed", message=f"It ended the run. {last_words(run)}")
        # A runner skips the test also when it does not understand which one was asked for.
        return (None if found and found.outcome == "skipped" else found), max(run.seconds, _LEAST_RUN_SECONDS)

    def outcomes(self, files: Files, wanted: Mapping[str, NamedTest] | None = None, usual: float = 0) -> Outcomes:
        """After a run that was cut short, each `wanted` test is run alone. `usual` is the staff's time for them all."""
        run = self.run(files)
        if run.tests and not run.overrun:
            return Outcomes(run, run.tests)
        if not can_run_alone(self.suite):
            return Outcomes(run, run.tests, whole=not run.overrun)
        usual = usual or self.run(versions.starter(self.rubric.task)).seconds
        leash = min(self.suite.seconds, math.ceil(2 + self.suite.seconds / 10 + 4 * usual))
        loading = self.run(files, NO_TEST, leash)
        if loading.overrun or not (loading.tests or run.overrun or self.suite.run_one):
            return Outcomes(run, run.tests)  # It goes wrong before any test starts.
        listed = {name: loading.tests[name] for name in loading.named("skipped")}
        pending = {name: test for name, test in (listed if wanted is None else wanted).items() if name not in run.tests}
        tests, budget = {**{name: loading.tests[name] for name in loading.named("failed")}, **run.tests}, 0.0
        for name, test in pending.items():
            found, seconds = self._alone(files, name, test, leash)
            tests |= {name: found} if found else {}
            if (budget := budget + seconds) > limits.SUITE_RETRY_SECONDS:
                break
        known = wanted is not None or listed or not run.overrun
        return Outcomes(run, tests, whole=bool(known) and pending.keys() <= tests.keys())
