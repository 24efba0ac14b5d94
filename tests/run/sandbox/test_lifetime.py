"""Nothing outlives the grader, and a helper's death is a fault of ours, not the student's."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from studio.run.sandbox import SandboxFault, open_sandbox
from tests.run.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")

SLEEPER = {"main.py": b"import time\ntime.sleep(600)"}


def descendants(pid):
    found = []
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, children.read_text("ascii").split())
    return [*found, *(deeper for child in found for deeper in descendants(child))]


def running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[0] != b"Z"
    return False


def test_killing_the_grader_leaves_no_process_and_no_file(sandbox, tmp_path):
    program = (
        f"from studio.run.sandbox import open_sandbox\nbox = open_sandbox({sandbox.name!r})\n"
        f"box.run_script({{'a.py': b''}}, 'a.py')\nprint(flush=True)\nbox.run_script({SLEEPER!r}, 'main.py')"
    )
    env = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, start_new_session=True) as grader:
        grader.stdout.readline()
        assert eventually(lambda: sandbox.name == "wasi" or any(tmp_path.rglob("main.py")))
        helpers = descendants(grader.pid)
        os.killpg(grader.pid, signal.SIGKILL)
    assert helpers
    assert eventually(lambda: not any(map(running, helpers)) and not any(tmp_path.iterdir()))


@pytest.mark.parametrize("depth", [0, 1])
def test_a_helper_killed_in_mid_run_is_a_fault_and_the_next_run_works(confined, depth):
    before = set(descendants(os.getpid()))
    with open_sandbox(confined.name) as box:
        box.run_script({"a.py": b""}, "a.py")
        helpers = [pid for pid in descendants(os.getpid()) if pid not in before]
        helper = helpers[min(depth, len(helpers) - 1)]  # WASI has one helper.
        threading.Timer(0.2, os.kill, (helper, signal.SIGKILL)).start()
        with pytest.raises(SandboxFault):
            box.run_script(SLEEPER, "main.py")
        assert box.run_script({"a.py": b"print(1)"}, "a.py").output == "1\n"


def test_it_works_with_few_descriptors_and_a_c_locale(sandbox):
    program = (
        "import resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))\n"
        f"from studio.run.sandbox import open_sandbox\nwith open_sandbox({sandbox.name!r}) as box:\n"
        "    for _ in range(33): run = box.run_script({'\\xe9.py': 'print(\"\\xe9\")'.encode()}, '\\xe9.py')\n"
        "print(ascii(run.output))"
    )
    env = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=env) == b"'\\xe9\\n'\n"
