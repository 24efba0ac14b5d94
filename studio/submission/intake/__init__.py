"""Reads what a student handed in into memory. Nothing is extracted to disk, run, or reached through a link."""

from studio.submission.intake.reader import read_submission

__all__ = ["read_submission"]
