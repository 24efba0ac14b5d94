from studio.trace.readers.dsh import NAME, read, recognises

__all__ = ["NAME", "read", "recognises"]
