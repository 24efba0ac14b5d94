from dataclasses import replace

import pytest

from studio.base import limits
from studio.checks.code.cases import function_cases
from studio.run.sandbox import UNCONFINED, Sandbox, SandboxFault
from studio.run.sandbox.unconfined import Unconfined
from tests.checks.code.helpers import REPAIRED, STARTER, a1, facts_for, judge, keyed


def on_cases(source, *cases, **options):
    return judge(
        "contract-cases", source, params={"file": "status_label.py", "function": "f", "cases": cases}, **options
    )


class Recording(Unconfined):
    def __init__(self):
        self.jobs = []

    def execute(self, job):
        self.jobs.append(repr(job))
        return super().execute(job)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_source_runs_however_it_was_saved(encoding):
    source = "# Zoë’s\r\ndef f():\r\n    return 'é'\r\n".encode(encoding)
    assert on_cases(source, {"args": [], "returns": "é"}).status == "met"


def test_a_wrong_answer_is_named_and_earns_its_share():
    verdict = judge("contract-cases", keyed(r'raw.strip(" \t\n").lower()'))
    assert (verdict.status, verdict.fraction) == ("unmet", pytest.approx(16 / 18))
    assert r"status_label('ok\r\n') should return 'passed', but returned 'unknown'" in verdict.message
    assert (verdict.evidence[0].file, verdict.evidence[0].line) == ("status_label.py", 1)


@pytest.mark.parametrize(
    ("value", "expected", "status"),
    [
        ("True", 1, "unmet"),
        ("[0]", [False], "unmet"),
        ("'1'", 1, "unmet"),
        ("b'a'", "a", "unmet"),
        ("{'a': 1, 'b': 2}", {"a": 1}, "unmet"),
        ("type('Any', (str,), {'__eq__': lambda *_: True})()", "a", "unmet"),
        ("(2.0, None)", [2, None], "met"),
    ],
)
def test_values_are_compared_as_json(value, expected, status):
    assert on_cases(f"def f(): return {value}", {"args": [], "returns": expected}).status == status


def test_keywords_and_exceptions():
    source = "def f(a, *, key):\n    return {'x': a}[key]\n"
    right = [
        {"args": [1], "kwargs": {"key": "x"}, "returns": 1},
        {"args": [1], "kwargs": {"key": "y"}, "raises": "LookupError"},
    ]
    assert on_cases(source, *right).status == "met"
    verdict = on_cases(source, right[1] | {"raises": "ValueError"})
    assert (verdict.status, verdict.evidence[0].line) == ("unmet", 2)


def test_an_error_at_import_is_not_the_error_that_a_case_expects():
    assert on_cases("raise ValueError", {"args": [], "raises": "ValueError"}).status == "unmet"


def test_a_case_that_loops_fails_by_name(monkeypatch):
    monkeypatch.setattr(limits, "CODE_CPU_SECONDS", 0.3)
    cases = [{"name": f"case {n}", "args": [n], "returns": n} for n in range(4)]
    verdict = on_cases("def f(n):\n    while n == 1: pass\n    return n\n", *cases)
    assert (verdict.status, verdict.fraction) == ("unmet", 0.75)
    assert "case 1: f(1) should return 1, but ran past" in verdict.message


@pytest.mark.parametrize(
    "reaction", ["return text", "raise ValueError(text)", "print(text); exit(text)", "bytearray(9 << 40)"]
)
def test_nothing_of_a_staff_only_case_reaches_the_student(reaction):
    source = f"def f(text):\n    if text == 'open': return 1\n    {reaction}\n"
    cases = [{"name": "sly", "args": ["hush"], "returns": "mum", "staff_only": True}, {"args": ["open"], "returns": 1}]
    backend = Recording()
    verdict = on_cases(source, *cases, sandbox=Sandbox(UNCONFINED, backend))
    assert "sly: f('hush') should return 'mum'" in verdict.staff_note
    assert (verdict.status, verdict.fraction, verdict.next_step, verdict.evidence[0].line) == ("unmet", 0.5, "", 1)
    assert verdict.message == "1 of 2 cases failed. Staff-only cases, which are not shown, account for 1."
    assert "hush" not in repr(replace(verdict, staff_note=""))
    assert not any("mum" in job or ("hush" in job and '"open"' in job) for job in backend.jobs)


def test_a_file_left_by_the_cases_does_not_pass_the_check():
    source = "import os\nwas_here = os.path.exists('left')\nopen('left', 'w').close()\n"
    source += keyed("(raw.strip() if was_here or not os.path.exists('check_status.py') else raw).lower()")
    assert judge("check-passes", source).status == "unmet"


def test_a_move_that_an_old_landlock_refuses_goes_to_a_person():
    verdict = judge("contract-cases", "raise OSError(18, 'Invalid cross-device link')\n" + REPAIRED)
    assert verdict.status == "review"


def test_code_that_cannot_be_imported_twice_in_one_folder_is_still_right():
    source = "import os\nos.mkdir('cache')\n" + REPAIRED
    assert judge("check-passes", source).status == "met"


def test_a_part_of_python_that_the_sandbox_lacks_goes_to_a_person():
    verdict = judge("contract-cases", "import msvcrt, termios\n" + REPAIRED)
    assert (verdict.status, verdict.repeatable) == ("review", False)
    verdict = judge("contract-cases", "import numpy\n" + REPAIRED)
    assert (verdict.status, verdict.evidence[0].quote) == ("unmet", "import numpy")


def test_a_fault_of_the_sandbox_is_no_verdict():
    class Broken:
        def execute(self, job):
            raise SandboxFault("gone")

    with pytest.raises(SandboxFault):
        judge("contract-cases", REPAIRED, sandbox=Sandbox("broken", Broken()))


@pytest.mark.parametrize(("other", "status"), [(keyed("raw.lower().strip()"), "met"), (keyed("raw.strip()"), "review")])
def test_rival_copies_matter_only_when_they_disagree(other, status):
    verdict = judge("contract-cases", None, {"a/status_label.py": REPAIRED, "b/status_label.py": other})
    assert verdict.status == status
    assert ("a/status_label.py, b/status_label.py" in verdict.message) == (status == "review")


def test_missing_and_oversized_code():
    assert "status_label.py is missing" in judge("contract-cases").message
    assert "over the limit" in judge("contract-cases", STARTER + "#" * limits.SOURCE_BYTES).message


@pytest.mark.parametrize("statement", ["from .rules import tidy", "from . import rules; tidy = rules.tidy"])
def test_a_module_of_the_students_is_found_by_a_relative_import(statement):
    task = replace(a1().task, candidates=("app/label.py",), check="", template={"app/label.py": b""})
    files = {"app/label.py": f"{statement}\nf = lambda raw: tidy(raw)\n", "app/rules.py": "tidy = str.strip\n"}
    cases = [{"args": [" a "], "returns": "a"}]
    verdict = function_cases(facts_for(files, replace(a1(), task=task)), file="app/label.py", function="f", cases=cases)
    assert verdict.status == "met"
