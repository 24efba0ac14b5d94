import json
import shlex
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def follow(studio, name, *options):
    """Runs each command that `new` prints, and gives each sample's score and pending points."""
    status, out, _ = studio("new", name, *options)
    commands = [shlex.split(line.partition(" studio ")[2]) for line in out.split("\n") if " studio " in line]
    assert (status, [command[0] for command in commands]) == (0, ["rubric", "init", "grade"])
    results = [studio(*command) for command in commands]
    assert [result[0] for result in results] == [0, 0, 0]
    assert "warning" not in results[0][1]
    grades = json.loads(Path(commands[2][-1], "grades.json").read_text("utf-8"))
    assert grades["rubric"] == Path(name).name
    assert not any(row["flags"] for row in grades["submissions"])
    return [(row["score"], row["pending"]) for row in grades["submissions"]]


@pytest.mark.parametrize("name", ["lab2", "101", "my course/true"])
def test_each_command_that_it_prints_works(studio, name):
    assert follow(studio, name) == [(90, 10)]


def test_the_project_example_is_proved_and_graded(studio, confined_pytest):
    assert follow(studio, "lab2", "--kind", "project") == [(90, 10), (50, 10)]


def test_the_open_example_is_proved_and_graded(studio):
    assert follow(studio, "lab2", "--kind", "open") == [(50, 50), (10, 50)]


def test_an_unknown_kind_is_refused_with_the_choices(studio):
    status, _, error = studio("new", "lab2", "--kind", "essay")
    assert (status, list(Path().iterdir())) == (2, [])
    assert "'project'" in error


def test_the_rubric_and_the_template_are_all_that_a_student_needs(studio):
    studio("new", "lab2")
    shutil.copytree("lab2/template", "handout/template")
    shutil.copy("lab2/rubric.yaml", "handout")
    assert studio("init", "--assignment", "handout")[0] == 0
    shutil.copytree("lab2/sample-submissions/sam-example", "lab2-draft", dirs_exist_ok=True)
    assert studio("verify")[0] == 0


@pytest.mark.parametrize("mine", ["lab2", "lab2/rubric.yaml", "lab2/template", "lab2/template/notes.md"])
def test_it_writes_nothing_when_a_file_is_in_the_way(studio, mine):
    Path(mine).parent.mkdir(parents=True, exist_ok=True)
    Path(mine).write_bytes(b"mine")
    status, _, err = studio("new", "lab2")
    assert status == 2
    assert f"{Path(mine)} already exists" in err
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == {Path(mine): b"mine"}


@pytest.mark.parametrize(("name", "words"), [("two words", "cannot name"), ('a"b', "cannot name"), ("a1", "extends")])
def test_names_that_would_not_work_are_refused(studio, name, words):
    status, _, err = studio("new", name)
    assert (status, list(Path().iterdir())) == (2, [])
    assert words in err
