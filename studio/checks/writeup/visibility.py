"""`visibility-true`: what the write-up says of the system messages and the tool list, against the log."""

import re
from collections.abc import Iterator

from studio.checks.spec import check
from studio.checks.writeup.fields import unanswered
from studio.checks.writeup.judging import SectionId, on_writeup, section_problems, worst_of
from studio.facts import Facts
from studio.model.form import Field, Form, Section
from studio.model.session import Session
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.choices import mentions, ticked, without_boxes
from studio.writeup.citations import find_citations
from studio.writeup.claims import link_to_log
from studio.writeup.cues import has_cue
from studio.writeup.fields import FieldAnswer
from studio.writeup.filled_form import Writeup
from studio.writeup.languages import affirms, denials, is_bare_yes_or_no
from studio.writeup.lines import BOX, sentences

_CLAUSE_END = re.compile(r"[;,.，；。]\s?|\sbut\s|:\s(?=(?:\w+\s){5})")
_ASIDE = re.compile(r"[(（:]|\s[-–—]\s")
_HIDDEN = re.compile(r"\b(?:hidden|missing|absent|omit|lack|invisible|unavailable)")


def _says_visible(clause: str) -> bool | None:
    if denials(clause):
        hidden = _HIDDEN.search(clause)
        return None if hidden and denials(clause[: hidden.start()]) else False  # "Nothing is hidden."
    return True if affirms(clause) or find_citations(clause) else None


def _in_field(each: Field, answer: FieldAnswer, form: Form) -> tuple[bool | None, bool]:
    """What it says, and whether it says so plainly. The first of the choices means visible."""
    text = without_boxes(answer.text, each.choices, form).strip()
    if boxes := ticked(answer.text, each.choices, form):
        is_visible = each.choices[0] in boxes if len(boxes) == 1 else None
        # A cross may choose its box, or rule it out.
        return is_visible, not denials("".join(boxes.values())) and not (is_visible and denials(text))
    first = _ASIDE.split(_CLAUSE_END.split(text)[0])[0]
    if BOX.search(answer.text) or len(mentions(first, each.choices, form)) > 1:
        return None, False
    if (said := _says_visible(first)) is None:
        return _says_visible(text), False
    # Whatever follows a yes may take it back, unless it points into the log.
    is_kept = not said or text.strip("*_`.。").isalpha() or (bool(find_citations(text)) and not denials(text))
    return said, is_bare_yes_or_no(first) and is_kept


def _in_prose(cue: str, prose: list[Quote], form: Form) -> Iterator[tuple[bool | None, Quote]]:
    for sentence in (each for each in prose if has_cue(form, cue, each.quote)):
        for clause in (each for each in _CLAUSE_END.split(sentence.quote) if has_cue(form, cue, each)):
            said = _says_visible(clause)
            yield (True if said is None and not denials(sentence.quote) else said), sentence


def _against_log(each: Field, said: bool | None, is_plain: bool, quote: Quote, session: Session | None) -> Verdict:
    name = f"“{each.label}”"
    if said is None:
        message = f"{name} is answered, but not plainly with visible or not visible."
        return review(message, quote, next_step="Tick or write one of the two.")
    if session is None or session.format == "unknown":
        return review(f"No log could be read, so the answer on {name} cannot be checked.", quote)
    is_system = each.id == "system"
    visible = session.system_prompt_visible if is_system else session.tool_list_visible
    spans = [message.span for message in session.messages("system", "developer")] if is_system else session.tool_spans
    shown = [Quote(span.file, span.line, "") for span in spans[:1]]
    state = "visible" if visible else "not visible"
    given = f"{name} {'is' if is_plain else 'seems to be'} given as {'not ' * (not said)}visible"
    if not is_system and session.tool_names_only:
        message = f"The log lists only the tools' names, so either answer on {name} holds."
        return met(message, quote, *shown, provisional=not is_plain)
    if said == visible:
        return met(f"{given}, and the log agrees.", quote, *shown, provisional=not is_plain or session.hand_copied)
    may_be_lost = not visible and (session.damaged or session.hand_copied)
    return (unmet if is_plain and not may_be_lost else review)(
        f"{given}, but is {state} in the log.",
        quote,
        *shown,
        next_step="`studio show` says what your log holds. A published prompt is not in your log.",
        mistake="hidden-instructions" if said else None,
    )


def _judge(each: Field, section: Section, writeup: Writeup, facts: Facts) -> Verdict:
    answer, form, found = writeup.fields(section.id).get(each.id), writeup.form, writeup.sections.get(section.id)
    if answer and (answer.text or answer.exact):
        if not answer.text:
            return unanswered(each, answer, writeup, section)
        (said, is_plain), quote = _in_field(each, answer, form), answer.quotes[0]
        is_plain &= answer.exact
    else:
        prose = (
            list(sentences(found.lines))
            if found and found.exact
            else writeup.sentences_outside("revision", "prediction")
        )
        statements = list(_in_prose(f"fields.{each.id}", prose, form)) or list(_in_prose("names.request", prose, form))
        if not statements:
            return unanswered(each, answer, writeup, section)
        readings = {said for said, _ in statements}
        said, is_plain, quote = readings.pop() if len(readings) == 1 else None, False, statements[0][1]
    sessions: list[Session | None] = [log.session for log in link_to_log(writeup, facts).logs]
    verdicts = (_against_log(each, said, is_plain, quote, session) for session in sessions or [None])
    return min(verdicts, key=lambda verdict: ("met", "review", "unmet").index(verdict.status))


@check("visibility-true", reads=("writeup", "capture"), problems=section_problems("visibility", "system", "tools"))
def visibility_true(facts: Facts, *, section: SectionId = "visibility") -> Verdict:
    """The fields `system` and `tools` say truly whether the log shows the system messages and the tool list."""
    declared = facts.rubric.form.sections[section]
    fields = [each for each in declared.fields if each.id in ("system", "tools")]

    def judge(writeup: Writeup) -> Verdict:
        return worst_of([_judge(each, declared, writeup, facts) for each in fields])

    return on_writeup(facts, judge, section)
