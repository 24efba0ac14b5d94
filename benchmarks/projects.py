"""Prints how long studio takes on a class of projects, beside a loop that runs pytest once for each student.

python benchmarks/projects.py [--size 40] [--rounds 3]

Run it with the Python that studio is installed in, on Linux. The first run needs a network, to set the suite up.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from studio import load_rubric
from studio.base.globs import matches
from studio.run.suites.environment import Environment

assert sys.platform == "linux"

RUBRIC = "double-booking"
SAMPLES = Path(__file__).resolve().parent.parent / "sample-submissions" / RUBRIC
Command = tuple[Sequence[object], Path]


def make_class(folder: Path, size: int, globs: Sequence[str]) -> list[Path]:
    """No two students' code or tests are alike, so no run of theirs can be reused."""
    models = [sample for sample in sorted(SAMPLES.iterdir()) if sample.is_dir()]
    students = [folder / f"s{number:03d}" for number in range(size)]
    for number, student in enumerate(students):
        shutil.copytree(models[number % len(models)], student)
        for file in student.rglob("*.py"):
            if matches(file.relative_to(student).as_posix(), globs):
                file.write_bytes(file.read_bytes() + f"\nSTUDENT = {number}\n".encode())
    return students


def measure(commands: Sequence[Command]) -> tuple[float, float]:
    """Seconds of wall time and of CPU time, for the commands one after another."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    for words, folder in commands:
        done = subprocess.run(list(map(str, words)), cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):  # A student's test may fail.
            sys.exit(f"{words} exited with status {done.returncode}:\n{done.stdout}{done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many")
    options, rubric = parser.parse_args(), load_rubric(RUBRIC)
    environment = Environment(rubric.used_suites[0], rubric.task.template)
    environment.build()
    pytest = (environment.programs_folder / "python", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider")
    grade = (sys.executable, "-m", "studio", "grade", "class", "--rubric", RUBRIC, "--out", "out")
    with tempfile.TemporaryDirectory(prefix="studio-benchmark-") as scratch:
        work = Path(scratch)
        students = make_class(work / "class", options.size, (*rubric.task.source, *rubric.task.tests))
        tasks: dict[str, list[Command]] = {
            f"pytest {options.size} times": [(pytest, student) for student in students],
            "grade": [((*grade, "--fresh"), work)],
            "grade again, unchanged": [(grade, work)],
        }
        # In turn, so that a machine that speeds up or slows down treats them alike.
        rounds = [[measure(commands) for commands in tasks.values()] for _ in range(options.rounds)]
        sandbox = json.loads((work / "out/grades.json").read_bytes())["sandbox"]
    medians = [
        [statistics.median(each[task][kind] for each in rounds) for kind in (0, 1)] for task in range(len(tasks))
    ]
    rows = [
        [name, *(f"{seconds:.2f} s ({seconds / loop:.2f}x)" for seconds, loop in zip(own, medians[0], strict=True))]
        for name, own in zip(tasks, medians, strict=True)
    ]
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, sandbox {sandbox}")
    print(tabulate(rows, ["what", "wall time", "CPU time"], disable_numparse=True))


if __name__ == "__main__":
    main()
