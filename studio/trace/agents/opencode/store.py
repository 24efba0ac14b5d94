"""OpenCode keeps its sessions in a database of its own, so its program is asked to export them."""

import json
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.text import decode
from studio.model.session import Session
from studio.trace.readers.captures import read_file
from studio.trace.readers.locations import is_same_place
from studio.trace.readers.values import Json, mapping, mappings, optional, string

_SESSION_ID = re.compile(r"ses_\w{1,80}")
_SECONDS = 60
_BY_HAND = (
    "Run `opencode session list`, then `opencode export SESSION_ID > session.json` (in OpenCode 2, `opencode session "
    "export`), then `studio capture session.json`."
)


def sessions_in(directory: Path) -> list[Session]:
    """The sessions started in `directory`, and their subagents' sessions."""
    try:
        listed = mappings(json.loads(decode(_ask(directory, "session", "list", "--format", "json")).strip() or "[]"))
    except ValueError:
        raise StudioError(f"OpenCode's list of sessions was not understood. {_BY_HAND}") from None
    wanted = [string(each.get("id")) for each in listed if is_same_place(_place(each), directory)]
    sessions = []
    for session_id in wanted:
        if not _SESSION_ID.fullmatch(session_id):
            continue
        try:
            session = read_file(f"{session_id}.json", _exported(directory, session_id))
        except StudioError as error:
            raise StudioError(f"OpenCode's session {session_id} could not be exported: {error}") from None
        if session:
            sessions.append(session)
            wanted += {child for call in session.calls() for child in call.spawned}.difference(wanted)
    return sessions


def _place(listed: Json) -> str | None:
    return optional((mapping(listed, "location") or listed).get("directory"))


def _exported(directory: Path, session_id: str) -> bytes:
    """OpenCode 2 moved the command. Version 1 refuses the new one, or prints its help."""
    with suppress(StudioError):
        if b'"messages"' in (document := _ask(directory, "session", "export", session_id)):
            return document
    return _ask(directory, "export", session_id)


def _ask(directory: Path, *arguments: str) -> bytes:
    program = shutil.which("opencode")
    if program is None:
        raise StudioError(f"OpenCode has sessions here, but `opencode` is not on the PATH. {_BY_HAND}")
    # A file, because the program can exit before a long export has drained into a pipe.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                [program, *arguments],
                cwd=directory,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                check=True,
            )
        except (subprocess.SubprocessError, OSError):
            raise StudioError(f"`opencode {' '.join(arguments)}` failed. {_BY_HAND}") from None
        output.seek(0)
        return output.read(limits.LOG_BYTES + 1)
