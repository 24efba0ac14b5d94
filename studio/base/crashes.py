"""A fault of ours leaves its traceback in the user's cache, where they can find it to report it."""

import hashlib
import sys
from pathlib import Path

from studio.base.cache import cache_folder
from studio.base.keys import redact_keys
from studio.base.shipped import VERSION
from studio.base.storage import write_atomically


def record_crash(cause: BaseException | str) -> str:
    """Returns a sentence that says where the details are, or nothing if they could not be saved."""
    import traceback

    details = cause if isinstance(cause, str) else "".join(traceback.format_exception(cause))
    # Named by the place of the fault, so that one which strikes a whole class leaves one file.
    place = details if isinstance(cause, str) else "".join(traceback.format_tb(cause.__traceback__))
    try:
        path = cache_folder() / "crashes" / f"{hashlib.sha256(ascii(place).encode()).hexdigest()[:12]}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, redact_keys(f"studio {VERSION}, Python {sys.version}, {sys.platform}\n\n{details}"))
        # A student may see this sentence, so it leaves out the marker's user name.
        shown = Path("~", path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else path
    except (OSError, RuntimeError):
        return ""
    return f"The details are in {shown}."
