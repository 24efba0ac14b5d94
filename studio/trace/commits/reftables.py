"""Reads branches from a reftable, the binary form that newer versions of git can keep them in.

The format is in git's Documentation/technical/reftable. Dulwich's reader goes wrong after a table's first block.
"""

from collections.abc import Iterator, Mapping
from io import BytesIO

_LONGEST_NUMBER = 10
_LONGEST_NAME = 4096


def _number(stream: BytesIO) -> int:
    value = -1
    for _ in range(_LONGEST_NUMBER):
        [byte] = stream.read(1)
        value = (value + 1) << 7 | byte & 0x7F
        if byte < 0x80:
            return value
    raise ValueError("not a number")


def _records(block: bytes, hash_bytes: int) -> Iterator[tuple[str, str]]:
    stream, name = BytesIO(block), b""
    while stream.tell() < len(block):
        shared, (length, kind) = _number(stream), divmod(_number(stream), 8)
        if shared + length > _LONGEST_NAME or kind > 3:
            raise ValueError("not a record")
        name = name[:shared] + stream.read(length)
        _number(stream)
        if kind == 3:
            target = f"ref: {stream.read(min(_number(stream), _LONGEST_NAME)).decode('utf-8', 'replace')}"
        else:  # The kind is the number of hashes: none for a deleted branch, and two for a tag.
            target = stream.read(kind * hash_bytes)[:hash_bytes].hex()
        yield name.decode("utf-8", "replace"), target


def _table(data: bytes) -> Iterator[tuple[str, str]]:
    header = {b"REFT\1": 24, b"REFT\2": 28}.get(data[:5])
    if header is None or data[-44 - header : -44] != data[:header]:  # The footer repeats the header.
        raise ValueError("not a whole reftable")
    hash_bytes, padded = 32 if data[24:header] == b"s256" else 20, int.from_bytes(data[5:8], "big")
    start, place = 0, header  # The first block counts the header as its own.
    while data[place : place + 1] == b"r":
        end = start + int.from_bytes(data[place + 1 : place + 4], "big")
        records_end = end - 2 - 3 * int.from_bytes(data[end - 2 : end], "big")
        if records_end <= place:
            raise ValueError("not a block")
        yield from _records(data[place + 4 : records_end], hash_bytes)
        start = place = max(end, start + padded) if data[end : end + 1] == b"\0" else end


def read_reftables(files: Mapping[str, bytes]) -> dict[str, str]:
    """From the files of git's folder: each name's hash, or `ref: ` and another name. Nothing if a table is damaged."""
    refs: dict[str, str] = {}
    try:
        for name in dict.fromkeys(files["reftable/tables.list"].decode("ascii").split()):
            refs.update(_table(files[f"reftable/{name}"]))
    except (KeyError, ValueError):
        return {}
    return refs
