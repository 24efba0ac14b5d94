"""What one log says about one of the two runs."""

from dataclasses import dataclass, field
from typing import Literal

from studio.model.session import Call
from studio.model.verdict import Quote, Status
from studio.trace.task_log import CheckRun

RANK: dict[Status, int] = {"met": 0, "review": 1, "unmet": 2}


@dataclass(slots=True)
class Answer:
    """Whether the log shows one thing."""

    status: Status
    message: str
    evidence: list[Quote] = field(default_factory=list)
    cause: Literal["absent", "hidden", "elsewhere", "weakened", "other"] = "other"
    run: CheckRun | None = None
    """The run that it turns on, if that is a run of the kind asked about."""

    @property
    def call(self) -> Call | None:
        return self.run.call if self.run else None
