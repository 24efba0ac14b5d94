"""What a marker needs beside the verdicts: the write-up, the diff and an outline of the capture."""

import json
from collections.abc import Iterable, Iterator

from studio.base.text import clip, strip_escapes
from studio.facts import Facts
from studio.grading.commit_materials import add_commits
from studio.grading.pictures import pictures_of
from studio.model.results import Materials, OutlineRow, no_materials
from studio.model.session import Call, Command, Message, Session, Span
from studio.model.verdict import Verdict
from studio.submission.transcripts import UNKNOWN_FORM
from studio.writeup import writeup_files

_MOST_ROWS = 400
_ROW_WIDTH = 700
_SETTING_WIDTH = 120
_DIFF_WIDTH = 50_000


def _row(span: Span, kind: str, text: str, width: int = _ROW_WIDTH) -> OutlineRow:
    """Long text keeps its end as well as its start, since that is where a run's outcome is."""
    text = strip_escapes(text).strip()
    if len(text) > width:
        text = f"{text[: width // 2]} … {text[-width // 2 :]}"
    return {"file": span.file, "line": span.line, "end": span.end, "kind": kind, "text": text}


def _call_rows(call: Call) -> Iterator[OutlineRow]:
    commands = "\n".join(action.text for action in call.actions if isinstance(action, Command))
    arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments, ensure_ascii=False)
    yield _row(call.span, "call", f"{call.name}: {commands or ('' if call.arguments is None else arguments)}")
    if call.result:
        yield _row(call.result.span, "result", call.result.text)


def _outline(session: Session) -> Iterator[OutlineRow]:
    if session.format == UNKNOWN_FORM:
        numbered = enumerate(session.lines[session.file], 1)
        yield from (_row(Span(session.file, number, number), "text", line) for number, line in numbered if line.strip())
    for event in session.events:
        if isinstance(event, Call):
            yield from _call_rows(event)
        elif isinstance(event, Message) and event.role in ("human", "agent"):
            yield _row(event.span, event.role, event.text)
        elif isinstance(event, Message) and event.role != "reasoning":
            yield _row(event.span, event.role, clip(event.text, 4 * _SETTING_WIDTH), _SETTING_WIDTH)
        elif not isinstance(event, Message) and event.unseen:
            yield _row(event.span, "hidden", event.unseen.what)


def gather_materials(facts: Facts, verdicts: Iterable[Verdict] = ()) -> Materials:
    materials = no_materials()
    materials["documents"] = [{"file": each.file, "text": "\n".join(each.lines)} for each in facts.get(writeup_files)]
    materials["diff"] = clip(facts.diff, _DIFF_WIDTH)
    if facts.task_logs:
        session = facts.task_logs[0].session
        materials["capture"] = " ".join(filter(None, [session.agent, session.agent_version, f"({session.file})"]))
        materials["outline"] = [row for row, _ in zip(_outline(session), range(_MOST_ROWS), strict=False)]
    if pictures := pictures_of(facts):
        materials["pictures"] = pictures
    add_commits(materials, facts, verdicts)
    return materials
