"""What the write-up's checks share: missing, unreadable and rival files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from studio.checks.spec import Params
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.writeup.cases import Case, cases
from studio.writeup.finding import WHOLE_HANDOUT, handed_in, is_foreign, writeup_templates
from studio.writeup.passages import Passage, topics_of
from studio.writeup.report import Report

_SAVE_AS_TEXT = "Hand in the write-up as Markdown, plain text or .docx, so that it can be checked."
_A_SENTENCE = 30  # Characters.
_HAVE_A_SHAPE = ("table", "details", "decision")  # Cells, numbers or set words, without which no paragraph is one.
_SIGNS_OF_A_SENTENCE = (
    "visibility.system",
    "visibility.tools",
    "visibility.request",
    "counts.calls",
    "counts.requests",
)
_SIGNS_OF_A_PARAGRAPH = (
    *("details.date", "details.task", "verification.own", "revision.challenge", "prediction.in_prose"),
    *("ai_use.disclosure", "ai_use.own_part", "ai_use.agents_part", "could_be.decision"),
)
_SIGNS = _SIGNS_OF_A_SENTENCE + _SIGNS_OF_A_PARAGRAPH


def unreadable(facts: Facts, what: str, *evidence: Quote) -> Verdict | None:
    """A review, if what was not found may be in a file that could not be read."""
    files = facts.get(handed_in).unreadable
    if not files:
        return None
    message = f"{what} It may be in {files[0].name}, which {files[0].reason}."
    named = [Quote(file.name, None, file.reason) for file in files[:5]]
    return review(message, *evidence, *named, next_step=_SAVE_AS_TEXT)


def everything_written(facts: Facts, report: Report) -> list[Passage]:
    """The write-up's answers, whatever section they were filed under, and those of any loose note."""
    return [sentence for each in (report, *facts.get(handed_in).notes) for sentence in each.answers]


def _stray_passage(case: Case, topic: str) -> Passage | None:
    """It is under no heading that we know and has no sign of any other part, so it may be anything."""
    cues = case.report.cues
    if topic in _HAVE_A_SHAPE or any(topic in sentence.topics for sentence in case.report.passages):
        return None
    loose = (s for s in everything_written(case.facts, case.report) if s.topics <= {"table"} and s.kind != "code")
    for _, group in groupby(loose, lambda s: (s.file, s.paragraph, s.line if s.kind == "item" else 0)):
        sentences = [s for s in group if not any(cues[key].search(s.low) for key in _SIGNS_OF_A_SENTENCE)]
        text = " ".join(sentence.low for sentence in sentences)
        if len(text) > _A_SENTENCE and not any(cues[key].search(text) for key in _SIGNS_OF_A_PARAGRAPH):
            return sentences[0]
    return None


def _prompted_answer(case: Case, topic: str, ruled_out: set[Passage]) -> Passage | None:
    """An answer need have no word for its subject, if the question or heading above it has one."""
    report, cues = case.report, case.report.cues
    keys = (f"sections.{topic}", f"could_be.{topic}", *(key for key in _SIGNS if key.startswith(f"{topic}.")))
    unread = {s for s in report.answers if topic not in s.topics} - ruled_out
    for lead, answer in pairwise(report.passages):
        asks = lead.kind == "title" or lead.low.endswith(("?", ":"))
        if asks and answer in unread and topic not in lead.topics and any(cues[key].search(lead.low) for key in keys):
            return answer
    return None


def _labelled_row(report: Report, topic: str) -> Passage | None:
    """A row such as "Totals" or "Decision" at the foot of the table."""
    rows = (entry.whole for entry in report.entries if topic in topics_of(entry.low("location"), report.cues))
    return next(rows, None)


def absent(case: Case, topic: str, message: str, next_step: str, *, but_for: Sequence[Passage] = ()) -> Verdict:
    """A part was not recognised. It is missing only if no passage could be it; `but_for` are known not to be."""
    place = but_for[0].quote if but_for else case.report.place_for(topic)
    could_be, ruled_out = case.report.cues[f"could_be.{topic}"], set(but_for)
    hints = (s for s in everything_written(case.facts, case.report) if s not in ruled_out and could_be.search(s.low))
    hint = next(hints, None) or _prompted_answer(case, topic, ruled_out) or _labelled_row(case.report, topic)
    if hint := hint or _stray_passage(case, topic):
        return review(f"{message} Or it is here, in words that were not recognised.", hint.quote, next_step=next_step)
    if is_foreign(case.report):
        return review(f"{message} But it is not in the language of the rubric's cues.", place, next_step=next_step)
    if case.report.other_tables:
        return review(f"{message} It may be in this table.", case.report.other_tables[0], next_step=next_step)
    return unreadable(case.facts, message, place) or unmet(message, place, next_step=next_step)


def cannot_compare(case: Case, what: str, *evidence: Quote) -> Verdict:
    reason = "the capture is in a form that is not known" if case.session else "no capture could be read"
    next_step = "Hand in the session's own log; `studio capture` finds it."
    return review(f"{what} cannot be checked, because {reason}.", *evidence, next_step=next_step)


def agreed(verdicts: list[Verdict], files: list[str], what: str) -> Verdict:
    """The verdict if every candidate file leads to it; otherwise the choice is a person's."""
    if len({verdict.status for verdict in verdicts}) == 1:
        return verdicts[0]
    outcomes = "; ".join(f"{file}: {verdict.status}" for file, verdict in zip(files, verdicts, strict=True))
    evidence = [quote for verdict in verdicts for quote in verdict.evidence[:1]]
    next_step = f"Hand in only the {what} that you want graded."
    return review(f"The verdict depends on which {what} is meant ({outcomes}).", *evidence, next_step=next_step)


def _trusted(verdict: Verdict, case: Case, reads_cells: bool) -> Verdict:
    rests_on_layout = verdict.status == "unmet" or (verdict.status == "met" and reads_cells)
    if rests_on_layout and any(document.form == "pdf" for document in case.report.documents):
        reason, remedy = "A PDF's layout is lost in reading, so a person should confirm this.", _SAVE_AS_TEXT
    elif verdict.status != "review" and case.report.instructions >= WHOLE_HANDOUT:
        reason = "The write-up is mixed with the whole handout, so a person should confirm this."
        remedy = "Take the handout's text out of the write-up."
    else:
        return verdict
    return replace(
        verdict, status="review", message=f"{verdict.message} {reason}", next_step=verdict.next_step or remedy
    )


def on_writeup(judge: Callable[[Case], Verdict], reads_cells: bool = False) -> Callable[[Facts, Params], Verdict]:
    def run(facts: Facts, _: Params) -> Verdict:
        found = facts.get(cases)
        if not found:
            message = "No write-up was found."
            form = next(iter(writeup_templates(facts.rubric.task)), None)
            next_step = f"Fill in {form}; untouched, it counts as no write-up." if form else "Hand in a write-up."
            return unreadable(facts, message) or unmet(message, next_step=next_step)
        verdicts = [_trusted(judge(case), case, reads_cells) for case in found]
        if len({id(case.report) for case in found}) > 1:
            return agreed(verdicts, [case.report.documents[0].file for case in found], "write-up")
        return agreed(verdicts, [case.session.file if case.session else "" for case in found], "capture")

    return run
