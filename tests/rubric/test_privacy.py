"""A private rubric's cases reach the staff, and nothing that goes to a student."""

import zipfile

import pytest

from tests.drafts import write
from tests.rubric.assignments import assignment, private

SECRETS = ("7654321", "15308642", "hidden-case-name", "8765432", "9876543")
PRIVATE = """\
criteria:
  - id: cases
    partial_credit: true
    with:
      cases: [{name: hidden-case-name, args: [7654321], returns: 15308642}]
  - id: script
    title: A further script passes
    points: 5
    check: script-passes
    with: {script: extra.py, env: {NUMBER: "9876543"}}
"""
EXTRA = """\
import os
from double import double

for n in (8765432, int(os.environ["NUMBER"])):
    assert double(n) == 2 * n, n
"""
# Each is right on the check's input, and gives away the others in its own manner.
TELLERS = {
    "prints": "print(n); print(n, file=sys.stderr); return n",
    "returns": "return f'I got {n}'",
    "raises": "raise ValueError(n)",
    "names-its-error": "raise type(f'Error{n}', (Exception,), {})()",
    "exits": "sys.exit(f'I got {n}')",
    "remembers": "SEEN.append(n); return SEEN",
    "keeps-a-file": "open('seen', 'a').write(f'{n} '); return open('seen').read()",
}


@pytest.fixture
def out(tmp_path, studio):
    assignment(tmp_path)
    write(tmp_path, {"staff/extra.py": EXTRA})
    for name, body in TELLERS.items():
        code = f"import sys\nSEEN = []\ndef double(n):\n    if n == 2:\n        return 4\n    {body}\n"
        write(tmp_path, {f"class/{name}/double.py": code})
    rubric, out = private(tmp_path, PRIVATE), tmp_path / "out"
    assert studio("grade", tmp_path / "class", "--rubric", rubric, "--out", out, "--jobs", 1)[0] == 0
    return out


def test_feedback_counts_the_staff_only_cases_and_shows_none(out):
    pages = [path.read_text("utf-8") for path in (out / "feedback").iterdir()]
    assert len(pages) == len(TELLERS)
    for page in pages:
        assert "double(3) should return 6" in page
        assert "Staff-only cases, which are not shown, account for 1" in page
        assert "A staff-only script does not pass" in page
        assert [secret for secret in SECRETS if secret in page] == []


def test_the_staff_can_see_what_failed(out):
    for path in (out / "results").glob("*.json"):
        assert "double(7654321) should return 15308642" in path.read_text("utf-8")
    assert len(list((out / "results").glob("*.json"))) == len(TELLERS)


def test_a_draft_made_from_the_private_rubric_holds_none_of_it(tmp_path, studio):
    assignment(tmp_path)
    write(tmp_path, {"staff/extra.py": EXTRA})
    draft, packed = tmp_path / "draft", tmp_path / "draft.zip"
    said = studio("init", draft, "--assignment", private(tmp_path, PRIVATE))[1]
    said += studio("verify", draft)[1] + studio("pack", draft)[1]
    with zipfile.ZipFile(packed) as archive:
        assert sorted(archive.namelist()) == ["check.py", "double.py"]
    assert "Staff-only" in said
    assert [secret for secret in SECRETS if secret in said] == []
