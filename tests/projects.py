"""A small project assignment, tested by pytest. Its environment borrows this one's pytest, so it needs no network."""

import importlib.util
import shutil
from pathlib import Path

import pytest
import yaml

from studio.model.rubric import Suite
from studio.run.suites.environment import Environment
from tests.drafts import write
from tests.needs import has

CODE, NEW_TEST = "shop/price.py", "tests/test_new.py"
BUGGY = "def total(prices, off=0):\n    return sum(prices[1:]) - off if off else sum(prices)\n"
RIGHT = "def total(prices, off=0):\n    return max(sum(prices) - off, 0)\n"
PYTEST = "python -m pytest -q --junitxml=report.xml"
SHORT_LIMIT = 6 if has("Windows") else 1.5  # Seconds enough for pytest to start.
_PARTS_OF_PYTEST = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py", "colorama")
_BEFORE_PYTHON_3_11 = ("exceptiongroup", "tomli", "typing_extensions")


def asserting(**tests):
    """A file with a test for each expression."""
    return "from shop.price import total\n" + "".join(
        f"\ndef {name}():\n    assert {each}\n" for name, each in tests.items()
    )


CATCHES = asserting(test_voucher="total([5, 5], 1) == 9")
TEMPLATE = {
    "shop/__init__.py": "",
    CODE: BUGGY,
    "tests/test_given.py": asserting(test_empty="total([]) == 0", test_two="total([1, 2]) == 3"),
}
SOLVED = TEMPLATE | {CODE: RIGHT, NEW_TEST: CATCHES}
STAFF = {
    "staff/test_staff.py": asserting(test_hush_one="total([7717], 1) == 7716", test_hush_floor="total([1, 1], 9) == 0"),
    "faulty/no-floor/shop/price.py": RIGHT.replace("max(sum(prices) - off, 0)", "sum(prices) - off"),
    "faulty/adds/shop/price.py": RIGHT.replace("- off", "+ off"),
}
GIVEN = {"id": "given", "check": "tests-pass", "with": {"suite": "unit"}}
HIDDEN = {
    "id": "hidden",
    "check": "tests-pass",
    "partial_credit": True,
    "with": {"suite": "unit", "add": {"tests/test_staff.py": "staff/test_staff.py"}, "staff_only": True},
}
CATCH = {"id": "catch", "check": "tests-catch", "with": {"suite": "unit"}}
FAULTY = {
    "id": "faulty",
    "check": "tests-catch",
    "partial_credit": True,
    "with": {"suite": "unit", "faulty": ["faulty/no-floor", "faulty/adds"]},
}


def assignment(folder, *criteria, template=TEMPLATE, reference=None, source="shop/**", **suite):
    """Writes it, and returns the rubric's path. Each criterion is worth 10 points."""
    reference = {CODE: RIGHT, NEW_TEST: CATCHES} if reference is None else reference
    write(write(folder, STAFF) / "draft", template)
    write(folder / "reference", reference)
    task = {"directory": "shop", "prompt": "Fix it.", "template": "draft", "source": [source], "tests": ["tests/**"]}
    rubric = {
        "format": 1,
        "id": "shop",
        "title": "Shop",
        "task": task | {"reference": "reference"},
        "suites": {"unit": {"pip": ["pytest"], "run": PYTEST, "report": "report.xml", "seconds": 20} | suite},
        "criteria": [{"title": each["id"], "points": 10} | each for each in criteria or (GIVEN, HIDDEN, CATCH)],
    }
    rubric["suites"]["unit"] = {key: value for key, value in rubric["suites"]["unit"].items() if value}
    (folder / "rubric.yaml").write_text(yaml.safe_dump(rubric), "utf-8")
    return folder / "rubric.yaml"


def cache_with_pytest(folder):
    """A cache in which the environment of any suite with `pip: [pytest]` and no `setup` is built already."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STUDIO_CACHE", str(folder))
        bare, wanted = (Environment(Suite("unit", PYTEST, "report.xml", pip), {}) for pip in ((), ("pytest",)))
        bare.build()
        bare.folder.rename(wanted.folder)
    packages = next(wanted.folder.rglob("site-packages"))
    for spec in filter(None, map(importlib.util.find_spec, (*_PARTS_OF_PYTEST, *_BEFORE_PYTHON_3_11))):
        source = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        (shutil.copytree if source.is_dir() else shutil.copy2)(source, packages / source.name)
    return folder
