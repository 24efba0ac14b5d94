"""One job in a fresh interpreter, with limits but no confinement."""

import _thread
import os

from . import process


def _end_with_grader(lifeline: int, folder: str) -> None:
    os.read(lifeline, 1)
    process.leave(folder)


def main() -> None:
    lifeline, folder = process.take_input(), os.getcwd()
    job = process.read_job(lifeline) or process.leave(folder)
    _thread.start_new_thread(_end_with_grader, (lifeline, folder))
    # Windows cannot load its socket library without SYSTEMROOT.
    kept = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
    process.prepare(job["limits"], **kept, TMPDIR=folder)
    process.do_job(job)
