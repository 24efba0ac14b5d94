import io
import json
import os
import sys

import pytest
import zstandard

from studio.checks.runs.failing import judge_failing_run
from studio.checks.runs.passing import judge_passing_run
from studio.rubric import load_rubric
from studio.submission.opening import open_capture
from studio.trace.readers.locations import known_locations
from studio.trace.task_log import read_task_log
from tests.drafts import TRANSCRIPT
from tests.trace.readers.claude_rows import CHILD, PARENT
from tests.trace.readers.logs import DRAFT, FIXTURES, FORMS, fixture, hidden

KEY = b"sk-" + b"ant-" + b"a1B2" * 10
PLACES = {
    "claude-code.jsonl": ".claude/projects/p/1.jsonl",
    "codex.jsonl": ".codex/sessions/2026/01/01/rollout-1.jsonl.zst",
    "gemini-cli.jsonl": ".gemini/tmp/p/chats/session-1.jsonl",
    "copilot-cli.jsonl": ".copilot/session-state/1/events.jsonl",
    "dsh.jsonl": ".dsh/sessions/p/1/session.v4.jsonl.zstd",
}


@pytest.fixture(scope="module")
def task():
    return load_rubric("a1").task


@pytest.fixture
def draft(tmp_path, task):
    folder = tmp_path / "week01-studio"
    folder.mkdir()
    for name, data in task.starter().items():
        (folder / name).write_bytes(data)
    return folder


def recorded_in(folder, name):
    return fixture(name).replace(DRAFT.encode(), folder.as_posix().encode())


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zstandard.compress(data) if ".zst" in path.suffix else data)
    return path


def evidence(draft):
    return sorted(path.relative_to(draft / "evidence").as_posix() for path in draft.glob("evidence/**/*.*"))


@pytest.mark.parametrize("name", PLACES)
def test_this_drafts_log_is_found_redacted_and_left_alone(studio, draft, scratch_home, name):
    data = recorded_in(draft, name).replace(b"Work only", KEY + b" ada@uni.edu Work only")
    log = put(scratch_home / PLACES[name], data)
    put(scratch_home / PLACES[name].replace("1", "2"), fixture(name).replace(b"Work only", b"PRIVATE"))
    before = log.read_bytes()
    status, out, _ = studio("capture", "--dir", draft)
    copy = (draft / "evidence/session.jsonl").read_bytes()
    assert (status, evidence(draft), log.read_bytes()) == (0, ["session.jsonl"], before)
    assert not any(secret in copy for secret in (KEY, b"ada@", b"PRIVATE"))
    assert len([json.loads(line) for line in copy.splitlines()]) == data.count(b"\n")
    assert "The baseline failure is in the log." in out
    assert sum(location.has_logs for location in known_locations()) == 1


@pytest.mark.parametrize("name", FORMS)
def test_redaction_changes_no_verdict_and_no_cited_line(studio, draft, task, name):
    def verdicts(path):
        task_log = read_task_log(open_capture(path), task)
        return [
            (answer.status, [quote.line for quote in answer.evidence])
            for answer in (judge_failing_run(task_log), judge_passing_run(task_log, {}))
        ]

    studio("capture", FIXTURES / name, "--dir", draft)
    (copy,) = (draft / "evidence").iterdir()
    assert b"/student/" not in copy.read_bytes()
    assert verdicts(copy) == verdicts(FIXTURES / name)


@pytest.mark.parametrize(("user", "stays"), [("zlee42", False), ("assistant", True), ("will", True)])
def test_a_bare_user_name_goes_unless_it_may_be_a_word(studio, draft, tmp_path, user, stays):
    data = (
        fixture("claude-code.jsonl").replace(b"student", user.encode()).replace(b"Work only", f"I am {user}.".encode())
    )
    studio("capture", put(tmp_path / "log", data), "--dir", draft)
    copy = draft / "evidence/session.jsonl"
    assert (user.encode() in copy.read_bytes(), open_capture(copy).request_count) == (stays, 5)


def test_it_asks_when_there_are_several(studio, draft, scratch_home, monkeypatch):
    for name in ("claude-code.jsonl", "copilot-cli.jsonl"):
        put(scratch_home / PLACES[name], recorded_in(draft, name))
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    status, out, error = studio("capture", "--dir", draft)
    assert (status, evidence(draft)) == (2, [])
    assert "1. Copilot CLI" in out
    assert "--pick" in error
    assert studio("capture", "--dir", draft, "--pick", 3)[0] == 2
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n"))
    assert studio("capture", "--dir", draft)[0] == 0
    assert open_capture(draft / "evidence/session.jsonl").agent == "Claude Code"


