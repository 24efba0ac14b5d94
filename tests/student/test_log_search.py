"""`studio capture` finds each agent's logs for this draft, and no others. HOME is a scratch folder."""

import hashlib
import json
import re
import sys

import pytest

from studio import read_trace
from studio.trace.events import Prompt
from tests import project_logs
from tests.student.test_capture import draft, evidence, put, recorded_in, task
from tests.trace.readers.logs import DRAFT, fixture, jsonl
from tests.trace.readers.text.helpers import fixture as text_fixture

__all__ = ["draft", "task"]

FOUND = "The baseline failure is in the log."
BRAIN = ".gemini/antigravity-cli/brain/{}/.system_generated/logs/"


def text_from(folder, name):
    return text_fixture(name).replace(DRAFT, folder.as_posix()).encode()


def capture(studio, draft, *arguments):
    status, out, err = studio("capture", "--dir", draft, *arguments)
    assert status == 0, err
    return " ".join(out.split())


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("codex.jsonl", ".codex/archived_sessions/rollout-{}.jsonl"),
        ("pi.jsonl", ".pi/agent/sessions/--p--/{}.jsonl"),
        ("qwen-code.jsonl", ".qwen/projects/p/chats/{}.jsonl"),
        ("antigravity.jsonl", BRAIN + "transcript_full.jsonl"),
    ],
)
def test_only_the_log_of_this_draft_is_taken(studio, draft, scratch_home, name, place):
    put(scratch_home / place.format("ours"), recorded_in(draft, name))
    put(scratch_home / place.format("other"), fixture(name))
    assert FOUND in capture(studio, draft)
    assert evidence(draft) == ["session.jsonl"]


def test_a_large_picture_after_many_small_rows_does_not_hide_the_directory(studio, draft, scratch_home):
    picture = {"type": "image", "source": {"data": "A" * 900_000}}
    rows = [{"type": "summary", "summary": "x"}] * 30 + [{"type": "queue-operation", "content": [picture]}] * 2
    put(scratch_home / ".claude/projects/p/1.jsonl", jsonl(*rows) + recorded_in(draft, "claude-code.jsonl"))
    assert FOUND in capture(studio, draft)


def test_gemini_under_the_sandbox_of_macos_is_found_by_its_hash(studio, draft, scratch_home):
    name = hashlib.sha256(str(draft.resolve()).encode()).hexdigest().encode()
    data = re.sub(rb"[0-9a-f]{64}", name, fixture("gemini-cli.jsonl"), count=1)
    put(scratch_home / ".cache/.gemini/tmp/p/chats/session-1.jsonl", data)
    assert FOUND in capture(studio, draft)


@pytest.mark.parametrize("named", [False, True])
def test_a_fork_comes_with_its_parent(studio, draft, scratch_home, named):
    parent = recorded_in(draft, "codex.jsonl")
    header = json.loads(parent.splitlines()[0])
    header["payload"] |= {"id": "fork", "history_base": {"thread_id": header["payload"]["id"]}}
    said = {"type": "response_item", "payload": {"type": "message", "role": "assistant", "content": "Done."}}
    put(scratch_home / ".codex/archived_sessions/rollout-1.jsonl.zst", parent)
    fork = put(scratch_home / ".codex/sessions/2026/12/26/rollout-2.jsonl", jsonl(header, said))
    out = capture(studio, draft, *[fork] * named)
    assert FOUND in out
    assert "is a fork" not in out
    assert evidence(draft) == ["session-2.jsonl", "session.jsonl"]


def test_antigravitys_list_of_prompts_says_where_it_was_started(studio, draft, scratch_home):
    for name, folder in (("ours", draft), ("above", draft.parent)):
        for file in ("transcript.jsonl", "transcript_full.jsonl"):
            put(scratch_home / BRAIN.format(name) / file, recorded_in(draft, "antigravity.jsonl"))
        with (scratch_home / ".gemini/antigravity-cli/history.jsonl").open("ab") as history:
            history.write(jsonl({"workspace": str(folder), "conversationId": name}))
    assert re.search(r"ours\S+transcript_full.jsonl Copied", capture(studio, draft))


