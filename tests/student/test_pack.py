import json
import zipfile

import pytest

from studio.base.redaction import redact
from tests.drafts import HONEST, KEY, TRANSCRIPT, rows, statuses, write
from tests.project_logs import GREEN, log
from tests.repositories import Repo
from tests.submission.intake.packing import zipped

BRIEF = """format: 1
id: p
title: P
task: {directory: p, prompt: Build it.%s}
criteria:
  - {id: tested, title: T, points: 1, check: session, with: {count: {tests: pass}, at_least: 2}}
  - {id: keys, title: K, points: 1, check: no-keys}
"""
ON_HISTORY = "  - {id: steps, title: S, points: 1, check: history, with: {count: {event: commit}, at_least: 2}}\n"
LOGS = {"evidence/1.jsonl": log(GREEN), "chats/2.jsonl": log(GREEN, session="two", hour=11)}


@pytest.fixture
def packed(studio, tmp_path):
    """Packs `tmp_path / "draft"`, and returns the zip's files and the TA's verdicts on it."""

    def run(rubric_text):
        rubric, target = write(tmp_path, {"r.yaml": rubric_text}) / "r.yaml", tmp_path / "ada.zip"
        status, _, error = studio("pack", tmp_path / "draft", "--output", target, "--rubric", rubric)
        assert status == 0, error
        studio("grade", target, "--out", tmp_path / "out", "--rubric", rubric)
        assert list(rows(tmp_path / "out")) == ["ada"]
        with zipfile.ZipFile(target) as archive:
            return {name: archive.read(name) for name in archive.namelist()}, statuses(rows(tmp_path / "out")["ada"])

    return run


def test_it_packs_only_what_is_handed_in_and_warns(studio, tmp_path):
    draft = write(tmp_path / "draft", HONEST | {"shopping.json": "milk", "__pycache__/a.pyc": "x", ".git/config": "x"})
    status, out, _ = studio("pack", draft)
    assert status == 0
    assert sorted(zipfile.ZipFile(tmp_path / "draft.zip").namelist()) == sorted(HONEST)
    assert "Left out: shopping.json" in out
    assert "incomplete" in out


def test_the_ta_sees_what_the_student_saw(studio, tmp_path):
    draft = write(tmp_path / "draft", HONEST)
    studio("pack", draft, "--output", tmp_path / "inbox" / "ada.zip")
    studio("grade", tmp_path / "inbox", "--out", tmp_path / "out")
    assert statuses(rows(tmp_path / "out")["ada"]) == statuses(json.loads(studio("verify", draft, "--json")[1]))


def test_it_refuses_while_a_key_is_present(studio, tmp_path):
    status, _, error = studio("pack", write(tmp_path / "draft", HONEST | {"evidence/notes.txt": f"\n{KEY}\n"}))
    assert status == 2
    assert "evidence/notes.txt:2" in error
    assert KEY not in error
    assert not (tmp_path / "draft.zip").exists()


def test_an_earlier_zip_in_the_draft_is_not_packed_again(studio, tmp_path):
    draft = write(tmp_path / "draft", HONEST)
    for name in ("first.zip", "a1.zip", "a1.zip"):
        studio("pack", draft, "--output", draft / name)
    assert sorted(zipfile.ZipFile(draft / "a1.zip").namelist()) == sorted(HONEST)


def test_it_never_writes_over_work(studio, tmp_path):
    draft = write(tmp_path / "draft", HONEST)
    assert studio("pack", draft, "--output", draft / "status_label.py")[0] == 2
    assert (draft / "status_label.py").read_text() == HONEST["status_label.py"]


def test_a_helper_module_is_packed(studio, tmp_path):
    code = "from rules import LABELS\n" + HONEST["status_label.py"]
    studio("pack", write(tmp_path / "draft", HONEST | {"status_label.py": code, "rules.py": "LABELS = {}\n"}))
    assert "rules.py" in zipfile.ZipFile(tmp_path / "draft.zip").namelist()


def test_a_key_is_taken_out_of_the_packed_log_alone(studio, tmp_path):
    draft = write(tmp_path / "draft", HONEST | {"evidence/session.txt": f"{TRANSCRIPT}{KEY}\n"})
    assert "Revoke it" in " ".join(studio("pack", draft)[1].split())
    copy = zipfile.ZipFile(tmp_path / "draft.zip").read("evidence/session.txt").decode()
    assert copy == f"{redact(TRANSCRIPT)}[REDACTED: API key]\n"
    assert KEY in (draft / "evidence/session.txt").read_text()


def test_a_project_is_packed_without_what_tools_made(packed, tmp_path):
    work = LOGS | {"src/new.js": "1", "tests/new.js": "2", "tests/data.zip": zipped({"a.txt": b"3"}), "NOTES": "4"}
    work |= {".gitignore": "chats/\ntmp/\n", "tests/input.jsonl": log(GREEN, session="three", hour=12)}
    made = ("node_modules/a/b.js", "env/pyvenv.cfg", "env/lib/a.py", "src/__pycache__/a.pyc", "dist/a.js", "tmp/a")
    write(tmp_path / "draft", work | dict.fromkeys(made, "x") | {".env": f"KEY={KEY}"})
    files, verdicts = packed(BRIEF % ', source: ["src/**"], tests: ["tests/**"]')
    work |= {name: redact(text) for name, text in LOGS.items()}
    assert files == {name: data if isinstance(data, bytes) else data.encode() for name, data in work.items()}
    assert verdicts == {"tested": "met", "keys": "met"}


