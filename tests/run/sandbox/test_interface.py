"""Every back end gives the same answers."""

import sys
import time

import pytest

from studio.base import limits
from studio.run.sandbox import Call, watch


def script(sandbox, source, **options):
    return sandbox.run_script({"main.py": source.encode()}, "main.py", **options)


def calls(sandbox, source, *inputs):
    return sandbox.call_function({"code.py": source.encode()}, "code.py", "f", [Call([value]) for value in inputs])


def test_a_traceback_names_files_plainly(sandbox):
    files = {"main.py": b"print('e')\nimport lib.part\n", "lib/part.py": b"\nassert 0, 'no'\n"}
    run = sandbox.run_script(files, "main.py")
    assert (run.exit_code, run.limit) == (1, None)
    assert run.output == (
        "e\nTraceback (most recent call last):\n"
        '  File "main.py", line 2, in <module>\n    import lib.part\n'
        "  File \"lib/part.py\", line 2, in <module>\n    assert 0, 'no'\n"
        "AssertionError: no\n"
    )


def test_output_keeps_its_order_and_its_last_partial_line(sandbox):
    run = script(sandbox, "import sys\nprint('é')\nprint('b', file=sys.stderr)\nprint('c', end='')")
    assert (run.exit_code, run.output) == (0, "é\nb\nc")


@pytest.mark.parametrize(("source", "status", "output"), [("exit(3)", 3, ""), ("raise SystemExit('why')", 1, "why\n")])
def test_an_exit_is_reported(sandbox, source, status, output):
    run = script(sandbox, source)
    assert (run.exit_code, run.output, run.cut_short) == (status, output, False)


def test_output_survives_being_wrapped_again(sandbox):
    source = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\nprint('kept')"
    assert script(sandbox, source).output.strip() == "kept"


def test_an_error_does_not_name_the_sandboxs_folder(sandbox):
    run = sandbox.run_script({"main.py": b"from part import gone", "part.py": b""}, "main.py")
    assert run.raised.message.startswith("cannot import name 'gone' from 'part' (")
    assert "/part.py" not in run.output


def test_a_sudden_end_is_told_from_a_finished_script(sandbox):
    assert script(sandbox, "import os\nos._exit(0)").cut_short


def test_a_script_gets_its_arguments_environment_and_files(sandbox, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "hidden")
    source = (
        b"import os, sys, tool, own\n"
        b"print(sys.argv[1:], os.environ['MODE'], os.environ.get('COURSE_SECRET'), tool.X, open('data.txt').read())"
    )
    files = {"staff/run.py": source, "scripts/tool.py": b"X = 7", "own.py": b"", "data.txt": b"text"}
    run = sandbox.run_script(files, "staff/run.py", ["-v"], {"MODE": "strict", "PYTHONPATH": "$PWD/scripts"})
    assert run.output == "['-v'] strict None 7 text\n"


def test_ordinary_modules_and_temporary_files_work(sandbox):
    source = (
        "import dataclasses, decimal, hashlib, json, logging, pathlib, random, re, shutil, tempfile, unittest, zlib\n"
        "with tempfile.TemporaryDirectory() as folder:\n"
        "    note = pathlib.Path(folder, 'note')\n"
        "    note.write_text('kept')\n"
        "    shutil.copy(note, 'copy')\n"
        "    print(note.rename(note.with_name('moved')).read_text(), zlib.crc32(b''))\n"
    )
    assert script(sandbox, source).output == "kept 0\n"


def test_asyncio_works(sandbox):
    source = "import asyncio\nprint(asyncio.run(asyncio.sleep(0.01, 'slept')))"
    assert script(sandbox, source).output == "slept\n"


def test_threads_work_natively(sandbox):
    run = script(sandbox, "import threading\nt = threading.Thread(target=print, args=['in'])\nt.start()\nt.join()")
    assert run.output.endswith("can't start new thread\n" if sandbox.name == "wasi" else "in\n")


def test_installed_packages_cannot_be_imported(sandbox):
    assert script(sandbox, "import yaml").raised.kinds[0] == "ModuleNotFoundError"


def test_nothing_is_left_for_the_next_run(sandbox):
    script(sandbox, "import builtins, os\nbuiltins.left = 1\nos.makedirs('a/b')\nopen('a/b/c', 'w')")
    assert script(sandbox, "import builtins, os\nprint(os.listdir(), hasattr(builtins, 'left'))").output == (
        "['main.py'] False\n"
    )


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("while True: pass", "time"),
        ("import time\ntime.sleep(600)", "waiting"),
        ("while True: print('x' * 9999)", "output"),
    ],
)
def test_a_limit_stops_the_run_and_not_the_sandbox(sandbox, short_limits, source, limit):
    run = script(sandbox, source)
    assert (run.limit, bool(run.exit_code)) == (limit, True)
    assert len(run.output) <= limits.CODE_OUTPUT_BYTES
    assert script(sandbox, "print(1)").output == "1\n"


