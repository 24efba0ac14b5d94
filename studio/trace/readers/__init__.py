"""Turns agents' logs into Sessions. A form is recognised by its content, never by a file's name."""

from studio.trace.readers.captures import Captures, read_captures

__all__ = ["Captures", "read_captures"]
