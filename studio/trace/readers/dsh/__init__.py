"""The reader for DeepSeek Harness logs."""

from studio.trace.readers.dsh.log import NAME, read, recognises

__all__ = ["NAME", "read", "recognises"]