def test_a_vs_code_chat_is_found_by_its_workspace(studio, draft, scratch_home, monkeypatch):
    for variable in ("APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(scratch_home / "settings"))
    settings = scratch_home / ("Library/Application Support" if sys.platform == "darwin" else "settings")
    for name, folder in (("ours", draft), ("above", draft.parent)):
        storage = settings / "Code/User/workspaceStorage" / name
        put(storage / "workspace.json", json.dumps({"folder": folder.as_uri()}).encode())
        put(storage / "chatSessions/1.jsonl", recorded_in(draft, "vscode.jsonl"))
        put(storage / "chatSessions/empty.json", b'{"responderUsername": "GitHub Copilot", "requests": []}')
    assert FOUND in capture(studio, draft)
    assert evidence(draft) == ["session.jsonl"]


def cursor_log(home, folder, name):
    slug = "-".join(re.findall("[A-Za-z0-9]+", str(folder.resolve())))
    put(home / f".cursor/projects/{slug}/agent-transcripts/{name}/{name}.jsonl", text_from(folder, "cursor.jsonl"))


def test_cursor_and_aider_are_copied_with_what_to_hand_in_instead(studio, draft, scratch_home):
    cursor_log(scratch_home, draft, "1")
    cursor_log(scratch_home, draft.parent, "2")
    assert "Install the SpecStory extension" in capture(studio, draft)
    put(draft / ".aider.chat.history.md", text_from(draft, "aider.md"))
    assert "from your terminal" in capture(studio, draft, "--pick", "2")


def test_of_several_files_of_one_session_the_fullest_is_taken(studio, draft, scratch_home):
    whole = text_from(draft, "specstory.md")
    put(draft / ".specstory/history/early.md", whole[: whole.rindex(b"<tool-use")])
    put(draft / ".specstory/history/late.md", whole)
    cursor_log(scratch_home, draft, "synthetic-session")
    assert "late.md Copied" in capture(studio, draft)
    assert evidence(draft) == ["session.md"]


@pytest.mark.parametrize("inside", [".", "evidence"])
def test_a_dot_means_this_draft(studio, draft, scratch_home, monkeypatch, inside):
    put(scratch_home / ".claude/projects/p/1.jsonl", recorded_in(draft, "claude-code.jsonl"))
    put(draft / ".studio.json", b'{"format": 1, "assignment": "a1"}')
    (draft / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(draft / inside)
    assert FOUND in studio("capture", ".")[1]
    assert FOUND in studio("capture", draft)[1]


def test_a_project_takes_all_of_its_sessions_and_no_others(studio, tmp_path, scratch_home):
    rubric = project_logs.write_rubric(tmp_path, {"with": {"never": {"runs": "git push"}}})
    lab = tmp_path / "lab"
    for folder in (lab, lab / "other-draft"):
        put(folder / ".studio.json", json.dumps({"format": 1, "assignment": str(rubric)}).encode())

    def record(name, folder, hour, *steps):
        text = project_logs.log(name, project_logs.GREEN, *steps, session=name, hour=hour, closed=False)
        put(
            scratch_home / f".claude/projects/p/{name}.jsonl", text.replace("/home/sam/lab", folder.as_posix()).encode()
        )

    places = {"first": lab, "second": lab / "src", "above": tmp_path, "beside": tmp_path / "lab2"}
    for hour, (name, folder) in enumerate({**places, "nested": lab / "other-draft"}.items()):
        record(name, folder, hour)
    assert "holds 2 logs" in capture(studio, lab)
    record("second", lab / "src", 1, "more")
    (lab / "evidence/session.jsonl").unlink()
    assert "The session has grown" in capture(studio, lab)
    assert evidence(lab) == ["session-2.jsonl", "session.jsonl"]
    said = [each.text for each in read_trace(*lab.glob("evidence/*")).events if isinstance(each, Prompt)]
    assert [text for text in said if " " not in text] == ["first", "second", "more"]
