"""Forms that cannot prove a run: their prompts count, what they hide goes to a person, and the student is told."""

import pytest

from studio.checks.process import judge_logs
from studio.checks.rule_keys import Rule
from studio.trace.building import trace_of
from tests.trace.readers.test_drift import verdicts
from tests.trace.readers.text.helpers import CHECK, commands, edits, fixture, read, try_reading

CHATS = {
    "cursor.md": "Cursor",
    "cursor.txt": "Cursor",
    "cursor.jsonl": "Cursor",
    "antigravity.md": "Antigravity",
    "vscode-copy.txt": "Copilot Chat",
}


def status(session, **rule):
    return judge_logs(trace_of(session), Rule(**rule)).status


@pytest.mark.parametrize("name", CHATS)
def test_the_form_is_named_and_its_prompts_are_used(name):
    session = read(fixture(name))
    first, second = (message.text for message in session.messages("human"))
    assert (session.agent, first[:9], first[-14:], second) == (CHATS[name], "Work only", "result covers.", "Thanks.")
    assert status(session, count={"event": "prompt"}, at_least=2, at_most=2) == "met"


@pytest.mark.parametrize("name", [*CHATS, "aider.md"])
def test_no_run_is_proved_or_ruled_out(name):
    session = read(fixture(name))
    assert verdicts(fixture(name))[:2] == ["review", "review"]
    assert status(session, never={"tests": "fail"}) == ("met" if name == "cursor.jsonl" else "review")
    assert "leaves out what commands printed" in session.remedy or "leave out what commands printed" in session.remedy


@pytest.mark.parametrize("name", CHATS)
@pytest.mark.parametrize("kind", ["denial", "interruption"])
def test_what_the_form_never_writes_is_not_ruled_out(name, kind):
    assert status(read(fixture(name)), never={"event": kind}) == "review"


def test_an_export_under_the_students_own_notes():
    assert read(f"# Week 1\n\nMy chat follows.\n\n{fixture('cursor.md')}").format == "cursor-markdown"


def test_one_answer_copied_from_vs_code_has_no_prompt_to_count():
    session = read(f"I will run it.\n\nRan terminal command: {CHECK}\n\nIt passed.\n")
    assert (session.format, status(session, count={"event": "prompt"}, at_least=1)) == ("vscode-copy", "review")


def test_aider_shows_what_ran_and_what_changed():
    session = read(fixture("aider.md"))
    assert [each.text for each in commands(session)] == [CHECK, "git commit", CHECK]
    assert "raw.strip().lower()" in edits(session)[0].replacements[0].new
    assert (session.agent_version, session.model, session.date) == ("0.86.1", "course-model", "2026-10-05")
    assert status(session, in_order=[{"edits": "status_label.py"}, {"runs": "git commit"}]) == "met"
    assert status(session, never={"runs": "git push"}) == "met"


def test_aider_did_not_run_what_was_refused():
    text = fixture("aider.md").partition("> Run shell")[0] + "> Run shell command? (Y)es/(N)o [Yes]: n  \n"
    assert commands(read(text))[-1].outcome == "not-run"


def test_the_models_headings_are_no_prompts_and_a_trimmed_history_cannot_count_them():
    text = fixture("aider.md").replace("Padded input", "#### The cause\n> Running rm x\n\nPadded input")
    one_prompt = {"count": {"event": "prompt"}, "at_least": 1, "at_most": 1}
    assert (status(read(text), **one_prompt), len(commands(read(text)))) == ("met", 3)
    assert status(read(text.replace("  \n", "\n")), **one_prompt) == "review"


def test_a_prompt_that_starts_with_a_fence_swallows_no_later_one():
    text = (
        fixture("vscode-copy.txt")
        + "\nada-example: ```\nboom\n```\n\nGitHub Copilot: No.\n\nada-example: ```\nx\n```\n"
    )
    assert status(read(text), count={"event": "prompt"}, at_least=4, at_most=4) == "met"


def test_a_label_inside_an_answers_fence_leaves_the_count_open():
    text = fixture("cursor.md").replace("```bash\n", "```bash\n**User**\n")
    assert status(read(text), count={"event": "prompt"}, at_most=2) == "review"


def test_a_write_up_that_quotes_vs_code_is_no_log():
    quoted = f"# Week 1\n\nUser: fix it\n\nGitHub Copilot: Ran terminal command: {CHECK}\n\n"
    assert try_reading(quoted + "Observed: it ran the check.\n\nInferred: it failed.\n") is None
