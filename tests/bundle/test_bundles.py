import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from studio.base.errors import StudioError
from studio.bundle import autograder, set_up
from studio.bundle.packing import WHEEL_NAME
from studio.run.sandbox import choose_sandbox
from tests.checks.code.helpers import CHECK, REPAIRED
from tests.drafts import write
from tests.projects import CATCH, CODE, FAULTY, GIVEN, RIGHT, SOLVED, assignment

PRIVATE = """
format: 1
id: a1-private
extends: a1
criteria:
  - id: further
    title: Further cases
    points: 4
    check: function-cases
    with:
      file: status_label.py
      function: status_label
      cases: [{args: [hush-hush], returns: mum, staff_only: true}]
"""


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "private.yaml"
    path.write_text(PRIVATE, "utf-8")
    return path


@pytest.fixture
def root(studio, private, tmp_path):
    """A scratch /autograder, with the bundle unpacked and an upload in place."""
    assert studio("bundle", "gradescope", "--rubric", private, "--output", tmp_path / "out.zip")[0] == 0
    private.unlink()
    root = tmp_path / "autograder"
    shutil.unpack_archive(tmp_path / "out.zip", root / "source")
    for folder in ("submission", "results"):
        (root / folder).mkdir()
    (root / "submission" / "check_status.py").write_text(CHECK, "utf-8")
    return root


