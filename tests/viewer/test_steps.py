from studio.model.session import Request
from studio.viewer.steps import steps_of
from tests.viewer.helpers import at, ran, said, session_of


def test_why_the_loop_went_on_or_stopped():
    unanswered = ran("c", "", 9, 5)
    unanswered.result = None
    events = [said("human", "Go", 1, 1), ran("a", "", 2, 2), ran("b", "", 4, 2), said("agent", "Done", 6, 3)]
    events += [said("human", "No", 7, 4), said("agent", "Hm", 8, 4), unanswered]
    requests = [Request(number, at(number), failed=number == 1) for number in range(1, 6)]
    assert [step.ending for step in steps_of(session_of(*events, requests=requests))] == [
        "Continue: the request failed, and another was sent",
        "Continue: both results went back to the model",
        "Stop: the model answered without a tool call",
        "Continue: the model answered without a tool call, but the program sent another request",
        "Stop: the log ends after the call",
    ]


def test_every_event_is_in_one_step():
    nested, typed, unsent = ran("b", "", 4, 7, subagent="s"), ran("c", "", 6, by_human=True), said("human", "Bye", 9)
    events = [ran("a", "", 1, 1), nested, typed, said("agent", "Done", 8, 2), unsent]
    steps = steps_of(session_of(*events, requests=2))
    assert [step.events for step in steps] == [events[:2], events[2:4], [unsent]]


def test_without_requests_there_are_turns():
    events = [said("system", "Be good", 1), said("human", "Go", 2), ran("a", "", 3), said("human", "More", 5)]
    assert [(step.title, len(step.events)) for step in steps_of(session_of(*events))] == [("Turn 1", 3), ("Turn 2", 1)]
