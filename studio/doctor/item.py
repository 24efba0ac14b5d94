"""One line of the report."""

from dataclasses import dataclass

ONLY_FOR_GRADING = "Only `studio grade` needs a sandbox. Students do not."


@dataclass(frozen=True)
class ReportLine:
    name: str
    value: str
    notes: tuple[str, ...] = ()
    """Details, or for a problem its remedy."""
    problem: bool = False


def problem(name: str, value: str, error: object, *more: str) -> ReportLine:
    first, *rest = str(error).split("\n")
    return ReportLine(name, value, (first[0].upper() + first[1:], *rest, *more), problem=True)