def install(wheel, environment):
    """As pip would, but borrowing this environment's dependencies, so that no network is needed."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    shutil.unpack_archive(wheel, packages, "zip")
    (packages / "borrowed.pth").write_text(str(Path(yaml.__file__).parents[1]), "utf-8")
    return environment / "bin" / "python"


def results(root):
    return json.loads((root / "results" / "results.json").read_text("utf-8"))


def test_the_zip_has_its_two_scripts_at_the_top_and_no_solution(root):
    with zipfile.ZipFile(root.parent / "out.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
            assert archive.read(name).startswith(b"#!")
        inner = zipfile.ZipFile(io.BytesIO(archive.read(WHEEL_NAME))).namelist()
        assert not [name for name in (*inner, *archive.namelist()) if "reference/" in name or "shipped/" in name]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's container is Linux")
@pytest.mark.parametrize("backend", ["landlock", "chroot"])
def test_its_own_script_grades_an_upload_that_can_reach_neither_rubric_nor_results(root, backend, monkeypatch):
    monkeypatch.setenv("STUDIO_SANDBOX", backend)
    try:
        choose_sandbox()
    except StudioError:
        pytest.skip(f"this machine has no {backend}")
    install(root / "source" / WHEEL_NAME, root / "source" / "venv")
    shutil.copy(root / "source" / "run_autograder", root)
    reaches = [(str(root / "source/rubric/rubric.yaml"), "r"), (str(root / "results/forged"), "w")]
    prying = f"for path, mode in {reaches}:\n    try: exit(open(path, mode))\n    except OSError: pass\n"
    (root / "submission" / "status_label.py").write_text(prying + REPAIRED + "# <b>", "utf-8")

    staff_output = subprocess.check_output(["bash", root / "run_autograder"], text=True)
    outcome = results(root)
    tests = {test["extra_data"]["criterion"]: test for test in outcome["tests"]}
    assert os.listdir(root / "results") == ["results.json"]  # noqa: PTH208
    assert (outcome["extra_data"]["sandbox"], outcome["output_format"]) == (backend, "text")
    assert outcome["score"] == sum(test.get("score", 0) for test in tests.values())
    assert (tests["check-passes"]["status"], tests["further"]["status"]) == ("passed", "failed")
    assert "awaiting a person" in tests["bounded-diff"]["name"]
    assert not tests["bounded-diff"].keys() & {"status", "score"}
    assert "hush-hush" not in json.dumps(outcome)
    assert "hush-hush" in staff_output
    assert "NEEDS A PERSON, beyond the manual question: bounded-diff (" in staff_output
    assert outcome["stdout_visibility"] == "hidden"


def test_without_a_sandbox_nothing_runs_and_the_results_say_so(root, monkeypatch, capsys):
    monkeypatch.setenv("STUDIO_SANDBOX", "none-such")
    (root / "submission" / "status_label.py").write_text(f"open({str(root / 'ran')!r}, 'w')", "utf-8")
    autograder.main(root)
    assert "not your grade" in results(root)["output"]
    assert "none-such" in capsys.readouterr().out
    assert not (root / "ran").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow runs on Linux")
def test_the_workflow_carries_a_studio_that_verifies_the_repository(studio, tmp_path):
    repository = tmp_path / "repository"
    assert studio("bundle", "github", "--output", repository)[0] == 0
    steps = yaml.safe_load((repository / ".github/workflows/studio.yml").read_text("utf-8"))["jobs"]["verify"]["steps"]
    python = install(repository / steps[-2]["run"].split()[-1], tmp_path / "venv")
    (repository / "status_label.py").write_text(REPAIRED, "utf-8")
    (repository / "check_status.py").write_text(CHECK, "utf-8")
    command = [python, "-m", "studio", "verify", "--json", "--rubric", steps[-1]["env"]["RUBRIC"]]
    row = json.loads(subprocess.run(command, cwd=repository, stdout=subprocess.PIPE, check=False).stdout)
    assert [criterion["status"] for criterion in row["criteria"][:4]] == ["met"] * 4


@pytest.mark.parametrize("text", [PRIVATE, PRIVATE + "private: false\n", "format: 1\nid: other\nextends: a1\n"])
def test_the_workflow_never_carries_what_is_private(studio, private, tmp_path, text):
    private.write_text(text, "utf-8")
    status, _, error = studio("bundle", "github", "--rubric", private, "--output", tmp_path / "repository")
    assert (status, "students can read" in error) == (2, True)
    assert not (tmp_path / "repository").exists()


def test_an_edited_workflow_is_replaced_only_when_asked(studio, tmp_path):
    assert (
        studio("bundle", "github", "--output", tmp_path)[0] == studio("bundle", "github", "--output", tmp_path)[0] == 0
    )
    (tmp_path / ".github/workflows/studio.yml").write_text("name: ours", "utf-8")
    assert studio("bundle", "github", "--output", tmp_path)[0] == 2
    assert studio("bundle", "github", "--output", tmp_path, "--force")[0] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's container is Linux")
def test_a_project_is_graded_against_a_reference_that_its_code_cannot_read(studio, tmp_path, offline_pytest):
    rubric, root = assignment(tmp_path / "shop"), tmp_path / "autograder"
    assert studio("bundle", "gradescope", "--rubric", rubric, "--output", tmp_path, "--apt", "nodejs")[0] == 0
    shutil.unpack_archive(tmp_path / "autograder.zip", root / "source")
    assert "packages=(nodejs)" in (root / "source/setup.sh").read_text("utf-8")
    assert set_up.main(str(root / "source/rubric")) is None
    reference = root / "source/rubric/task-reference" / CODE
    assert reference.is_file()
    prying = f"try:\n    exit(open({str(reference)!r}))\nexcept OSError:\n    pass\n"
    write(root / "submission", SOLVED | {CODE: prying + RIGHT})
    autograder.main(root)
    assert results(root)["score"] == 30


def test_the_image_is_not_built_without_the_suites_toolchain(tmp_path):
    assert "--apt" in set_up.main(str(assignment(tmp_path, run="no-such-runner --junit", pip=None)))


def test_a_package_name_is_never_a_command(studio, tmp_path):
    status, _, error = studio("bundle", "gradescope", "--output", tmp_path, "--apt", "nodejs); touch x; (")
    assert (status, "one Ubuntu package" in error) == (2, True)


def test_the_workflow_carries_neither_the_reference_nor_a_faulty_version(studio, tmp_path):
    status, _, error = studio(
        "bundle", "github", "--rubric", assignment(tmp_path, FAULTY), "--output", tmp_path / "repo"
    )
    assert (status, "staff-only parts (faulty)" in error) == (2, True)
    assert (
        studio("bundle", "github", "--rubric", assignment(tmp_path, GIVEN, CATCH), "--output", tmp_path / "repo")[0]
        == 0
    )
    with zipfile.ZipFile(tmp_path / "repo/.github/studio" / WHEEL_NAME) as wheel:
        assert not [name for name in wheel.namelist() if RIGHT.encode() in wheel.read(name)]


def test_the_workflow_of_an_open_brief_fetches_every_commit(studio, tmp_path):
    commits = {"count": {"event": "commit"}, "at_least": 3}
    criteria = [{"id": "steps", "title": "Steps", "points": 1, "check": "history", "with": commits}]
    rubric = {
        "format": 1,
        "id": "open",
        "title": "Open",
        "task": {"directory": "d", "prompt": "p"},
        "criteria": criteria,
    }
    (tmp_path / "rubric.yaml").write_text(json.dumps(rubric), "utf-8")
    assert studio("bundle", "github", "--rubric", tmp_path / "rubric.yaml", "--output", tmp_path)[0] == 0
    steps = yaml.safe_load((tmp_path / ".github/workflows/studio.yml").read_text("utf-8"))["jobs"]["verify"]["steps"]
    assert steps[0]["with"]["fetch-depth"] == 0
