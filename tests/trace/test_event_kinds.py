"""Plans, tools, refusals, tokens and minutes, from a log to a rule's count."""

import pytest

from studio.trace import rules
from studio.trace.building import trace_of
from studio.trace.phrases import Phrases
from studio.trace.selectors import Selector
from tests.trace.readers import test_codex as codex
from tests.trace.readers.claude_rows import SIDE, result, row
from tests.trace.readers.logs import jsonl, read, runs

DONE = codex.item("message", role="assistant", content=[{"text": "Done."}])


def counted(session, **keys):
    tally = rules.count(trace_of(session), Selector.of(keys))
    return tally.least, tally.most


@pytest.mark.parametrize(("before", "expected"), [("", (1, 1)), ("if (ready) ", (0, 1))])
@pytest.mark.parametrize(("tool", "keys"), [("update_plan", {"event": "plan"}), ("web__run", {"tool": "*web*"})])
def test_a_tool_that_a_script_calls_is_seen(before, expected, tool, keys):
    session = codex.rollout(
        codex.user("Go."), codex.script("a", f"{before}await tools.{tool}({{q: 1}});"), codex.printed("a"), DONE
    )
    assert counted(session, **keys) == expected
    assert counted(session, event="call") == (1, 1)


def test_a_plan_proposed_in_plan_mode_is_a_plan():
    session = codex.rollout(codex.user("Go."), codex.event("item_completed", item={"type": "Plan", "text": "1. Test"}))
    assert counted(session, event="plan")[0] == 1


def test_a_plan_in_an_export_is_a_plan():
    assert counted(read(b"# Codex conversation\n\n## User\n\nGo.\n\n## Plan\n\n1. Test\n"), event="plan")[0] == 1


def test_what_a_script_ran_before_a_refusal_still_counts():
    session = codex.rollout(
        codex.script("a", 'await tools.exec_command({cmd: "git push"}); await tools.exec_command({cmd: "rm -rf x"});'),
        codex.ran("git push", ""),
        codex.ran("rm -rf x", None, None, id="exec-2", status="failed"),
        codex.printed("a", "Script error:\nexec_command failed: Rejected", state="failed"),
    )
    assert [outcome for _, outcome, *_ in runs(session)] == ["finished", "not-run"]
    assert [counted(session, runs=command)[0] for command in ("git push", "rm -rf")] == [1, 0]
    assert counted(session, event="denial")[0] == 1


def answer(name, tokens, block, **more):
    usage = {"usage": {"input_tokens": tokens, "output_tokens": 1}} if tokens else {}
    return row("assistant", [block], {"id": name, **usage}, **more)


@pytest.mark.parametrize(("tokens", "expected"), [(29, (230, 230)), (None, (200, float("inf")))])
def test_a_subagents_tokens_count_where_its_log_gives_them(tokens, expected):
    done = {"type": "text", "text": "Done."}
    parent = jsonl(
        row("user", "Go."),
        answer("1", 99, {"type": "tool_use", "id": "a", "name": "Agent", "input": {"prompt": "Check."}}),
        result("a", "Done.", toolUseResult={"agentId": "kid"}),
        answer("2", 99, done),
    )
    child = jsonl(row("user", "Check.", **SIDE), answer("k", tokens, done, **SIDE))
    tally = rules.count_tokens(trace_of(read(parent, child=child)))
    assert (tally.least, tally.most) == expected


def test_a_log_without_times_is_named_as_the_reason():
    tally = rules.count_minutes(trace_of(read(jsonl(row("user", "Go."), row("assistant", "Done.")))))
    assert Phrases(False).doubt(tally.doubt) == "The answer could be hidden by a log that has no times."
