from studio.submission.opening import open_capture
from studio.trace.readers import Captures, read_captures

__all__ = ["Captures", "open_capture", "read_captures"]
