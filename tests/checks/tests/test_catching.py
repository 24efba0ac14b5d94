import hashlib
import json
import shutil

import pytest

from tests.projects import (
    BUGGY,
    CATCH,
    CATCHES,
    CODE,
    FAULTY,
    NEW_TEST,
    RIGHT,
    SHORT_LIMIT,
    SOLVED,
    TEMPLATE,
    asserting,
)


def test_a_test_that_catches_the_bug_is_met_whatever_the_students_code(grade):
    result = grade(CATCH, SOLVED | {CODE: BUGGY})
    assert (result["status"], result["evidence"]) == (
        "met",
        [{"file": NEW_TEST, "line": 3, "quote": "def test_voucher():"}],
    )


def test_it_may_be_added_to_a_given_file(grade):
    given = "tests/test_given.py"
    assert grade(CATCH, TEMPLATE | {given: TEMPLATE[given] + CATCHES})["status"] == "met"


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (None, "No test was added"),
        (asserting(test_plain="total([4]) == 4"), "pass on the starter"),
        (asserting(test_never="False"), "does not pass on the staff's solution either"),
        (asserting(not_a_test="False"), "No new test ran"),
    ],
)
def test_a_test_that_catches_nothing_says_why(grade, test, words):
    result = grade(CATCH, SOLVED | {NEW_TEST: test})
    assert (result["status"], words in result["message"]) == ("unmet", True)


def test_what_a_given_test_catches_is_not_the_students_doing(grade):
    template = TEMPLATE | {"tests/test_bug.py": CATCHES}
    files = template | {NEW_TEST: asserting(test_plain="total([4]) == 4")}
    assert grade(CATCH, files, template=template)["status"] == "unmet"


def test_a_test_cannot_carry_the_reference_out(grade):
    test = "import pytest\n@pytest.mark.parametrize('text', [open('shop/price.py').read()])\ndef test_it(text):\n"
    for ending in ("    assert not text\n", "    assert 'max' in text\n"):
        result = grade(CATCH, SOLVED | {NEW_TEST: test + ending})
        assert "sum(prices) - off, 0" not in json.dumps(result | {"staff_note": ""})


HASH = hashlib.sha256(RIGHT.encode()).hexdigest()


@pytest.mark.parametrize(
    ("criterion", "claim"),
    [
        (CATCH, "'[1:]' not in open('shop/price.py').read()"),
        (CATCH, "'max(' in inspect.getsource(total)"),
        (FAULTY, f"hashlib.sha256(open('shop/price.py', 'rb').read()).hexdigest() == '{HASH}'"),
    ],
)
def test_a_test_that_only_reads_the_code_is_left_to_a_person(grade, criterion, claim):
    result = grade(criterion, SOLVED | {NEW_TEST: "import hashlib, inspect\n" + asserting(test_text=claim)})
    assert (result["status"], "by its text" in result["message"]) == ("review", True)


def test_a_test_that_hangs_does_not_hide_one_that_catches(grade):
    hangs = "\ndef test_hangs():\n    while True: pass\n"
    assert grade(CATCH, SOLVED | {NEW_TEST: CATCHES + hangs}, seconds=SHORT_LIMIT)["status"] == "met"


def test_faulty_versions_earn_the_share_that_is_caught(grade):
    result = grade(FAULTY, SOLVED)
    assert (result["status"], result["score"], result["message"]) == (
        "unmet",
        5,
        "Your tests catch 1 of 2 faulty versions.",
    )
    assert [(each["claim"]["quote"], each["status"]) for each in result["findings"]] == [
        ("no-floor", "unmet"),
        ("adds", "met"),
    ]
    thorough = asserting(test_voucher="total([5, 5], 1) == 9", test_floor="total([1], 5) == 0")
    assert grade(FAULTY, SOLVED | {NEW_TEST: thorough})["status"] == "met"
    assert grade(FAULTY, SOLVED | {NEW_TEST: asserting(test_never="False")})["score"] == 0


def test_staff_only_faulty_versions_are_not_named(grade):
    result = grade(FAULTY | {"with": FAULTY["with"] | {"staff_only": True}}, SOLVED)
    assert "no-floor" in result.pop("staff_note")
    assert "no-floor" not in json.dumps(result)


def test_without_a_reference_the_students_own_code_stands_in_and_nothing_is_promised(grade):
    result = grade(CATCH, SOLVED, as_student=True)
    assert (result["status"], "passes on your own code" in result["message"]) == ("review", True)


