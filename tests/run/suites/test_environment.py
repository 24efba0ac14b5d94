import json
import sys
from dataclasses import replace

import pytest

from studio.model.rubric import Suite
from studio.run.suites.environment import Environment
from tests.drafts import write
from tests.projects import CODE, GIVEN, SOLVED, assignment

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are a Unix shell's")
SETUP = "mkdir lib && cp manifest lib/installed"
PASS = "echo '<testsuite><testcase name=\"n\"/></testsuite>' > report.xml"


def test_it_is_built_once_and_again_when_an_input_changes(capsys):
    suite, template = Suite("unit", "true", "report.xml", setup=SETUP), {"manifest": b"1"}
    inputs = [(suite, template), (replace(suite, seconds=5), template), (suite, {"manifest": b"2"})]
    built = []
    for environment in (Environment(*each) for each in [*inputs, (replace(suite, setup=f"{SETUP};"), template)]):
        environment.build()
        built.append(SETUP in capsys.readouterr().err)
    assert built == [True, False, True, True]


def test_what_the_staff_installed_is_there_and_no_student_can_change_it(studio, tmp_path):
    run = f"(echo spoiled > lib/installed); grep -q staff lib/installed && {PASS}"
    template = {CODE: "", "manifest": "staff"}
    rubric = assignment(tmp_path / "staff", GIVEN, template=template, source="**", pip=None, setup=SETUP, run=run)
    write(tmp_path / "class/ann", {CODE: "", "manifest": "mine", "lib/installed": "mine"})
    status, _, error = studio("grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out")
    if "no sandbox works" in error:
        pytest.skip("this machine has no sandbox for suites")
    assert json.loads((tmp_path / "out/grades.json").read_bytes())["submissions"][0]["score"] == 10, (status, error)


@pytest.mark.parametrize(
    ("suite", "words"),
    [
        ({"run": "no-such-runner --junit"}, "needs `no-such-runner`"),
        ({"run": PASS, "setup": "echo no route; false"}, "failed:\n  no route"),
    ],
)
def test_a_suite_that_cannot_be_set_up_stops_grade_and_doctor_reports_it(studio, tmp_path, suite, words):
    rubric = assignment(tmp_path / "staff", pip=None, **suite)
    write(tmp_path / "class/ann", SOLVED)
    status, _, error = studio(
        "grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out", "--unconfined"
    )
    assert (status, words in error, (tmp_path / "out/grades.json").exists()) == (2, True, False)
    for options in ((), ("--rubric", rubric)):
        assert " ".join(words.split()) in " ".join(studio("doctor", *options)[1].split())
    studio("rubric", "check", assignment(tmp_path / "staff", GIVEN, pip=None, run=PASS))
    assert "could not be set up" not in studio("doctor")[1]
