from studio.trace.readers.source import Source

__all__ = ["Source"]
