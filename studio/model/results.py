"""The JSON that grading stores. All text in it has had its keys redacted."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from studio.model.rubric import Criterion
from studio.model.verdict import Status

RESULT_FORMAT = 1
RUN_FORMAT = 1
NO_WORK = "no-work-found"
"""The flag on a submission that holds no part of the assignment."""


class QuoteData(TypedDict):
    file: str
    line: int | None
    quote: str


class _FindingExtras(TypedDict, total=False):
    missing_names: list[str]


class FindingData(_FindingExtras):
    status: Status
    claim: QuoteData
    cited: list[QuoteData]
    note: str


class Resolution(TypedDict):
    by: str
    time: str
    note: str


class _FlagExtras(TypedDict, total=False):
    students: list[str]
    """The ids of the other students whom it concerns."""
    resolved: Resolution


class Flag(_FlagExtras):
    id: str
    message: str
    evidence: list[QuoteData]
    diff: str


class Level(TypedDict):
    points: float
    description: str


class ReaderFields(TypedDict, total=False):
    """What the rubric says to the person who marks a criterion. Results of the first release lack it."""

    check: str
    confirms: bool
    """It is a person's judgement of the write-up, so its mark confirms the provisional verdicts."""
    section: str | None
    levels: list[Level]
    """The best first."""


class _CriterionExtras(ReaderFields, total=False):
    provisional: bool
    earlier_bases: list[str]
    """The basis as earlier releases worked it out, so that their marks stay current."""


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
    """A hash of the student's files that this criterion reads. A mark made on another basis is stale."""


class DocumentText(TypedDict):
    file: str
    text: str


class OutlineRow(TypedDict):
    """One message, call or result of the log, cut short."""

    file: str
    line: int
    end: int
    kind: str
    text: str


class LogLine(TypedDict):
    file: str
    line: int


class CommitData(TypedDict):
    hash: str
    subject: str
    message: str
    time: str
    """In ISO form and UTC; empty if its date makes no sense."""
    files: list[str]
    diff: str
    """Empty unless a verdict cites the commit."""
    log: LogLine | None
    """The command that made it, if a log shows that."""


class TimelineRow(TypedDict):
    kind: Literal["prompt", "tests", "commit"]
    time: str
    text: str
    outcome: str
    """For tests: `pass`, `fail`, or empty if it is not known."""
    file: str
    """Empty for a commit that no log shows being made."""
    line: int
    commit: str


class LoggedShare(TypedDict):
    """How much of the final code the logs show being written."""

    share: float
    sentence: str


class Picture(TypedDict):
    type: str
    data: str
    """In base64."""


class SectionLines(TypedDict):
    """Where a section of the form was found, its heading included."""

    id: str
    file: str
    lines: list[int]


class RawLog(TypedDict):
    file: str
    packed: str
    """Its own lines, as `grading/raw_logs.py` stores them."""


class _MaterialExtras(TypedDict, total=False):
    sections: list[SectionLines]
    logs: list[RawLog]
    commits: list[CommitData]
    """The student's, oldest first, after any others that are cited."""
    timeline: list[TimelineRow]
    logged_share: LoggedShare
    pictures: dict[str, Picture]
    """By their address in the write-up."""


class Materials(_MaterialExtras):
    """What a marker needs in view, so that review works without the submissions."""

    documents: list[DocumentText]
    """The write-up, then the prediction if that is a file of its own."""
    diff: str
    capture: str
    """The log's agent and file, in words; empty without one."""
    outline: list[OutlineRow]


class _AssessmentExtras(TypedDict, total=False):
    files: dict[str, str]
    """A short hash of everything that was handed in, by path. A mark keeps it, to tell later what has changed."""


class Assessment(_AssessmentExtras):
    """`OUT/results/KEY.json`: the automatic verdicts on one set of files, whoever handed them in."""

    format: int
    sandbox: str
    repeatable: bool
    criteria: list[CriterionResult]
    flags: list[Flag]
    fingerprints: list[str]
    """Hashes of the logged run's ids and times. Empty for practice samples."""
    materials: Materials


class _EntryExtras(TypedDict, total=False):
    bases_at_upgrade: dict[str, str]
    """By criterion, for work that the first release graded too. Its marks count only while these stay the same."""
    class_basis: str | None
    """Only for work that staff added: the basis of what the class's download holds for this student, if anything."""


class RunEntry(_EntryExtras):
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
    """Those that depend on who handed it in, such as `late` and `duplicate-capture`."""


class RunCriterion(ReaderFields):
    id: str
    title: str
    points: float
    optional: bool
    requires: list[str]


class MistakeData(TypedDict):
    name: str
    correction: str


class _PersonExtras(TypedDict, total=False):
    aliases: dict[str, str]


class Person(_PersonExtras):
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


def reader_fields(criterion: Criterion) -> ReaderFields:
    if criterion.check != "human":
        return {"check": criterion.check}
    levels = {float(points): str(text) for points, text in (criterion.params.get("levels") or {}).items()}
    return {
        "check": criterion.check,
        "confirms": criterion.params.get("reads", "writeup") == "writeup",
        "section": criterion.params.get("section"),
        "levels": [
            {"points": int(points) if points.is_integer() else points, "description": levels[points]}
            for points in sorted(levels, reverse=True)
        ],
    }


def run_criterion(criterion: Criterion) -> RunCriterion:
    return {
        "id": criterion.id,
        "title": criterion.title,
        "points": criterion.points,
        "optional": criterion.optional,
        "requires": list(criterion.requires),
        **reader_fields(criterion),
    }


def bare_result(criterion: RunCriterion, status: Status, message: str, basis: str = "") -> CriterionResult:
    """A result that no check gave, and that earns nothing."""
    return {
        "id": criterion["id"],
        "title": criterion["title"],
        "status": status,
        "score": 0,
        "max_score": criterion["points"],
        "optional": criterion["optional"],
        "message": message,
        "next_step": "",
        "evidence": [],
        "findings": [],
        "mistakes": [],
        "staff_note": "",
        "basis": basis,
        "levels": criterion.get("levels", []),
    }


def bare_assessment(criteria: Iterable[CriterionResult], sandbox: str, *flags: Flag) -> Assessment:
    """Stands in where nothing could be checked."""
    return {
        "format": RESULT_FORMAT,
        "sandbox": sandbox,
        "repeatable": False,
        "criteria": list(criteria),
        "flags": list(flags),
        "fingerprints": [],
        "materials": no_materials(),
    }


def waiting_assessment(criteria: Iterable[RunCriterion], sandbox: str, fault: Flag) -> Assessment:
    """Stands in for a result that could not be made, or has gone, so that its student waits and loses nothing."""
    return bare_assessment((bare_result(each, "review", fault["message"], "lost") for each in criteria), sandbox, fault)


def no_materials() -> Materials:
    return {"documents": [], "diff": "", "capture": "", "outline": []}
