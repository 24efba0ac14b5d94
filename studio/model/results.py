"""The JSON that grading stores. All text in it has had its keys redacted."""

from typing import TypedDict

from studio.model.verdict import Status

RESULT_FORMAT = 1
RUN_FORMAT = 1


class QuoteData(TypedDict):
    file: str
    line: int | None
    quote: str


class FindingData(TypedDict):
    status: Status
    claim: QuoteData
    cited: list[QuoteData]
    note: str


class Flag(TypedDict):
    id: str
    message: str
    evidence: list[QuoteData]
    diff: str


class _CriterionExtras(TypedDict, total=False):
    provisional: bool


class CriterionResult(_CriterionExtras):
    id: str
    title: str
    status: Status
    score: float
    max_score: float
    optional: bool
    message: str
    next_step: str
    evidence: list[QuoteData]
    findings: list[FindingData]
    mistakes: list[str]
    staff_note: str
    basis: str
    """A digest of the student's files that this criterion reads. A mark made on another basis is stale."""


class DocumentText(TypedDict):
    file: str
    text: str


class OutlineRow(TypedDict):
    """One message, call or result of the capture, cut short."""

    file: str
    line: int
    end: int
    kind: str
    text: str


class Materials(TypedDict):
    """What a marker needs in view, so that review works without the submissions."""

    documents: list[DocumentText]
    """The write-up, then the prediction if that is a file of its own."""
    diff: str
    capture: str
    """The capture's agent and file, in words; empty without one."""
    outline: list[OutlineRow]


class Assessment(TypedDict):
    """`OUT/results/KEY.json`: the automatic verdicts on one set of files, whoever handed them in."""

    format: int
    sandbox: str
    repeatable: bool
    criteria: list[CriterionResult]
    flags: list[Flag]
    fingerprints: list[str]
    """Digests of the recorded run's ids and times. Empty for practice samples."""
    materials: Materials


class RunEntry(TypedDict):
    id: str
    name: str
    key: str
    """Names the assessment's file."""
    submitted: str | None
    attempt: str | None
    aliases: dict[str, str]
    penalty_percent: float
    """Taken off the earned score for lateness."""
    flags: list[Flag]
    """Those that depend on who handed it in: `late` and `duplicate-capture`."""


class RunCriterion(TypedDict):
    id: str
    title: str
    points: float
    optional: bool
    requires: list[str]


class MistakeData(TypedDict):
    name: str
    correction: str


class Person(TypedDict):
    id: str
    name: str


class _RunExtras(TypedDict, total=False):
    options: dict[str, str]
    """The options that chose the rubric and the roster, each with its file's name."""


class Run(_RunExtras):
    """`OUT/run.json`: who was graded, against what, and where each assessment is."""

    format: int
    studio: str
    rubric: str
    title: str
    caveat: str
    max_score: float
    criteria: list[RunCriterion]
    mistakes: dict[str, MistakeData]
    sandbox: str
    lms: str | None
    entries: list[RunEntry]
    missing: list[Person]
    """On the roster, with nothing handed in."""
    unmatched: list[str]
    """Files or folders that belong to no one."""


def flag(flag_id: str, message: str, evidence: list[QuoteData] | None = None, diff: str = "") -> Flag:
    return {"id": flag_id, "message": message, "evidence": evidence or [], "diff": diff}


def no_materials() -> Materials:
    return {"documents": [], "diff": "", "capture": "", "outline": []}
