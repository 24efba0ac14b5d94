"""Turns agents' records into Sessions. A form is recognised by its content, never by a file's name."""

from studio.trace.readers.captures import Captures, read_captures
from studio.trace.readers.opening import open_capture

__all__ = ["Captures", "open_capture", "read_captures"]
