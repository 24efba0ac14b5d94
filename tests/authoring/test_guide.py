"""Follows docs/instructor.md to the letter, so that it cannot drift from the product."""

import re
import shlex
import shutil
from pathlib import Path

from tests.drafts import rows, statuses

GUIDE = (Path(__file__).parents[2] / "docs/instructor.md").read_text("utf-8")
# A sentence that ends by naming a file says what the next diffs change.
_STEP = re.compile(r"(?ms)`(?P<file>[^`\n]+)`:$|^```(?P<language>\w+)\n(?P<text>.*?)^```$")


def apply_diff(path, diff):
    lines = diff.splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in lines if line[0] in marks) for marks in (" ", " +"))
    text = path.read_text("utf-8")
    assert text.count(before) == 1
    path.write_text(text.replace(before, after), "utf-8")


def carry_out(studio, program, *arguments):
    if program == "cp":
        shutil.copytree(*arguments[1:], dirs_exist_ok=True)
        return
    status, out, err = studio(*arguments)
    assert (program, status) == ("studio", 0), out + err
    assert "warning" not in out.lower()
    assert ("To do: 1 thing\n" in out) == (arguments[0] == "verify")


def test_from_an_empty_folder_to_a_grade(studio, tmp_path, monkeypatch, confined_pytest):
    monkeypatch.chdir(tmp_path)
    for step in _STEP.finditer(GUIDE):
        if step["file"]:
            path = Path(step["file"])
        elif step["language"] == "diff":
            apply_diff(path, step["text"])
        else:
            for line in step["text"].splitlines():
                carry_out(studio, *shlex.split(line))
    sam = rows(Path("lab2-grades"))["sam-example"]
    assert sam["pending"] == 0
    assert f"Sam gets {sam['score']} of {sam['max_score']}." in GUIDE
    assert "sam-example" in Path("lab2.csv").read_text("utf-8")
    assert [statuses(row)["commits-cited"] for row in rows(Path("tool-grades")).values()] == ["met", "unmet"]
