"""A git repository's history, read from its raw files in memory. Git itself is never run."""

from collections.abc import Mapping

from studio.trace.commits.history import History


def read_history(raw: Mapping[str, bytes]) -> History | None:
    """From the files of `.git` folders, bare repositories and bundles, by path. `None` if there are none."""
    if not raw:
        return None
    from studio.trace.commits import reading  # loads dulwich, which most submissions do not need

    return reading.read_history(raw)
