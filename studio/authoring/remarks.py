"""What `rubric check` has to say, and about which line."""

from dataclasses import dataclass
from typing import Literal

from studio.rubric.located_yaml import LocatedDict, Place


@dataclass(frozen=True)
class Remark:
    kind: Literal["proved", "failed", "warning"]
    text: str
    place: Place | None = None


@dataclass(frozen=True)
class Places:
    """Where the parts of a rubric are written. Without its YAML, nowhere."""

    source: LocatedDict | None

    def of_task(self, key: str) -> Place | None:
        return self.source["task"].places.get(key, self.source.places["task"]) if self.source else None

    def of_suite(self, name: str) -> Place | None:
        return self.source["suites"].places[name] if self.source else None

    def of_criterion(self, name: str) -> Place | None:
        return next(each.place for each in self.source["criteria"] if each["id"] == name) if self.source else None
