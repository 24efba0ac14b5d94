"""The reader for Claude Code's JSON forms."""

from studio.trace.readers.claude_code.log import NAME, read, recognises

__all__ = ["NAME", "read", "recognises"]
