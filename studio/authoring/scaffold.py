"""Writes a new assignment: a small working one, to be edited into the instructor's own."""

import re
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.shipped import TEMPLATES
from studio.rubric import shipped_rubrics

_NAME_MARK = b"{{name}}"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,49}")


def _example_files(kind: str, name: str) -> dict[str, bytes]:
    example = TEMPLATES / "examples" / kind
    paths = (path for path in sorted(example.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {
        path.relative_to(example).as_posix(): path.read_bytes().replace(_NAME_MARK, name.encode("ascii"))
        for path in paths
    }


def _refuse_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise StudioError(
            f"'{name}' cannot name an assignment. Use up to 50 ASCII letters, digits, dots, hyphens and underscores, "
            "starting with a letter or a digit."
        )
    if name in shipped_rubrics():
        raise StudioError(
            f"'{name}' is a shipped assignment. Choose another name, or amend it in a rubric with `extends: {name}`."
        )


def _obstacle(path: Path) -> Path | None:
    if path.exists() or path.is_symlink():
        return path
    return next((parent for parent in path.parents if parent.exists() and not parent.is_dir()), None)


def create_assignment(folder: Path, kind: str) -> list[str]:
    """The files written. If any is in the way, none is: half an example would not work."""
    name = folder.resolve().name
    _refuse_name(name)
    files = _example_files(kind, name)
    if obstacle := next(filter(None, (_obstacle(folder / file) for file in files)), None):
        raise StudioError(f"{obstacle} already exists, so nothing was written. Choose another name.")
    for file, data in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with (folder / file).open("xb") as stream:
            stream.write(data)
    return list(files)
