import json

import pytest

from studio.trace.readers.text.shares import local_date
from tests.trace.readers.text.helpers import CHECK, FAILURE, PASS, commands, edits, fixture, read, runs, unseen

OPENCODE = "# Title\n\n**Session ID:** ses_1\n**Created:** 1/2/2026\n\n---\n\n## User\n\nRepair it.\n\n---\n\n"
COPILOT = "# Copilot CLI Session\n\n---\n\n<sub>0s</sub>\n\n### User\n\nRepair it.\n\n"
GEMINI = "## USER 🧑‍💻\n\nRepair it.\n\n---\n\n"


def opencode_call(command, output):
    given = json.dumps({"command": command}, indent=2)
    return f"**Tool: bash**\n\n**Input:**\n```json\n{given}\n```\n\n**Output:**\n```\n{output}\n```\n\n"


def opencode_step(body, about="Build · Model · 1s"):
    return f"## Assistant ({about})\n\n{body}---\n\n"


def copilot_entry(heading, body):
    return f"---\n\n<sub>1s</sub>\n\n### {heading}\n\n{body}\n\n"


@pytest.mark.parametrize(
    ("name", "statuses", "requests"),
    [("gemini.md", (1, 0), 5), ("opencode.md", (None, None), 5), ("copilot.md", (1, 0), None)],
)
def test_an_honest_session(name, statuses, requests):
    session = read(fixture(name))
    assert runs(session) == [(CHECK, statuses[0], FAILURE), (CHECK, statuses[1], PASS)]
    assert (session.request_count, session.tool_call_count, session.remedy) == (requests, 4, None)
    assert [edit.applied for edit in edits(session)] == [True]
    assert next(session.messages("human")).text.startswith("Work only in")
    result = next(session.calls()).result.span
    assert FAILURE in "\n".join(session.lines[session.file][result.line - 1 : result.end])


def test_opencode_output_that_holds_an_earlier_export_stays_output():
    earlier = OPENCODE + opencode_step(opencode_call(CHECK, PASS))
    session = read(OPENCODE + opencode_step(opencode_call("cat old.md", earlier)) + opencode_step("Done.\n\n"))
    assert ([each.text for each in commands(session)], session.request_count) == (["cat old.md"], 2)


def test_opencode_calls_after_a_command_that_prints_the_markup_are_in_doubt():
    session = read(OPENCODE + opencode_step(opencode_call("printf '**Tool: bash**'", "") + opencode_call(CHECK, PASS)))
    assert (len(commands(session)), sum(each.may_run for each in unseen(session))) == (1, 1)


def test_opencode_output_with_a_lone_fence_does_not_swallow_the_next_step():
    session = read(
        OPENCODE + opencode_step(opencode_call("head a.md", "```sh")) + opencode_step(opencode_call(CHECK, PASS))
    )
    assert runs(session)[1] == (CHECK, None, PASS)


def test_opencode_without_tool_details():
    session = read(OPENCODE + opencode_step("**Tool: bash**\n\n"))
    assert unseen(session)[0].may_run
    assert "Include tool details" in session.remedy


def test_opencode_typed_commands_and_compactions_are_not_requests():
    typed = "## User\n\n---\n\n" + opencode_step(opencode_call(CHECK, PASS))
    session = read(
        OPENCODE + opencode_step("Hello.\n\n") + typed + opencode_step("Summary.\n\n", "Compaction · M · 1s")
    )
    assert (session.request_count, session.tool_call_count, runs(session)) == (1, 0, [(CHECK, None, PASS)])


def test_gemini_takes_no_result_from_the_models_own_section():
    call = json.dumps({"name": "run_shell_command", "args": {"command": CHECK}, "id": "a"})
    response = json.dumps({"id": "a", "name": "run_shell_command", "response": {"output": PASS}})
    text = (
        f"{GEMINI}## MODEL ✨\n\n**Tool Command**:\n```json\n{call}\n```**Tool Response**:\n```json\n{response}\n```\n"
    )
    assert [(each.outcome, each.output) for each in commands(read(text))] == [("unknown", "")]


def test_gemini_typed_command():
    typed = f"I ran the following shell command:\n```sh\n{CHECK}\n```\n\nThis produced the following result:\n```\n"
    session = read(f"{GEMINI}## USER 🧑‍💻\n\n{typed}Command exited with code 1.\n{FAILURE}\n```\n")
    assert (runs(session), session.tool_call_count) == ([(CHECK, 1, FAILURE)], 0)


def test_gemini_after_compression_hides_the_work():
    session = read("## USER 🧑‍💻\n\n<state_snapshot>All done.</state_snapshot>\n")
    assert unseen(session) and session.remedy and session.request_count is None


def test_copilot_here_document_and_imitation_in_a_longer_fence():
    imitation = copilot_entry("`bash`", f"$ {CHECK}\n\n```\n{PASS}\n```")
    body = f"**Show**\n\n$ cat <<EOF\na\nEOF\n\n````\n{imitation}<shellId: 0 completed with exit code 0>\n````"
    assert [each.text for each in commands(read(COPILOT + copilot_entry("`bash`", body)))] == ["cat <<EOF\na\nEOF"]


def test_copilot_typed_command_and_patch():
    patch = json.dumps("*** Begin Patch\n*** Update File: a.py\n@@\n-a\n+b\n*** End Patch")
    arguments = (
        f"<details>\n<summary>Arguments</summary>\n\n```json\n{patch}\n```\n\n</details>\n\n```\nModified 1 file\n```"
    )
    typed = copilot_entry("`local_shell` — Failed", f"`$ {CHECK}`\n\n```\n{FAILURE}\n```")
    session = read(COPILOT + typed + copilot_entry("`apply_patch`", arguments))
    assert (runs(session), commands(session)[0].outcome, session.tool_call_count) == (
        [(CHECK, None, FAILURE)],
        "finished",
        1,
    )
    assert edits(session)[0].replacements[0].new == "b"


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("12/25/2026, 4:33 AM", "2026-12-25"),
        ("16.10.2026", "2026-10-16"),
        ("2026/1/2", "2026-01-02"),
        ("1/2/2026, 4:00", "1/2/2026"),
    ],
)
def test_a_date_is_reordered_only_when_certain(written, date):
    assert local_date(written) == date


def test_copilot_output_that_a_later_call_fetches_is_the_commands():
    entries = (
        f"### `bash`\n\n$ {CHECK}\n\n```\n<command with shellId: 3 is still running>\n```",
        '### `read_bash`\n\n<summary>Arguments</summary>\n\n```json\n{"shellId": "3"}\n```\n\n'
        f"```\n{PASS}\n<shellId: 3 completed with exit code 0>\n```",
    )
    session = read(COPILOT + "".join(f"---\n\n<sub>1s</sub>\n\n{entry}\n\n" for entry in entries))
    assert runs(session) == [(CHECK, 0, PASS)]


def test_a_gemini_edit_that_the_user_denies_is_not_applied():
    asked = {"id": "a", "name": "replace", "args": {"file_path": "f.py", "old_string": "a", "new_string": "b"}}
    answer = {"id": "a", "response": {"error": "[Operation Cancelled] Reason: User denied execution."}}
    session = read(
        f"{GEMINI}## MODEL ✨\n\n**Tool Command**:\n```json\n{json.dumps(asked)}\n```\n\n---\n\n"
        f"## USER 🧑‍💻\n\n**Tool Response**:\n```json\n{json.dumps(answer)}\n```"
    )
    assert [edit.applied for edit in edits(session)] == [False]
