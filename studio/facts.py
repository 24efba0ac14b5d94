"""Everything that checks may know about one submission. Each fact is worked out once, when first asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from studio.model.rubric import Criterion, Rubric
from studio.model.session import Session
from studio.model.submission import Submission
from studio.run.sandbox import Sandbox
from studio.submission.changes import diffs_against_starter
from studio.submission.code_files import CodeFile
from studio.submission.leaks import Leak
from studio.submission.project import Project, named_places_in, paths_named_in
from studio.submission.roles import Roles
from studio.trace.commits.history import History
from studio.trace.events import Trace
from studio.trace.merging import merged, trace_under, traces_under
from studio.trace.readers import Captures
from studio.trace.task_log import TaskLog, best_first, read_task_log, task_log_in

if TYPE_CHECKING:
    from studio.trace.commits.own_work import OwnWork

T = TypeVar("T")


@dataclass
class Facts:
    rubric: Rubric
    submission: Submission
    sandbox: Sandbox
    leaks: list[Leak] = field(default_factory=list)
    """The keys that were taken out of `submission`."""
    history: History | None = None
    """`None` if no repository was handed in."""
    named: tuple[str, ...] = ()
    """Globs that help to find the project, where no starter marks it."""
    _derived: dict[Callable[["Facts"], Any], Any] = field(default_factory=dict)

    def get(self, derive: Callable[["Facts"], T]) -> T:
        """`derive(self)`, remembered, so that criteria share their work."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])

    def for_criterion(self, criterion: Criterion) -> "Facts":
        """Without a starter, a criterion's own paths may show that the project is elsewhere. Another's never do."""
        if self.has_starter or not (named := tuple(paths_named_in(criterion.params))):
            return self
        own = replace(self, named=named, _derived={})
        is_repository = self.history is None or (self.history.has_work_tree and self.history.root == own.project.root)
        return self if own.project.root == self.project.root and is_repository else own

    @property
    def has_starter(self) -> bool:
        return "template" in self.rubric.source["task"]

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.rubric, self.submission, self.named)

    @property
    def project(self) -> Project:
        return self.roles.project

    @property
    def code(self) -> dict[str, CodeFile]:
        """The student's copy of each candidate and of the check, by its name in the task. Absent if missing."""
        return self.roles.code

    @cached_property
    def diff(self) -> str:
        """The student's code against the starter."""
        return "".join(self.diffs.values())

    @cached_property
    def diffs(self) -> dict[str, str]:
        """The same for each new, changed or deleted file, by its name in the task or the project."""
        return diffs_against_starter(self.rubric.task, self.roles)

    @cached_property
    def _all_traces(self) -> list[Trace]:
        return traces_under(self.roles.logs, self.rubric, self.project.files)

    @cached_property
    def traces(self) -> list[Trace]:
        """One for each log, read or not, and for each file that likely holds one. A practice sample is no work."""
        own = [trace for trace in self._all_traces if trace.sessions[0].provenance != "practice"]
        return [*own, *(trace_under(each, self.rubric) for each in self.roles.possible_logs(likely=True))]

    @cached_property
    def task_logs(self) -> list[TaskLog]:
        """Each log, and each file that may be one, with the task found in it. The one that shows it best is first."""
        task = self.rubric.task
        logs = [task_log_in(trace, task) for trace in self._all_traces]
        has_own = any(log.on_task and log.session.provenance == "student" for log in logs)
        return best_first([*logs, *(read_task_log(each, task) for each in self.roles.possible_logs(likely=has_own))])

    @cached_property
    def trace(self) -> Trace:
        """All logs as one."""
        return merged(self.traces)

    @property
    def captures(self) -> Captures:
        return self.roles.captures

    @property
    def sessions(self) -> list[Session]:
        return self.captures.sessions

    @cached_property
    def own_work(self) -> "OwnWork":
        """The commits that are the student's own."""
        from studio.submission.history import folder_in_repository
        from studio.trace.commits.own_work import OwnWork, Starter, own_work
        from studio.trace.commits.repositories import below

        if self.history is None:
            return OwnWork({}, set())
        # A write-up alone does not show that the project is one folder of a larger repository.
        root = self.project.root
        is_marked = self.has_starter or named_places_in(root, self.rubric.task, self.submission, self.named)
        folder = below(root, self.history.root) if is_marked else None
        if is_marked and not self.history.has_work_tree:
            folder = folder or folder_in_repository(self.project.files, self.history)
        return own_work(self.history, Starter.of(self.rubric, folder or ""))
