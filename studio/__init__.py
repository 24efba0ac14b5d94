"""Grades the evidence of a coding-agent session: the code, the log and the write-up."""

__version__ = "1.0.0"

__path__.append(f"{__path__[0]}/forwards")
