"""From `init` to the TA's grade, in real processes whose output is redirected, as on a student's Windows laptop."""

import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from dulwich import porcelain

from studio.run.sandbox.choice import VARIABLE
from tests.drafts import HONEST, flags, rows, statuses, write
from tests.samples import SAMPLES

STUDIO = (sys.executable, "-m", "studio")
DRAFT = "week 1 & café 日本"
SOON = str(date.today() + timedelta(2))


@pytest.fixture
def home(scratch_home, monkeypatch):
    home = scratch_home / "Zoë Dvořák"
    for name, folder in {"HOME": home, "USERPROFILE": home, "TMPDIR": home / "tmp", "TEMP": home / "tmp"}.items():
        folder.mkdir(exist_ok=True)
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # what Windows gives a file or a pipe
    monkeypatch.delenv(VARIABLE, raising=False)
    return home


def studio(folder, *words, status=0):
    done = subprocess.run([*STUDIO, *words], cwd=folder, input=b"", capture_output=True)
    printed = (done.stdout + done.stderr).decode("utf-8")
    assert done.returncode == status, printed
    return printed


def start(home, *words):
    """Makes the draft, and goes there by the printed command in the system's shell: cmd.exe on Windows."""
    printed = studio(home, "init", Path("my courses", DRAFT), *words)
    go_there = re.search("`(cd [^`]+)`", printed)[1]
    subprocess.run(f"{go_there} && mkdir arrived", shell=True, cwd=home, input=b"", capture_output=True, check=True)
    draft = home / "my courses" / DRAFT
    (draft / "arrived").rmdir()
    return draft


def save_with_crlf(draft, files):
    write(draft, {name: text.replace("\n", "\r\n") for name, text in files.items()})


def redated(path):
    """A session must come after the seal that is made today."""
    return re.sub(r"\d{4}-\d\d-\d\d", SOON, path.read_text("utf-8"))


def work_of(sample):
    files = (path for path in sample.rglob("*") if path.suffix in (".py", ".md"))
    return {path.relative_to(sample).as_posix(): redated(path) for path in files}


def capture(home, draft, sample):
    """The sample's log, as if the agent had run in this draft."""
    log = redated(sample / "evidence/session.jsonl")
    recorded_in = re.escape(json.loads(log.partition("\n")[0])["cwd"])
    log = re.sub(rf"{recorded_in}[\w/.]*", lambda path: moved(path[0], recorded_in, draft), log)
    write(home, {".claude/projects/draft/1.jsonl": log})
    studio(draft, "capture")
    assert "Dvo" not in (draft / "evidence/session.jsonl").read_text("utf-8")
    assert "Claude Code" in studio(draft, "show")


def moved(path, recorded_in, draft):
    return json.dumps(str(draft / re.sub(f"{recorded_in}/?", "", path)), ensure_ascii=False)[1:-1]


def hand_in(home, draft, rubric):
    """What is not met, in `verify` and in the grade of the zip."""
    assert DRAFT in studio(home, "verify", draft)
    studio(draft, "pack")
    (packed,) = draft.parent.glob("*.zip")
    write(home, {"the class/zoë.zip": packed.read_bytes()})
    studio(home, "grade", "the class", "--rubric", rubric, "--out", "the grades", "--unconfined")
    (graded,) = rows(home / "the grades").values()
    verified = json.loads(studio(draft, "verify", "--json"))
    assert flags(graded) == flags(verified) == set()
    return [{name for name, status in statuses(row).items() if status != "met"} for row in (verified, graded)]


def test_week_one(home):
    draft, sample = start(home), SAMPLES / "a1/ada-example"
    work = work_of(sample)
    save_with_crlf(draft, {"prediction.md": "\ufeff" + work.pop("prediction.md")})
    assert "Sealed" in studio(draft, "predict")
    save_with_crlf(draft, work)
    capture(home, draft, sample)
    assert hand_in(home, draft, "a1") == [{"explanation"}] * 2


def test_a_project(home, offline_pytest):
    draft, sample = start(home, "--assignment", "double-booking"), SAMPLES / "double-booking/pia-example"
    save_with_crlf(draft, work_of(sample))
    capture(home, draft, sample)
    assert hand_in(home, draft, "double-booking") == [{"checking"}] * 2


def commit(draft, files):
    """As git does on Windows: LF in the commit, and CRLF in the folder. It needs no git, which Wine lacks."""
    write(draft, files)
    who = b"Sam Sample <sam@example.invalid>"
    with porcelain.open_repo_closing(draft) if (draft / ".git").exists() else porcelain.init(draft) as repository:
        porcelain.add(repository, [str(draft / name) for name in files])
        made = porcelain.commit(repository, f"Add {', '.join(files)}".encode(), author=who, committer=who)
    save_with_crlf(draft, files)
    return made.decode()[:7]


def test_an_open_brief(home):
    studio(home, "new", "tool", "--kind", "open")
    draft = start(home, "--assignment", "tool")
    first = commit(draft, {"AGENTS.md": "Use no libraries.\n"})
    commit(draft, {"tests/test_crème.py": "from src.crème import EGGS\n\nassert EGGS == 2\n"})
    last = commit(draft, {"src/crème.py": "EGGS = 2\n"})
    built = "A table of what goes into a crème brûlée, for my flat, where no one can ever remember the eggs."
    decisions = f"I ruled out libraries in `{first}`, and chose two eggs in `{last}`."
    commit(draft, {"PROCESS.md": f"# Process\n\n## What I built\n\n{built}\n\n## Decisions\n\n{decisions}\n"})
    assert hand_in(home, draft, "tool") == [{"judgement"}] * 2


@pytest.fixture
def graded(home):
    write(home / "class" / "zoë", HONEST)
    studio(home, "grade", "class", "--out", "out", "--unconfined")
    return home


def test_review_serves_the_class(graded):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*STUDIO, "review", "out", "--no-browser", "--by", "ana"], cwd=graded, **pipes) as server:
        try:
            address = urlsplit(server.stdout.readline().decode().split()[-1])
            with closing(HTTPConnection(address.netloc)) as connection:
                connection.request("GET", address.path)
                assert "zoë" in connection.getresponse().read().decode()
        finally:
            server.kill()


@contextmanager
def open_in_excel(path):
    """Others may read it, and nothing more."""
    import _winapi

    share_reading, access = 1, _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@pytest.mark.needs("Windows")
def test_a_grades_csv_that_is_open_in_excel_loses_nothing(graded):
    sheet, export = graded / "out/grades.csv", ("export", "out", "--to", "csv", "--output", "all.csv")
    write(graded / "class" / "late", HONEST)
    with open_in_excel(sheet):
        assert "perhaps Excel" in studio(graded, "grade", "class", "--out", "out", "--unconfined")
        studio(graded, "mark", "out", "late", "total", "77", "--by", "ana")
        assert "perhaps Excel" in studio(graded, *export)
    assert b",77," in (graded / "all.csv").read_bytes()
    with open_in_excel(graded / "all.csv"):
        assert "close it" in studio(graded, *export, status=2)
    assert b",77," in sheet.read_bytes()
