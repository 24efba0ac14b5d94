"""One verdict from the findings on every row and cited sentence."""

from studio.base.text import plural
from studio.checks.writeup.judging import absent, cannot_compare
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.cases import Case
from studio.writeup.citations import find_citations

_HOW = "Cite a line, a request number or a call id for each row; `studio show FILE` lists them."


def _without_capture(case: Case) -> Verdict:
    report = case.report
    citing = [entry.quote for entry in report.entries if entry.low("location")]
    citing += [sentence.quote for sentence in report.answers if find_citations(sentence.text)]
    if not citing:
        return absent(case, "table", "The write-up cites no place in a capture.", _HOW)
    elsewhere = any(report.cues["citations.practice"].search(sentence.low) for sentence in report.answers)
    if case.session or case.facts.captures.refused or case.facts.submission.skipped or elsewhere:
        return cannot_compare(case, "The citations", citing[0])
    next_step = "Hand in the capture that the write-up cites; `studio capture` finds it."
    return unmet("The write-up cites a capture that was not handed in.", citing[0], next_step=next_step)


def _excuse(case: Case) -> tuple[str, list[Quote]] | None:
    """Why citations that look wrong may not be."""
    report = case.report
    numbering = next((s for s in report.answers if report.cues["citations.other_numbering"].search(s.low)), None)
    if numbering:
        return "The write-up may be numbering another copy of the capture.", [numbering.quote]
    if not all(table.exact for table in report.tables):
        return "The table's layout was hard to read.", []
    if case.facts.captures.refused:
        return f"The write-up may be about {case.facts.captures.refused[0].name}, which could not be read.", []
    return None


def _summary(case: Case) -> Verdict:
    findings = [each.finding for each in case.checked]
    wrong = [finding for finding in findings if finding.status == "unmet"]
    open_ = [finding for finding in findings if finding.status == "review"]
    if not wrong and not open_:
        message = (
            f"{plural(len(findings), 'cited claim')} checked: each place exists, and holds what is quoted and reported."
        )
        return met(message, findings[0].claim, *findings[0].cited[:2])
    first = (wrong or open_)[0]
    evidence = [first.claim, *first.cited]
    where = f"{first.claim.file}, line {first.claim.line}"
    next_step = f"Correct the citation or the claim at {where}. `studio show FILE` gives the lines to cite."
    if not wrong:
        message = f"{len(open_)} of {plural(len(findings), 'cited claim')} could not be confirmed. {first.note}"
        return review(message, *evidence, next_step=next_step)
    message = f"{len(wrong)} of {plural(len(findings), 'cited claim')} did not hold. {first.note}"
    if excuse := _excuse(case):
        return review(f"{message} {excuse[0]}", *evidence, *excuse[1], next_step=next_step)
    verdict = unmet(message, *evidence, next_step=next_step)
    verdict.fraction = (len(findings) - len(wrong) - len(open_)) / len(findings)
    return verdict


def citations_hold(case: Case) -> Verdict:
    report = case.report
    if not case.known_session:
        return _without_capture(case)
    if report.other_tables:
        place = report.other_tables[0]
        next_step = "Use the template's table, in Markdown, plain text or .docx."
        verdict = review(
            "The table's cells could not be told apart, so its rows are unchecked.", place, next_step=next_step
        )
    elif not case.checked:
        cited = next(
            (s for s in report.answers if find_citations(s.text) or report.cues["revision.place"].search(s.low)), None
        )
        if cited:
            return review("No citation could be checked, but this may be one.", cited.quote, next_step=_HOW)
        return absent(case, "table", "The write-up cites no place in the capture.", _HOW)
    else:
        verdict = _summary(case)
    if verdict.status == "met" and not report.entries and len(report.section("table")) > 3:
        verdict.status, verdict.next_step = "review", _HOW
        verdict.message = "The cited places exist, but the dissection is prose, whose claims were only partly checked."
    verdict.findings = [each.finding for each in case.checked]
    relevant = (each for each in case.checked if each.finding.status == verdict.status)
    verdict.mistakes = list(dict.fromkeys(mistake for each in relevant for mistake in each.mistakes))
    return verdict
