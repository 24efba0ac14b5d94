"""The challenged citation and the corrected claim."""

import re

from studio.checks.writeup.judging import absent
from studio.model.verdict import Verdict, met, review
from studio.writeup.cases import Case
from studio.writeup.citations import find_citations
from studio.writeup.cues import Cues
from studio.writeup.passages import Passage
from studio.writeup.report import Report

_HOW = "Name the line, request or call that was challenged, and write out what you claim now."
_CITING_SECTIONS = ("decision", "visibility", "explanation")
_LEAST_WORDS = 3  # Of a claim, after "Corrected:".
_MOST_SENTENCES = 40
_A_FEW_WORDS = 30
_A_NAME = 2  # Words.


def _scope(report: Report) -> list[Passage]:
    cues = report.cues
    if section := report.section("revision"):
        # A label such as "Revised:" may come after the challenge, in the same paragraph.
        paragraph = next(each for each in report.paragraphs if section[0] in each)
        before = paragraph[: paragraph.index(section[0])]
        return [s for s in before if s.line == section[0].line or cues["revision.challenge"].search(s.low)] + section
    for sentence in report.outside("ai_use"):
        if cues["revision.challenge"].search(sentence.low):
            paragraph = report.paragraph_from(sentence)
            if cues["revision.challenger"].search(sentence.low) or any(_names_a_place(s.text, cues) for s in paragraph):
                return paragraph
    return []


def _names_a_place(text: str, cues: Cues) -> bool:
    return bool(find_citations(text.replace('"', "")) or cues["revision.place"].search(text.lower()))


def _corrected_claim(scope: list[Passage], cues: Cues) -> Passage | None:
    """A claim that follows words such as "corrected", which in turn follow the citation in question."""
    before = ""
    for index, sentence in enumerate(scope[:_MOST_SENTENCES]):
        following = scope[index + 1].text if index + 1 < len(scope) else ""
        for cue in cues["revision.correction"].finditer(sentence.low):
            claim = f"{sentence.text[cue.end() :]} {following}".lower()
            is_claim = _names_a_place(claim, cues) or cues["revision.substance"].search(claim)
            is_enough = claim.strip().count(" ") >= _LEAST_WORDS - 1 and _names_a_place(
                before + sentence.low[: cue.start()], cues
            )
            if is_claim and is_enough and not cues["revision.challenge"].search(claim[:40]):
                return sentence
        before = f"{before[-2000:]} {sentence.low} "
    return None


def _other_citation(scope: list[Passage], cues: Cues) -> Passage | None:
    """After the challenged place, a later sentence says what a different one holds."""
    challenged: set[tuple[str, int, str]] = set()
    for sentence in scope[:_MOST_SENTENCES]:
        places = {(c.kind, c.first, "" if c.first else c.text) for c in find_citations(sentence.text.replace('"', ""))}
        if cues["revision.challenge"].search(sentence.low):
            challenged |= places
        elif (
            challenged
            and not cues["could_be.decision"].search(sentence.low)
            and places - challenged
            and cues["revision.locates"].search(sentence.low)
        ):
            return sentence
    return None


def _only_mentions_it(text: str, cues: Cues) -> bool:
    """Nothing in it could be a place or a claim."""
    specific = re.search(r"[\d`\"]|\b(?:first|second|third|fourth|fifth|last|final) ", text)
    if specific or text.count(" ") > _A_FEW_WORDS * 2:
        return False
    return bool(cues["revision.denied"].search(text)) or (
        text.count(" ") < _A_FEW_WORDS and not cues["revision.substance"].search(text)
    )


def _only_cites(text: str, cues: Cues) -> bool:
    """Nothing is left once who challenged what is taken out."""
    citations = find_citations(text)
    for key in ("revision.challenge", "revision.challenger", "revision.place", "words.common"):
        text = cues[key].sub("", text)
    return len(citations) < 2 and len(re.findall(r"[a-z]{2,}", text.replace("line", ""))) < _A_NAME


def _cites_for_no_reason(sentence: Passage, cues: Cues) -> bool:
    reasons = ("could_be.decision", "could_be.visibility", "verification.own", "counts.calls")
    return _names_a_place(sentence.text, cues) and not any(cues[key].search(sentence.low) for key in reasons)


def revision_named(case: Case) -> Verdict:
    report, cues = case.report, case.report.cues
    scope = _scope(report)
    if not scope:
        keys = ("revision.challenge", "revision.challenger", "sections.revision")
        prose = report.outside("details")
        hints = [sentence.quote for sentence in prose if any(cues[key].search(sentence.low) for key in keys)]
        hints += [entry.quote for entry in report.entries if cues["sections.revision"].search(entry.whole.low)]
        if not any("revision" in sentence.topics for sentence in report.passages):
            hints += [
                sentence.quote for sentence in report.outside(*_CITING_SECTIONS) if _cites_for_no_reason(sentence, cues)
            ]
        if hints:
            return review("No revision was recognised, but this may be one.", hints[0], next_step=_HOW)
        return absent(case, "revision", "The write-up names no challenged citation.", _HOW)
    cited = next((sentence for sentence in scope if _names_a_place(sentence.text, cues)), None)
    corrected = _corrected_claim(scope, cues) or _other_citation(scope, cues)
    denied = next((sentence for sentence in scope if cues["revision.denied"].search(sentence.low)), None)
    unchanged = any(cues["revision.unchanged"].search(sentence.low) for sentence in scope)
    if cited and corrected and not denied and not unchanged:
        evidence = dict.fromkeys((cited.quote, corrected.quote))
        return met("A challenged citation and the corrected claim are named.", *evidence)
    text = " ".join(sentence.low for sentence in scope)
    after = report.answers[report.answers.index(scope[-1]) + 1 :][:1]
    runs_on = any(sentence.line <= scope[-1].line + 2 and _names_a_place(sentence.text, cues) for sentence in after)
    if not corrected and not runs_on and (_only_cites if cited else _only_mentions_it)(text, cues):
        message = (
            "A citation is named, but no corrected claim."
            if cited
            else "The revision names no citation and no corrected claim."
        )
        return absent(case, "revision", message, _HOW, but_for=scope)
    message = "It is unclear whether this names a challenged citation and then a corrected claim."
    return review(message, (denied or corrected or scope[-1]).quote, next_step=_HOW)
