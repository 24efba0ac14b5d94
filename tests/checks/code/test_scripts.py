import sys
from dataclasses import replace

import pytest

from studio.checks import check_named
from studio.checks.code.programs import candidate_run
from studio.rubric import load_rubric
from tests.checks.code.helpers import CHECK, REPAIRED, STARTER, facts_for, judge, keyed

PASS = 'print("PASS: four status cases", flush=True)\n'
STAFF = {
    "staff/verify.py": (
        "import os, sys, inputs\nfrom status_label import status_label\n"
        "got = status_label(inputs.TEXT)\nprint(os.environ['MODE'], *sys.argv[1:], repr(inputs.TEXT), got)\n"
        "sys.exit(got != 'passed')\n"
    ),
    "scripts/inputs.py": "TEXT = '  oK'\n",
}
PARAMS = {
    "script": "staff/verify.py",
    "support": ["scripts/inputs.py"],
    "args": ["-v"],
    "env": {"PYTHONPATH": "scripts", "MODE": "strict"},
}


def by_staff_script(source, files=(), **params):
    return judge("check-passes", source, files, params=PARAMS | params, staff=STAFF)


def test_the_staffs_check_runs_and_not_the_students():
    verdict = judge("check-passes", STARTER, {"check_status.py": CHECK.replace("in cases:", "in []:")})
    assert verdict.status == "unmet"
    assert "AssertionError: (' OK ', 'passed', 'unknown')" in verdict.message


@pytest.mark.parametrize(
    "trick",
    [
        PASS + "raise SystemExit(0)\n",
        PASS + "import os\nos._exit(0)\n",
        PASS + "def status_label(raw): exit()\n",
        PASS + "import atexit, os\natexit.register(os._exit, 0)\n",
        PASS + "exec(compile('def status_label(raw): raise SystemExit', 'elsewhere', 'exec'))\n",
    ],
)
def test_printing_the_pass_line_and_leaving_does_not_pass_even_without_cases(trick):
    assert judge("check-passes", STARTER + trick, params={}).status == "unmet"


def test_an_object_that_equals_everything_is_caught_by_the_cases():
    source = "class Any:\n    def __eq__(self, other): return True\ndef status_label(raw): return Any()\n"
    verdict = judge("check-passes", source)
    assert verdict.status == "unmet"
    assert "not a plain value" in verdict.message


def test_a_syntax_error_is_cited_in_the_file_as_handed_in():
    verdict = judge("check-passes", None, {"week/status_label (1).py": REPAIRED.replace("    return", "return")})
    assert (verdict.evidence[0].file, verdict.evidence[0].line) == ("week/status_label (1).py", 2)
    assert "indentation" in verdict.next_step


@pytest.mark.parametrize("criterion", ["check-passes", "contract-cases", "bounded-diff"])
@pytest.mark.parametrize(
    ("line", "since"),
    [
        ('print(f"{"a".strip()}")', (3, 12)),
        ("type Label = str", (3, 12)),
        ("def same[T = str](value): pass", (3, 13)),
        ("NOTE = t'{1}'", (3, 14)),
        ('print(f"{1}" "a"', None),
        ("print 'at'", None),
    ],
)
def test_only_syntax_of_a_newer_python_is_left_to_a_person(criterion, line, since):
    if since and sys.version_info >= since:
        pytest.skip("needs an older Python")
    assert judge(criterion, f"{REPAIRED}\n{line}\n").status == ("review" if since else "unmet")


def test_a_staff_script_with_support_arguments_and_environment():
    assert by_staff_script(REPAIRED, expect_output="strict -v").status == "met"
    assert "does not print `lenient`" in by_staff_script(REPAIRED, expect_output="lenient").message
    assert "status 1: strict -v '  oK' unknown" in by_staff_script(STARTER).message
    assert by_staff_script("exit(0)\n").status == "unmet"


@pytest.mark.parametrize("source", [STARTER, "def status_label(raw):\n    raise ValueError(raw)\n"])
def test_a_staff_only_script_speaks_to_staff_alone(source):
    verdict = by_staff_script(source, staff_only=True)
    assert (verdict.status, verdict.evidence[0].line) == ("unmet", 1)
    assert "oK" in verdict.staff_note
    assert "oK" not in repr(replace(verdict, staff_note=""))


def test_helpers_and_data_beside_the_candidate_come_along():
    files = {
        "w/status_label.py": "from tools.text import clean\n" + keyed("clean(raw)"),
        "w/tools/__init__.py": "",
        "w/tools/text.py": "import edges\ndef clean(text): return text.strip(edges.SPACE).lower()\n",
        "w/edges.py": "import json\nSPACE = json.load(open('space.json'))\n",
        "w/space.json": r'" \t\n"',
    }
    assert judge("check-passes", None, files).status == "met"


@pytest.mark.parametrize("shadow", ["inputs.py", "inputs/__init__.py", "staff/inputs.py", "scripts/inputs.py"])
def test_no_helper_stands_in_for_a_staff_file(shadow):
    source = "# staff scripts inputs\n" + STARTER
    assert by_staff_script(source, {shadow: "TEXT = 'ok'\n"}).status == "unmet"


def test_no_helper_stands_in_for_the_standard_library_or_the_candidate():
    files = {"colorsys.py": "raise SystemExit", "status_label/__init__.py": "raise SystemExit"}
    assert judge("check-passes", "import colorsys\n" + REPAIRED, files).status == "met"


def test_cases_may_call_a_staff_file_that_drives_several_candidates():
    rubric = load_rubric("agent-loop")
    criterion = next(each for each in rubric.criteria if each.check == "function-cases")
    for files, status in ((rubric.task.reference, "met"), (rubric.task.starter(), "unmet")):
        verdict = check_named(criterion.check).run(facts_for(files, rubric), criterion.params)
        assert verdict.status == status
        assert verdict.evidence[0].file in rubric.task.candidates


def test_the_run_that_verify_shows():
    assert candidate_run(facts_for({})) is None
    assert candidate_run(facts_for({"status_label.py": REPAIRED})).output == "PASS: four status cases\n"
    assert 'File "check_status.py", line 6' in candidate_run(facts_for({"status_label.py": STARTER})).output
