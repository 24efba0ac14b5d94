"""The visibility statement, against what the capture really exposes."""

import re

from studio.checks.writeup.judging import absent, cannot_compare
from studio.model.session import Session
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.cases import Case
from studio.writeup.claims import affirms, is_plain
from studio.writeup.visibility import SUBJECTS, Statement, visibility_statements

_NOT_HIDDEN = re.compile(r"\b(?:nothing|not)\b[\w ]{0,40} (?:hidden|missing)")
_MISTAKE = "hidden-instructions"
_NAMES = {"system": "a system or developer message", "tools": "the tool list"}
_HOW = "Say whether the capture shows system or developer messages, and whether it shows the tool list."


def _shown(session: Session, subject: str) -> Quote | None:
    if subject == "system":
        message = next((each for each in session.messages("system", "developer") if each.text), None)
        return Quote(message.span.file, message.span.line, message.text[:120]) if message else None
    if not session.tool_list_visible:
        return None
    span = session.tool_spans[0] if session.tool_spans else None
    return Quote(span.file if span else session.file, span.line if span else None, ", ".join(session.tools or ())[:120])


def _truth(session: Session, subject: str) -> str:
    shown = _shown(session, subject)
    if shown:
        return f"the capture shows {_NAMES[subject]}" + (f" at line {shown.line}" if shown.line else "")
    if subject == "tools" and session.tool_names_only:
        return "the capture names the tools but does not hold their definitions"
    return f"the capture does not show {_NAMES[subject]}"


def _is_arguable(case: Case, session: Session, claim: Statement) -> bool:
    """A statement that does not match the capture may still be true as it was meant."""
    if not claim.simple or case.report.cues["visibility.partly"].search(claim.passage.low):
        return True
    if claim.general:  # "The full request was unavailable" is true as soon as one part of it is.
        return not claim.visible and not all(_shown(session, subject) for subject in SUBJECTS)
    if claim.subject == "tools":
        return False
    only_developer = session.system_prompt_visible and next(session.messages("system"), None) is None
    return only_developer and "dev" not in claim.passage.low


def _may_be_taken_back(case: Case, claim: Statement, statements: list[Statement]) -> bool:
    """Beside a claim to have seen something stands a denial that we could not attach to anything."""
    cues, passages = case.report.cues, case.report.passages
    explained = {each.passage for each in statements if each.visible is False and not each.general}
    index = passages.index(claim.passage)
    for sentence in passages[index : index + 2] if claim.visible else ():
        if sentence.paragraph == claim.passage.paragraph and sentence not in explained:
            low = _NOT_HIDDEN.sub("", sentence.low)
            lead, _, rest = low.partition(": ")
            low = rest if len(lead) > 30 and cues[f"visibility.{claim.subject}"].search(rest) else low
            if any(cues[key].search(low) for key in ("words.negation", "visibility.unseen", "visibility.contrary")):
                return True
    return False


def _judge(case: Case, session: Session, subject: str, statements: list[Statement]) -> Verdict:
    about = [statement for statement in statements if statement.subject == subject]
    clear = [statement for statement in about if statement.visible is not None]
    named = [statement for statement in clear if not statement.general] or clear
    truth, shown = _truth(session, subject), _shown(session, subject)
    next_step = f"Say that {truth}."
    if subject == "tools" and session.tool_names_only and about:  # Names alone may be called a list, or not.
        return met(truth, about[0].passage.quote)
    if not named:
        quote = (about or statements)[0].passage.quote
        return review(f"Nothing clear is said about {_NAMES[subject]}.", quote, next_step=next_step)
    false = [statement for statement in named if statement.visible != (shown is not None)]
    if not false:
        return met(truth, named[0].passage.quote, *filter(None, [shown]))
    claim = next((statement for statement in false if statement.simple and not statement.general), false[0])
    evidence = [claim.passage.quote, *filter(None, [shown])]
    if len(false) < len(named) or _is_arguable(case, session, claim) or _may_be_taken_back(case, claim, statements):
        return review(f"It is unclear whether this is true: {truth}.", *evidence, next_step=next_step)
    message = f"The write-up says that {_NAMES[subject]} was {'' if claim.visible else 'not '}visible, but {truth}."
    return unmet(message, *evidence, next_step=next_step, mistake=_MISTAKE if claim.visible else None)


def _borrowed(case: Case, session: Session) -> Verdict | None:
    """A prompt that is not in the capture is described, or a published one is offered as this session's."""
    cues = case.report.cues
    for sentence in () if session.system_prompt_visible else case.report.answers:
        low = sentence.low
        if "visibility" not in sentence.topics and not cues["visibility.about"].search(low):
            continue
        published = cues["visibility.elsewhere"].search(low) and cues["visibility.borrowed"].search(low)
        described = cues["visibility.system"].search(low) and cues["visibility.described"].search(low)
        if (published or described) and is_plain(low, cues):
            next_step = "A published prompt does not show what your session sent. Claim only what is in the capture."
            message = "The write-up may be reporting a prompt that its capture does not hold."
            return review(message, sentence.quote, next_step=next_step, mistake=_MISTAKE)
    return None


def _unstated(case: Case) -> Verdict:
    report, cues = case.report, case.report.cues
    keys = ("visibility.system", "visibility.tools", "visibility.request", "sections.visibility")
    hints = report.section("visibility") or [
        sentence for sentence in report.outside() if any(cues[key].search(sentence.low) for key in keys)
    ]
    quotes = [sentence.quote for sentence in hints] or [
        entry.quote for entry in report.entries if any(cues[key].search(entry.whole.low) for key in keys[:3])
    ]
    if quotes:
        return review("No clear statement of what was visible was recognised.", *quotes[:2], next_step=_HOW)
    return absent(case, "visibility", "The write-up does not say what the capture exposes.", _HOW)


def _contradicted_by_table(case: Case, session: Session) -> Verdict | None:
    cues = case.report.cues
    for subject in SUBJECTS:
        if _shown(session, subject) or (subject == "tools" and session.tool_names_only):
            continue
        for entry in case.report.entries:
            context = entry.low("context")
            if affirms(f"visibility.{subject}", context, cues) and not (
                cues["visibility.unseen"].search(context) or cues["words.negation"].search(context)
            ):
                message = f"The table lists {_NAMES[subject]} as visible, but {_truth(session, subject)}."
                return review(message, entry.quote, next_step="List only what the capture shows.", mistake=_MISTAKE)
    return None


def visibility_true(case: Case) -> Verdict:
    statements, session = visibility_statements(case.report), case.known_session
    if not statements:
        return _unstated(case)
    if session is None:
        return cannot_compare(case, "The statement", statements[0].passage.quote)
    verdicts = [_judge(case, session, subject, statements) for subject in SUBJECTS]
    for status in ("unmet", "review"):
        if worst := next((verdict for verdict in verdicts if verdict.status == status), None):
            return worst
    evidence = dict.fromkeys(quote for verdict in verdicts for quote in verdict.evidence)
    message = f"The statement is true: {', and '.join(verdict.message for verdict in verdicts)}."
    return _contradicted_by_table(case, session) or _borrowed(case, session) or met(message, *evidence)
