"""Each sandbox for suites, against files, listeners and processes that the tests set up themselves."""

import os
import select
import socket
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from studio.base import limits
from studio.model.rubric import Suite
from studio.run.sandbox import SandboxFault
from studio.run.suites import choice
from studio.run.suites.job import SuiteJob
from studio.run.suites.plain import Plain
from studio.run.suites.probe import prove
from tests.drafts import write
from tests.run.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these sandboxes need Linux")
SUITE = Suite("unit", "python main.py", "report", ("pytest",))


@pytest.fixture(scope="module", params=["namespaces", "landlock"])
def sandbox(request):
    obstacle = choice._obstacle(request.param, SUITE, Path(__file__))
    # Only a lack of the machine's is a reason to skip. A sandbox that leaks or breaks must fail.
    assert "code in it could" not in (obstacle or "") and "ordinary code" not in (obstacle or "")
    return pytest.skip(f"{request.param}: {obstacle}") if obstacle else request.param


@pytest.fixture
def run(sandbox, offline_pytest):
    with closing(choice.open_place(sandbox, choice.environment_for(sandbox, SUITE, {}), Path(__file__))) as place:
        yield lambda code, seconds=20: place.run(
            SuiteJob({"main.py": code.encode()}, SUITE.run, "report", seconds, 200 * limits.MB)
        )


def running_with(word):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += [process] * (word in process.cmdline())
    return found


def test_processes_threads_and_a_temporary_folder_work(run):
    code = """
import sqlite3, subprocess, sys, tempfile, concurrent.futures, os
with concurrent.futures.ThreadPoolExecutor() as pool:
    said = pool.submit(subprocess.check_output, [sys.executable, "-c", "print(6 * 7)"]).result()
folder = tempfile.mkdtemp()
sqlite3.connect(folder + "/db").execute("create table t (n)")
os.rename(folder + "/db", "db")
open("report", "wb").write(said)
"""
    ending = run(code)
    assert ending.reports == [b"42\n"], ending.output


def test_with_namespaces_a_server_can_listen_on_a_loopback_of_its_own(sandbox, run):
    if sandbox != "namespaces":
        pytest.skip("it has no loopback")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = ("localhost", ours.getsockname()[1])
        code = (
            f"import socket\nserver = socket.create_server({address})\nsocket.create_connection({address})\nprint('ok')"
        )
        assert run(code).output == b"ok\n"
        assert not select.select([ours], [], [], 0)[0]


def test_nothing_outside_can_be_read_written_or_reached(run, tmp_path, built_cache, monkeypatch):
    monkeypatch.setenv("A_STAFF_TOKEN", "hush")
    (secret := tmp_path / "secret").write_text("hush", "utf-8")
    mode, installed = secret.stat().st_mode, next(built_cache.rglob("pyvenv.cfg"))
    with socket.create_server(("127.0.0.1", 0)) as ours:
        tries = [
            *(f"open({str(path)!r}).read()" for path in (secret, __file__, f"/proc/{os.getpid()}/environ")),
            *(f"os.listdir({str(tmp_path)!r})", f"os.truncate({str(secret)!r}, 0)", f"open({str(installed)!r}, 'a')"),
            *(
                f"os.kill({os.getpid()}, 0)",
                "os.environ['A_STAFF_TOKEN']",
                f"socket.create_connection({ours.getsockname()})",
            ),
        ]
        code = "import os, socket\n" + "".join(
            f"try:\n    {each}\n    print({each!r})\nexcept Exception: pass\n" for each in tries
        )
        assert not run(code).output
        run(f"import os\nos.chmod({str(secret)!r}, 0o777)")
        assert not select.select([ours], [], [], 0)[0]
    assert (secret.read_text("utf-8"), secret.stat().st_mode) == ("hush", mode)


