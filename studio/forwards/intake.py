from studio.submission.intake import read_submission

__all__ = ["read_submission"]
