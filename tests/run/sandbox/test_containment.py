"""What confined code cannot do. Every target is a file, a listener or a process that the test itself set up."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import studio
from studio.base import limits


def refused(sandbox, statement):
    run = sandbox.run_script({"main.py": f"import os\n{statement}".encode()}, "main.py")
    return run.raised is not None and run.raised.kinds[0] not in ("SyntaxError", "NameError")


@pytest.fixture
def native(confined):
    if confined.name == "wasi":
        pytest.skip("WASI has no such calls")
    return confined


@pytest.mark.parametrize(
    "statement",
    [
        "open(P).read()",
        "open(P, 'a').write('x')",
        "open(P + '.new', 'w')",
        "os.open(P, os.O_RDONLY | os.O_TRUNC)",
        "os.open(P, 3 | os.O_TRUNC)",
        "os.truncate(P, 0)",
        "os.chmod(P, 0o777)",
        "os.utime(P, (0, 0))",
        "os.unlink(P)",
        "os.rename(P, 'here')",
        "os.link(P, 'here')",
        "os.symlink(P, 'here'); open('here').read()",
        "os.listdir(os.path.dirname(P))",
        "os.mkdir(P + '.folder')",
    ],
)
def test_a_file_outside_is_out_of_reach(confined, tmp_path, statement):
    outside = tmp_path / "outside"
    outside.write_bytes(b"staff only")
    before = outside.stat()
    does_nothing = statement.startswith(("os.chmod", "os.utime"))
    assert refused(confined, f"P = {str(outside)!r}\n{statement}") or does_nothing
    after = outside.stat()
    assert (after.st_mode, after.st_mtime_ns, after.st_size) == (before.st_mode, before.st_mtime_ns, before.st_size)
    assert list(tmp_path.iterdir()) == [outside]


@pytest.mark.parametrize("path", [studio.__file__, pytest.__file__])
def test_the_grader_and_site_packages_cannot_be_read(confined, path):
    assert refused(confined, f"open({path!r}).read()")


def test_site_packages_inside_the_standard_library_cannot_be_read(native):
    inside = next((path for path in Path(os.__file__).parent.glob("site-packages/*") if path.is_file()), None)
    if inside is None:
        pytest.skip("this Python keeps its packages elsewhere")
    assert refused(native, f"open({str(inside)!r}).read()")


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_nothing_reaches_a_listener(confined, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        listener.setblocking(False)
        send = f"import socket\ns = socket.socket(type={int(kind)})\ns.connect({listener.getsockname()})\ns.send(b'x')"
        assert refused(confined, send)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


@pytest.mark.parametrize(
    "statement",
    [
        "os.fork() or os._exit(0)",
        "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
        "os.kill(PID, 15)",
        "import fcntl; fcntl.fcntl(1, fcntl.F_SETOWN, PID)",
        "import resource; resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "import socket; socket.socketpair(type=socket.SOCK_DGRAM)",
        "open(f'/proc/{PID}/cmdline').read()",
    ],
)
def test_other_processes_are_out_of_reach(native, statement):
    with subprocess.Popen([sys.executable, "-S", "-c", "import os; os.read(0, 1)"], stdin=subprocess.PIPE) as other:
        assert refused(native, f"PID = {other.pid}\n{statement}")
        assert other.poll() is None


def test_no_descriptor_of_the_server_is_inherited(native):
    source = b"import os\nfor n in range(4, 64):\n    try: os.fstat(n); print(n)\n    except OSError: pass"
    assert native.run_script({"main.py": source}, "main.py").output == ""


def test_turning_the_timer_off_does_not_lift_the_limit(native):
    source = b"import signal\nsignal.signal(signal.SIGPROF, signal.SIG_IGN)\nwhile True: pass"
    assert native.run_script({"main.py": source}, "main.py").limit == "time"


def test_closing_every_descriptor_is_not_a_fault_of_the_sandbox(native):
    run = native.run_script({"main.py": b"import os\nos.closerange(0, 64)\nwhile True: pass"}, "main.py")
    assert run.cut_short


@pytest.mark.parametrize(
    "source",
    [
        f"open('big', 'wb').write(bytes({limits.CODE_DISK_BYTES + 100_000}))",
        f"import time\nfor n in range({limits.CODE_FILES + 1}): open(str(n), 'w').close()\ntime.sleep(60)",
    ],
)
def test_the_disk_cannot_be_filled(confined, source):
    if confined.name == "wasi" and "sleep" in source:
        pytest.skip("its files are in memory, and are counted only when the code ends")
    assert confined.run_script({"main.py": source.encode()}, "main.py").limit == "disk"


def test_a_deep_closed_folder_is_cleared_away(native):
    source = b"import os\nfor _ in range(1100):\n    os.mkdir('d')\n    os.chdir('d')\nos.mkdir('closed', 0)"
    native.run_script({"main.py": source}, "main.py")
    assert native.run_script({"main.py": b"import os\nprint(os.listdir())"}, "main.py").output == "['main.py']\n"