@pytest.mark.parametrize("size", ["1 << 30", "3 << 30"])
def test_memory_is_limited(sandbox, size):
    if sandbox.name == "unconfined" and sys.platform != "linux":
        pytest.skip("only Linux limits the memory of a native process")
    assert script(sandbox, f"bytearray({size})").limit == "memory"


def test_values_come_back_plain(sandbox):
    source = (
        "import enum\nclass Label(str, enum.Enum):\n    A = 'a'\n"
        "class Any:\n    def __eq__(self, other): return True\n"
        "def f(n):\n    print('noise', end='')\n    return [Label.A, (1, {'k': None}), Any(), '\\ud800'][n]\n"
    )
    outcomes = calls(sandbox, source, 0, 1, 2, 3, 4)
    assert [(outcome.kind, outcome.value) for outcome in outcomes] == [
        *[("returned", "a"), ("returned", [1, {"k": None}]), ("opaque", "Any"), ("returned", "\ud800")],
        ("raised", None),
    ]
    assert outcomes[4].raised.kinds[:2] == ("IndexError", "LookupError")


def test_a_call_that_loops_or_dies_spoils_no_other(sandbox, short_limits):
    source = "import os\ndef f(n):\n    while n == 1: pass\n    if n == 3: os._exit(0)\n    return n\n"
    outcomes = calls(sandbox, source, 0, 1, 2, 3, 4)
    assert [(outcome.kind, outcome.value) for outcome in outcomes] == [
        *[("returned", 0), ("limit", None), ("returned", 2), ("died", None), ("returned", 4)]
    ]


def test_each_call_has_the_whole_limit_to_itself(sandbox):
    outcomes = calls(sandbox, "def f(n):\n    print('x' * 400_000)\n    return n\n", *range(5))
    assert [outcome.value for outcome in outcomes] == [0, 1, 2, 3, 4]


def test_the_time_for_all_calls_is_bounded(sandbox, short_limits, monkeypatch):
    monkeypatch.setattr(limits, "CODE_CASES_SECONDS", 0.35)
    outcomes = calls(sandbox, "def f(n):\n    while True: pass\n", *range(50))
    assert [outcome.kind for outcome in outcomes] == ["limit"] * 2 + ["not run"] * 48


def test_a_file_that_cannot_load_fails_every_call(sandbox):
    outcomes = calls(sandbox, "\ndef f(:\n", 1, 2)
    assert [(outcome.loading, outcome.raised.frames[-1].line) for outcome in outcomes] == [(True, 2)] * 2


def test_only_the_call_that_writes_too_many_files_is_blamed(sandbox):
    source = "def f(n):\n    for name in range(n):\n        open(f'file{name}', 'w').close()\n    return n\n"
    outcomes = calls(sandbox, source, 1, limits.CODE_FILES + 1, 2)
    assert [(outcome.value, outcome.limit) for outcome in outcomes] == [(1, None), (None, "disk"), (2, None)]


def test_a_script_that_ends_at_once_is_held_to_the_limit_on_files(sandbox):
    source = f"for name in range({limits.CODE_FILES + 1}):\n    open(str(name), 'w').close()\n"
    assert sandbox.run_script({"main.py": source.encode()}, "main.py").limit == "disk"


def test_a_slow_start_is_not_the_codes_time(monkeypatch):
    monkeypatch.setattr(limits, "CODE_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(watch, "TICK", 0.01)
    monkeypatch.setattr(watch, "thread_states", lambda pid: [b"S"])
    chunks = iter([*[None] * 20, b"started", b""])
    stream, limit = watch.watch(lambda: time.sleep(0.01) or next(chunks), 0, None, limits.CODE_CPU_SECONDS)
    assert (stream, limit) == (b"started", None)


def test_a_called_file_is_a_module_like_any_imported_one(sandbox):
    source = b"""
import helper, importlib.util, inspect, pickle
from dataclasses import dataclass

@dataclass
class Point:
    x: "int"

def f():
    import own
    copied, found = pickle.loads(pickle.dumps(Point(1))), importlib.util.find_spec(__name__)
    return [__name__, __package__, found.origin[-6:], copied.x, helper.own is own, inspect.getsource(f)[:5]]
"""
    (outcome,) = sandbox.call_function({"own.py": source, "helper.py": b"import own"}, "own.py", "f", [Call()])
    assert outcome.value == ["own", "", "own.py", 1, True, "def f"]


def test_code_starts_with_none_of_our_files_or_modules(sandbox):
    script = b"import importlib.util, os\nprint(os.listdir(), importlib.util.find_spec('module'))"
    assert sandbox.run_script({"main.py": script}, "main.py").output == "['main.py'] None\n"
