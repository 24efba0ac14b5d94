"""Git's objects, unpacked in memory.

Each is filed under the hash of what it really holds, never under the name that a file or an index gives it.
So a damaged or forged object is simply missing.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dulwich.errors import ApplyDeltaError
from dulwich.pack import apply_delta, unpack_object_at

from studio.base import limits
from studio.base.errors import LimitError

_KINDS = {1: "commit", 2: "tree", 3: "blob", 4: "tag"}
_PACK_HEADER = 12
_LONGEST_NUMBER = 10


class GitObject(NamedTuple):
    kind: str
    data: bytes


def _number(data: bytes, start: int, first_bits: int = 7) -> tuple[int, int]:
    """A size as packs write it, and where it ends. It is read first, so that nothing too large is ever unpacked."""
    value, shift, bits = 0, 0, first_bits
    for place, byte in enumerate(data[start : start + _LONGEST_NUMBER], start):
        value |= (byte & ((1 << bits) - 1)) << shift
        shift, bits = shift + bits, 7
        if byte < 0x80:
            return value, place + 1
    raise ValueError("not a size")


class ObjectStore:
    def __init__(self, algorithm: str = "sha1") -> None:
        self.objects: dict[str, GitObject] = {}
        self._new_hash = hashlib.sha256 if algorithm == "sha256" else hashlib.sha1
        self.hash_bytes = self._new_hash().digest_size
        self._bytes = self._count = 0
        self._waiting: defaultdict[str | tuple[int, int], list[tuple[tuple[int, int], bytes]]] = defaultdict(list)
        """Deltas by their base, which is a hash or a place: a pack's number and an offset."""
        self._placed: dict[tuple[int, int], str] = {}
        self._packs = 0

    def get(self, name: str, kind: str) -> bytes | None:
        found = self.objects.get(name)
        return found.data if found and found.kind == kind else None

    def named(self, kind: str) -> Iterator[str]:
        return (name for name, found in self.objects.items() if found.kind == kind)

    def add_loose(self, packed: bytes) -> None:
        self._spend(objects=1)
        try:
            header = zlib.decompressobj().decompress(packed, 32).partition(b"\0")[0]
            kind, size = header.decode("ascii").split(" ")
            if size.isdigit():
                self._spend(size=int(size))
                self._keep(
                    kind, zlib.decompressobj().decompress(packed, len(header) + 1 + int(size))[len(header) + 1 :]
                )
        except (zlib.error, ValueError):
            return

    def add_pack(self, data: bytes, start: int = 0) -> None:
        """Keeps all that comes before any damage."""
        if data[start : start + 4] != b"PACK":
            return
        self._packs += 1
        offset, count = start + _PACK_HEADER, int.from_bytes(data[start + 8 : start + _PACK_HEADER], "big")
        self._spend(objects=count)
        for _ in range(count):
            try:
                self._spend(size=_number(data, offset, first_bits=4)[0])
                entry, end = unpack_object_at(data, offset, self._new_hash)
            except (zlib.error, AssertionError, ValueError):
                return
            place, content, base = (self._packs, offset), b"".join(entry.decomp_chunks), entry.delta_base
            if base is not None:
                self._waiting[(self._packs, offset - base) if isinstance(base, int) else base.hex()].append(
                    (place, content)
                )
            elif entry.pack_type_num in _KINDS:
                self._placed[place] = self._keep(_KINDS[entry.pack_type_num], content)
            offset = end

    def resolve_deltas(self) -> None:
        """Last, because a delta's base may be in any pack."""
        bases: list[tuple[str | tuple[int, int], str]] = [
            *self._placed.items(),
            *((each, each) for each in self.objects),
        ]
        while bases:
            key, name = bases.pop()
            for place, delta in self._waiting.pop(key, ()):
                kind, base = self.objects[name]
                try:
                    self._spend(size=_number(delta, _number(delta, 0)[1])[0])
                    made = self._keep(kind, b"".join(apply_delta(base, delta)))
                except (ApplyDeltaError, ValueError):
                    continue
                bases += [(place, made), (made, made)]
        self._waiting.clear()
        self._placed.clear()

    def _keep(self, kind: str, data: bytes) -> str:
        hashed = self._new_hash(f"{kind} {len(data)}\0".encode())
        hashed.update(data)
        name = hashed.hexdigest()
        self.objects.setdefault(name, GitObject(kind, data))
        return name

    def _spend(self, *, objects: int = 0, size: int = 0) -> None:
        self._count += objects
        self._bytes += size
        if self._count > limits.HISTORY_OBJECTS:
            raise LimitError(f"more than {limits.HISTORY_OBJECTS:,} stored files, folders and commits")
        if self._bytes > limits.HISTORY_UNPACKED_BYTES:
            raise LimitError(f"more than {limits.HISTORY_UNPACKED_BYTES // limits.MB:,} MB once unpacked")
