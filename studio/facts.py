"""Everything that checks may know about one submission. Each fact is worked out once, when first asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from studio.base.diffs import unified_diff
from studio.base.text import decode
from studio.model.rubric import Rubric
from studio.model.session import Session
from studio.model.submission import Submission
from studio.run.sandbox import Sandbox
from studio.submission.code_files import CodeFile, pick_code_files
from studio.submission.leaks import Leak
from studio.trace.readers import Captures, read_captures

T = TypeVar("T")


@dataclass
class Facts:
    rubric: Rubric
    submission: Submission
    sandbox: Sandbox
    leaks: list[Leak] = field(default_factory=list)
    """The keys that were taken out of `submission`."""
    _derived: dict[Callable[["Facts"], Any], Any] = field(default_factory=dict)

    def get(self, derive: Callable[["Facts"], T]) -> T:
        """`derive(self)`, remembered, so that criteria share their work."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])

    @cached_property
    def code(self) -> dict[str, CodeFile]:
        """The student's copy of each candidate and of the check, by its name in the task. Absent if missing."""
        return pick_code_files(self.rubric.task, self.submission.files)

    @cached_property
    def diff(self) -> str:
        """The student's code against the starter."""
        template = self.rubric.task.template
        return "".join(unified_diff(name, decode(template[name]), file.text) for name, file in self.code.items())

    @cached_property
    def captures(self) -> Captures:
        return read_captures(self.submission.files)

    @property
    def sessions(self) -> list[Session]:
        return self.captures.sessions
