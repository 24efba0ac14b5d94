"""`capture` finds each agent's log where it is on Windows, with the draft's path as Windows programs spell it."""

import hashlib
import json
import re
from urllib.parse import quote

import pytest

from tests.student.test_capture import PLACES, draft, evidence, put, task
from tests.student.test_log_search import BRAIN, FOUND, capture, text_from
from tests.trace.readers.logs import DRAFT, fixture

__all__ = ["draft", "task"]

ON_WINDOWS = pytest.mark.needs("Windows")
NAMING_THEIR_FOLDER = {name: place for name, place in PLACES.items() if "gemini" not in name} | {
    "pi.jsonl": ".pi/agent/sessions/p/1.jsonl",
    "qwen-code.jsonl": ".qwen/projects/p/chats/1.jsonl",
    "antigravity.jsonl": BRAIN.format(1) + "transcript_full.jsonl",
}


def as_in_vs_code(folder):
    return str(folder).replace(folder.drive, folder.drive.lower(), 1)


def recorded_as(spelling, name):
    return fixture(name).replace(DRAFT.encode(), json.dumps(spelling)[1:-1].encode())


@ON_WINDOWS
@pytest.mark.parametrize("spell", [as_in_vs_code, lambda folder: str(folder).upper()], ids=["drive", "capitals"])
@pytest.mark.parametrize("name", NAMING_THEIR_FOLDER)
def test_the_case_of_the_path_does_not_matter(studio, draft, scratch_home, monkeypatch, name, spell):
    monkeypatch.setenv("HOME", str(draft))  # Git Bash sets it, and the agents go by USERPROFILE.
    put(scratch_home / NAMING_THEIR_FOLDER[name], recorded_as(spell(draft), name))
    assert FOUND in capture(studio, draft)


@pytest.mark.parametrize("known_by", [pytest.param("hash", marks=ON_WINDOWS), "marker"])
def test_gemini_is_found_although_its_hash_is_of_another_spelling(studio, draft, scratch_home, known_by):
    spelling = as_in_vs_code(draft) if known_by == "hash" else str(draft).upper()
    log = re.sub(
        rb"[0-9a-f]{64}", hashlib.sha256(spelling.encode()).hexdigest().encode(), fixture("gemini-cli.jsonl"), count=1
    )
    put(scratch_home / ".gemini/tmp/ours/chats/session-1.jsonl", log)
    put(scratch_home / ".gemini/tmp/above/chats/session-2.jsonl", fixture("gemini-cli.jsonl"))
    if known_by == "marker":
        put(scratch_home / ".gemini/tmp/ours/.project_root", as_in_vs_code(draft).encode())
        put(scratch_home / ".gemini/tmp/above/.project_root", str(draft.parent).encode())
    assert "session-1.jsonl Copied" in capture(studio, draft)


@ON_WINDOWS
def test_vs_code_is_under_appdata_and_escapes_the_drives_colon(studio, draft, scratch_home, monkeypatch):
    monkeypatch.setenv("APPDATA", str(scratch_home / "AppData/Roaming"))
    storage = scratch_home / "AppData/Roaming/Code/User/workspaceStorage/1"
    address = "file:///" + quote(as_in_vs_code(draft).replace("\\", "/"))
    put(storage / "workspace.json", json.dumps({"folder": address}).encode())
    put(storage / "chatSessions/1.jsonl", recorded_as(address.removeprefix("file://"), "vscode.jsonl"))
    assert FOUND in capture(studio, draft)


@ON_WINDOWS
def test_cursor_names_its_folder_after_the_drive_too(studio, draft, scratch_home):
    folder = re.sub(r"[\W_]+", "-", as_in_vs_code(draft))
    put(scratch_home / f".cursor/projects/{folder}/agent-transcripts/1/1.jsonl", text_from(draft, "cursor.jsonl"))
    assert "Install the SpecStory extension" in capture(studio, draft)


@ON_WINDOWS
def test_opencode_is_the_batch_file_that_npm_installs(studio, draft, scratch_home, tmp_path, monkeypatch):
    put(scratch_home / ".local/share/opencode/opencode.db", b"")
    put(tmp_path / "list.json", json.dumps([{"id": "ses_1", "directory": str(draft)}]).encode())
    put(tmp_path / "export.json", recorded_as(str(draft), "opencode.json"))
    put(tmp_path / "opencode.cmd", b'@type "%~dp0%2.json"\r\n')
    monkeypatch.setenv("PATH", str(tmp_path))
    assert FOUND in capture(studio, draft)
    assert evidence(draft) == ["session.json"]
