"""How each test ends on one version of a project, even when some test stops the whole run."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from studio.base import limits
from studio.base.keys import redact_keys
from studio.base.text import split_lines
from studio.checks.tests import versions
from studio.checks.tests.versions import Files
from studio.model.rubric import Rubric, Suite
from studio.run.suites.alone import NO_TEST, can_run_alone
from studio.run.suites.results import NamedTest, Overrun, SuiteRun
from studio.run.suites.runner import SuiteRunner

_LEAST_RUN_SECONDS = 0.3
_LINES_SHOWN, _LINE_WIDTH = 10, 200
# Stack frames, and the code around an error, would push the error itself out of the last lines.
_FRAME = re.compile(r"\s+(?:at \S.*(?:\d|\))$|\d* \|)")


@dataclass(frozen=True)
class Wanted:
    """The tests to look for, and the `right` version that passes them, in so many `seconds`."""

    tests: Mapping[str, NamedTest]
    right: Files | None
    seconds: float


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
    said = (line for line in split_lines(redact_keys(run.output)) if line.strip() and not _FRAME.match(line))
    lines = list(said)[-_LINES_SHOWN:]
    return "It printed:" + "".join(f"\n  {line[:_LINE_WIDTH]}" for line in lines) if lines else "It printed nothing."


@dataclass(frozen=True)
class RubricSuite:
    """One of a rubric's suites, ready to run."""

    rubric: Rubric
    suite: Suite
    runner: SuiteRunner

    def run(self, files: Files, only: NamedTest | None = None, seconds: float | None = None) -> SuiteRun:
        return self.runner.run(self.rubric, self.suite, files, only, seconds)

    def passed_limit(self, overrun: Overrun) -> str:
        return {
            "time": f"ran past the limit of {self.suite.seconds:g} seconds",
            "memory": f"used more than {self.suite.memory_mb:,} MB of memory",
            "processes": f"started more than {limits.SUITE_PROCESSES} processes or threads",
            "output": f"printed more than {limits.SUITE_OUTPUT_BYTES // limits.MB} MB",
            "disk": f"wrote more than {limits.SUITE_DISK_BYTES // limits.MB} MB or {limits.SUITE_FILES:,} files",
        }[overrun]

    def _alone(self, files: Files, name: str, test: NamedTest, leash: float) -> tuple[NamedTest, float]:
        run = self.run(files, test, leash)
        if run.overrun:
            how = "did not finish in time" if run.overrun == "time" else self.passed_limit(run.overrun)
            found = replace(test, outcome="failed", message=f"It {how}.")
        elif name in run.tests:
            found = run.tests[name]
        elif run.named("failed") or not run.tests:
            found = replace(test, outcome="failed", message="It ended the runner's process.")
        else:
            found = replace(test, outcome="skipped")
        return found, max(run.seconds, _LEAST_RUN_SECONDS)

    def _one_at_a_time(
        self, files: Files, pending: Mapping[str, NamedTest], leash: float, right: Files | None
    ) -> Iterator[tuple[str, NamedTest]]:
        """A test may need another to run first, or the runner may not understand which one is asked for. So a
        failure counts only if the test passes alone on the `right` version."""
        spent = 0.0
        for name, test in pending.items():
            found, seconds = self._alone(files, name, test, leash)
            if right is None or found.outcome == "passed":
                believed = found.outcome != "skipped"
            else:
                believed = self._alone(right, name, test, leash)[0].outcome == "passed"
            if believed:
                yield name, found
            if (spent := spent + seconds) > limits.SUITE_RETRY_SECONDS:
                return

    def outcomes(self, files: Files, wanted: Wanted | None = None) -> Outcomes:
        """After a run that was cut short, each test that is wanted and was not reported is run alone."""
        run = self.run(files)
        ended = bool(run.tests) and not run.overrun
        if ended and (wanted is None or wanted.tests.keys() <= run.tests.keys()):
            return Outcomes(run, run.tests)
        if not can_run_alone(self.suite):
            return Outcomes(run, run.tests, whole=not run.overrun)
        usual = wanted.seconds if wanted else self.run(versions.starter(self.rubric.task)).seconds
        leash = min(self.suite.seconds, math.ceil(2 + self.suite.seconds / 10 + 4 * usual))
        loading = self.run(files, NO_TEST, leash)
        unloaded = {name: loading.tests[name] for name in loading.named("failed")}
        # `run_one` may list nothing even for right code. The same words twice are then a compiler's.
        same_words = bool(run.output.strip()) and loading.output == run.output
        lists_nothing = not (loading.tests or run.overrun) and (same_words or not self.suite.run_one)
        if loading.overrun or lists_nothing or (ended and unloaded):
            return Outcomes(run, run.tests)  # It goes wrong before any test starts.
        listed = wanted.tests if wanted else {name: loading.tests[name] for name in loading.named("skipped")}
        pending = {name: test for name, test in listed.items() if name not in run.tests}
        alone = dict(self._one_at_a_time(files, pending, leash, wanted.right if wanted else None))
        known = bool(wanted or listed or not run.overrun)
        return Outcomes(run, {**unloaded, **run.tests, **alone}, whole=known and pending.keys() <= alone.keys())
