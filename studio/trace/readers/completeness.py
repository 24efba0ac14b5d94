"""The one guard that every reader's result passes: what was not read becomes a gap, and never looks like nothing.

A vendor that renames a key or a record type does so in every record. So a log that a reader takes but no longer
understands has no prompt at all, or no call, or no output, although its shape says that there were some.
"""

import re
from itertools import pairwise

from studio.model.session import Call, Event, Message, Note, Session, Span, Unseen
from studio.trace.readers.calls import commands, is_response
from studio.trace.readers.tools import kind_of

LOST_START = "the start of the log, which is missing"
LOST_END = "the end of the log, which stops before the agent has answered"
WHOLE_LOG = "Hand in the agent's own log, whole and unedited: `studio capture` copies it."
_FINISH_THE_TURN = (
    "Let the agent finish, or resume the session and send one more message. Then run `studio capture` again."
)
NEWER_FORM = (
    "Part of this log is not understood; it may come from a newer version of the agent. Update `studio`, and hand "
    "the log in as it is: a person will read what `studio` cannot."
)
_CALL_SIGN = re.compile(r'(?i)^\s{0,8}(?:\$ \w|<details|<tool|\W{1,4}tool\b)|"(?:command|cmd)\\*": ?[\\"\[]')
_HANDS_IN = re.compile(r"""\bstudio(?:\.exe)?["']? +(?:capture|verify|pack)\b""")
_LONGEST_HEADER = 500
_ASKS_FOR_TOOL = re.compile("(?i)tool.?(?:use|call)")


def gap_note(what: str, span: Span) -> Note:
    """Anything may be missing here. `what` is a noun phrase."""
    return Note(kind="gap", text=what, span=span, unseen=Unseen(what, may_talk=True))


def lost_end(span: Span) -> Note:
    """What the log does show stays sure: only later turns are in doubt."""
    later = Unseen(LOST_END, may_run=False, may_edit=False, may_talk=True)
    return Note(kind="gap", text=LOST_END, span=span, unseen=later)


def mark_what_was_not_read(session: Session) -> None:
    unread = _unread_calls(session) or _unread_results(session)
    if unread:
        session.events.insert(0, gap_note(unread, Span(session.file, 1, 1)))
        session.events.append(gap_note(unread, _last_line(session)))
        session.warnings.append(f"This log holds {unread}.")
    if unread or any(_is_unknown_work(event) for event in session.events):
        session.calls_countable = session.calls_countable and any(session.calls())
    if any(map(_reads_unnamed_file, session.calls())) and "read" not in session.leaves_out:
        session.leaves_out += ("read",)
    if unread or any(map(_is_unknown, session.events)):
        session.remedy = session.remedy or NEWER_FORM
    if session.parent_id is None and _stops_mid_turn(session):
        session.events.append(lost_end(_last_line(session)))
        session.remedy = session.remedy or _FINISH_THE_TURN
    if session.prompts_shown and session.parent_id is None:
        _mark_missing_prompts(session)


def expects_more(call: Call) -> bool:
    """Whether a whole log would go on after it. It would not if the call ends the task, or copied this very log."""
    if call.result is None and any(_HANDS_IN.search(command.text) for command in commands(call)):
        return False
    return not call.denied and kind_of(call.name) != "harmless"


def _stops_mid_turn(session: Session) -> bool:
    """An agent answers every prompt and every result, unless it is stopped or fails. Else the copy was cut."""
    if not session.requests and any(map(is_response, session.events)):
        return False  # an export or a screen, which may leave the closing words out
    if session.requests and session.requests[-1].failed:
        return False
    for event in reversed(session.events):
        if event.subagent or (isinstance(event, Call) and event.by_human):
            continue
        if isinstance(event, Call):
            return expects_more(event)
        if isinstance(event, Note) and (event.kind != "unknown" or event.unseen):
            return False
        if isinstance(event, Message) and event.role in ("human", "agent"):
            return event.role == "human"
    return not any(session.calls())  # only its head is here


def _last_line(session: Session) -> Span:
    last = max(len(session.lines[session.file]), 1)
    return Span(session.file, last, last)


def _reads_unnamed_file(call: Call) -> bool:
    failed = call.denied or (call.result and call.result.is_error)
    return kind_of(call.name) == "read" and not call.actions and not failed


def _is_unknown(event: Event) -> bool:
    return isinstance(event, Note) and event.kind == "unknown" and event.unseen is not None


def _is_unknown_work(event: Event) -> bool:
    return isinstance(event, Note) and event.kind == "unknown" and event.unseen is not None and event.unseen.may_run


def _hides_runs(session: Session) -> bool:
    return any(isinstance(event, Note) and event.unseen and event.unseen.may_run for event in session.events)


def _unread_calls(session: Session) -> str | None:
    """A session in which the agent only talked is whole, so it takes a sign of calls."""
    if any(session.calls()):
        return None
    if _hides_runs(session):
        session.calls_countable = False
        return None
    requests = [request for request in session.requests or [] if not request.failed]
    prompted = {event.request for event in session.messages("human", "injected")}
    answered = {event.request for event in session.events if is_response(event) or isinstance(event, Note)}
    lines = session.lines[session.file]
    signs = (
        (sum(map(len, lines)) > _LONGEST_HEADER and not any(isinstance(each, Message) for each in session.events))
        # A model is asked again without a prompt only to hear what a tool returned.
        or any(second.number not in prompted for _, second in pairwise(requests))
        or any(each.number not in answered or _ASKS_FOR_TOOL.match(each.stop_reason or "") for each in requests)
        or (not requests and any(map(_CALL_SIGN.search, lines)))
    )
    return "tool calls that studio does not understand" if signs else None


def _unread_results(session: Session) -> str | None:
    """No command printed anything, and yet their records hold lines of text."""
    ran = [(call, each) for call in session.calls() for each in commands(call) if each.outcome == "finished"]
    if any(command.output.strip() for _, command in ran):
        return None
    unexplained = (call.result for call, command in ran if call.result and "\n" not in call.result.text + command.text)
    if not any("\\n" in line for result in unexplained for line in _lines(session, result.span)):
        return None
    for _, command in ran:
        command.outcome, command.exit_code = "unknown", None
    return "tool results that studio does not understand"


def _lines(session: Session, span: Span) -> list[str]:
    return session.lines[span.file][span.line - 1 : span.end]


def _mark_missing_prompts(session: Session) -> None:
    """An agent does nothing unasked."""
    first = next(filter(is_response, session.events), None)
    if first is None:
        return
    if not any(session.messages("human")):
        session.prompts_shown = False
    for event in session.events:
        if event is first:
            break
        told = isinstance(event, Message) and event.role in ("human", "injected")
        if told or (isinstance(event, Note) and event.unseen and event.unseen.may_talk):
            return
    session.events.insert(0, gap_note(LOST_START, session.events[0].span))
    session.remedy = session.remedy or WHOLE_LOG
