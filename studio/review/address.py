"""The page's address. Its token is new at each launch, yet a page that is still open can follow a restart.

The token is made from a secret, the port and a salt. Only the marker's own account and the open page hold the
secret, and the page never sends it. A refusal carries the salt, which is of no use without the secret.
"""

import hmac
import json
import secrets
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from studio.base.cache import cache_folder
from studio.base.errors import StudioError
from studio.base.storage import write_atomically
from studio.gradebook.layout import text_digest
from studio.gradebook.store import read_object

LOOPBACK = "127.0.0.1"
_SECRET_SECONDS = 24 * 60 * 60


def _random() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class PageAddress:
    port: int = 0
    secret: str = field(default_factory=_random)
    salt: str = field(default_factory=_random)

    @property
    def token(self) -> str:
        """`pages/server.js` makes the same one."""
        return hmac.new(self.secret.encode(), f"{self.port} {self.salt}".encode(), "sha256").hexdigest()[:32]


def _listener(port: int, earlier: object) -> socket.socket:
    if not port and isinstance(earlier, int):
        with suppress(OSError, OverflowError):
            return socket.create_server((LOOPBACK, earlier))
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise StudioError(
            f"cannot listen on port {port} ({error.strerror}). Leave out --port to get a free one."
        ) from None


def listen(sitting: str, port: int) -> tuple[socket.socket, PageAddress]:
    """Port 0 takes the one that this `sitting` had last time if it is free, and otherwise any."""
    file = cache_folder() / "review" / f"{text_digest(sitting)[:32]}.json"
    kept = _recall(file)
    listener = _listener(port, kept.get("port"))
    port, secret, made = listener.getsockname()[1], kept.get("secret"), kept.get("made")
    fresh = isinstance(made, float) and 0 <= time.time() - made < _SECRET_SECONDS
    if not (fresh and isinstance(secret, str) and port == kept.get("port")):
        secret, made = _random(), time.time()
        with suppress(OSError):  # Without the file, a restart only needs the new address to be opened.
            file.parent.mkdir(parents=True, exist_ok=True)
            file.parent.chmod(0o700)
            write_atomically(file, json.dumps({"format": 1, "port": port, "secret": secret, "made": made}))
    return listener, PageAddress(port, secret)


def _recall(file: Path) -> dict[str, object]:
    with suppress(OSError):
        return read_object(file)
    return {}
