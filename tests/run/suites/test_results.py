from xml.sax.saxutils import quoteattr

from hypothesis import given
from hypothesis import strategies as st

from studio.run.suites.commands import programs, pytest_arguments, windows_programs
from studio.run.suites.results import read_tests

PIECES = [
    "<testsuite>",
    "</testsuite>",
    "<testcase name='a'>",
    "</testcase>",
    "<failure/>",
    "&#27;",
    "&a;",
    "\0",
    "<?xml ",
]


def outcomes(*reports, folder=""):
    return {name: test.outcome for name, test in read_tests([each.encode() for each in reports], folder).items()}


def test_each_outcome_is_read_and_namesakes_stay_apart():
    cases = {"": "", "b": "<failure/>", "c": "<error/>", "d": "<skipped/>"}
    report = "".join(
        f"<testcase classname='K' name='{name or 'b'}'>{inner}</testcase>" for name, inner in cases.items()
    )
    assert outcomes(f"<testsuite>{report}</testsuite>") == {
        "K::b": "passed",
        "K::b #2": "failed",
        "K::c": "failed",
        "K::d": "skipped",
    }


def test_names_do_not_depend_on_where_the_run_took_place():
    report = "<testsuites><testsuite name='/x/p/a.js'><testcase classname='test' name='n'/></testsuite></testsuites>"
    assert outcomes(report, folder="/x/p") == {"a.js::n": "passed"}


def test_colours_in_a_message_do_not_spoil_the_report():
    report = b"<testsuite><testcase name='n'><failure message='\x1b[31mred&#27;&#10;next'/></testcase></testsuite>"
    assert read_tests([report])["n"].message == "red\nnext"


def test_a_report_that_is_cut_or_declares_entities_holds_no_test():
    assert outcomes("<testsuite><testcase name='n'/>") == {}
    assert outcomes("<!DOCTYPE a [<!ENTITY a 'b'>]><testsuite><testcase name='&a;'/></testsuite>") == {}
    assert (
        outcomes("<!-- <testsuite --><!DOCTYPE a [<!ENTITY a 'b'>]><testsuite><testcase name='&a;'/></testsuite>") == {}
    )


@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=4)))
def test_no_report_crashes_the_reader(pieces):
    assert len(read_tests([b"".join(pieces)])) <= pieces.count(b"<testcase name='a'>")


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_any_name_comes_back(name):
    assert outcomes(f"<testsuite><testcase name={quoteattr(name)}/></testsuite>") == {name: "passed"}


def test_the_programs_of_a_command_are_found():
    assert programs("cd app && A=1 javac -d out $(find src -name '*.java') 2>&1 | tee log; ./own.sh") == [
        "javac",
        "find",
        "tee",
    ]


def test_on_windows_only_a_toolchain_can_be_missing():
    command = r"MKDIR out && scripts\prepare && gradlew test && gradlew.bat check && node --test"
    assert windows_programs(command, ["gradlew.bat", "node.js"]) == ["node"]


def test_only_a_plain_pytest_command_runs_warm():
    assert pytest_arguments("python -m pytest -k 'a b'") == ["-k", "a b"]
    assert pytest_arguments("python -m pytest tests/*.py") is pytest_arguments("make && python -m pytest") is None
