"""Opens each of a rubric's suites once, and runs it. The rest of this package is loaded only when one is opened."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from studio.model.rubric import Rubric, Suite

if TYPE_CHECKING:
    from studio.run.suites.job import SuiteUnavailable
    from studio.run.suites.opened import OpenedSuite
    from studio.run.suites.results import NamedTest, SuiteRun

Confinement = Literal["required", "preferred", "none"]
"""Whether suites must have a sandbox, take one where there is one, or run plainly."""


class SuiteRunner:
    """Use it from one thread at a time."""

    def __init__(self, confinement: Confinement) -> None:
        self.confinement = confinement
        self._opened: dict[tuple[Suite, str], OpenedSuite] = {}
        self._unavailable: dict[tuple[Suite, str], SuiteUnavailable] = {}

    def _open(self, rubric: Rubric, suite: Suite) -> "OpenedSuite":
        from studio.run.suites import problems
        from studio.run.suites.job import SuiteUnavailable
        from studio.run.suites.opened import OpenedSuite

        key = suite, rubric.digest
        if key in self._unavailable:
            raise self._unavailable[key]
        if key not in self._opened:
            try:
                self._opened[key] = OpenedSuite(rubric, suite, self.confinement)
            except SuiteUnavailable as error:
                problems.remember(rubric.path, suite.name, str(error))
                self._unavailable[key] = error
                raise
            problems.forget(rubric.path, suite.name)
        return self._opened[key]

    def prepare(self, rubric: Rubric, suite: Suite) -> str:
        """Proves a sandbox, builds the environment and names the sandbox. Raises SuiteUnavailable."""
        return self._open(rubric, suite).sandbox

    @property
    def setting(self) -> list[str]:
        """What results depend on beside the rubric: the sandbox and the toolchain of each suite that is prepared."""
        return [f"{each.sandbox} {each.environment.state()}" for each in self._opened.values()]

    def run(
        self,
        rubric: Rubric,
        suite: Suite,
        files: Mapping[str, bytes],
        only: "NamedTest | None" = None,
        seconds: float | None = None,
    ) -> "SuiteRun":
        return self._open(rubric, suite).run(files, only, seconds)

    def close(self) -> None:
        """Ends the helper processes. They start again when they are needed, also in a copy of this runner."""
        for opened in self._opened.values():
            opened.place.close()
