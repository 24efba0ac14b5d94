"""The seal file: the text, its hash and the time of each sealing of the prediction."""

import hashlib
import json
from datetime import datetime
from typing import Any, NamedTuple

from studio.base.errors import StudioError
from studio.base.text import decode

SEAL_FILE = "prediction-seal.json"
SEAL_FORMAT = 1
_KIND = "studio-prediction-seal"
_LARGEST = 1_000_000
_LONGEST_KEPT = 10_000


class Seal(NamedTuple):
    digest: str
    time: datetime
    text: str | None = None
    """Seals of the first release lack it."""

    @property
    def short(self) -> str:
        """What goes into the prompt."""
        return self.digest[:16]

    def fits(self, lines: list[str]) -> bool:
        """Also where the lines were wrapped anew, as they are when copied back from a terminal."""
        return self.digest == digest_of(lines) or (self.text or "\0").split() == " ".join(lines).split()


def digest_of(lines: list[str]) -> str:
    """Of the text, so that the encoding, line ends and white space after a line do not matter."""
    text = "\n".join(line.rstrip() for line in lines).strip("\n")
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def make_seal(lines: list[str], time: datetime) -> Seal:
    text = "\n".join(lines)
    return Seal(digest_of(lines), time, text if len(text) <= _LONGEST_KEPT else None)


def is_seal(data: bytes) -> bool:
    return len(data) < _LARGEST and _KIND.encode() in data[:400].replace(b"\0", b"")


def write_seals(seals: list[Seal]) -> str:
    entries = [
        {"sha256": seal.digest, "time": seal.time.isoformat(timespec="seconds"), "text": seal.text} for seal in seals
    ]
    return json.dumps({"kind": _KIND, "format": SEAL_FORMAT, "seals": entries}, indent=2) + "\n"


def _seal(entry: dict[str, Any]) -> Seal:
    """A text that does not fit the hash is not the one that was sealed."""
    digest, text = entry["sha256"], entry.get("text")
    fits = isinstance(text, str) and digest_of(text.split("\n")) == digest
    return Seal(digest, datetime.fromisoformat(entry["time"]), text if fits else None)


def read_seals(name: str, data: bytes) -> list[Seal]:
    """Oldest first, and at least one."""
    try:
        content = json.loads(decode(data))
        if content["format"] > SEAL_FORMAT:
            raise StudioError(
                f"{name} was written by a newer studio (seal format {content['format']}). Upgrade studio."
            )
        seals = [_seal(entry) for entry in content["seals"]]
        if seals and all(len(bytes.fromhex(seal.digest)) == 32 and seal.time.tzinfo for seal in seals):
            return seals
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise StudioError(f"{name} is damaged: it does not hold a list of seals.")
