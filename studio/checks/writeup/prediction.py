"""The prediction: its answers, and whether it was sealed before the session and left alone since."""

import posixpath
from collections.abc import Collection

from studio.base.errors import StudioError
from studio.base.text import decode
from studio.checks.spec import Params
from studio.checks.writeup.judging import absent, agreed, everything_written, unreadable
from studio.facts import Facts
from studio.model.session import Session
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.cases import cases
from studio.writeup.cues import Cues
from studio.writeup.finding import HandedIn, handed_in
from studio.writeup.passages import Passage
from studio.writeup.prediction import Prediction, inside, predictions, read_answers, shaped_like_one
from studio.writeup.report import Report
from studio.writeup.seal import Seal, digest_of, is_seal, read_seals

_CLOCK_SLACK = 60  # Seconds. Some forms give times only to the minute.
_EXPLAIN = "Leave the prediction as it was sealed, and say in the write-up what happened."


def _in_the_past(answers: Collection[Passage], cues: Cues) -> Passage | None:
    if any(cues["prediction.future"].search(answer.low) for answer in answers):
        return None
    return next((answer for answer in answers if cues["prediction.past"].search(answer.low)), None)


def _answered(prediction: Prediction) -> Verdict:
    answers = read_answers(prediction)
    missing = answers.missing
    given = list(dict.fromkeys(unit.quote for unit in answers.given.values()))
    if not missing:
        # In an essay, what was expected may run on into what happened.
        keys = ["prediction.after_the_fact"] + ([] if prediction.marked else ["prediction.outcome"])
        late = next((s for s in prediction.passages if any(prediction.cues[key].search(s.low) for key in keys)), None)
        if late := late or _in_the_past(answers.given.values(), prediction.cues):
            return review("The prediction may have been written after the session.", late.quote, next_step=_EXPLAIN)
        return met(f"The prediction answers all {len(answers.questions)} questions.", *given)
    listed = "; ".join(missing)
    next_step = f"Before the session, write down what you expect for: {listed}."
    blanks = [answers.left_blank[name].quote for name in missing if name in answers.left_blank]
    if not answers.is_incomplete:
        message = f"No answer was recognised for: {listed}. This passage may hold one."
        return review(message, answers.unplaced[0].quote, *given, next_step=next_step)
    evidence = blanks or given or [sentence.quote for sentence in prediction.passages[:2]]
    verdict = unmet if prediction.marked and prediction.document.form != "pdf" else review
    return verdict(f"The prediction does not answer: {listed}.", *evidence, next_step=next_step)


def _start_of(session: Session) -> float | None:
    """When the agent got its task. The program may have been started earlier."""
    return next((message.time for message in session.messages("human") if message.time), session.started)


def _sealed(verdict: Verdict, file: str, seals: list[Seal], digest: str, sessions: list[Session]) -> Verdict:
    matching = [seal for seal in seals if seal.digest == digest]
    shown = matching[0] if matching else seals[-1]
    evidence = [Quote(file, None, f"{shown.short}, sealed {shown.time.isoformat()}"), *verdict.evidence]
    if not matching:
        return review("The prediction was changed after it was sealed.", *evidence, next_step=_EXPLAIN)
    prompts = [message for session in sessions for message in list(session.messages("human"))[:1]]
    if prompt := next((message for message in prompts if shown.short in message.text), None):
        seen = Quote(prompt.span.file, prompt.span.line, shown.short)
        return met(f"{verdict.message} Its digest is in the first prompt, so it came first.", *verdict.evidence, seen)
    starts = [start for start in map(_start_of, sessions) if start is not None]
    if starts and shown.time.timestamp() > max(starts) + _CLOCK_SLACK:
        return review("The prediction was sealed after the captured session began.", *evidence, next_step=_EXPLAIN)
    if not starts and sessions and shown.digest != seals[0].digest:
        message = "The prediction was changed and sealed again, and the capture has no time to show which came first."
        return review(message, *evidence, next_step=_EXPLAIN)
    return met(f"{verdict.message} It has not changed since it was sealed.", *verdict.evidence, evidence[0])


