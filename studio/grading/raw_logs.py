"""Keeps a log's own lines for the marker, who may not have the submission. Of a long log, the cited parts."""

import base64
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import zstandard

from studio.model.results import RawLog

_MOST_CHARACTERS = 400_000
_LINE_WIDTH = 2_000
_CITED_WIDTH = 20_000
_LINE_COST = 10
_REACH = 100
_SHOWN_EACH_SIDE = 30


class Window(NamedTuple):
    lines: dict[int, str]
    earlier: int | None
    """The nearest line that was kept before these."""
    later: int | None


def _clipped(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    return f"{line[: width // 2]} … [{len(line) - width:,} characters left out] … {line[-width // 2 :]}"


def _nearest_first(logs: Mapping[str, list[str]], cited: Collection[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """The order matters only where they do not all fit."""
    if sum(sum(map(len, lines)) + _LINE_COST * len(lines) for lines in logs.values()) >= _MOST_CHARACTERS:
        centres = sorted(place for place in {*cited} if place[0] in logs)
        yield from centres
        for distance in range(1, _REACH):
            yield from ((file, line + step) for file, line in centres for step in (distance, -distance))
    yield from ((file, line) for file, lines in logs.items() for line in range(1, len(lines) + 1))


def keep_lines(logs: Mapping[str, list[str]], cited: Collection[tuple[str, int]]) -> list[RawLog]:
    kept: dict[str, dict[int, str]] = {file: {} for file in logs}
    room, missing = _MOST_CHARACTERS, sum(map(len, logs.values()))
    for file, line in _nearest_first(logs, cited):
        is_cited = (file, line) in cited
        if not missing or (room <= 0 and not is_cited):
            break
        if 0 < line <= len(logs[file]) and line not in kept[file]:
            width = _CITED_WIDTH if is_cited and room > 0 else _LINE_WIDTH
            kept[file][line] = _clipped(logs[file][line - 1], width)
            room, missing = room - len(kept[file][line]) - _LINE_COST, missing - 1
    return [{"file": file, "packed": _pack(lines)} for file, lines in kept.items() if lines]


def _pack(lines: dict[int, str]) -> str:
    numbers = sorted(lines)
    text = "\n".join(lines[number] for number in numbers)
    data = f"{json.dumps(numbers)}\n{text}".encode("utf-8", "backslashreplace")
    return base64.b64encode(zstandard.compress(data, 1)).decode("ascii")


def _unpack(log: RawLog) -> dict[int, str]:
    try:
        numbers, *texts = zstandard.decompress(base64.b64decode(log["packed"])).decode("utf-8").split("\n")
        return dict(zip(json.loads(numbers), texts, strict=True))
    except (ValueError, zstandard.ZstdError):
        return {}


def lines_around(logs: Iterable[RawLog], line: int) -> Window:
    """Several logs may go by one name while names are hidden. The first that has the line is taken."""
    unpacked = [_unpack(log) for log in logs]
    lines = next((each for each in unpacked if line in each), unpacked[0] if unpacked else {})
    return Window(
        {number: text for number, text in lines.items() if abs(number - line) <= _SHOWN_EACH_SIDE},
        max((number for number in lines if number < line - _SHOWN_EACH_SIDE), default=None),
        min((number for number in lines if number > line + _SHOWN_EACH_SIDE), default=None),
    )
