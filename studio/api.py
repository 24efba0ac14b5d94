"""The Python API, which `studio` itself offers. Each function loads what it needs when it is called."""

from pathlib import Path
from typing import TYPE_CHECKING

from studio.base.errors import StudioError

if TYPE_CHECKING:
    from studio.gradebook import Row
    from studio.model.rubric import Rubric
    from studio.trace.events import Trace


def _existing(path: str | Path) -> Path:
    if not Path(path).exists():
        raise StudioError(f"{path} does not exist.")
    return Path(path)


def load_rubric(name_or_path: str | Path) -> "Rubric":
    """A rubric file, a folder that holds `rubric.yaml`, or the name of a shipped rubric."""
    from studio.rubric.load import load_rubric

    return load_rubric(name_or_path)


def read_trace(*logs: str | Path, rubric: "Rubric | None" = None) -> "Trace":
    """The events of one or more logs, in order, as rules see them. A rubric adds its starter and its test commands."""
    from studio.submission.opening import open_log
    from studio.trace.merging import merged, traces_under

    return merged(traces_under([open_log(_existing(log)) for log in logs], rubric, {}))


def grade_submission(rubric: "Rubric", path: str | Path) -> "Row":
    """Grades one folder or archive, with its code in the sandbox, and returns what `verify --json` would print."""
    from studio.gradebook.rows import submission_row
    from studio.grading.engine import assess
    from studio.grading.readiness import ready_sandbox
    from studio.model.submission import Part
    from studio.submission.history import wants_history
    from studio.submission.intake import read_submission

    source = _existing(path).resolve()
    submission = read_submission([Part("" if source.is_dir() else source.name, source)], history=wants_history(rubric))
    with ready_sandbox(rubric) as sandbox:
        return submission_row(source.stem, source.stem, assess(rubric, submission, sandbox))
