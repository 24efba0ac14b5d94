import pytest

from studio.cli.main import run
from studio.rubric import load_rubric, shipped_rubrics
from tests.drafts import rows
from tests.needs import has
from tests.samples import A1, CLASSES, SAMPLES

STUDENTS = [(rubric, student) for rubric, truths in CLASSES.items() for student in truths]
_GRADED = {}


@pytest.fixture
def row(request, tmp_path, rubric, student):
    """Each class is graded once."""
    if rubric not in _GRADED:
        options = ["--rubric", rubric, "--out", str(tmp_path), "--jobs", "1"]
        if load_rubric(rubric).suites:
            request.getfixturevalue("confined_pytest" if has("Linux") else "offline_pytest")
            options += [] if has("Linux") else ["--unconfined"]
        assert run(["grade", str(SAMPLES / rubric), *options]) == 0
        _GRADED[rubric] = rows(tmp_path)
    assert list(_GRADED[rubric]) == list(CLASSES[rubric])
    return _GRADED[rubric][student]


def test_every_shipped_rubric_has_a_class_and_every_student_is_described():
    assert sorted(CLASSES) == shipped_rubrics()
    readme = (SAMPLES / "README.md").read_text("utf-8")
    assert [student for _, student in STUDENTS if f"`{student}`" not in readme] == []


@pytest.mark.parametrize(("rubric", "student"), STUDENTS)
def test_verdicts_flags_and_mistakes(row, rubric, student):
    truth = CLASSES[rubric][student]
    criteria = row["criteria"]
    assert {*truth.unmet.split(), *truth.review.split()} <= {each["id"] for each in criteria}
    assert {each["id"]: each["message"] for each in criteria if each["status"] not in truth.allowed(each["id"])} == {}
    assert {mistake for each in criteria for mistake in each["mistakes"]} == set(truth.mistakes.split())
    assert [flag["id"] for flag in row["flags"]] == truth.flags.split()
    full = sum(each["max_score"] for each in criteria if each["status"] == "met")
    assert row["score"] == full + sum(truth.partial.values())


def test_the_class_shows_every_common_mistake():
    assert {mistake for truth in A1.values() for mistake in truth.mistakes.split()} == set(load_rubric("a1").mistakes)


@pytest.mark.parametrize(("rubric", "student"), STUDENTS)
def test_quoted_lines_exist(row, rubric, student):
    quotes = [quote for each in row["criteria"] for quote in each["evidence"] if quote["line"]]
    assert quotes
    for quote in quotes:
        assert quote["line"] <= (SAMPLES / rubric / student / quote["file"]).read_bytes().count(b"\n")


def test_every_log_says_that_it_is_synthetic():
    logs = [path for path in SAMPLES.rglob("*") if path.suffix in (".jsonl", ".txt")]
    assert logs
    assert [path for path in logs if "Synthetic" not in path.read_text("utf-8")[:200]] == []
