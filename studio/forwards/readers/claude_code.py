from studio.trace.readers.claude_code import NAME, read, recognises

__all__ = ["NAME", "read", "recognises"]
