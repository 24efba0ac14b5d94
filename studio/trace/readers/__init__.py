"""Turns agents' logs into Sessions. A form is recognised by its content, never by a file's name."""

# ruff: noqa: F401
# mypy: implicit-reexport
from studio.trace.readers.captures import Captures, read_captures
