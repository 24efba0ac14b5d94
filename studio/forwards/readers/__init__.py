from studio.trace.readers import Captures, open_capture, read_captures

__all__ = ["Captures", "open_capture", "read_captures"]
