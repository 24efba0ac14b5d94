import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.run.sandbox import SandboxFault
from studio.run.sandbox.backend import RawRun
from studio.run.sandbox.reports import outcome_in, read_printout, script_run_in

KEYS = st.sampled_from(["root", "exit", "raised", "kinds", "frames", "message", "value", "opaque"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
)


@given(st.lists(st.binary(max_size=9) | VALUES.map(lambda value: b"MARK%s\n" % json.dumps(value).encode())))
def test_forged_reports_cannot_crash_the_grader(pieces):
    stream = b'MARK{"root": "/sandbox/"}\n' + b"".join(pieces)
    seen = read_printout(RawRun(stream, 0, None), "MARK")
    assert isinstance(script_run_in(seen).exit_code, int)
    assert all(outcome_in(report).kind != "not run" for report in seen.reports)


def test_a_runner_that_never_started_is_a_fault():
    with pytest.raises(SandboxFault, match="No space left"):
        read_printout(RawRun(b"OSError(28, 'No space left on device')", 1, None), "MARK")
