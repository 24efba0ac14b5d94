"""The agent's name and version, the date and the task."""

import posixpath
import re

from studio.checks.writeup.judging import absent
from studio.model.verdict import Verdict, met, review
from studio.writeup.cases import Case
from studio.writeup.finding import handed_in
from studio.writeup.passages import Passage

_VERSION = re.compile(
    r"(?<![\w.])v?(\d{1,4}(?:\.\d{1,4}){1,3})(?!\.?\d| ?(?:s|sec|seconds|%)\b)"
    r"|(?<!\w)(?:v|version:? )(\d{1,4})\b(?!\.\d)"
)
_NAME_AND_VERSION = re.compile(r"\b(?!Python|Agent|Section|Part)[A-Z][\w-]{2,30},? \(?(?:version |v)\d")
_SOME_AGENT = re.compile(r"\bi (?:used|ran|chose)\b|\bagent (?:is|was)\b")
_GENERIC_NAME_WORDS = {"cli", "code", "agent", "harness", "github", "loop", "the"}
_DESCRIBING = {"details", "explanation", "table"}
_NEXT_TO = 28  # Characters.
_DETAILS = ("agent", "version", "date", "task")


def _names_a_product(text: str, number: str) -> bool:
    """As "DeskAgent 3.2" and "tiny-loop v1.0" do."""
    return re.search(rf"(?:[A-Z][\w-]{{2,30}}|\w-\w{{2,30}}),? \(?v?{re.escape(number)}", text) is not None


def _first(passages: list[Passage], pattern: re.Pattern[str]) -> Passage | None:
    return next((sentence for sentence in passages if pattern.search(sentence.low)), None)


class _Search:
    def __init__(self, case: Case) -> None:
        self.case, self.cues, report = case, case.report.cues, case.report
        titles = [sentence for sentence in report.passages if sentence.kind == "title"]
        self.passages = [s for s in report.outside() if s.kind != "code" or "details" in s.topics] + titles
        others = case.facts.get(handed_in)
        self.anywhere = [s for each in (report, *others.predictions, *others.notes) for s in each.answers] + titles
        recorded = case.session.agent if case.session and case.session.agent else ""
        self.name_words = [
            word for word in re.findall(r"[a-z]{3,}", recorded.lower()) if word not in _GENERIC_NAME_WORDS
        ]

    def names_agent(self, low: str) -> bool:
        cues = self.cues
        return bool(
            any(word in low for word in self.name_words)
            or cues["details.agents"].search(low)
            or (
                (label := cues["details.agent_label"].match(low))
                and not cues["details.no_name"].search(low, label.end())
            )
        )

    def agent(self) -> Passage | None:
        named = (s for s in self.passages if self.names_agent(s.low) or _NAME_AND_VERSION.search(s.text))
        return next(named, None)

    def versions(self, passages: list[Passage]) -> list[tuple[Passage, str]]:
        found = []
        for sentence in passages:
            if _VERSION.search(sentence.low):
                low = self.cues["details.other_version"].sub("", self.cues["details.date"].sub("", sentence.low))
                found += [(sentence, dotted or whole) for dotted, whole in _VERSION.findall(low)]
        return found

    def version(self) -> Passage | None:
        recorded = self.case.session.agent_version if self.case.session else None
        for sentence, number in self.versions(self.passages):
            # With no version in the capture to go by, the number must stand right after the agent's name or a label.
            near = sentence.low if recorded else sentence.low.partition(number)[0][-_NEXT_TO:]
            labelled = (
                self.names_agent(near)
                or self.cues["details.version_label"].search(near)
                or _names_a_product(sentence.text, number)
            )
            in_full = recorded and number.count(".") == 2
            if (labelled or in_full) and (not recorded or number in recorded):
                return sentence
        return (
            _first(self.passages, re.compile(rf"(?<![\w.]){re.escape(recorded.lower())}(?!\w)")) if recorded else None
        )

    def date(self) -> Passage | None:
        return _first([s for s in self.passages if not re.match(r"\W{0,3}due\b", s.low)], self.cues["details.date"])

    def task(self) -> Passage | None:
        described = [
            s
            for s in self.passages
            if s.topics <= _DESCRIBING or "details" in s.topics or "task:" in s.low or "task" in s.low[:12]
        ]
        for sentence in described:
            cue = self.cues["details.task"].search(sentence.low)
            says_what = cue and sentence.low.count(" ", cue.end()) >= 2 and "handout" not in sentence.low
            if says_what or (cue and self._names_file(sentence.low)):
                return sentence
        opening = [sentence for sentence in described[:8] if self._names_file(sentence.low)]
        # The line that gives the version often says, with no label, what the agent was set to do.
        return _first(opening + [sentence for sentence, _ in self.versions(described)], self.cues["details.task_verb"])

    def _names_file(self, low: str) -> bool:
        task = self.case.facts.rubric.task
        names = (posixpath.splitext(name)[0].lower() for name in (*task.candidates, task.directory))
        return any(name.replace("_", " ") in low.replace("_", " ") for name in names)

    def near_miss(self, detail: str) -> Passage | None:
        """A passage that may give the detail in a way that no cue knows."""
        if detail == "version":
            numbered = [sentence for sentence, _ in self.versions(self.anywhere)]
            open_ = [s for s in self.anywhere if not self.cues["details.no_version"].search(s.low)]
            return numbered[0] if numbered else _first(open_, self.cues["details.version_label"])
        if detail == "date":
            return _first(self.anywhere, self.cues["details.date"]) or _first(
                self.anywhere, self.cues["details.vague_date"]
            )
        if detail == "agent":
            named = next((sentence for sentence in self.anywhere if self.names_agent(sentence.low)), None)
            return named or self.version() or _first(self.passages, _SOME_AGENT)
        report = self.case.report
        left_blank = any(
            s.low.startswith("task") and s.kind != "title" and s not in report.answers for s in report.passages
        )
        scope = [s for s in self.passages if s.topics <= _DESCRIBING] if left_blank else self.anywhere
        return _first(scope, self.cues["details.task_verb"]) or next(
            (s for s in scope if self._names_file(s.low)), None
        )


def details_given(case: Case) -> Verdict:
    search = _Search(case)
    found = dict(zip(_DETAILS, (search.agent(), search.version(), search.date(), search.task()), strict=True))
    evidence = list(dict.fromkeys(sentence.quote for sentence in found.values() if sentence))
    missing = [detail for detail, sentence in found.items() if sentence is None]
    if not missing:
        return met("The agent, its version, the date and the task are given.", *evidence)
    next_step = (
        f"Add at the top of the write-up: {', '.join(missing)}. `studio show FILE` prints what the capture records."
    )
    near = {detail: search.near_miss(detail) for detail in missing}
    lacking = [detail for detail, sentence in near.items() if sentence is None]
    session = case.session
    # The handout lets a student record these in a transcript that they copy by hand.
    if lacking and session and (session.hand_copied or not case.known_session):
        message = f"The write-up does not give: {', '.join(lacking)}. The student's own transcript may."
        return review(message, *evidence or [case.report.place_for("details")], next_step=next_step)
    if lacking:
        verdict = absent(case, "details", f"The write-up does not give: {', '.join(lacking)}.", next_step)
        verdict.evidence = evidence or verdict.evidence
        return verdict
    differs = "version" in missing and session and session.agent_version
    recorded = f" The capture records version {session.agent_version}." if session and differs else ""
    candidates = dict.fromkeys(sentence.quote for sentence in near.values() if sentence)
    return review(
        f"It is unclear whether this gives: {', '.join(missing)}.{recorded}", *candidates, next_step=next_step
    )
