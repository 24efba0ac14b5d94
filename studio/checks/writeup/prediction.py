"""`prediction-answered`: its answers, and whether it was sealed before the session and left alone since."""

from studio.base.errors import StudioError
from studio.base.text import clip
from studio.checks.spec import check
from studio.checks.writeup.fields import judge_fields
from studio.checks.writeup.judging import SectionId, first_line, no_writeup, not_found, on_writeup, section_problems
from studio.facts import Facts
from studio.model.session import Session
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.claims import link_to_log
from studio.writeup.cues import has_cue
from studio.writeup.files import handed_in
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import wording
from studio.writeup.seal import Seal, is_seal, read_seals

_CLOCK_SLACK = 60  # Seconds. Some forms give times only to the minute.
_EXPLAIN = "Leave the prediction as it was sealed, and say in the write-up what happened."


def judge_answers(prediction: Writeup, name: str, facts: Facts) -> Verdict:
    verdict, questions = judge_fields(prediction, name, facts), len(prediction.form.sections[name].fields)
    answers = [wording(answer.text) for answer in prediction.fields(name).values()]
    if verdict.status != "met":
        return verdict
    if len(answers) > 1 and len(set(answers)) == 1:
        return unmet("Every question has the same answer.", *verdict.evidence, next_step="Answer each question.")
    what = "an answer" if len(answers) == questions else "a sentence that seems to be about it"
    return met(f"Each of the {questions} questions has {what}.", *verdict.evidence, provisional=True)


def _start_of(session: Session) -> float | None:
    """When the agent got its task. The program may have been started earlier."""
    return next((message.time for message in session.messages("human") if message.time), session.started)


def _changed(file: str, seal: Seal, evidence: list[Quote]) -> Verdict:
    sealed = Quote(file, None, clip(seal.text or f"sealed {seal.time.isoformat()}", 2000))
    next_step = f"Put back the text that you sealed:\n{seal.text}" if seal.text else _EXPLAIN
    return review("The prediction was changed after it was sealed.", sealed, *evidence, next_step=next_step)


def _sealed(verdict: Verdict, file: str, seals: list[Seal], lines: list[str], sessions: list[Session]) -> Verdict:
    seal = next((seal for seal in seals if seal.fits(lines)), None)
    if seal is None:
        return _changed(file, seals[-1], verdict.evidence)
    evidence = [*verdict.evidence, Quote(file, None, f"{seal.short}, sealed {seal.time.isoformat()}")]
    prompts = [message for session in sessions for message in list(session.messages("human"))[:1]]
    if prompt := next((message for message in prompts if seal.short in message.text), None):
        seen = Quote(prompt.span.file, prompt.span.line, seal.short)
        return met(
            f"{verdict.message} Its seal is in the first prompt, so it came first.", *evidence, seen, provisional=True
        )
    starts = [start for start in map(_start_of, sessions) if start is not None]
    if starts and seal.time.timestamp() > max(starts) + _CLOCK_SLACK:
        return review("The prediction was sealed after the session began.", *evidence, next_step=_EXPLAIN)
    if not starts and sessions and seal.digest != seals[0].digest:
        message = "The prediction was changed and sealed again, and the log has no time to show which came first."
        return review(message, *evidence, next_step=_EXPLAIN)
    return met(f"{verdict.message} It has not changed since it was sealed.", *evidence, provisional=True)


def _with_seal(verdict: Verdict, prediction: Writeup, name: str, facts: Facts) -> Verdict:
    files = {path: data for path, data in facts.submission.files.items() if is_seal(data)}
    if not files:
        return verdict
    try:
        seals = sorted((seal for path in files for seal in read_seals(path, files[path])), key=lambda seal: seal.time)
    except StudioError as error:
        return review(f"The seal cannot be checked: {error}", *verdict.evidence, next_step=_EXPLAIN)
    lines = prediction.document_of(name).lines
    if verdict.status != "met" and any(seal.fits(lines) for seal in seals):
        return verdict
    about = [session for each in facts.get(handed_in).writeups for session in link_to_log(each, facts).sessions]
    own = [session for session in about or facts.sessions if session.provenance == "student"]
    return _sealed(verdict, next(iter(files)), seals, lines, own)


def _may_hold(writeup: Writeup, name: str) -> bool:
    named = any(has_cue(writeup.form, f"sections.{name}", line.own) for line in writeup.lines)
    return named or writeup.has_loose_text or not writeup.on_form


def _judge(prediction: Writeup, name: str, facts: Facts) -> Verdict:
    found, section = facts.get(handed_in), prediction.form.sections[name]
    if name in prediction.sections and prediction.size:
        return _with_seal(judge_answers(prediction, name, facts), prediction, name, facts)
    if elsewhere := [*found.others, *(each for each in found.writeups if _may_hold(each, name))]:
        return not_found(elsewhere[0], name)
    verdict = no_writeup(facts, section.heading.lower(), section.file)
    verdict.evidence = verdict.evidence or [first_line(prediction)]
    return verdict


@check("prediction-answered", reads=("prediction", "capture"), problems=section_problems("prediction", has_fields=True))
def prediction_answered(facts: Facts, *, section: SectionId = "prediction") -> Verdict:
    """Each question has an answer, right or wrong. One changed after `studio predict` sealed it is left to a person."""
    declared = facts.rubric.form.sections[section]
    if not facts.get(handed_in).holding(section):
        return no_writeup(facts, declared.heading.lower(), declared.file)
    return on_writeup(facts, lambda prediction: _judge(prediction, section, facts), section)
