"""Sets up a virtual environment in this checkout, then grades two sample classes or runs the tests.

python3 scripts/dev.py demo
python3 scripts/dev.py test [PYTEST OPTIONS]      lint, types, import order and tests
python3 scripts/dev.py floors [PYTEST OPTIONS]    tests alone, on the oldest libraries that pyproject.toml allows

STUDIO_VENV names another place for the environment than .venv.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = Path(os.environ.get("STUDIO_VENV") or ROOT / ".venv").resolve()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 10)
PROJECT = (ROOT / "pyproject.toml").read_text("utf-8")


def run(*words: "str | Path") -> None:
    print("+", *(Path(word).name if word == words[0] else word for word in words), flush=True)
    status = subprocess.run(words, cwd=ROOT, check=False).returncode
    if status:
        sys.exit(status)


def install(extras: str, *pins: str) -> None:
    """Does nothing when the environment already has these extras of this pyproject.toml."""
    wanted = hashlib.sha256(repr([PROJECT, extras, pins]).encode()).hexdigest()
    stamp = VENV / f"installed-{wanted}"
    if stamp.exists():
        return
    if not PYTHON.exists() and subprocess.run([sys.executable, "-m", "venv", VENV], check=False).returncode:
        shutil.rmtree(VENV / "bin", ignore_errors=True)
        sys.exit("Could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}", *pins)
    stamp.touch()


def demo(options: "list[str]") -> None:
    install("")
    run(PYTHON.with_name("studio"), "grade", "sample-submissions/a1", "--out", "studio-out", *options)
    # Only Linux confines a test suite without a container, and this class is our own code.
    project = ["sample-submissions/double-booking", "--rubric", "double-booking", "--out", "studio-out-project"]
    run(PYTHON.with_name("studio"), "grade", *project, *["--unconfined"] * (sys.platform != "linux"))
    activate = PYTHON.with_name("activate")
    print(f"\nTo run `studio` yourself: {'' if os.name == 'nt' else 'source '}{os.path.relpath(activate)}")


def test(options: "list[str]") -> None:
    install("[dev,wasi]")
    run(PYTHON.with_name("ruff"), "check", ".")
    run(PYTHON.with_name("ruff"), "format", "--check", ".")
    for platform in ("linux", "darwin", "win32"):
        run(PYTHON.with_name("mypy"), "--platform", platform)
    run(PYTHON.with_name("lint-imports"))
    run(PYTHON.with_name("pytest"), "--numprocesses", "auto", *options)


def floors(options: "list[str]") -> None:
    dependencies = PROJECT.partition("\ndependencies = [")[2].partition("\n]")[0]
    pins = [f"{name}=={floor}" for name, floor in re.findall(r'"([\w-]+)>=([\d.]+)[^;"]*"', dependencies)]
    install("[test]", *pins)
    run(PYTHON.with_name("pytest"), "--numprocesses", "auto", *options)


if __name__ == "__main__":
    tasks = {"demo": demo, "test": test, "floors": floors}
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("studio needs Python 3.10 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](sys.argv[2:])
