"""Reading a text as a log, and picking out what a test looks at."""

from pathlib import Path

from studio.model.session import Call, Command, FileEdit, Unseen
from studio.trace.readers import read_captures
from tests.trace.readers.logs import actions

FIXTURES = Path(__file__).parents[3] / "fixtures" / "text"
SAMPLES = sorted(path for path in FIXTURES.rglob("*") if path.is_file())
CHECK = "python3 check_status.py"
FAILURE = "AssertionError: (' OK ', 'passed', 'unknown')"
PASS = "PASS: four status cases"


def fixture(name):
    return (FIXTURES / name).read_text("utf-8")


def try_reading(text):
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    return next(iter(read_captures({"session.txt": data}).sessions), None)


def read(text):
    session = try_reading(text)
    assert session is not None
    return session


def commands(session):
    return actions(session, Command)


def edits(session):
    return actions(session, FileEdit)


def runs(session):
    """Each command, its exit status and the last line of its output."""
    return [(each.text, each.exit_code, each.output.strip().rpartition("\n")[2]) for each in commands(session)]


def unseen(session):
    found = (event.actions if isinstance(event, Call) else [getattr(event, "unseen", None)] for event in session.events)
    return [each for parts in found for each in parts if isinstance(each, Unseen)]
