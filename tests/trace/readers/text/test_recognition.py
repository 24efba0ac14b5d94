from pathlib import Path

import pytest

from tests.trace.readers.text.helpers import CHECK, FAILURE, PASS, SAMPLES, fixture, read, runs, try_reading

ROOT = Path(__file__).parents[4]
TABLE = "| a | b | c | d | e | f | g |\n|---|---|---|---|---|---|---|\n| line 4 | x | x | x | x | x | x |\n"
CHAT = f"User: Repair it.\nTool call: shell {CHECK}\nTool result: {FAILURE}\nAssistant: It failed.\n"
SCREEN = f"● Bash({CHECK})\n  ⎿  {FAILURE}\n"
NOT_CAPTURES = {
    "write-up with an appendix": f"# A1\nAgent: X 1.0\n\n{TABLE}\n## Transcript\n{CHAT}",
    "write-up that starts with the transcript": f"{CHAT}\n## Table\n{TABLE}",
    "write-up with a fenced excerpt": f"# A1\n\n```\n{CHAT}```\nThat is my evidence.\n",
    "write-up that quotes a screen": f"# A1\n\n```\n{SCREEN}```\n\n## Counts\nFour.\n\n## Decision\nAccept.\n",
    "plain write-up that quotes a screen": f"A1\n{SCREEN}\nObserved: it failed.\nInference: the spaces.\n",
    "rows as lists": "Agent: X\n\n"
    + f"Prompt: mine\nTool: {CHECK}\nResult: failed\nObserved: so\nInference: so\n\n" * 3,
    "prediction": f"Agent: X\nPrompt: the handout's\nTool: Bash\nResult: {FAILURE}\nRecovery: an edit\n",
    "prediction as a dialogue": f"# My prediction\n{CHAT}",
    "own verification": f"Command: {CHECK}\nOutput: {PASS}\nCommand: git diff\nOutput: one line\n",
    "terminal": f"$ {CHECK}\n{PASS}\n$ echo $?\n0\n",
    "chat panel without labels": f"You\nRepair it.\n\nHelper\nRan terminal command\n{CHECK}\n{PASS}\n",
    "empty": "",
}


@pytest.mark.parametrize("name", NOT_CAPTURES)
def test_other_documents_are_not_captures(name):
    assert try_reading(NOT_CAPTURES[name]) is None


def test_no_manual_or_template_is_a_capture():
    paths = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "templates").rglob("*.md")]
    assert [path.name for path in paths if try_reading(path.read_bytes())] == []


def test_a_transcript_may_print_the_write_ups_skeleton():
    assert read(f"{CHAT}Tool call: shell cat A1.md\nTool result:\n# A1\n## Decision\n{TABLE}").hand_copied


def test_a_whole_transcript_may_be_fenced():
    assert runs(read(f"# Session\n\n```text\n{CHAT}```\n")) == [(CHECK, None, FAILURE)]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_file_as_people_save_it_reads_the_same(path):
    text = fixture(path)
    clean = read(text)
    saved = [
        text.replace("\n", "\r\n").encode(),
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        "\n".join(row.rstrip() for row in text.split("\n")).encode(),
        f"Date: 2026-09-14\nTask: week 1\n\n{text}".encode(),
    ]
    for data in saved:
        session = read(data)
        assert (session.format, runs(session), len(session.events)) == (clean.format, runs(clean), len(clean.events))


def test_a_long_screen_copy_may_hold_more_of_the_terminal():
    between = "The terminal showed these ten words between two long sessions.\n" * 15
    assert try_reading(f"> Go.\n\n{SCREEN}\n{between}") is None
    assert read(f"> Go.\n\n{SCREEN * 500}\n{between}").format == "claude-code-text"
