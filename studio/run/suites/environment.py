"""What a suite needs installed. No student's file goes into it, so one cached copy serves the whole class."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from studio.base import limits
from studio.base.cache import cache_folder
from studio.base.storage import write_atomically
from studio.base.text import decode, printable, split_lines, strip_escapes
from studio.model.rubric import Suite
from studio.run.sandbox.guest import project_folder
from studio.run.suites.commands import needs_python, programs, windows_programs
from studio.run.suites.job import SuiteUnavailable

FORMAT = 1
IN_A_CONTAINER = "/environment"
_READY = "ready.json"
_LINES_SHOWN = 12
_MISLEADING = ("PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV", "PIP_USER", "PIP_TARGET", "PIP_PREFIX")


def _announce(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _new_paths(folder: Path, template: Mapping[str, bytes], below: str = "") -> Iterator[str]:
    """The highest paths that the template does not have."""
    for name in sorted(below + entry.name for entry in (folder / below).iterdir()):
        if any(known.startswith(f"{name}/") for known in template):
            yield from _new_paths(folder, template, f"{name}/") if (folder / name).is_dir() else ()
        elif name not in template and not name.endswith("__pycache__"):
            yield name


@dataclass(frozen=True)
class Environment:
    suite: Suite
    template: Mapping[str, bytes]
    engine: str = ""
    """`podman` or `docker`, where it is built and used in the suite's image."""

    @cached_property
    def has_python(self) -> bool:
        return needs_python(self.suite)

    @cached_property
    def folder(self) -> Path:
        """Its name covers everything that it is built from."""
        suite = self.suite
        files = {name: hashlib.sha256(data).hexdigest() for name, data in self.template.items() if suite.setup}
        tools = [os.path.realpath(path) for path in map(shutil.which, self._named_programs(suite.setup)) if path]
        python = [sys.version, sys.base_prefix] * self.has_python
        base = [self.engine, suite.image] if self.engine else [sys.platform, platform.machine(), python, tools]
        inputs = json.dumps([FORMAT, suite.pip, suite.setup, self.has_python, files, base], sort_keys=True)
        return cache_folder() / "environments" / hashlib.sha256(inputs.encode()).hexdigest()[:20]

    @property
    def programs_folder(self) -> Path:
        return self.folder / "python" / ("Scripts" if sys.platform == "win32" else "bin")

    @property
    def is_built(self) -> bool:
        return not (self.has_python or self.suite.setup) or (self.folder / _READY).is_file()

    def state(self) -> str:
        """Changes when it is built again, or when a program that `run` names is replaced."""
        path = self.search_path(os.environ.get("PATH", os.defpath))
        named = (shutil.which(name, path=path) for name in self._named_programs(self.suite.run))
        files = [self.folder / _READY, *map(Path, filter(None, named))]
        return ascii([self.folder.name, *(file.stat().st_mtime_ns for file in files if file.is_file())])

    def search_path(self, then: str) -> str:
        own = [self.programs_folder] * self.has_python
        return os.pathsep.join([*map(str, own), then])

    def _named_programs(self, command: str) -> list[str]:
        own = ("python", "python3", "pip", "pip3") if self.has_python else ()
        on_windows = sys.platform == "win32" and not self.engine
        named = windows_programs(command, self.template) if on_windows else programs(command)
        return [name for name in named if name not in own]

    def _missing_programs(self) -> list[str]:
        """Until it is built, `run` may name a program that building brings."""
        if self.engine:
            return []
        path = self.search_path(os.environ.get("PATH", os.defpath))
        named = self._named_programs(self.suite.run if self.is_built else self.suite.setup * (not self.suite.pip))
        return [name for name in named if not shutil.which(name, path=path)]

    @cached_property
    def installed(self) -> list[str]:
        """What `setup` added to the project."""
        return list(_new_paths(self.folder / "project", self.template)) if self.suite.setup else []

    @cached_property
    def links(self) -> dict[str, str]:
        """A folder is linked entry by entry, so that tools can still put a cache of their own into it."""
        project = self.folder / "project"
        links = {}
        for path in (project / name for name in self.installed):
            for entry in path.iterdir() if path.is_dir() and not path.is_symlink() else [path]:
                name = entry.relative_to(project).as_posix()
                source = f"{IN_A_CONTAINER}/project/{name}" if self.engine else str(entry)
                # A workspace's link must lead to the code under test, not to the template's.
                links[name] = str(entry.readlink()) if entry.is_symlink() else source
        return links

    def _steps(self) -> Iterator[tuple[str, list[str] | str]]:
        suite = self.suite
        if self.engine:
            from studio.run.suites.container import building_steps

            yield from building_steps(self)
            return
        if self.has_python:
            bare = ["--without-pip"] * (not suite.pip and not suite.setup)
            # Python 3.10 would link to the environment that studio runs in, which the sandbox hides.
            yield "python -m venv", [os.path.realpath(sys.executable), "-m", "venv", *bare, str(self.folder / "python")]
        if suite.pip:
            install = [str(self.programs_folder / "python"), "-m", "pip", "install", "--no-input", *suite.pip]
            yield f"pip install {' '.join(suite.pip)}", install
        if suite.setup:
            yield suite.setup, suite.setup

    def _take_step(self, title: str, command: list[str] | str) -> None:
        _announce(f"  {title}")
        variables = {name: value for name, value in os.environ.items() if name not in _MISLEADING}
        variables["PATH"] = self.search_path(os.environ.get("PATH", os.defpath))
        try:
            done = subprocess.run(
                command,
                shell=isinstance(command, str),
                cwd=self.folder / "project",
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=limits.SUITE_SETUP_SECONDS,
                umask=-1 if sys.platform == "win32" else 0o022,  # The sandbox may read it as another user.
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            said = str(error)
        else:
            if done.returncode == 0:
                return
            said = strip_escapes(decode(done.stdout))
        ending = "".join(f"\n  {line}" for line in split_lines(said)[-_LINES_SHOWN:])
        raise SuiteUnavailable(
            f"the suite '{self.suite.name}' could not be set up, because `{title}` failed:{ending}\n"
            "Setting up needs a network. Check yours, and the suite's `pip` and `setup`, then try again."
        )

    def _build(self) -> None:
        started = time.monotonic()
        _announce(f"Setting up the suite '{self.suite.name}'. This happens once.")
        shutil.rmtree(self.folder, ignore_errors=True)  # what an interrupted build left
        self.folder.mkdir(exist_ok=True)
        self.folder.chmod(0o755)
        project_folder.fill(str(self.folder / "project"), dict(self.template) if self.suite.setup else {}, {})
        (self.folder / "project").chmod(0o755)
        for title, command in self._steps():
            self._take_step(title, command)
        if (python := self.programs_folder / "python.exe").is_file():
            shutil.copy(python, python.with_stem("python3"))  # On Windows, that name would lead to the Store.
        write_atomically(self.folder / _READY, json.dumps({"format": FORMAT, "suite": self.suite.name}))
        _announce(f"  done in {time.monotonic() - started:.0f} s, and kept in {self.folder}")

    def require_programs(self) -> None:
        if missing := self._missing_programs():
            raise SuiteUnavailable(
                f"the suite '{self.suite.name}' needs {' and '.join(f'`{name}`' for name in missing)}, which this "
                "machine does not have. Install it, or add its folder to PATH, and try again."
            )

    def build(self) -> None:
        """Does nothing if it is built. Of several commands that find it missing, one builds and the rest wait."""
        if not self.is_built:
            from filelock import FileLock

            self.require_programs()
            try:
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(self.folder.with_suffix(".lock")):
                    if not self.is_built:
                        self._build()
            except OSError as error:
                advice = "Set STUDIO_CACHE to a folder that you can write in."
                raise SuiteUnavailable(
                    f"the suite '{self.suite.name}' could not be set up: {error}. {advice}"
                ) from None
        self.require_programs()
