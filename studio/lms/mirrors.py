"""Copies of students' repositories, fetched with the TA's own git. They are bare: nothing is ever checked out."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.text import clip, one_line

_DEFAULT = "refs/studio/HEAD"
_BRANCHES = ("refs/heads/", "refs/tags/")
_SETTINGS = (f"core.hooksPath={os.devnull}", "gc.auto=0", "maintenance.auto=false", "fetch.recurseSubmodules=false")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    # Stored credentials are used, but nothing may wait for someone to type.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
}
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE")


def without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)


class GitRunner:
    """Runs git from many threads, and can stop all that it started."""

    def __init__(self) -> None:
        self._environment = {key: value for key, value in os.environ.items() if key not in _ELSEWHERE} | _ENVIRONMENT
        self._running: set[subprocess.Popen[bytes]] = set()

    def run(self, folder: Path, *words: str, given: str = "", into: IO[bytes] | None = None) -> str:
        settings = (word for setting in _SETTINGS for word in ("-c", setting))
        with subprocess.Popen(
            ["git", f"--git-dir={folder}", *settings, *words],
            stdin=subprocess.PIPE,
            stdout=into or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self._environment,
            start_new_session=True,  # without a terminal, ssh cannot ask a question
        ) as process:
            self._running.add(process)
            try:
                output, errors = process.communicate(given.encode(), limits.FETCH_SECONDS)
            except subprocess.TimeoutExpired:
                _stop(process)
                raise StudioError(f"git did not finish within {limits.FETCH_SECONDS} seconds") from None
            finally:
                self._running.discard(process)
        if process.returncode:
            said = errors.decode("utf-8", "replace").replace("\0", "").partition("Please make sure")[0]
            raise StudioError(f"git said: {clip(one_line(without_password(said)), 200).rstrip('.')}")
        return (output or b"").decode("utf-8", "replace").strip()

    def stop(self) -> None:
        for process in list(self._running):
            _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGTERM)  # git then removes its lock files


class Mirror:
    def __init__(self, folder: Path, git: GitRunner) -> None:
        self._folder, self._git = folder, git

    def _run(self, *words: str) -> str:
        return self._git.run(self._folder / "git", *words)

    def update(self, address: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._run("init", "--quiet", "--bare", "--template=")
        # As a pattern, HEAD may match nothing, which is so where it names a branch that was never pushed.
        wanted = (*(f"+{kind}*:{kind}*" for kind in _BRANCHES), f"+HEAD*:{_DEFAULT}*")
        self._run("fetch", "--quiet", "--prune", "--no-tags", "--update-shallow", "--", address, *wanted)

    def branches(self) -> dict[str, str]:
        """The commit of each branch and tag, the newest first."""
        shape = (
            "%(refname) %(if)%(*objecttype)%(then)%(*objecttype) %(*objectname)%(else)%(objecttype) %(objectname)%(end)"
        )
        listing = self._run("for-each-ref", "--sort=-committerdate", f"--format={shape}", *_BRANCHES)
        rows = (row.split(" ") for row in listing.split("\n") if row)
        return {name: target for name, kind, target in rows if kind == "commit"}

    def commit_named(self, name: str) -> str | None:
        if not re.fullmatch(r"\w[\w./+-]*", name) or ".." in name:
            return None
        try:
            return self._run("rev-parse", "--verify", "--quiet", f"{_DEFAULT if name == 'HEAD' else name}^{{commit}}")
        except StudioError:
            return None

    def line_of(self, commit: str) -> list[tuple[str, int]]:
        """It and the commits that its branch held before it, newest first, each with its date."""
        rows = (row.split() for row in self._run("rev-list", "--first-parent", "--timestamp", commit, "--").split("\n"))
        return [(name, int(time)) for time, name in rows]

    def bundle(self, refs: Mapping[str, str]) -> Path:
        """Of these commits and all before them. It is made once, so that a regrade finds nothing changed."""
        header = "".join(["# v2 git bundle\n", *(f"{target} {name}\n" for name, target in sorted(refs.items())), "\n"])
        path = self._folder / f"{hashlib.sha256(header.encode()).hexdigest()[:16]}.bundle"
        if not path.exists():
            draft = self._folder / "unfinished"
            with draft.open("wb", buffering=0) as stream:
                stream.write(header.encode())
                tips = "".join(f"{target}\n" for target in refs.values())
                self._git.run(self._folder / "git", "pack-objects", "-q", "--revs", "--stdout", given=tips, into=stream)
            for old in self._folder.glob("*.bundle"):
                old.unlink()
            draft.replace(path)
        return path
