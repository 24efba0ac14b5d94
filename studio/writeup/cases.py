"""Pairs the write-up with the capture that it is about."""

from dataclasses import dataclass
from functools import cached_property

from studio.facts import Facts
from studio.model.session import Session
from studio.trace.task_log import main_task_log
from studio.writeup.claims import Examiner
from studio.writeup.finding import handed_in
from studio.writeup.findings import Checked, check_citations
from studio.writeup.places import Capture
from studio.writeup.report import Report

_MOST_CAPTURES = 12


@dataclass
class Case:
    facts: Facts
    report: Report
    session: Session | None

    @property
    def known_session(self) -> Session | None:
        """`None` too for a transcript in a form that we do not know."""
        return self.session if self.session and self.session.format != "unknown" else None

    @cached_property
    def examiner(self) -> Examiner | None:
        session = self.known_session
        return Examiner(Capture(session), self.facts.rubric.task, self.report.cues) if session else None

    @cached_property
    def checked(self) -> list[Checked]:
        return check_citations(self.report, self.examiner) if self.examiner else []

    @cached_property
    def fit(self) -> int:
        return sum(each.finding.status == "met" for each in self.checked)


def _about(facts: Facts, report: Report) -> list[Case]:
    task_log = facts.get(main_task_log)
    sessions = [task_log.session] if task_log else []
    sessions += [session for session in facts.sessions if not (task_log and session is task_log.session)]
    found = [Case(facts, report, session) for session in sessions[:_MOST_CAPTURES]]
    if len(found) < 2:
        return found or [Case(facts, report, None)]
    best = max(case.fit for case in found)
    # A known capture that explains little may not be the one meant, if an unknown transcript is here too.
    fitting = [case for case in found if case.fit == best or (not case.known_session and best < len(report.entries))]
    return [case for case in fitting if case.session and case.session.provenance != "practice"] or fitting


def cases(facts: Facts) -> list[Case]:
    """One, unless the choice of write-up or of capture is open."""
    return [case for report in facts.get(handed_in).writeups for case in _about(facts, report)]
