from studio.model.session import Request, SentMessage
from studio.viewer.marks import Marks
from studio.viewer.request import request_view
from tests.viewer.helpers import at, ran, said, session_of


def test_whole_requests_are_compared():
    system, prompt = SentMessage("system", "Be good"), SentMessage("user", "Go")
    first = Request(
        1, at(1), sent=[system, prompt, SentMessage("tool", "old", "a")], tools=["sh"], settings={"model": "a"}
    )
    sent = [SentMessage("system", "Be better"), prompt, SentMessage("assistant", "Hm")]
    second = Request(2, at(2), sent=sent, tools=[], settings={"model": "b"})
    rows = dict(request_view(session_of(requests=[first, second]), 2, Marks()))["Sent"]
    assert rows[:3] == [
        "  Compared with request 1: 1 changed, 1 re-sent, 1 new, 1 dropped",
        "  The tool list changed.",
        "  Settings changed: model",
    ]
    assert rows[-1] == "  Dropped, tool: old"


def test_a_request_that_was_not_recorded_is_not_made_up():
    output = "\n".join(map(str, range(100)))
    session = session_of(said("human", "Go", 1, 1), ran("seq", output, 2, 1), said("agent", "Done", 4, 2), requests=2)
    sections = dict(request_view(session, 2, Marks()))
    assert "does not hold this request" in sections["Request 2 of 2, line 2"][0]
    assert "      50" in sections["Earlier in the log"]
    assert sections["New since the last request"] == ["  The result of sh, line 3, shown above"]
    assert "    Done" in sections["Came back"]
