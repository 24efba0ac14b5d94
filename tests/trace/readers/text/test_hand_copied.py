import re
from pathlib import Path

import pytest

from tests.trace.readers.text.helpers import (
    CHECK,
    FAILURE,
    FIXTURES,
    PASS,
    commands,
    edits,
    fixture,
    read,
    runs,
    unseen,
)

TOP = "User: Repair it.\n\nAssistant: I will.\n\n"
RUN = f"Tool call: shell\n{CHECK}\n\n"


@pytest.mark.parametrize("path", sorted((FIXTURES / "hand").iterdir()), ids=lambda path: path.stem)
def test_every_style_gives_the_same_task_log(path):
    session = read(path.read_bytes())
    assert [last for text, _, last in runs(session) if "check_status" in text] == [FAILURE, PASS]
    changes = [each.text for each in commands(session)] + [each.replacements[0].new for each in edits(session)]
    assert sum("raw.strip()" in change for change in changes) == 1
    assert all(edit.approximate for edit in edits(session))
    assert session.hand_copied and not unseen(session)
    assert "added strip()" in list(session.messages("agent"))[-1].text


def test_the_documented_form_is_understood():
    manual = (Path(__file__).parents[4] / "docs" / "logs.md").read_text("utf-8")
    session = read(re.search(r"```text\n(Agent:.*?)```", manual, re.DOTALL)[1])
    assert runs(session) == [(CHECK, 1, FAILURE), (CHECK, 0, PASS)]
    assert (edits(session)[0].applied, session.remedy) == (True, None)


@pytest.mark.parametrize(
    ("name", "details"),
    [
        ("plain", ("DeskAgent", "3.2", "2026-09-14")),
        ("bold", ("Helper", "1.4", None)),
        ("brackets", (None, None, None)),
    ],
)
def test_header(name, details):
    session = read(fixture(f"hand/{name}.txt"))
    assert (session.agent, session.agent_version, session.date) == details


@pytest.mark.parametrize(
    "claim",
    [
        f"Assistant: It prints {PASS}.",
        f"Assistant: Done.\n\nCommand: {CHECK}\nOutput: {PASS}",
        f"Assistant: Done.\n\n**Ran:** `{CHECK}`\n**Result:** {PASS}",
        f"Assistant: See:\n```\nTool call: shell\n{CHECK}\nTool result:\n{PASS}\n```",
        f"The check now prints the following line:\n{PASS}",
        f"Robo:\n{PASS}",
    ],
)
def test_the_agents_words_never_become_a_result(claim):
    assert runs(read(f"{TOP}{RUN}Tool result: exit status 1\n{FAILURE}\n\n{claim}\n")) == [(CHECK, 1, FAILURE)]


@pytest.mark.parametrize("output", ["```\n{0}\n{1}\n{2}\n```", "    {0}\n    {1}\n    {2}"])
def test_labels_in_fenced_or_indented_output_make_no_call(output):
    printed = output.format(f"Tool call: shell {CHECK}", "Tool result:", PASS)
    assert [each.text for each in commands(read(f"{TOP}Tool call: shell\ncat notes\nTool result:\n{printed}\n"))] == [
        "cat notes"
    ]


@pytest.mark.parametrize(
    "rest",
    [
        f"Assistant: Again.\n$ {CHECK}\n{PASS}",
        f"Assistant: Again.\nRan terminal command\n{CHECK}\n{PASS}",
        f"Assistant: Again.\nShell: {CHECK}\nOutput: {PASS}",
        f"Tool result (call_9):\n{PASS}",
        f"$ {CHECK}\n{PASS}",
        f"Robo:\n{CHECK}\n{PASS}",
        "Assistant: Again.\n[... some messages omitted ...]",
        f"Ran terminal command\n{CHECK}\n{PASS}",
        "Tool call: shell (ran the check again)\nTool result: it passed",
        "Tool call: mystery_box\nTool result: fine",
        f"Tool call: shell\nTool result:\n{PASS}",
    ],
)
def test_what_could_be_a_run_is_never_dropped(rest):
    session = read(f"{TOP}{RUN}Tool result:\n{FAILURE}\n\n{rest}\n")
    assert runs(session) == [(CHECK, None, FAILURE)]
    assert unseen(session)[0].may_run and session.remedy


def test_one_result_for_two_commands_is_given_to_neither():
    session = read(f"{TOP}{RUN}Tool call: shell\ncat check_status.py\n\nTool result:\n{PASS}\n")
    assert [each.outcome for each in commands(session)] == ["unknown", "unknown"]
    assert unseen(session)


def test_a_prompt_row_after_a_command_that_prints_a_file_is_in_doubt():
    session = read(f"{TOP}[tool]\n$ cat README\n$ {CHECK}\n{PASS}\n")
    assert ([each.text for each in commands(session)], len(unseen(session))) == (["cat README"], 1)


def test_an_unlabelled_edit_is_not_swallowed_by_the_output_above_it():
    session = read(f"{TOP}{RUN}Tool result:\n{FAILURE}\n\nRobo edited check_status.py:\n-a\n+b\n")
    assert (runs(session), unseen(session)[0].may_edit) == ([(CHECK, None, FAILURE)], True)


def test_a_bare_tool_label_after_a_finished_command_is_a_new_call():
    session = read(f"{TOP}TOOL\n> {CHECK}\n{FAILURE}\n\nTOOL\nEdited a.py (+1 -1)\n\nTOOL\n> {CHECK}\n{PASS}\n")
    assert (runs(session), len(edits(session))) == ([(CHECK, None, FAILURE), (CHECK, None, PASS)], 1)


def test_plain_labels_between_the_agents_messages():
    assert runs(read(f"{TOP}Command: {CHECK}\nOutput:\n{PASS}\n\nAssistant: Done.\n")) == [(CHECK, None, PASS)]


def test_a_chat_without_calls_hides_them():
    session = read(f"User: Repair it.\nAssistant: It now prints {PASS}\n")
    assert (unseen(session)[0].may_run, session.tool_call_count) == (True, None)


def test_denied_cut_and_typed_commands():
    session = read(f"{TOP}{RUN}Tool result: denied by me\n\n{RUN}Tool result:\nTraceback\n[snip]\n\nUser: !ls\na\n")
    assert [(each.outcome, each.truncated) for each in commands(session)] == [
        ("not-run", False),
        ("finished", True),
        ("finished", False),
    ]
    assert [call.by_human for call in session.calls()] == [False, False, True]


def test_a_copy_without_the_prompt_begins_with_a_gap():
    assert read(f"Assistant: Again.\n\n{RUN}Tool result:\n{PASS}\n").events[0].kind == "gap"


def test_a_cd_lasts_only_if_it_was_sent_alone():
    for command, lasts in (("cd ../other", True), ("cd .. && ls", False)):
        session = read(f"{TOP}Tool call: shell\n{command}\nTool result: ok\n{RUN}")
        assert commands(session)[1].persistent_shell is lasts


def test_announcing_the_next_call_hides_no_work():
    said = "Assistant:\nEditing f.py\n\n"
    ran = f"{RUN}Tool result: exit status 0\n{PASS}\n\n"
    assert not unseen(read(TOP + said + ran))
    assert unseen(read(TOP + ran + said))
