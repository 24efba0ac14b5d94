"""Grades the evidence of work with a coding agent: the code, the logs, the commits and the write-up."""

from studio.api import grade_submission, load_rubric, read_trace
from studio.base.errors import StudioError
from studio.base.shipped import VERSION

__all__ = ["StudioError", "grade_submission", "load_rubric", "read_trace"]
__version__ = VERSION

__path__.append(f"{__path__[0]}/forwards")
