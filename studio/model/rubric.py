"""A validated rubric, with every file that it names already read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from studio.model.form import Form


@dataclass(frozen=True)
class Task:
    directory: str
    """The draft directory's default name."""
    template: Mapping[str, bytes]
    """What `studio init` writes. The starter's code is part of it."""
    reference: Mapping[str, bytes]
    """Files that make the starter right when laid over it."""
    candidates: tuple[str, ...]
    """The files that a student is to change."""
    check: str
    """The script that must fail on the starter and pass afterwards. Empty where the task has none."""
    support: tuple[str, ...]
    """Further template files that the check needs. Staff copies are always the ones that run."""
    baseline_output: tuple[str, ...]
    """Pieces of text that the starter's failure prints, all on one line."""
    passing_output: str
    prompt: str
    caveat: str
    """What a pass does not prove."""
    prediction_file: str | None = None
    table_columns: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    """Globs of the student's code."""
    tests: tuple[str, ...] = ()
    """Globs of the student's own tests."""
    staff_authors: tuple[str, ...] = ()

    @property
    def named_files(self) -> tuple[str, ...]:
        """The candidates and the check: the code files that the task names one by one."""
        return (*self.candidates, self.check) if self.check else self.candidates

    def prompt_is_in(self, text: str) -> bool:
        """Its opening, however the lines were wrapped."""
        opening, text = " ".join(self.prompt.split())[:80], text[:200_000]
        return all(word in text for word in opening.split()) and opening in " ".join(text.split())

    def starter(self, *names: str) -> dict[str, bytes]:
        """The staff's code files: those named, or all of them."""
        return {name: self.template[name] for name in names or (*self.named_files, *self.support)}


@dataclass(frozen=True)
class Suite:
    """A command that runs tests and writes their results as JUnit XML."""

    name: str
    run: str
    report: str
    """The file that it writes, or a glob of several."""
    pip: tuple[str, ...] = ()
    setup: str = ""
    image: str = ""
    seconds: float = 60
    memory_mb: int = 1024
    also_run_as: tuple[str, ...] = ()
    """Further commands that count as a test run in a log."""
    run_one: str = ""
    """A command that runs only the test named in `$TEST_NAME` and `$TEST_CLASS`."""
    toolchain: tuple[str, ...] = ()
    """Further folders of this machine that a run may read."""


@dataclass(frozen=True)
class Criterion:
    id: str
    title: str
    points: float
    check: str
    params: Mapping[str, Any] = field(default_factory=dict)
    help: str = ""
    """The next step, when the check has none more exact."""
    optional: bool = False
    """Extra credit: it adds to the score but not to the maximum, and never fails `verify`."""
    requires: tuple[str, ...] = ()
    partial_credit: bool = False


@dataclass(frozen=True)
class Mistake:
    name: str
    correction: str


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None
    """Without a zone, it is compared with the LMS's times as they are written."""
    penalty_percent_per_day: float = 0
    max_penalty_percent: float = 100
    grace_minutes: float = 0
    extensions: Mapping[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Rubric:
    id: str
    title: str
    path: Path
    digest: str
    """Changes when anything that could change a verdict does."""
    task: Task
    criteria: tuple[Criterion, ...]
    cues: Mapping[str, Any] = field(default_factory=dict)
    """The words by which the parts of a write-up are found."""
    mistakes: Mapping[str, Mistake] = field(default_factory=dict)
    deadline: Deadline = Deadline()
    staff_files: Mapping[str, bytes] = field(default_factory=dict)
    """Files that criteria name, keyed by the path as the rubric spells it."""
    private: bool = False
    """It extends another rubric, so it must not reach students."""
    source: Mapping[str, Any] = field(default_factory=dict)
    """The YAML as plain data, with whatever it extends merged in."""
    suites: Mapping[str, Suite] = field(default_factory=dict)
    form: Form = field(default_factory=Form)

    @property
    def used_suites(self) -> list[Suite]:
        """Those that some criterion runs."""
        named = {criterion.params.get("suite") for criterion in self.criteria}
        return [suite for name, suite in self.suites.items() if name in named]

    @property
    def test_commands(self) -> tuple[str, ...]:
        """Commands that count as a test run in a log, beside the runners that are known anyway."""
        return tuple(command for suite in self.suites.values() for command in (suite.run, *suite.also_run_as))

    @property
    def max_score(self) -> float:
        return sum(criterion.points for criterion in self.criteria if not criterion.optional)
