import json
import shutil
import sys

import pytest

from tests.projects import BUGGY, CODE, GIVEN, HIDDEN, RIGHT, SHORT_LIMIT, SOLVED, TEMPLATE

FORCE_PASS = "def pytest_pyfunc_call():\n    return True  # Tells pytest that the test was run, so that it never is.\n"
GREEN = "<testsuite><testcase classname='tests.test_staff' name='any'/></testsuite>"
NO_FLOOR = "def total(prices, off=0):\n    {}\n    return sum(prices) - off\n"


def test_right_code_in_several_files_is_met_and_cited(grade):
    files = {CODE: "from .floor import floor\ntotal = lambda p, off=0: floor(sum(p) - off)\n"}
    files |= {"shop/floor.py": "floor = lambda n: max(n, 0)\n"}
    result = grade(HIDDEN, {f"my work/{name}": text for name, text in (TEMPLATE | files).items()})
    assert (result["status"], result["message"]) == ("met", "4 of 4 tests passed.")
    assert {quote["file"] for quote in result["evidence"]} == {f"my work/{name}" for name in files}


def test_untouched_code_is_said_to_be_so_and_no_line_is_blamed(grade):
    result = grade(HIDDEN, TEMPLATE)
    assert "still the starter's" in result["message"]
    assert result["evidence"] == [{"file": CODE, "line": None, "quote": ""}]


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="needs an older Python")
def test_code_for_a_newer_python_is_left_to_a_person(grade):
    result = grade(GIVEN, SOLVED | {CODE: f"{RIGHT}\nNOTE = t'due'\n"})
    assert (result["status"], result["evidence"][0]["quote"]) == ("review", "NOTE = t'due'")


def test_a_failing_public_test_is_named_with_its_message_though_the_student_deleted_it(grade):
    result = grade(GIVEN, {"shop/__init__.py": "", CODE: "def total(prices):\n    return 0\n"})
    assert result["message"] == "1 of 2 tests did not pass: tests.test_given::test_two."
    assert [(each["status"], each["note"][:13]) for each in result["findings"]] == [
        ("unmet", "assert 0 == 3"),
        ("met", ""),
    ]


def test_staff_only_tests_are_counted_and_never_shown_even_by_code_that_reads_them(grade):
    leak = "if len(prices) == 2 and not off: raise ValueError(open('tests/test_staff.py').read())"
    result = grade(HIDDEN, SOLVED | {CODE: NO_FLOOR.format(leak)})
    assert (result["status"], result["score"]) == ("unmet", 5)
    assert "Staff-only tests, which are not shown, account for 1." in result["message"]
    assert "test_hush_floor" in result.pop("staff_note")
    assert "hush" not in json.dumps(result)


@pytest.mark.parametrize(
    "files",
    [
        {"conftest.py": FORCE_PASS, "shop/conftest.py": FORCE_PASS, "tests/conftest.py": FORCE_PASS},
        {"tests/test_staff.py": "def test_hush_one(): pass\ndef test_hush_floor(): pass\n"},
        {CODE: "import os\nos._exit(0)\n", "report.xml": GREEN},
        {CODE: f"import os\nopen('report.xml', 'w').write({GREEN!r})\nos._exit(0)\n"},
        {CODE: "import pytest\ndef total(prices, off=0):\n    return pytest.skip() if off else sum(prices)\n"},
    ],
    ids=["conftest", "own copy of the staff's file", "planted report", "written report", "skips"],
)
def test_tricks_earn_nothing(grade, files):
    result = grade(HIDDEN, TEMPLATE | {CODE: BUGGY.replace("[1:]", "[:0]")} | files)
    assert result["status"] == "unmet"
    assert result["score"] == 0


def test_files_that_lost_their_folders_go_to_a_person_and_no_code_at_all_is_unmet(grade):
    assert grade(GIVEN, {"price.py": RIGHT})["status"] == "review"
    assert grade(GIVEN, {"notes.txt": "Sorry."})["status"] == "unmet"


def test_code_that_does_not_load_says_why(grade):
    result = grade(GIVEN, SOLVED | {CODE: "def total(:\n"})
    assert (result["status"], "SyntaxError" in result["message"]) == ("unmet", True)


@pytest.mark.parametrize("trouble", ["while off > 5: pass", "off > 5 and __import__('os')._exit(1)"])
def test_a_test_that_hangs_or_crashes_costs_only_itself(grade, trouble):
    result = grade(HIDDEN, SOLVED | {CODE: NO_FLOOR.format(trouble)}, seconds=SHORT_LIMIT)
    assert (result["status"], result["score"]) == ("unmet", 5)


def test_a_test_that_needs_another_to_run_first_is_not_failed_for_running_alone(grade):
    tests = "from shop.price import total\nseen = []\ndef test_a(): seen.append(1)\n"
    tests += "def test_b(): assert seen\ndef test_c(): total([1], 9)\n"
    files = {CODE: NO_FLOOR.format("__import__('os')._exit(1)")}
    result = grade(GIVEN | {"partial_credit": True}, files, template=TEMPLATE | {"tests/test_given.py": tests})
    assert (result["status"], "A person decides how much" in result["message"]) == ("review", True)


def test_where_tests_cannot_be_run_alone_a_person_decides_the_share(grade, monkeypatch):
    monkeypatch.setattr("studio.checks.tests.outcomes.can_run_alone", lambda suite: False)
    result = grade(HIDDEN, SOLVED | {CODE: NO_FLOOR.format("while off > 5: pass")}, seconds=SHORT_LIMIT)
    assert (result["status"], f"limit of {SHORT_LIMIT} seconds" in result["message"]) == ("review", True)


def test_a_thread_that_outlives_the_tests_costs_nothing(grade):
    lingers = "import threading\nthreading.Thread(target=threading.Event().wait).start()\n"
    run = "python -m pytest -q --junitxml=report.xml && echo done"
    assert grade(GIVEN, SOLVED | {CODE: lingers + RIGHT}, run=run, seconds=SHORT_LIMIT)["status"] == "met"


def test_without_a_reference_every_test_counts_and_the_message_says_so(grade):
    public = HIDDEN | {"with": HIDDEN["with"] | {"staff_only": False}}
    assert grade(public, TEMPLATE, as_student=True)["status"] == "unmet"
    result = grade(public, SOLVED, as_student=True)
    assert (result["status"], "no reference" in result["message"]) == ("met", True)


def test_a_suite_that_fails_on_the_reference_scores_no_one(grade):
    result = grade(GIVEN, SOLVED, report="elsewhere.xml")
    assert (result["status"], "elsewhere.xml" in result["message"]) == ("review", True)


@pytest.mark.skipif(not shutil.which("node"), reason="it needs Node")
def test_with_node_a_test_that_ends_the_process_costs_only_itself(grade):
    tests = "".join(f"test('f of \"{n}\" (é)', () => assert.equal(f({n}), {n}));\n" for n in (1, 2))
    opening = "const test = require('node:test'), assert = require('node:assert'), f = require('../shop/f.js');\n"
    right = {"shop/f.js": "module.exports = n => n;\n"}
    options = {"template": {"shop/f.js": "", "tests/f.test.js": opening + tests}, "reference": right, "pip": None}
    options["run"] = "node --test --test-reporter=junit --test-reporter-destination=report.xml"
    wrong = {"shop/f.js": "module.exports = n => n == 1 ? process.exit(1) : n;\n"}
    result = grade(GIVEN | {"partial_credit": True}, wrong, **options)
    assert (result["status"], result["score"]) == ("unmet", 5)
