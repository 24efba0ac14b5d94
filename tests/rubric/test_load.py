import contextlib
import shutil
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.rubric import export_rubric, find_rubric, load_rubric, shipped_rubrics
from tests.drafts import write
from tests.rubric.assignments import RUBRIC, assignment

SCRIPT = "check: script-passes"
MISTAKES = [
    ("title: Double", "titel: Double", 3, "unknown key 'titel'; did you mean 'title'?"),
    ("title: Double a number\n", "", 1, "the key 'title' is missing"),
    ("title: Double a number", 'title: " "', 3, "'title' cannot be blank"),
    ("format: 1", "format: 2", 1, "needs a newer release"),
    ("id: double", "id: two words", 2, "cannot be 'two words'"),
    ("id: double", "id: 101", 2, "put it in quotes"),
    ("directory: draft", "directory: ../up", 5, "cannot be '../up'"),
    ("template: template", "template: nowhere", 6, "there is no folder"),
    ("[double.py]", "[duble.py]", 8, "did you mean 'double.py'?"),
    ("[double.py]", "double.py", 8, "must be a list"),
    ("[double.py]", "[double.py, check.py]", 8, "both a candidate"),
    ("doubling]", '"two\\nlines"]', 10, "line break"),
    ("passing_output: PASS", "passing_output: PASS: all", 11, "quote text that holds ': '"),
    ("format: 1", "format:\xa01", 2, "line 1 has a no-break space"),
    ("format: 1", "```yaml\nformat: 1", 1, "Markdown fence"),
    ("title: Double a number", "title:", 3, "'title' has no value"),
    ("  prompt:", " prompt:", 12, "check the indentation"),
    ("  prompt:", "\tprompt:", 12, "spaces, not tabs"),
    ("points: 4", "points: -4", 16, "less than the minimum"),
    ("points: 4", "points: four", 16, "must be a number"),
    ("points: 4", "points: .nan", 16, "must be a number"),
    ("points: 4", "points: true", 16, "must be a number"),
    ("points: 4", "points: 4\n    points: 5", 17, "duplicate key 'points' (first on line 16)"),
    ("    points: 4\n", "", 14, "the key 'points' is missing"),
    (SCRIPT, "check: script-pases", 17, "did you mean 'script-passes'?"),
    (SCRIPT, "check: decision-made", 17, "unknown section 'decision'"),
    (SCRIPT, "check: file-unchanged", 17, "the key 'file' is missing"),
    (SCRIPT, f"{SCRIPT}\n    optional: yes", 18, "must be true or false"),
    (SCRIPT, f"{SCRIPT}\n    requires: [cases]", 18, "unknown earlier criterion 'cases'"),
    ("[double.py]", "[]", 8, "'candidates' cannot be empty"),
    (SCRIPT, f"{SCRIPT}\n    with:\n      env:\n        007: [a]", 20, "'007' must be text"),
    (SCRIPT, f"{SCRIPT}\n    remove: true", 18, "`remove` needs `extends`"),
    (SCRIPT, f"{SCRIPT}\n    with: {{script: gone.py}}", 18, "there is no file"),
    (SCRIPT, f"{SCRIPT}\n    with: {{script: ../up.py}}", 18, "must lie in the rubric's folder"),
    (SCRIPT, f"{SCRIPT}\n    with: {{env: {{N: 4}}}}", 18, "put it in quotes"),
    (SCRIPT, f"{SCRIPT}\n    with: {{cases: [{{args: [], returns: 1}}]}}", 18, "'cases' needs the key 'function'"),
    ("id: cases", "id: passes", 18, "duplicate criterion 'passes' (first on line 14)"),
    ("function: double", "funtion: double", 24, "did you mean 'function'?"),
    ("{args: [3], returns: 6}", "{args: [3]}", 26, "exactly one of 'returns' and 'raises'"),
    ("returns: 6}", "returns: 6, raises: E}", 26, "exactly one of 'returns' and 'raises'"),
    ("args: [5]", "args: 5", 27, "must be a list"),
    ("", "deadline: {due: next Friday}", 28, "like 2026-10-09 23:59"),
    ("", "deadline: {due: 2026-13-01}", 28, "month"),
    ("", "deadline: {penalty_percent_per_day: 101}", 28, "maximum"),
    ("", "mistakes: {x: {name: X}}", 28, "the key 'correction' is missing"),
    ("", "cues: gone.yaml", 28, "there is no file"),
    ("", "cues: {section: {}}", 28, "unknown key 'section'"),
    ("", "? [a]\n: b", 28, "a key must be plain text"),
    ("", "private: &a [*a]", 28, "alias"),
    ("", f"private: {'[' * 100}{']' * 100}", 28, "nested more than"),
    ("", "---\nformat: 1", 28, "not valid YAML"),
]


@pytest.mark.parametrize(("old", "new", "line", "words"), MISTAKES, ids=[each[3] for each in MISTAKES])
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, old, new, line, words):
    path = assignment(tmp_path, old, new)
    with pytest.raises(StudioError) as caught:
        load_rubric(path)
    assert any(each.startswith(f"{path}:{line}: ") and words in each for each in str(caught.value).split("\n"))


def test_mistakes_come_together_in_the_order_of_their_lines(tmp_path):
    path = assignment(tmp_path)
    write(tmp_path, {"rubric.yaml": RUBRIC.replace("points: 6", "points: six").replace("points: 4", "points: -1")})
    with pytest.raises(StudioError, match=r"(?s):16: .*\n.*:20: "):
        load_rubric(path)


