"""What a check answers."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["met", "unmet", "review"]


@dataclass(frozen=True, slots=True)
class Quote:
    file: str
    line: int | None
    quote: str


@dataclass(slots=True)
class Finding:
    """One claim of the student's beside the text that it cites."""

    status: Status
    claim: Quote
    cited: list[Quote]
    note: str
    missing_names: list[str] = field(default_factory=list)
    """Files, tools, commands and inputs that the claim names and the cited place does not hold."""


@dataclass(slots=True)
class Verdict:
    status: Status
    message: str
    evidence: list[Quote] = field(default_factory=list)
    next_step: str = ""
    mistakes: list[str] = field(default_factory=list)
    """Ids from the rubric's `mistakes`."""
    findings: list[Finding] = field(default_factory=list)
    fraction: float = 0
    """For `unmet`: the share that was right, which earns points under `partial_credit`."""
    fraction_known: bool = True
    """False when more may have been right than `fraction` says. Under `partial_credit`, a person then decides."""
    staff_note: str = ""
    """The only field that may speak of staff-only cases. It never reaches a student."""
    repeatable: bool = True
    """False when the machine may have caused it, so that it is not cached."""
    provisional: bool = False
    """A `met` whose worth depends on what prose means, or on a log typed by hand. A reader may overturn it."""
    section: str | None = None
    """The id of the write-up's section that it is about."""


def met(message: str, *evidence: Quote, provisional: bool = False) -> Verdict:
    return Verdict("met", message, list(evidence), provisional=provisional)


def unmet(message: str, *evidence: Quote, next_step: str = "", mistake: str | None = None) -> Verdict:
    return Verdict("unmet", message, list(evidence), next_step, [mistake] if mistake else [])


def review(message: str, *evidence: Quote, next_step: str = "", mistake: str | None = None) -> Verdict:
    return Verdict("review", message, list(evidence), next_step, [mistake] if mistake else [])
