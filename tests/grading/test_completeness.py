"""`unmet` needs the whole record, and an upload that holds no work waits for a person."""

import json

import pytest

from studio.grading.engine import assess
from studio.model.submission import Part
from studio.rubric import load_rubric
from studio.run.sandbox import UNCONFINED, open_sandbox
from studio.submission.intake import read_submission
from tests.drafts import HONEST, TRANSCRIPT, flags, statuses, write
from tests.project_logs import log
from tests.trace.sessions import rubric

SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c" + bytes(40)
SIGN_IN = "<!DOCTYPE html>\n<title>Sign in</title><form>Password</form>"
LOG = "evidence/session.txt"
ON_THE_LOG = ("real-capture", "baseline-failure", "passing-rerun")
CODE = {name: text for name, text in HONEST.items() if name != LOG}
CHAT = json.dumps([{"who": "user", "says": "Mend it."}, {"who": "assistant", "says": "Mended."}], indent=1)
PROJECT = """format: 1
id: p
title: P
task: {directory: p, prompt: Build it., source: ["src/**"]}
writeup: {file: REPORT.md, sections: {cause: The cause}}
criteria:
  - {id: tested, title: T, points: 1, check: session, with: {count: {runs: make}, at_least: 1}}
  - {id: no-sed, title: S, points: 1, check: session, with: {never: {runs: sed}}}
  - {id: no-curl, title: C, points: 1, check: session, with: {never: {runs: curl}}}
  - {id: cause, title: W, points: 1, check: section-written, with: {section: cause}}
"""


@pytest.fixture
def assessed(tmp_path):
    def run(files, rubric_text=None):
        assignment = load_rubric(write(tmp_path, {"r.yaml": rubric_text}) / "r.yaml") if rubric_text else rubric()
        with open_sandbox(UNCONFINED) as sandbox:
            return assess(assignment, read_submission([Part("", write(tmp_path / "draft", files))]), sandbox)

    return run


@pytest.mark.parametrize(
    "files",
    [
        {"a1.zip": b""},
        {"a1.zip": b"PK\x05\x06" + bytes(18)},
        {"a1.zip": SIGN_IN},
        dict.fromkeys(HONEST, b""),
        {"A1.pdf": SIGN_IN},
        {"A1.md": "https://example.org/ada/week1\n"},
        {"link.txt": "My repo: example.org/ada/week1"},
        {"README.md": "git@example.org:ada/week1.git"},
        {"a1.url": "[InternetShortcut]\r\nURL=https://example.org/ada/week1\r\n"},
        {"a1.html": '<html><head><meta http-equiv="Refresh" content="0; url=https://example.org/a"></head></html>'},
        {"cat.png": b"\x89PNG\r\n\x1a\n" + bytes(40)},
        {"essay.txt": "The causes of the first war were many. " * 40},
    ],
    ids=lambda files: next(iter(files)),
)
@pytest.mark.parametrize("rubric_text", [None, PROJECT], ids=["a1", "project"])
def test_an_upload_without_work_waits_whole(assessed, files, rubric_text):
    result = assessed(files, rubric_text)
    assert (set(statuses(result).values()), flags(result)) == ({"review"}, {"no-work-found"})


def test_an_empty_draft_falls_short(studio, tmp_path):
    assert studio("verify", tmp_path)[0] == 1


def test_what_is_missing_from_a_whole_record_is_unmet(assessed):
    result = statuses(assessed(CODE))
    assert {result[name] for name in (*ON_THE_LOG, "decision", "explanation")} == {"unmet"}


