"""No verdict depends on which other criteria the rubric has, or on their order."""

from dataclasses import replace
from functools import cache

from hypothesis import example, given, settings
from hypothesis import strategies as st

from studio.grading.engine import assess
from studio.model.submission import Part, Submission
from studio.run.sandbox import own_code_sandbox
from studio.submission.intake import read_submission
from tests.checks.code.helpers import a1, keyed
from tests.samples import SAMPLES

# Right only where an earlier run has left its file, and right only where none has.
LEAVES_A_FILE = "import os\nagain = os.path.exists('left')\nopen('left', 'w').close()\n"
PROGRAMS = {
    "needs a leftover": LEAVES_A_FILE + keyed("(raw.strip() if again else raw).lower()"),
    "spoiled by a leftover": LEAVES_A_FILE + keyed("(raw if again else raw.strip()).lower()"),
}
STUDENTS = [*PROGRAMS, "ada-example", "cleo-mockup", "eli-fictional", "ivo-standin", "kit-nobody"]
IDS = [criterion.id for criterion in a1().criteria]


@cache
def submission(student):
    if student in PROGRAMS:
        return Submission(dict(a1().task.template) | {"status_label.py": PROGRAMS[student].encode()})
    return read_submission([Part("", SAMPLES / "a1" / student)])


@cache
def results(student, ids):
    by_id = {criterion.id: replace(criterion, requires=()) for criterion in a1().criteria}
    with own_code_sandbox() as sandbox:
        assessment = assess(replace(a1(), criteria=tuple(map(by_id.get, ids))), submission(student), sandbox)
    assert "grader-error" not in [flag["id"] for flag in assessment["flags"]]
    return {result["id"]: result for result in assessment["criteria"]}


@settings(max_examples=25)
@given(st.sampled_from(STUDENTS), st.lists(st.sampled_from(IDS), min_size=1, unique=True))
@example("needs a leftover", ["check-passes"])
@example("needs a leftover", ["contract-cases"])
@example("spoiled by a leftover", ["contract-cases", "check-passes"])
def test_any_choice_of_criteria_gets_the_same_results(student, ids):
    whole = results(student, tuple(IDS))
    assert results(student, tuple(ids)) == {name: whole[name] for name in ids}