def _with_seal(verdict: Verdict, prediction: Prediction, facts: Facts) -> Verdict:
    files = {path: data for path, data in facts.submission.files.items() if is_seal(data)}
    if verdict.status != "met" or not files:
        return verdict
    try:
        seals = sorted((seal for path in files for seal in read_seals(path, files[path])), key=lambda seal: seal.time)
    except StudioError as error:
        return review(f"The seal cannot be checked: {error}", *verdict.evidence, next_step=_EXPLAIN)
    sessions = [case.session for case in facts.get(cases) if case.session] or facts.sessions
    own = [session for session in sessions if session.provenance == "student"]
    return _sealed(verdict, next(iter(files)), seals, digest_of(prediction.document.lines), own)


def _completed_elsewhere(verdict: Verdict, prediction: Prediction, handed: HandedIn) -> Verdict:
    """The prediction's own file may only be a start, with the rest in the write-up."""
    missing = set(read_answers(prediction).missing) if verdict.status == "unmet" else set()
    for other in filter(None, map(inside, handed.writeups if missing and handed.predictions else ())):
        given = read_answers(other).given
        if missing <= given.keys():
            message = f"{verdict.message} This passage of the write-up may."
            return review(message, given[min(missing)].quote, *verdict.evidence, next_step=verdict.next_step)
    return verdict


def _none_made(report: Report) -> Passage | None:
    """The student says so, and no other passage looks like one."""
    cues = report.cues
    if not any(cues["prediction.none_made"].search(s.low) for s in report.answers if "prediction" in s.low):
        return None
    about = [s for s in report.answers if "prediction" in s.topics or cues["could_be.prediction"].search(s.low)]
    return about[0] if len(about) == 1 and "but" not in about[0].low.split() else None


def _blank_form(facts: Facts) -> str | None:
    """The template's form, if it was handed in with nothing added."""
    task = facts.rubric.task
    blank = decode(task.template.get(task.prediction_file or "", b"")).split()
    forms = (path for path in facts.submission.files if posixpath.basename(path) == task.prediction_file)
    return next((path for path in forms if decode(facts.submission.files[path]).split() == blank), None)


def _not_found(facts: Facts, handed: HandedIn, next_step: str) -> Verdict:
    form = _blank_form(facts)
    message = f"The prediction form, {form}, is unanswered." if form else "No prediction was found."
    for report in handed.writeups:
        first_question = next(iter(report.cues.named("prediction.questions").values()))
        cues = (report.cues["sections.prediction"], first_question)
        hints = shaped_like_one(report)[:1]
        hints += [s for s in everything_written(facts, report) if any(cue.search(s.low) for cue in cues)]
        hints += [sentence for note in handed.notes for sentence in note.answers[:1]]
        if hints:
            return review("No prediction was recognised, but this may be one.", hints[0].quote, next_step=next_step)
    if found := facts.get(cases):
        return absent(found[0], "prediction", message, next_step)
    return unreadable(facts, message) or unmet(message, next_step=next_step)


def prediction_answered(facts: Facts, _: Params) -> Verdict:
    handed = facts.get(handed_in)
    next_step = f"Fill in {facts.rubric.task.prediction_file or 'your prediction'} before you start the agent."
    only_the_writeup = len(handed.writeups) == 1 and not (handed.predictions or handed.notes or handed.unreadable)
    if only_the_writeup and (admission := _none_made(handed.writeups[0])):
        return unmet("The write-up says that no prediction was made.", admission.quote, next_step=next_step)
    found = predictions(handed)
    if not found:
        return _not_found(facts, handed, next_step)
    verdicts = [_with_seal(_completed_elsewhere(_answered(each), each, handed), each, facts) for each in found]
    return agreed(verdicts, [prediction.document.file for prediction in found], "prediction")
