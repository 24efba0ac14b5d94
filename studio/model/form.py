"""The write-up as a rubric declares it: a form with sections and fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

LogFact = Literal["agent", "version", "model", "date", "requests", "calls", "prompts"]


class Field(NamedTuple):
    """A line of a section, written `Label: answer`."""

    id: str
    label: str
    choices: tuple[str, ...] = ()
    equals: LogFact | None = None


class Section(NamedTuple):
    id: str
    heading: str
    file: str
    guidance: str = ""
    fields: tuple[Field, ...] = ()
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Form:
    file: str = ""
    sections: Mapping[str, Section] = field(default_factory=dict)
    cues: Mapping[str, str] = field(default_factory=dict)
    """A regular expression for each "group.name" of the rubric's cues."""

    def __hash__(self) -> int:
        """So that what a title means in a form can be remembered."""
        return hash(self.file)
