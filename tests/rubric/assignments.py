"""A tiny assignment on disk, to be spoiled one way at a time."""

from pathlib import Path

from tests.drafts import write

RUBRIC = """\
format: 1
id: double
title: Double a number
task:
  directory: draft
  template: template
  reference: reference
  candidates: [double.py]
  check: check.py
  baseline_output: [AssertionError, doubling]
  passing_output: PASS
  prompt: Repair double.py and run check.py.
criteria:
  - id: passes
    title: The check passes
    points: 4
    check: script-passes
  - id: cases
    title: More numbers
    points: 6
    check: function-cases
    with:
      file: double.py
      function: double
      cases:
        - {args: [3], returns: 6}
        - {args: [5], returns: 10}
"""
STARTER = "def double(n):\n    return n\n"
REFERENCE = "def double(n):\n    return 2 * n\n"
CHECK = 'from double import double\n\nassert double(2) == 4, "doubling"\nprint("PASS")\n'


def assignment(folder: Path, old: str = "", new: str = "") -> Path:
    """With `new` in the place of `old` in its rubric, or at the end when there is no `old`."""
    assert old in RUBRIC
    files = {"template/double.py": STARTER, "template/check.py": CHECK, "reference/double.py": REFERENCE}
    write(folder, files | {"rubric.yaml": RUBRIC.replace(old, new, 1) if old else RUBRIC + new})
    return folder / "rubric.yaml"


def private(folder: Path, text: str, base: str = "../rubric.yaml") -> Path:
    """In a folder of its own. `text` starts on line 4."""
    write(folder, {"staff/private.yaml": f"format: 1\nid: double\nextends: {base}\n{text}"})
    return folder / "staff/private.yaml"
