import pytest

from studio.trace.readers import read_captures
from studio.trace.readers.calls import hides_subagent
from tests.trace.readers.claude_rows import SIDE, result, row, use
from tests.trace.readers.logs import jsonl

CALL = "toolu_of_the_subagent_0001"


def progress(inner):
    data = {"type": "agent_progress", "agentId": "kid", "message": {key: inner[key] for key in ("type", "message")}}
    return {"type": "progress", "sessionId": "s", "cwd": "/p", "parentToolUseID": "a", "data": data}


def read(made, **others):
    log = jsonl(
        row("user", "Go."),
        use("a", "Agent", prompt="Check."),
        progress(row("user", "Check.")),
        progress(use(CALL, command="git push")),
        progress(result(CALL, "Everything up-to-date")),
        result("a", "Done.", toolUseResult={"agentId": "kid", "totalToolUseCount": made}),
    )
    files = {"log.jsonl": log} | {f"{name}.jsonl": text for name, text in others.items()}
    (session,) = read_captures({name: t if isinstance(t, bytes) else t.encode() for name, t in files.items()}).sessions
    return session


@pytest.mark.parametrize(("made", "subagents", "hidden"), [(1, [None, "kid"], False), (2, [None], True)])
def test_progress_rows_stand_for_a_subagent_only_when_they_hold_all_its_calls(made, subagents, hidden):
    session = read(made)
    calls = list(session.calls())
    assert [call.subagent for call in calls] == subagents
    assert hides_subagent(calls[0]) is hidden
    assert (session.tool_call_count, len(list(session.messages("human")))) == (1, 1)


def test_a_call_in_both_files_counts_once_and_can_be_cited_in_either():
    own = jsonl(row("user", "Check.", **SIDE), use(CALL, row_fields=SIDE, command="git push"), result(CALL, "", **SIDE))
    _, call = read(1, kid=own).calls()
    assert [(span.file, span.line) for span in (call.result.span, *call.result.echoes)] == [
        ("log.jsonl", 5),
        ("kid.jsonl", 3),
    ]
