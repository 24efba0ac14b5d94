"""The files of this machine that a confined suite may read: programs and their libraries, and no one's data."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from studio.run.suites.commands import programs
from studio.run.suites.environment import Environment

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_OF_A_PREFIX = ("bin", "lib", "lib32", "lib64", "libexec", "include", "conf")
_SYSTEM = (
    *(f"{prefix}/{name}" for prefix in ("", "/usr", "/usr/local") for name in (*_OF_A_PREFIX, "sbin", "share")),
    "/nix/store",
)
_SETTINGS = (
    *("alternatives", "ld.so.*", "localtime", "mime.types", "os-release", "protocols", "services", "fonts"),
    *("ssl/certs", "ssl/openssl.cnf", "crypto-policies", "java*", "maven/m2.conf", "maven/logging", "python3*"),
)


def _found_programs(environment: Environment) -> list[Path]:
    path = environment.search_path(os.environ.get("PATH", os.defpath))
    found = (shutil.which(name, path=path) for name in programs(environment.suite.run))
    return [Path(each).absolute() for each in found if each]


def _named_folders(environment: Environment) -> list[Path]:
    return [Path(os.path.expanduser(name)).absolute() for name in environment.suite.toolchain]  # noqa: PTH111


def _installation(program: Path) -> list[Path]:
    """Only the usual parts of it: its top may be a home folder, or hold a registry's token."""
    return [program.parents[1] / name for name in _OF_A_PREFIX] if program.parent.name == "bin" else [program]


def outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not any(path.is_relative_to(other) for other in kept) and os.path.exists(path):  # noqa: PTH110 - never raises
            kept.append(path)
    return kept


def readable_paths(environment: Environment) -> list[Path]:
    found = _found_programs(environment)
    paths = [*map(Path, _SYSTEM), environment.folder, *_named_folders(environment)]
    paths += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    paths += [part for program in found for each in (program, program.resolve()) for part in _installation(each)]
    if environment.has_python:
        paths += [Path(sys.base_prefix, name) for name in _OF_A_PREFIX]
        paths += _installation((environment.programs_folder / "python").resolve())
    return outermost(paths)


def search_path(environment: Environment) -> str:
    """The user's own PATH, less what cannot be seen from inside, so that the same programs are found."""
    readable = readable_paths(environment)
    folders = [*os.environ.get("PATH", "").split(os.pathsep), *_SYSTEM_PATH]
    named = {str(program.parent) for program in _found_programs(environment)}
    kept = (each for each in folders if each in named or any(map(Path(each).is_relative_to, readable)))
    return environment.search_path(os.pathsep.join(dict.fromkeys(kept)))