OWN_HELPER = {CODE: SOLVED[CODE] + "\ndef floor(n):\n    return max(n, 0)\n"}
OF_HELPER = "from shop.price import floor\n\ndef test_floor():\n    assert floor(-1) == 0\n"


def test_a_test_may_use_the_students_files_outside_the_tests(grade):
    fixture = "import pytest\n@pytest.fixture\ndef due():\n    return int(open('samples/due.txt').read())\n"
    test = "from shop.price import total\ndef test_due(due):\n    assert total([5, 5], 1) == due\n"
    files = SOLVED | {NEW_TEST: test, "conftest.py": fixture, "samples/due.txt": "9"}
    assert grade(CATCH, files)["status"] == "met"


def test_a_test_may_use_the_students_copy_of_a_given_file(grade):
    test = asserting(test_due="total([5, 5], 1) == int(open('due.txt').read())")
    files = SOLVED | {NEW_TEST: test, "due.txt": "9"}
    assert grade(CATCH, files, template=TEMPLATE | {"due.txt": ""})["status"] == "met"


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("import absent\n" + asserting(test_it="absent.near(total([5, 5], 1), 9)"), "needs a package"),
        (asserting() + "assert total([5, 5], 1) == 9\n", "not reported as a test"),
    ],
)
def test_a_test_that_was_not_put_to_both_versions_is_left_to_a_person(grade, test, words):
    result = grade(CATCH, SOLVED | {NEW_TEST: test})
    assert (result["status"], words in result["message"]) == ("review", True)


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize(("listed", "status"), [({"absent-library": "1"}, "review"), ({}, "unmet")])
def test_a_test_that_needs_the_students_own_npm_package_is_left_to_a_person(grade, listed, status):
    template = {"shop/total.js": "", "package.json": "{}", "tests/a.test.js": "require('node:test')('a', () => {})"}
    files = {"tests/b.test.js": "require('absent-library')", "package.json": json.dumps({"devDependencies": listed})}
    run = "node --test --test-reporter=junit --test-reporter-destination=report.xml"
    result = grade(CATCH, template | files, template=template, reference={"shop/total.js": ";"}, pip=None, run=run)
    assert (result["status"], "needs a package" in result["message"]) == (status, status == "review")


def test_a_test_outside_the_tests_does_not_count(grade):
    files = SOLVED | {NEW_TEST: asserting(test_never="False"), "test_astray.py": CATCHES, "notes.txt": "Mine."}
    assert grade(CATCH, files)["status"] == "unmet"


def test_a_file_that_needs_the_students_own_helper_does_not_hide_another_that_catches(grade):
    assert grade(CATCH, SOLVED | OWN_HELPER | {"tests/test_helper.py": OF_HELPER})["status"] == "met"


@pytest.mark.parametrize(("criterion", "score"), [(CATCH, 10), (FAULTY, 5)])
def test_a_test_of_the_students_own_helper_does_not_hide_its_neighbour(grade, criterion, score):
    assert grade(criterion, SOLVED | OWN_HELPER | {NEW_TEST: OF_HELPER + CATCHES})["score"] == score


@pytest.mark.parametrize(("beside", "wanted"), [("", "unmet"), (asserting(test_plain="total([4]) == 4"), "review")])
def test_tests_that_load_only_with_the_students_own_code(grade, beside, wanted):
    result = grade(CATCH, SOLVED | OWN_HELPER | {NEW_TEST: OF_HELPER + beside})
    assert (result["status"], "cannot be loaded with the staff's solution" in result["message"]) == (wanted, True)


def test_a_skipped_test_is_not_said_to_pass(grade):
    skipped = "import pytest\npytestmark = pytest.mark.skip\n" + CATCHES
    assert "a skipped test catches nothing" in grade(CATCH, SOLVED | {NEW_TEST: skipped})["message"]


def test_a_runner_may_leave_a_file_that_does_not_load_out_of_its_report(grade):
    """As Jest does."""
    hook = "def pytest_ignore_collect(collection_path):\n"
    hook += "    return collection_path.name == 'test_new.py' and 'floor' not in open('shop/price.py').read()\n"
    files, reference = SOLVED | {NEW_TEST: OF_HELPER}, OWN_HELPER | {NEW_TEST: OF_HELPER}
    result = grade(CATCH, files, template=TEMPLATE | {"conftest.py": hook}, reference=reference)
    assert result["status"] == "met"
