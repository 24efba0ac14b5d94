"""Small synthetic logs, and short views of what a reader made of them."""

import json
from pathlib import Path

from studio.model.session import Call, Command, FileEdit, Note, Unseen
from studio.trace.readers import read_captures
from studio.trace.readers.completeness import LOST_END, LOST_START

FIXTURES = Path(__file__).parents[2] / "fixtures" / "captures" / "json"
FORMS = sorted(path.name for path in FIXTURES.glob("*.json*"))
DRAFT = "/home/student/course/week01-studio"


def fixture(name):
    return (FIXTURES / name).read_bytes()


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def indented(value):
    return json.dumps(value, indent=2).encode()


def read(data, **others):
    captures = read_captures({"log": data, **others})
    assert not captures.refused
    (session,) = captures.sessions
    return session


def actions(session, kind):
    return [action for call in session.calls() for action in call.actions if isinstance(action, kind)]


def runs(session):
    return [(each.text, each.outcome, each.exit_code, each.output.strip()) for each in actions(session, Command)]


def edits(session):
    return [(each.path, each.applied) for each in actions(session, FileEdit)]


def gaps(session):
    return [event.unseen for event in session.events if isinstance(event, Note) and event.unseen]


def hidden(session):
    """Less the missing start and end, which every fragment without a prompt or a last answer has."""
    found = [unseen.what for unseen in actions(session, Unseen) + gaps(session)]
    return [what for what in found if what != LOST_END and (what != LOST_START or any(session.messages("human")))]


def outline(session):
    """Everything that a verdict or a citation rests on."""
    return [
        (event.span.line, event.request, event.actions if isinstance(event, Call) else event.text)
        for event in session.events
    ]
