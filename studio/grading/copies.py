"""Finds submissions that hold a log of the same run."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain

from studio.model.results import Flag, flag

MOST_LISTED = 10
"""Listing everyone would make the work, and the output, grow with the square of a log's sharers."""


def find_copies(prints: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """For each student who shares a fingerprint, the first `MOST_LISTED` others who hold it, by id."""
    holders: dict[str, list[str]] = defaultdict(list)
    for student in sorted(prints):
        for digest in set(prints[student]):
            # One more than is listed, since a student's own id is taken out.
            if len(holders[digest]) <= MOST_LISTED:
                holders[digest].append(student)
    others = {
        student: set(chain.from_iterable(holders[digest] for digest in digests)) - {student}
        for student, digests in prints.items()
    }
    return {student: sorted(ids)[:MOST_LISTED] for student, ids in others.items() if ids}


def copy_flags(prints: Mapping[str, list[str]]) -> dict[str, list[Flag]]:
    flags: dict[str, list[Flag]] = {}
    for student, copies in find_copies(prints).items():
        others = ", ".join(copies) + (" and perhaps others" if len(copies) == MOST_LISTED else "")
        message = f"A log of the same run was handed in by {others}. Take a look; it costs no points."
        flags[student] = [{**flag("duplicate-capture", message), "students": copies}]
    return flags
