"""Reads what a student handed in into memory. Nothing is extracted to disk, run, or reached through a link."""

# ruff: noqa: F401
# mypy: implicit-reexport
from studio.submission.intake.reader import read_submission