def test_a_log_from_the_folder_above_is_named_but_not_copied(studio, draft, scratch_home):
    log = put(scratch_home / PLACES["claude-code.jsonl"], recorded_in(draft.parent, "claude-code.jsonl"))
    status, _, error = studio("capture", "--dir", draft)
    assert (status, evidence(draft)) == (2, [])
    assert str(log) in error


def test_only_the_newest_file_of_an_upgraded_dsh_session_counts(studio, draft, scratch_home):
    current = put(scratch_home / PLACES["dsh.jsonl"], recorded_in(draft, "dsh.jsonl"))
    put(current.with_name("session.jsonl.zstd"), recorded_in(draft, "dsh-v0.jsonl"))
    assert f"Read {current}" in studio("capture", "--dir", draft)[1]


def test_an_earlier_capture_is_updated_only_by_more_of_itself(studio, draft, tmp_path):
    whole = fixture("dsh.jsonl")
    start = whole[: whole.index(b'{"type":"assistant/message"')]
    assert "does not show whether" in studio("capture", put(tmp_path / "log", start), "--dir", draft)[1]
    assert "has grown" in studio("capture", put(tmp_path / "log", whole), "--dir", draft)[1]
    assert "already" in studio("capture", tmp_path / "log", "--dir", draft)[1]
    first = (draft / "evidence/session.jsonl").read_bytes()
    assert "was kept" in studio("capture", FIXTURES / "codex.jsonl", "--dir", draft)[1]
    assert evidence(draft) == ["session-2.jsonl", "session.jsonl"]
    assert (draft / "evidence/session.jsonl").read_bytes() == first


def test_an_original_inside_the_draft_is_kept_and_pointed_out(studio, draft):
    original = put(draft / "evidence/session.jsonl", fixture("codex.jsonl"))
    assert "is not redacted" in studio("capture", original, "--dir", draft)[1]
    assert original.read_bytes() == fixture("codex.jsonl")


def test_subagent_files_come_along(studio, draft, tmp_path):
    put(tmp_path / "s/subagents/agent-kid.jsonl", CHILD)
    studio("capture", put(tmp_path / "s.jsonl", PARENT), "--dir", draft)
    assert evidence(draft) == ["session.jsonl", "session/subagents/1.jsonl"]
    assert not hidden(open_capture(draft / "evidence/session.jsonl"))


def test_a_transcript_in_an_unknown_form_is_redacted_for_a_person_to_read(studio, draft, tmp_path, task):
    transcript = put(tmp_path / "chat.json", json.dumps({"said": [task.prompt, "ada@uni.edu"]}).encode())
    assert "A person will have to read" in studio("capture", transcript, "--dir", draft)[1]
    assert b"ada@" not in (draft / "evidence/session.json").read_bytes()
    assert studio("capture", put(tmp_path / "notes.txt", b"milk"), "--dir", draft)[0] == 2


def test_a_folder_that_is_no_draft_is_refused(studio, tmp_path):
    status, _, error = studio("capture", FIXTURES / "dsh.jsonl", "--dir", tmp_path)
    assert (status, "is not a draft" in error) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="the stand-in program is a script with a #! line")
def test_opencode_is_asked_for_its_export(studio, draft, scratch_home, tmp_path, monkeypatch):
    put(scratch_home / ".local/share/opencode/opencode.db", b"")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "opencode export SESSION_ID" in studio("capture", "--dir", draft)[2]
    listed = json.dumps([{"id": "ses_1", "directory": str(draft)}, {"id": "ses_2", "directory": str(tmp_path)}])
    answers = {"session list --format json": listed, "export ses_1": recorded_in(draft, "opencode.json").decode()}
    program = f"#!{sys.executable}\nimport sys\nprint({answers!r}[' '.join(sys.argv[1:])])\n"
    put(tmp_path / "opencode", program.encode()).chmod(0o755)
    assert "The baseline failure is in the log." in studio("capture", "--dir", draft)[1]
    assert evidence(draft) == ["session.json"]


@pytest.mark.parametrize(
    ("private", "revoke"), [(KEY.decode(), True), ("ann@school.test", False)], ids=["key", "address"]
)
def test_a_key_in_the_log_is_to_be_revoked(studio, draft, tmp_path, private, revoke):
    (tmp_path / "screen.txt").write_text(f"{TRANSCRIPT}\n{private}\n", "utf-8")
    out = studio("capture", tmp_path / "screen.txt", "--dir", draft)[1]
    assert ("Revoke it" in out) == revoke
    assert f"evidence{os.sep}session.txt" in out.partition("Next: `studio show ")[2]
