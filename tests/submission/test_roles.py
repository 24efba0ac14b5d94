"""Which copy of the code is the student's, and where code that seems to be missing may be."""

import pytest

from studio.model.submission import Submission
from studio.rubric import load_rubric
from studio.submission.roles import Roles
from tests.drafts import write
from tests.trace.sessions import CHECK, REPAIRED, STARTER, rubric

TEMPLATE = {"lab/split.py": "a = 1\n", "lab/money.py": "b = 1\n", "tests/test_a.py": "c = 1\n", "setup.cfg": "[a]\n"}
WORK = TEMPLATE | {"lab/split.py": "a = 2\n"}
RUBRIC = """format: 1
id: p
title: P
task: {directory: p, prompt: Mend it., template: draft, source: ["lab/**"], tests: ["tests/**"]}
criteria: [{id: keys, title: K, points: 1, check: no-keys}]
"""


def roles_of(assignment, files):
    return Roles(assignment, Submission({name: text.encode() for name, text in sorted(files.items())}))


def under(folder, files):
    return {f"{folder}{name}": text for name, text in files.items()}


@pytest.fixture
def project(tmp_path):
    return load_rubric(write(tmp_path, under("draft/", TEMPLATE) | {"rubric.yaml": RUBRIC}) / "rubric.yaml")


@pytest.mark.parametrize(("work", "starter"), [("", "week01-studio/"), ("mine/", ""), ("done.zip/", ""), ("b/", "a/")])
def test_work_beats_an_untouched_starter(project, work, starter):
    mended, given = ({"status_label.py": text, "check_status.py": CHECK} for text in (REPAIRED, STARTER))
    file = roles_of(rubric(), under(work, mended) | under(starter, given)).code["status_label.py"]
    assert (file.path, file.rivals) == (f"{work}status_label.py", ())
    found = roles_of(project, under(work, WORK) | under(starter, TEMPLATE)).project
    assert (found.root, found.rivals) == (work.rstrip("/"), ())


def test_a_renamed_repair_beside_the_starter_is_its_rival():
    files = {"status_label.py": STARTER, "mended.py": REPAIRED, "check_status.py": CHECK}
    assert roles_of(rubric(), files).code["status_label.py"].rivals == ("mended.py",)


def test_helpers_are_followed_through_relative_imports():
    files = {"status_label.py": "from lab import *\n", "lab/__init__.py": "from .rules import *\n", "lab/rules.py": "a"}
    assert set(roles_of(rubric(), files | {"lab/unused.py": "b"}).helpers()) == {"lab/__init__.py", "lab/rules.py"}


@pytest.mark.parametrize(
    ("files", "doubted"),
    [
        (WORK, []),
        ({name: text for name, text in WORK.items() if name != "lab/money.py"}, []),
        ({"lab/split.py": "a = 2\n"}, ["lab/split.py"]),
        ({"split.py": "a = 2\n", "setup.cfg": "[a]\n"}, ["split.py"]),
    ],
    ids=["whole", "one file deleted", "only what changed", "folders lost"],
)
def test_a_project_that_came_in_pieces_is_doubted(project, files, doubted):
    assert [each.name for each in roles_of(project, files).unread_code] == doubted
