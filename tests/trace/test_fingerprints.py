import random
import string
import uuid

import pytest

from studio.model.session import Call, Message, Result, Session, Span
from studio.trace.fingerprints import fingerprints

PROSE = "The check failed on the padded string, so I stripped the input before the lookup and ran it again. " * 3


def random_id(seed):
    return "toolu_" + "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=24))


def random_uuid(seed):
    return str(uuid.UUID(int=random.Random(seed).getrandbits(128), version=4))


def recorded(*, session_id=None, call_id="call_{}".format, time=None, record="{}".format, prose=PROSE, calls=range(6)):
    """The arguments that are functions give each call's id, time and line in the file, from its number."""
    events = [
        Call(span=Span("log", line, line), name="shell", id=call_id(number), time=time and time(number))
        for line, number in enumerate(calls, 1)
    ]
    for call in events:
        call.result = Result(span=call.span, text="ok")
    events.append(Message(span=Span("log", len(events) + 1, len(events) + 1), role="agent", text=prose))
    return Session("log", "made-up", {"log": [*map(record, calls), prose]}, events, id=session_id)


def alike(one, other):
    return bool(set(fingerprints(one)) & set(fingerprints(other)))


def clock(start, step=1.371):
    return lambda number: 1_800_000_000 + start + number * step


@pytest.mark.parametrize(
    "mark",
    [
        {"time": clock(0.123)},
        {"time": clock(0, step=2), "call_id": random_id},
        {"record": lambda number: f'{{"uuid": "{random_uuid(number)}"}}'},
    ],
)
def test_a_copy_is_known_after_light_edits_and_a_new_session_id(mark):
    original = recorded(session_id=random_uuid("a"), **mark)
    assert alike(original, recorded(session_id=random_uuid("b"), prose="Reworded.", calls=range(1, 6), **mark))


def test_the_session_id_joins_two_forms_of_one_run():
    assert alike(
        recorded(session_id=random_uuid("a"), time=clock(0.5)), recorded(session_id=random_uuid("a"), prose="")
    )


@pytest.mark.parametrize("call_id", [random_id, lambda number: f"shell_{1_800_000_000_123 + 977 * number}_0"])
def test_call_ids_serve_where_there_is_nothing_else(call_id):
    assert alike(recorded(call_id=call_id), recorded(call_id=call_id, prose="Reworded."))


@pytest.mark.parametrize(
    "shared",
    [
        {"call_id": "executecommand_{}".format},
        {"session_id": "session-1"},
        {"session_id": "[REDACTED: session identifier]"},
        {"session_id": "00000000-0000-4000-8000-000000000000"},
        {"time": clock(0, step=1)},
        {"record": lambda number: f'{{"organisation": "{random_uuid("course")}"}}'},
    ],
)
def test_what_honest_runs_can_share_is_no_match(shared):
    assert not alike(recorded(prose=PROSE + "One.", **shared), recorded(prose=PROSE + "Two.", **shared))


def test_a_replayed_models_ids_and_one_shared_instant_are_no_match():
    assert not alike(recorded(call_id=random_id, time=clock(0.1)), recorded(call_id=random_id, time=clock(0.2)))
    assert not alike(recorded(time=clock(0.1)), recorded(time=clock(0.1, step=1.402)))


def test_without_ids_or_times_only_a_long_identical_transcript_matches():
    assert alike(recorded(), recorded(prose=PROSE.replace(" ", "\n  ")))
    assert alike(recorded(prose=PROSE + " /home/ann/a"), recorded(prose=PROSE + " /home/[REDACTED: user name]/a"))
    assert fingerprints(recorded(prose="Fixed it.")) == []


def test_practice_is_exempt_and_a_long_run_has_few_prints():
    session = recorded(session_id=random_uuid("a"), call_id=random_id, time=clock(0.1), calls=range(500))
    assert 0 < len(fingerprints(session)) <= 10
    session.provenance = "practice"
    assert fingerprints(session) == []