def test_subfolders_that_look_like_students_are_one(packed, tmp_path):
    write(tmp_path / "draft", {f"{part}/{name}": part for part in ("ann", "bo", "cy") for name in ("a.py", "a.md")})
    assert len(packed(BRIEF % "")[0]) == 6


def test_history_is_carried_only_when_the_rubric_reads_it(packed, tmp_path):
    repo = Repo(tmp_path / "draft")
    repo.commit("a.py")
    repo.commit("build/b.py")
    repo.git("gc", "-q")
    assert sorted(packed(BRIEF % "")[0]) == ["a.py", "build/b.py"]
    files, verdicts = packed(BRIEF % "" + ON_HISTORY)
    assert (verdicts["steps"], ".git/config" in files) == ("met", False)
    zipfile.ZipFile(tmp_path / "ada.zip").extractall(tmp_path / "unzipped")
    assert repo.git("-C", tmp_path / "unzipped", "rev-list", "--count", "HEAD") == "2"


def test_a_key_in_the_history_stops_it(studio, tmp_path):
    repo = Repo(tmp_path / "draft")
    repo.commit({"evidence/1.jsonl": log(("env", KEY)), "a.py": "a = 1"})
    rubric = write(tmp_path, {"r.yaml": BRIEF % "" + ON_HISTORY}) / "r.yaml"
    status, _, error = studio("pack", repo.path, "--rubric", rubric)
    assert (status, "rewrite the commits" in error) == (2, True)


@pytest.mark.parametrize("name", [".aider.chat.history.md", "evidence/by-hand.txt"])
def test_a_log_that_capture_did_not_copy_loses_its_names_in_the_zip_alone(studio, tmp_path, name):
    private = "Look in /home/ada/course, then write to ada@uni.example"
    aider = f"# aider chat started at 2026-09-08 10:00:00\n\n#### {private}\n\nDone.\n"
    draft = write(tmp_path / "draft", HONEST | {name: aider if "aider" in name else TRANSCRIPT + private})
    assert name in " ".join(studio("pack", draft)[1].split()).partition("taken out of the zip's")[2]
    copy = zipfile.ZipFile(tmp_path / "draft.zip").read(name).decode()
    assert "Look in /home/[REDACTED: user name]/course, then write to [REDACTED: e-mail]" in copy
    assert private in (draft / name).read_text()


def test_a_worktree_is_packed_as_a_clone_of_its_branch(packed, tmp_path):
    repo = Repo(tmp_path / "main")
    repo.commit("a.py")
    repo.git("worktree", "add", "-q", "-b", "mine", tmp_path / "draft")
    repo.path = tmp_path / "draft"
    repo.commit("b.py")
    assert sorted(packed(BRIEF % "")[0]) == ["a.py", "b.py"]
    files, verdicts = packed(BRIEF % "" + ON_HISTORY)
    assert (verdicts["steps"], files[".git/HEAD"], ".git" in files) == ("met", b"ref: refs/heads/mine\n", False)


def test_a_repository_around_the_draft_is_handed_in_only_when_asked(studio, tmp_path):
    rule = "  - {id: edit, title: E, points: 1, check: history, with: {count: {edits: 'tests/**'}, at_least: 1}}\n"
    rubric = write(tmp_path, {"r.yaml": BRIEF % "" + ON_HISTORY + rule}) / "r.yaml"
    repo, draft, target = Repo(tmp_path / "course"), tmp_path / "course/weeks/two", tmp_path / "ada.zip"
    repo.commit({"diary.txt": "private", ".gitignore": "*.secret\n"})
    studio("init", draft, "--assignment", rubric)
    assert "--whole-history`." not in studio("pack", draft, "--output", target)[1].partition("Packed")[0]
    repo.commit({"weeks/two/tests/a.py": "1", "weeks/two/a.secret": "2"})
    seen = statuses(json.loads(studio("verify", draft, "--json")[1]))
    assert (seen["steps"], seen["edit"]) == ("met", "met")

    assert "`studio pack --whole-history`" in studio("pack", draft, "--output", target)[1]
    assert not [name for name in zipfile.ZipFile(target).namelist() if ".git/" in name]

    studio("pack", draft, "--output", target, "--whole-history")
    files = [name for name in zipfile.ZipFile(target).namelist() if not name.startswith(".git/")]
    assert files == ["weeks/two/.studio.json", "weeks/two/tests/a.py"]
    studio("grade", target, "--out", tmp_path / "out", "--rubric", rubric)
    assert statuses(rows(tmp_path / "out")["ada"]) == seen