def test_the_check_must_be_python(tmp_path):
    write(tmp_path, {"template/check.sh": "exit 1\n"})
    with pytest.raises(StudioError, match=r":9: the check must be a Python script"):
        load_rubric(assignment(tmp_path, "check: check.py", "check: check.sh"))


@pytest.mark.parametrize("content", [b"", b"just words", b"- a list", b"PK\x03\x04\x00\x01\x02"])
def test_a_file_that_is_no_rubric(tmp_path, content):
    (tmp_path / "r.yaml").write_bytes(content)
    with pytest.raises(StudioError, match=r"r\.yaml:1: "):
        load_rubric(tmp_path / "r.yaml")


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(LimitError):
        load_rubric(assignment(tmp_path, new="#" * limits.RUBRIC_BYTES))
    monkeypatch.setattr(limits, "CODE_FILES", 1)
    with pytest.raises(StudioError, match=r":6: .* holds more than 1 files"):
        load_rubric(assignment(tmp_path))


@pytest.mark.parametrize(
    ("written", "value"),
    [("no", "no"), ("0123", "0123"), ("1:30", "1:30"), ("'7'", "7"), ("1e-3", 0.001), ("-.5", -0.5), ("~", None)],
)
def test_values_mean_what_they_say(tmp_path, written, value):
    rubric = load_rubric(assignment(tmp_path, "returns: 6", f"returns: {written}"))
    assert repr(rubric.criteria[1].params["cases"][0]["returns"]) == repr(value)


def test_anchors_and_merge_keys(tmp_path):
    rubric = load_rubric(
        assignment(
            tmp_path, "- {args: [3], returns: 6}", "- &c {args: [3], returns: 6}\n        - {<<: *c, name: again}"
        )
    )
    assert rubric.criteria[1].params["cases"][1] == {"args": [3], "returns": 6, "name": "again"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_rubric_as_people_save_it(tmp_path, encoding, ending):
    path = assignment(tmp_path, "a number", "a café's number")
    clean = load_rubric(path)
    path.write_bytes(path.read_text("utf-8").replace("\n", ending).encode(encoding))
    assert load_rubric(path) == clean


def test_deadlines(tmp_path):
    text = "deadline:\n  due: 2026-10-09\n  extensions: {007: 2026-10-12 09:30 -04:00, bo: 2026-10-13T01:00Z}"
    deadline = load_rubric(assignment(tmp_path, new=text)).deadline
    assert deadline.due == datetime(2026, 10, 9, 23, 59, 59)
    assert deadline.extensions == {
        "007": datetime(2026, 10, 12, 9, 30, tzinfo=timezone(timedelta(hours=-4))),
        "bo": datetime(2026, 10, 13, 1, tzinfo=timezone.utc),
    }


def test_the_digest_follows_what_can_change_a_verdict(tmp_path):
    first = load_rubric(assignment(tmp_path)).digest
    assert load_rubric(assignment(tmp_path, new="# A comment.\ndeadline: {due: 2026-10-09}")).digest == first
    assert load_rubric(assignment(tmp_path, "returns: 6", "returns: 7")).digest != first
    path = assignment(tmp_path)
    write(tmp_path, {"template/check.py": "assert False\n"})
    assert load_rubric(path).digest != first


def test_students_need_no_reference(tmp_path):
    path = assignment(tmp_path)
    shutil.rmtree(tmp_path / "reference")
    assert load_rubric(path).task.reference == {}


def test_caches_are_no_part_of_a_template(tmp_path):
    write(tmp_path, {"template/__pycache__/double.pyc": "", "template/.git/HEAD": "", "template/data/a.txt": ""})
    assert list(load_rubric(assignment(tmp_path)).task.template) == ["check.py", "data/a.txt", "double.py"]


def test_names_folders_and_paths(tmp_path):
    path = assignment(tmp_path)
    assert find_rubric(tmp_path) == find_rubric(path) == path
    for name in ("a2", "~no-such-user/rubric.yaml"):
        with pytest.raises(StudioError, match="shipped name: a1, agent-loop"):
            find_rubric(name)


@pytest.mark.parametrize("name", shipped_rubrics())
def test_an_exported_rubric_stands_alone(tmp_path, name):
    rubric = load_rubric(name)
    copy = load_rubric(export_rubric(rubric, tmp_path))
    assert (copy.criteria, copy.cues, copy.staff_files) == (rubric.criteria, rubric.cues, rubric.staff_files)
    assert (copy.task.template, copy.task.reference) == (rubric.task.template, {})


_VALUES = st.sampled_from(["", "[]", "{}", "[[]]", "[{}]", "{a: b}", "0", "true", "x", '"\\0"', "*a", "[1, null]"])


@given(st.integers(0, RUBRIC.count("\n") - 1), _VALUES | st.text(max_size=12))
def test_no_value_crashes_the_loader(tmp_path, index, value):
    lines = RUBRIC.split("\n")
    lines[index] = f"{lines[index].partition(':')[0]}: {value}"
    path = assignment(tmp_path, RUBRIC, "\n".join(lines))
    with contextlib.suppress(StudioError):
        assert load_rubric(path).criteria


@given(st.binary(max_size=60))
def test_arbitrary_bytes_are_refused_with_a_place(tmp_path, content):
    (tmp_path / "r.yaml").write_bytes(content)
    with pytest.raises(StudioError, match=r"r\.yaml:\d+: "):
        load_rubric(tmp_path / "r.yaml")


def test_a_functions_name_need_not_be_ascii(tmp_path):
    rubric = load_rubric(assignment(tmp_path, "function: double", "function: größe"))
    assert rubric.criteria[1].params["function"] == "größe"
