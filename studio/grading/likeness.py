"""Finds typed logs that are the same, and write-ups that are nearly so.

A write-up is summed up by the least hash of its word runs in each of a fixed number of bins. Two that share most of
their runs agree in most bins, and only those that agree in some band of bins are compared, so the work is linear.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import compress
from operator import eq

from studio.facts import Facts
from studio.grading.copies import MOST_LISTED, copy_flags
from studio.model.results import Flag, flag
from studio.writeup.files import handed_in
from studio.writeup.lines import wording, words
from studio.writeup.quotations import unquoted

_PREFIX = "writeup:"
_RUN = 4  # Words.
_LEAST_RUNS = 60  # In less text, two honest students may well say the same.
_BINS = 48
_BAND = 3
_NEARLY_THE_SAME = 0.7
_FILLED_IN_BY_STUDIO = 5  # Columns of the table.


def _own_words(facts: Facts) -> Iterator[str]:
    """Not the template, nor what every student pastes: code, quotations and the first columns of the table."""
    found = facts.get(handed_in)
    for line in (line for writeup in found.writeups[:1] for line in writeup.lines):
        if line.is_prose:
            yield from words(unquoted(line.own))
        elif line.own and line.kind == "row":
            yield from words(unquoted(" ".join(line.cells[_FILLED_IN_BY_STUDIO:])))


def _summary(said: list[str]) -> Iterator[str]:
    encoded = " ".join(said).encode("utf-8", "replace").split(b" ")
    runs = zip(*(encoded[start:] for start in range(_RUN)), strict=False)
    hashes = set(map(zlib.crc32, map(b" ".join, runs)))
    if len(hashes) >= _LEAST_RUNS:
        least = {each % _BINS: each // _BINS for each in sorted(hashes, reverse=True)}
        yield _PREFIX + ",".join(f"{least[number]:x}" if number in least else "" for number in range(_BINS))


def likeness_prints(facts: Facts) -> list[str]:
    """To be kept with the fingerprints of the logs. A typed log has no ids or times, so its words are its print."""
    typed = (each for each in facts.sessions if each.hand_copied and each.provenance == "student")
    texts = (wording("\n".join(each.lines[each.file])).encode("utf-8", "replace") for each in typed)
    return [*(hashlib.blake2b(text, digest_size=8).hexdigest() for text in texts), *_summary(list(_own_words(facts)))]


def _are_alike(one: list[str], other: list[str]) -> bool:
    same = list(compress(one, map(eq, one, other)))
    empty_in_both = same.count("")
    return len(same) - empty_in_both >= _NEARLY_THE_SAME * (len(one) - empty_in_both)


def find_alike(prints: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """For each student whose write-up is nearly another's, the first `MOST_LISTED` others, by id."""
    bins = {
        student: each.removeprefix(_PREFIX).split(",")
        for student in sorted(prints)
        for each in prints[student]
        if each.startswith(_PREFIX)
    }
    holders: dict[tuple[str, ...], list[str]] = defaultdict(list)
    alike: dict[str, set[str]] = defaultdict(set)
    for student, own in bins.items():
        bands = [
            holders[(str(start), *own[start : start + _BAND])]
            for start in range(0, _BINS, _BAND)
            if all(own[start : start + _BAND])
        ]
        for other in {other for band in bands for other in band}:
            if _are_alike(own, bins[other]):
                alike[student].add(other)
                alike[other].add(student)
        for band in bands:
            if len(band) < MOST_LISTED:
                band.append(student)
    return {student: sorted(others)[:MOST_LISTED] for student, others in alike.items()}


def class_flags(prints: Mapping[str, list[str]]) -> dict[str, list[Flag]]:
    """Students who share a log as well as a write-up get one flag, not two."""
    of_logs = {student: [each for each in own if not each.startswith(_PREFIX)] for student, own in prints.items()}
    flags = copy_flags(of_logs)
    for student, others in find_alike(prints).items():
        message = f"The write-up is nearly the same as that of {', '.join(others)}."
        shared = flags.get(student, [])
        if shared and all(set(of_logs[student]) & set(of_logs[other]) for other in others):
            shared[0]["message"] += f" {message}"
        else:
            similar: Flag = {
                **flag("similar-writeup", f"{message} Take a look; it costs no points."),
                "students": others,
            }
            flags[student] = [*shared, similar]
    return flags
