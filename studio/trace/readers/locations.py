"""Where each agent keeps its logs, and which of them were recorded in a given directory."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from studio.base.errors import StudioError
from studio.model.session import Session
from studio.trace.readers import opencode_store
from studio.trace.readers.opening import open_capture
from studio.trace.readers.packed import expand
from studio.trace.readers.subagents import join_subagents

_HEAD_BYTES = 256 * 1024  # every agent names its directory within the first few records
_DSH_VERSION = re.compile(r"session\.v(\d+)\.")


@dataclass(frozen=True, slots=True)
class Location:
    agent: str
    folder: Path
    patterns: tuple[str, ...]

    def logs(self) -> Iterator[Path]:
        for pattern in self.patterns:
            yield from self.folder.glob(pattern)

    @property
    def has_logs(self) -> bool:
        return any(self.logs())


@dataclass(frozen=True, slots=True)
class Found:
    origin: str
    """The log's path, or the command that exported it."""
    session: Session


def known_locations() -> list[Location]:
    def folder(variable: str, default: str) -> Path:
        return Path(os.environ.get(variable) or Path.home() / default)

    return [
        Location("Claude Code", folder("CLAUDE_CONFIG_DIR", ".claude") / "projects", ("*/*.jsonl",)),
        Location("Codex", folder("CODEX_HOME", ".codex") / "sessions", ("**/rollout-*.jsonl*",)),
        Location("Gemini CLI", folder("GEMINI_CLI_HOME", "") / ".gemini" / "tmp", ("*/chats/session-*.json*",)),
        Location("Copilot CLI", folder("COPILOT_HOME", ".copilot") / "session-state", ("*/events.jsonl", "*.jsonl")),
        Location("DeepSeek Harness", folder("DSH_HOME", ".dsh") / "sessions", ("*/*/session*.jsonl*",)),
        Location(opencode_store.AGENT, folder("XDG_DATA_HOME", ".local/share") / "opencode", ("*.db", "storage")),
    ]


def logs_recorded_in(directory: Path) -> tuple[list[Found], list[str]]:
    """The sessions started in `directory`, newest first, and a sentence for each likely log that cannot be read."""
    found: list[Found] = []
    problems: list[str] = []
    for location in known_locations():
        if location.agent != opencode_store.AGENT:
            found += _files_recorded_in(location, directory, problems)
        elif location.has_logs:
            try:
                exported = opencode_store.sessions_in(directory)
                found += [Found(f"opencode export {session.id}", session) for session in exported]
            except StudioError as error:
                problems.append(str(error))
    mains = {id(session) for session in join_subagents([each.session for each in found]) if session.parent_id is None}
    found = [each for each in found if id(each.session) in mains]
    # Opening an agent and leaving it again also writes a log.
    found = [each for each in found if each.session.request_count != 0 or any(each.session.calls())]
    return sorted(found, key=lambda each: -(each.session.started or 0)), problems


def _files_recorded_in(location: Location, directory: Path, problems: list[str]) -> Iterator[Found]:
    real = directory.resolve()
    digest = hashlib.sha256(os.fsencode(real)).hexdigest().encode()  # how Gemini CLI names a project
    names = {real.name, directory.absolute().name}
    marks = [digest, *map(os.fsencode, names), *(json.dumps(name)[1:-1].encode() for name in names)]
    for path in sorted(location.logs()):
        head = _head(path)
        if not any(mark in head for mark in marks) or _is_superseded(path):
            continue
        try:
            session = open_capture(path)
        except (StudioError, OSError) as error:
            if _starts_in(head, real):
                problems.append(str(error))
            continue
        if opencode_store.is_same_place(session.cwd, real) or digest in head[:1000]:
            yield Found(str(path), session)


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return expand(stream.read(_HEAD_BYTES))[0]
    except (StudioError, OSError):
        return b""


def _starts_in(head: bytes, directory: Path) -> bool:
    return json.dumps(str(directory), ensure_ascii=False).encode(errors="replace") in head


def _is_superseded(path: Path) -> bool:
    """dsh leaves a session's old file beside the one that it upgraded it to."""

    def version(log: Path) -> int:
        return int(found[1]) if (found := _DSH_VERSION.match(log.name)) else 0

    siblings = path.parent.glob("session.v*.jsonl*") if path.name.startswith("session.") else ()
    return any(version(other) > version(path) for other in siblings)