@pytest.mark.parametrize(
    "instead",
    [
        {"chat.json": CHAT},
        {"evidence.7z": SEVEN_ZIP},
        {"log.zip": SIGN_IN},
        {"state.vscdb": b"SQLite format 3\0"},
        {"shared.txt": "My session: https://example.org/share/abc"},
        {"talk.md": "**You**\n\nMend it.\n\n**Copilot**\n\nMended.\n"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_log_that_is_not_read_is_not_a_missing_one(assessed, instead):
    on_the_log = [each for each in assessed(CODE | instead)["criteria"] if each["id"] in ON_THE_LOG]
    assert [each["status"] for each in on_the_log] == ["review"] * 3
    assert {each["evidence"][0]["file"] for each in on_the_log} == set(instead)
    result = statuses(assessed({"src/a.py": "a = 1\n"} | instead, PROJECT))
    assert {result["tested"], result["no-curl"]} == {"review"}


def test_a_log_in_an_unknown_form_is_no_write_up(assessed):
    result = assessed(CODE | {"talk.md": "**You**\n\nMend it.\n\n**Copilot**\n\nMended.\n"})
    assert (result["materials"]["documents"], statuses(result)["explanation"]) == ([], "unmet")


def test_a_log_still_proves_what_happened_beside_an_unread_archive(assessed):
    work = {"src/a.py": "a = 1\n", "log.jsonl": log(("sed -n 1p src/a.py", "a = 1"))}
    assert statuses(assessed(work, PROJECT)) == {
        "tested": "unmet",
        "no-sed": "unmet",
        "no-curl": "met",
        "cause": "unmet",
    }
    beside = statuses(assessed(work | {"more.7z": SEVEN_ZIP}, PROJECT))
    assert beside == {"tested": "review", "no-sed": "unmet", "no-curl": "review", "cause": "review"}


def test_an_unread_data_set_excuses_nothing(assessed, monkeypatch):
    monkeypatch.setattr("studio.base.limits.FILE_BYTES", 5_000)
    result = statuses(
        assessed(
            {"src/a.py": "a = 1\n", "log.jsonl": log(("sed -n 1p src/a.py", "a = 1")), "rows.csv": "1,2\n" * 2_000},
            PROJECT,
        )
    )
    assert result == {"tested": "unmet", "no-sed": "unmet", "no-curl": "met", "cause": "unmet"}


def test_a_link_may_lead_to_the_code(assessed):
    result = statuses(assessed({LOG: TRANSCRIPT, "code.txt": "https://example.org/ada/week1"}))
    assert (result["check-passes"], result["baseline-failure"]) == ("review", "met")


@pytest.mark.parametrize("name", ["work.ipynb", "fix.patch", "status_label.png", ".status_label.py.icloud"])
def test_code_in_another_form_is_not_missing(assessed, name):
    result = statuses(assessed({"check_status.py": HONEST["check_status.py"], name: b"\0\1"}))
    assert (result["check-passes"], result["check-unchanged"]) == ("review", "met")


@pytest.mark.parametrize(("link", "expected"), [("", "unmet"), ("All is at https://example.org/ada/week1", "review")])
def test_a_write_up_that_comes_alone_may_link_to_the_rest(assessed, link, expected):
    result = statuses(assessed({"A1.md": f"# A1\n\n## Decision\n\nAccept, as the check passes. {link}\n"}))
    assert {result["check-passes"], result["baseline-failure"]} == {expected}


def test_a_short_note_or_a_manifest_beside_a_log_hides_nothing(assessed):
    files = {"src/a.py": "", "evidence/1.jsonl": log(("ls", "")), "evidence/1.meta.json": '{"agentType": "Explore"}'}
    files["package.json"] = json.dumps({"name": "chat", "files": ["a"] * 200})
    assert statuses(assessed({f"chat-app/{name}": text for name, text in files.items()}, PROJECT))["no-curl"] == "met"


def test_code_does_not_fail_for_a_module_that_could_not_be_read(assessed, monkeypatch):
    monkeypatch.setattr("studio.base.limits.FILE_BYTES", 5_000)
    files = CODE | {"status_label.py": f"import rules\n{CODE['status_label.py']}"}
    assert statuses(assessed(files))["check-passes"] == "unmet"
    assert statuses(assessed(files | {"rules.py": "#" * 6_000}))["check-passes"] == "review"
