"""What a sentence outside the table claims about the places that it cites."""

import re
from collections.abc import Iterator
from dataclasses import replace

from studio.writeup.citations import find_citations
from studio.writeup.claims import (
    CLAIM_AS_RESULT,
    Examiner,
    Objection,
    asserted_quotations,
    doubt,
    is_plain,
    kinds_of,
    softened,
)
from studio.writeup.passages import Passage
from studio.writeup.places import Place
from studio.writeup.quotations import unquoted
from studio.writeup.report import Report

CLAUSE = re.compile(r"(?:(?!, | and | but | while | then |; ).)+")
_NAME_IN_CODE = re.compile(r"[a-z_]\w{0,60}(?:\.\w{1,8})?")


def standing_claims(report: Report) -> Iterator[tuple[Passage, bool]]:
    """The sentences whose citations the student stands by, and whether we are sure of that."""
    challenge, challenged = report.cues["revision.challenge"], set()
    prose = report.outside()
    claiming = {s.paragraph for s in prose if find_citations(s.text) or "observ" in s.low}
    for sentence in prose:
        if sentence.kind == "code" or sentence.paragraph not in claiming:
            continue
        if "revision" not in sentence.topics and not challenge.search(sentence.low):
            if find_citations(sentence.text) and report.cues["could_be.revision"].search(sentence.low):
                challenged.add(sentence.paragraph)
            yield sentence, sentence.paragraph not in challenged and "verification" not in sentence.topics
            continue
        # The challenged citation is wrong on purpose. Only what follows the correction is a claim.
        challenged.add(sentence.paragraph)
        cut = max((found.end() for found in report.cues["revision.correction"].finditer(sentence.low)), default=0)
        if cut > len("revision") and not challenge.search(sentence.low, cut):
            text = sentence.text[cut:].lstrip(": ")
            yield replace(sentence, text=text, low=text.lower()), False


def clause_objections(clause: str, sentence: Passage, place: Place, examiner: Examiner) -> Iterator[Objection | None]:
    cues, low = examiner.cues, clause.lower()
    if not is_plain(low, cues):
        return
    quoted = [q for q in asserted_quotations(clause, cues) if not find_citations(q) and not _NAME_IN_CODE.fullmatch(q)]
    for quotation in quoted:
        yield examiner.quotation(quotation, place, firm=False)
    own_words = unquoted(low)
    passed = examiner.task.passing_output.lower() in low or bool(cues["rows.passed"].search(own_words))
    failed = bool(cues["rows.failed"].search(own_words))
    if place.of("agent") and not place.calls:
        attributed = cues["citations.speech"].search(unquoted(sentence.low))
        if cues["citations.tool_result"].search(own_words) and (passed or failed or quoted):
            objection = examiner.outcome(passed, place)
            yield softened(objection) if attributed else objection
        elif not attributed and (passed or failed or "decision" in sentence.topics):
            yield doubt("The cited place is the agent's own message, which is no evidence of a run.", CLAIM_AS_RESULT)
    elif passed != failed and not any("edit" in kinds_of(call) for call in place.calls):
        objection = examiner.outcome(passed, place)
        if objection and not (objection.right and examiner.is_near(place, objection.right)):
            yield softened(objection)
    elif examiner.capture.session.system_prompt_visible and not place.of("system", "developer"):
        only_about_system = cues["visibility.system"].search(low) and not cues["visibility.tools"].search(low)
        if only_about_system:
            yield doubt("The cited place holds no system or developer message.")
