"""One student, a class, or a class in sections."""

import pytest

from tests.lms.course import opened
from tests.submission.intake.packing import under, written, zipped

WHOLE = {"fix.py": b"", "report.md": b"", "evidence/run.jsonl": b""}
LANDMARKS = ("fix.py", "report.md")
BARE = {
    "HEAD": b"ref: refs/heads/main\n",
    "config": b"",
    "objects/pack/a.pack": b"",
    "refs/heads/main": b"",
    "hooks/x": b"",
}


@pytest.mark.parametrize(
    "files",
    [
        {"work/fix.py": b"", "work/report.md": b"", "first-try/fix.py": b"", "evidence/run.jsonl": b""},
        {"src/a.js": b"", "tests/a.test.js": b"", "package.json": b"{}"},
        {"report.md": b"", "client/a.ts": b"", "client/README.md": b"", "server/a.go": b"", "server/README.md": b""},
        {"report.md": b"", "history.bundle": b"# v2 git bundle\n"},
        WHOLE | {"backup.zip": zipped(WHOLE)},
        BARE,
    ],
)
def test_a_project_or_a_repository_is_one_student(tmp_path, files):
    written(tmp_path, under("ann/", files) | {"zips/ann.zip": zipped(files)})
    for source in ("ann", "zips/ann.zip"):
        assert list(opened(tmp_path / source, landmarks=LANDMARKS)[1]) == ["ann"]


def test_a_zip_with_each_part_in_its_own_folder_is_one_student(tmp_path):
    files = {"code/fix.py": b"", "text/report.md": b"", "agent/run.jsonl": b""}
    assert opened(written(tmp_path, {"ann.zip": zipped(files)}) / "ann.zip")[1] == {"ann": files}


def test_bundles_are_submissions(tmp_path):
    written(tmp_path, dict.fromkeys(("ann.bundle", "bo.bundle"), b"# v2 git bundle\n"))
    assert (list(opened(tmp_path)[1]), list(opened(tmp_path / "bo.bundle")[1])) == (["ann", "bo"], ["bo"])


@pytest.mark.parametrize("own", [{".git/HEAD": b"", ".gitignore": b""}, {"fix.py": b""}, {"docs/plan.md": b""}])
def test_a_class_in_a_tas_own_repository_is_still_a_class(tmp_path, own):
    written(tmp_path, own | under("ann/", WHOLE) | {"bo.zip": zipped(WHOLE)})
    assert {"ann", "bo"} <= set(opened(tmp_path, landmarks=LANDMARKS)[1])


@pytest.mark.parametrize("zip_sections", [False, True])
def test_the_students_in_sections_are_the_class(tmp_path, zip_sections):
    sections = {"Lab A": {"ann.zip": zipped(WHOLE)} | under("bo/", WHOLE), "Lab B": under("cy/", WHOLE)}
    for name, files in sections.items():
        written(tmp_path, {f"{name}.zip": zipped(files)} if zip_sections else under(f"{name}/", files))
    found, files = opened(tmp_path, landmarks=LANDMARKS)
    assert {student: sorted(names) for student, names in files.items()} == dict.fromkeys(
        ("ann", "bo", "cy"), sorted(WHOLE)
    )
    assert "sections of one class" in found.notes[0]


def test_students_who_keep_two_versions_are_no_sections(tmp_path):
    versions = {"v1.zip": zipped(WHOLE), "v2.zip": zipped(WHOLE)}
    assert list(opened(written(tmp_path, under("ann/", versions) | under("bo/", versions)))[1]) == ["ann", "bo"]


def test_one_folder_of_students_among_students_is_pointed_out(tmp_path):
    found, _ = opened(
        written(tmp_path, under("ann/", WHOLE) | {"late/bo.zip": zipped(WHOLE), "late/cy.zip": zipped(WHOLE)})
    )
    assert "late holds 2 whole submissions" in found.notes[0]


def test_a_canvas_id_may_have_leading_zeros(tmp_path):
    files = {"annlee_00201_9001_a.py": b"", "bowu_202_9002_a.py": b""}
    assert list(opened(written(tmp_path / "class", files))[1]) == ["00201", "202"]
    written(tmp_path, {"roster.csv": b"ID,Name\n201,Ann Lee\n0202,Bo Wu\n"})
    entries = opened(tmp_path / "class", tmp_path / "roster.csv")[0].entries
    # Marks go by id, so a roster that is given later must not change one.
    assert [(entry.id, entry.name) for entry in entries] == [("00201", "Ann Lee"), ("202", "Bo Wu")]
