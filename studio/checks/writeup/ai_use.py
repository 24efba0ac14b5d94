"""The note on how AI was used."""

import re

from studio.checks.writeup.judging import absent
from studio.model.verdict import Verdict, met, review
from studio.writeup.cases import Case
from studio.writeup.cues import Cues
from studio.writeup.passages import Passage
from studio.writeup.report import Report

_ITS_OWN_NAME = re.compile(r"(?<!no )(?<!other )\bai[ -](?:use|usage|note)(?: note)?\b")
_HOW = "Add a note that says what you used AI for, and what is your own work."


def _in_section(report: Report) -> Passage | None:
    cues = report.cues
    # Under "Acknowledgements", thanks to a friend are no note.
    headed = any("ai_use" in s.topics and cues["ai_use.ai"].search(s.low) for s in report.passages)
    actors = ("details.agents", "ai_use.who") if headed else ("details.agents", "ai_use.ai", "verification.agent")
    for sentence in report.section("ai_use"):
        label, colon, rest = sentence.low.partition(": ")
        note = rest if colon and cues["sections.ai_use"].search(label) else sentence.low
        note = _ITS_OWN_NAME.sub("", note)
        says_who = note.count(" ") >= 2 and any(cues[key].search(note) for key in actors)
        is_no_note = cues["ai_use.unwritten"].search(note) or cues["words.general"].search(note)
        if says_who and cues["ai_use.use"].search(note) and not is_no_note:
            return sentence
    return None


def _in_prose(prose: list[Passage], cues: Cues) -> Passage | None:
    """It names the use of AI, or one paragraph says both what the agent did and what the student wrote."""
    for sentence in prose:
        about_a_note = re.search(r"\bnote\b", sentence.low) or cues["details.version_label"].search(sentence.low)
        if (
            cues["ai_use.disclosure"].search(sentence.low)
            and cues["ai_use.use"].search(_ITS_OWN_NAME.sub("", sentence.low))
            and not about_a_note
        ):
            return sentence
    own = {(s.file, s.paragraph) for s in prose if cues["ai_use.own_part"].search(s.low)}
    return next((s for s in prose if (s.file, s.paragraph) in own and cues["ai_use.agents_part"].search(s.low)), None)


def ai_use_noted(case: Case) -> Verdict:
    report, cues = case.report, case.report.cues
    section = report.section("ai_use")
    prose = [] if section else [sentence for sentence in report.outside() if sentence.kind != "code"]
    if note := _in_section(report) or _in_prose(prose, cues):
        return met("The write-up says how AI was used.", note.quote)
    keys = ("ai_use.ai", "ai_use.own_part", "ai_use.agents_part")
    if hints := section or [s for s in prose if any(cues[key].search(s.low) for key in keys)]:
        return review("It is unclear whether this is a note on the use of AI.", hints[0].quote, next_step=_HOW)
    return absent(case, "ai_use", "There is no AI-use note with anything in it.", _HOW)