def test_a_folder_named_as_toolchain_can_be_read_but_not_a_rubrics_folder_in_it(sandbox, tmp_path):
    tmp_path.chmod(0o755)
    write(tmp_path, {"library": "open", "course/rubric.yaml": "hush", "course/reference": "hush"})
    suite = Suite("unit", f"cat {tmp_path}/library {tmp_path}/course/* > report", "report", toolchain=(str(tmp_path),))
    environment = choice.environment_for(sandbox, suite, {})
    with closing(choice.open_place(sandbox, environment, tmp_path / "course/rubric.yaml")) as place:
        assert place.run(SuiteJob({}, suite.run, "report", 20, 200 * limits.MB)).reports == [b"open"]


def test_a_link_in_place_of_the_report_is_not_followed(run, tmp_path):
    (tmp_path / "secret").write_text("hush", "utf-8")
    assert run(f"import os\nos.symlink({str(tmp_path / 'secret')!r}, 'report')").reports == []
    (tmp_path / "report").write_text("hush", "utf-8")
    swap = f"import os\nhere = os.getcwd()\nos.rename(here, here + '2')\nos.symlink({str(tmp_path)!r}, here)"
    assert run(swap).reports == []
    assert run("import os\nos.mkfifo('report')").reports == []


def test_a_run_finds_nothing_that_an_earlier_one_left(run):
    run("import os\nopen('left', 'w')\nopen(os.environ['TMPDIR'] + '/left', 'w')")
    assert (
        run("import os\nprint([os.path.exists(each + '/left') for each in ('.', os.environ['TMPDIR'])])").output
        == b"[False, False]\n"
    )


def test_no_process_survives_the_run(run):
    word = os.urandom(8).hex()
    child = f"[sys.executable, '-c', 'import time; time.sleep(99)', {word!r}]"
    assert not run(f"import subprocess, sys\nsubprocess.Popen({child}, start_new_session=True)").output
    assert not running_with(word)


def test_no_process_survives_the_grader(sandbox, offline_pytest):
    word = os.urandom(8).hex()
    grader = f"""
from pathlib import Path
from studio.model.rubric import Suite
from studio.run.suites import choice, job
place = choice.open_place({sandbox!r}, choice.environment_for("", {SUITE!r}, {{}}), Path("rubric.yaml"))
place.run(job.SuiteJob({{}}, "python -c 'import time; time.sleep(99)' {word}", "report", 99, 10**9))
"""
    with subprocess.Popen([sys.executable, "-c", grader]) as process:
        assert eventually(lambda: running_with(word))
        process.kill()
    assert eventually(lambda: not running_with(word))


@pytest.mark.parametrize(
    ("overrun", "code"),
    [
        ("time", "while True: pass"),
        ("time", "import time\ntime.sleep(99)"),
        ("memory", "hoard = b'x' * (220 << 20)"),
        ("output", "while True: print('x' * 9999)"),
        ("disk", "open('big', 'wb').write(bytes(3 << 20))"),
        ("processes", "import os, time\nfor _ in range(30): os.fork() or time.sleep(99)\ntime.sleep(99)"),
    ],
)
def test_each_limit_ends_the_run_and_is_named(run, overrun, code, monkeypatch):
    monkeypatch.setattr(limits, "SUITE_DISK_BYTES", 2 * limits.MB)
    monkeypatch.setattr(limits, "SUITE_PROCESSES", 20)
    assert run(code, 0.4 if overrun == "time" else 20).overrun == overrun


def test_the_limit_on_disk_holds_even_if_the_grader_never_gets_to_look(run, monkeypatch):
    monkeypatch.setattr(limits, "SUITE_DISK_BYTES", 2 * limits.MB)
    monkeypatch.setattr("studio.run.suites.meter.overfull", lambda *_: False)
    assert run("open('big', 'wb').write(bytes(3 << 20))").overrun == "disk"


def test_the_probe_refuses_a_place_that_does_not_confine():
    with pytest.raises(SandboxFault, match=r"could read .*write a file outside"):
        prove(Plain(choice.environment_for(choice.PLAIN, Suite("unit", "sh", "report"), {})), [])
