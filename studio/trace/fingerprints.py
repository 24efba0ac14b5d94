"""A few hashes that two logs share only if they show the same run.

Honest sessions on one task have the same prompt, commands and output, so only what chance put in a log counts.
Each kind of mark is enough by itself, and a copy has to lose them all to go unnoticed.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from studio.base.redaction import redact
from studio.model.session import Session

_KEPT_OF_EACH_KIND = 3
_UUID_TAIL = re.compile(r"-[0-9a-f]{4}-[47][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}")
_LONG_TOKEN = re.compile(r"[A-Za-z0-9]{12,}")
_SAME_SORT = re.compile(r"[0-9]+|[a-z]+|[A-Z]+")
_EPOCH_MILLISECONDS = re.compile(r"(?<![0-9])1[6-9][0-9]{11}(?![0-9])")
_CALLS_SEARCHED = 8
_CHARACTERS_SEARCHED = 20_000
# A log in which the agent says less than this could be all prompt, traceback and a stock reply.
_LEAST_PROSE = 150


def fingerprints(session: Session) -> list[str]:
    if session.provenance == "practice":
        return []
    named = _sample("session", [session.id] if session.id and _looks_random(session.id) else [])
    inner = [
        *_sample("records", _record_ids(session)),
        *_sample("stamped", _stamped_ids(session)),
        *_sample("moments", _moments(session)),
    ]
    if not inner and not named:
        inner = _sample("calls", _call_runs(session))
    return named + (inner or _sample("text", _whole_text(session)))


def _sample(kind: str, marks: Iterable[str]) -> list[str]:
    """The smallest hashes: two logs that share most of their marks will pick some of the same ones."""
    encoded = {f"{kind}:{mark}".encode("utf-8", "replace") for mark in marks}
    return sorted(hashlib.blake2b(mark, digest_size=8).hexdigest() for mark in encoded)[:_KEPT_OF_EACH_KIND]


def _looks_random(identifier: str) -> bool:
    """False for `call_1`, a zeroed UUID, a date, a title, or the mark that redaction leaves."""
    if _UUID_TAIL.search(identifier.lower()):
        return len(set(identifier[-36:].lower())) > 8
    return any(len(_SAME_SORT.findall(token)) > 4 for token in _LONG_TOKEN.findall(identifier[:200]))


def _record_ids(session: Session) -> Iterator[str]:
    """UUIDs that the agent program gave to single records of tool results.

    One that recurs may name an account or a machine, and one in the result itself may be anything.
    """
    results = [(call.id, call.result) for call in session.calls() if call.result][:_CALLS_SEARCHED]
    uses: Counter[str] = Counter()
    for call_id, result in results:
        line = session.lines[result.span.file][result.span.line - 1][:_CHARACTERS_SEARCHED]
        uses.update(tail for tail in set(_UUID_TAIL.findall(line)) if tail not in f"{call_id}{result.text}")
    if len({result.span.line for _, result in results}) > 1:
        yield from (tail for tail, count in uses.items() if count == 1 and len(set(tail)) > 8)


def _stamped_ids(session: Session) -> Iterator[str]:
    """A model's call ids count only with their times: a replayed or scripted model repeats its ids."""
    return (
        f"{call.id}@{call.time:.3f}" for call in session.calls() if call.time and call.id and _looks_random(call.id)
    )


def _moments(session: Session) -> Iterator[str]:
    """Three times in a row, to the millisecond. In a class that works in one room, a single time does recur."""
    times = sorted({round(event.time * 1000) for event in session.events if event.time})
    spaced = [time for time, following in zip(times, [*times[1:], 0], strict=False) if abs(following - time) > 20]
    exact = [time for time in spaced if time % 1000]
    return (str(run) for run in zip(exact, exact[1:], exact[2:], strict=False))


def _call_runs(session: Session) -> Iterator[str]:
    """Where a form has nothing else: two calls in a row, if their ids are random or hold a time."""
    ids = [call.id or "" for call in session.calls()]
    return map(str, pairwise(each for each in ids if _looks_random(each) or _EPOCH_MILLISECONDS.search(each)))


def _letters(texts: Iterable[str]) -> str:
    return re.sub(r"[\W_]+", "", "".join(texts))


def _whole_text(session: Session) -> Iterator[str]:
    """With no ids or times, likeness proves nothing. Only the same text, word for word, is worth a look."""
    if len(_letters(message.text for message in session.messages("agent"))) >= _LEAST_PROSE:
        text = redact("\n".join(session.lines[session.file]), homes=())
        yield _letters([text.replace(session.id, "") if session.id else text])
