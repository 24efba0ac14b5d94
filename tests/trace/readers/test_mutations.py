"""No damage to a log crashes a reader or makes it cite a line that is not there.

STUDIO_FUZZ_ROUNDS raises the number of mutations of each fixture, for a longer hunt.
"""

import json
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.model.session import Call
from studio.trace.readers import read_captures
from studio.trace.readers.source import Source
from tests.trace.readers.logs import FORMS, fixture

ROUNDS = int(os.environ.get("STUDIO_FUZZ_ROUNDS", "40"))
ODD_VALUES = [None, True, 0, -1, 1e308, 10**30, "", "x", "\ud800", "{", [], [[]], [{}], [None], {}, {"type": []}]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def with_odd_values(data, chance):
    whole = data.startswith((b"{\n", b"[\n"))
    values = [json.loads(text) for text in ([data] if whole else data.splitlines())]
    places = [place for value in values for place in slots(value)]
    for holder, key in chance.sample(places, chance.choice([1, 5, 25])):
        other, other_key = chance.choice(places)
        holder[key] = json.loads(json.dumps(chance.choice([other[other_key], chance.choice(ODD_VALUES)])))
    return "\n".join(json.dumps(value, indent=2 if whole else None) for value in values).encode()


def with_moved_lines(data, chance):
    lines = data.splitlines()
    for _ in range(chance.randint(1, 4)):
        line = chance.choice(lines)
        lines[chance.randrange(len(lines))] = chance.choice([line, line[: len(line) // 2], b""])
    return b"\n".join(lines)


def assert_sound(files):
    for session in read_captures(files).sessions:
        places = [request.span for request in session.requests or []]
        for event in session.events:
            results = [event.result] if isinstance(event, Call) and event.result else []
            places += [span for each in (event, *results) for span in (each.span, *each.echoes)]
            assert event.request is None or 1 <= event.request <= len(session.requests)
        assert all(1 <= span.line <= span.end <= len(session.lines[span.file]) for span in places)


@pytest.mark.parametrize("name", FORMS)
def test_mutated_fixtures(name):
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        assert_sound(
            {"log": chance.choice([with_odd_values, with_odd_values, with_moved_lines])(fixture(name), chance)}
        )


VALUES = st.recursive(
    st.none() | st.integers() | st.text('{}[]"\\\n:a'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('{}"\\a', max_size=2), inner, max_size=3),
)


@given(VALUES)
def test_every_object_of_a_document_is_found_on_its_own_lines(value):
    source = Source("log", json.dumps({"top": value}, indent=2).encode())
    for holder, key in slots(source.document):
        if isinstance(holder[key], dict):
            span = source.span_of(holder[key])
            text = "\n".join(source.lines[span.line - 1 : span.end]).rstrip(",")
            assert "".join(text.split()).endswith("".join(json.dumps(holder[key]).split()))
            assert span.end - span.line == json.dumps(holder[key], indent=2).count("\n")
