import pytest

from tests.trace.readers.logs import fixture, jsonl, read, runs


@pytest.mark.parametrize(
    ("written", "provenance"),
    [(b"teacher-recording", "teacher"), (b"course-made-sample", "practice"), (b"mine", "student")],
)
def test_provenance(written, provenance):
    assert read(fixture("course-session.jsonl").replace(b"teacher-recording", written)).provenance == provenance


def test_each_request_keeps_all_that_it_sent():
    requests = read(fixture("course-session.jsonl")).requests
    assert [(request.span.line, len(request.sent)) for request in requests] == [(2, 2), (3, 4), (4, 6), (5, 8), (6, 10)]


def test_a_reused_call_id_and_a_shortened_history_keep_each_first_result():
    def asked(command):
        return {
            "role": "assistant",
            "tool_calls": [{"id": "0", "function": {"name": "sh", "arguments": {"command": command}}}],
        }

    def told(text):
        return {"role": "tool", "tool_call_id": "0", "content": text}

    def exchange(history, reply):
        return {"kind": "exchange", "request": {"messages": history}, "response": {"choices": [{"message": reply}]}}

    rows = [exchange([], asked("a")), exchange([asked("a"), told("first")], asked("b"))]
    rows.append(exchange([asked("a"), told("[cut]"), asked("b"), told("second")], asked("c")))
    found = runs(read(jsonl({"kind": "header", "format": "course-session"}, *rows)))
    assert found == [("a", "finished", None, "first"), ("b", "finished", None, "second"), ("c", "unknown", None, "")]
