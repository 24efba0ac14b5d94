"""Tells one student's work from a class, and a class from its sections, by what the folders hold."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from studio.lms.downloads.plain import containers, is_bundle
from studio.lms.tree import Node
from studio.submission.intake import read_submission

_CODE = (
    *(".py", ".ipynb", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".java", ".kt"),
    *(".rs", ".go", ".rb", ".c", ".cc", ".cpp", ".cs", ".swift", ".php"),
)
_DOCUMENTS = (".md", ".docx", ".pdf", ".odt")
_ACCOUNTS = (*_DOCUMENTS, ".jsonl", ".log", ".txt", ".zst", ".zstd")
_WORK = (*_CODE, *_ACCOUNTS, ".json")
_OF_A_PROJECT = frozenset(
    {"evidence", "src", "tests", "test", "logs", "docs", "lib", "spec", ".studio.json", ".gitignore"}
    | {"pyproject.toml", "package.json", "cargo.toml", "go.mod", "pom.xml", "build.gradle", "gemfile"}
)
_OF_A_BARE_REPOSITORY = frozenset({"HEAD", "objects", "config"})
_MOST_LOOKED_INTO = 20


def _holds(names: Collection[str], endings: tuple[str, ...]) -> bool:
    return any(name.lower().endswith(endings) for name in names)


def _files(node: Node) -> list[str]:
    return list(read_submission(node.parts()).files)


def _is_bare(node: Node) -> bool:
    return {child.name for child in node.children()} >= _OF_A_BARE_REPOSITORY


def _is_clone(node: Node) -> bool:
    return node.member is None and node.is_folder and os.path.lexists(node.path / ".git")


def _loose_work(nodes: list[Node]) -> list[str]:
    return [node.name for node in nodes if not node.is_folder and not node.is_archive and _holds([node.name], _WORK)]


@dataclass(frozen=True)
class Shapes:
    landmarks: frozenset[str] = frozenset()
    """The paths of files that the assignment gives to every student, where they are known."""

    def _has_landmark(self, files: list[str]) -> bool:
        if not self.landmarks:
            return _holds(files, _CODE)
        endings = tuple(f"/{path}" for path in self.landmarks)
        return any(f"/{file}".endswith(endings) for file in files)

    def is_whole(self, node: Node) -> bool:
        """Whether it could be all that one student handed in, and not just a part of it."""
        if node.name.lower() in _OF_A_PROJECT:
            return False
        if is_bundle(node) or _is_clone(node) or _is_bare(node):
            return True
        files = _files(node)
        return self._has_landmark(files) and _holds(files, _ACCOUNTS) and _holds(files, _CODE)

    def _are_students(self, inner: list[Node], least: int) -> bool:
        """A student's backups look like students too, so it takes `least` of them, or more if they are not whole."""
        looked_at = [node for node in inner if node.name.lower() not in _OF_A_PROJECT][:_MOST_LOOKED_INTO]
        least = min(least, _MOST_LOOKED_INTO // 2)
        if len(list(islice(filter(self.is_whole, looked_at), least))) == least:
            return True
        return sum(node.is_archive or self._has_landmark(_files(node)) for node in looked_at) >= least + 2

    def is_one_submission(self, folder: Node, nodes: list[Node], *, wrapped: bool) -> bool:
        """Whether `nodes`, in `folder`, are one student's and not a class. `wrapped`: it is alone in its parent."""
        if folder.is_from_pack or _is_bare(folder):
            return True
        inner, work = containers(nodes), _loose_work(nodes)
        if not inner:
            return wrapped or bool(work) or _is_clone(folder)
        names = {child.name for child in folder.children()}
        own_work = _holds(work, _CODE) or not names.isdisjoint(self.landmarks)
        if own_work or _is_clone(folder) or not _OF_A_PROJECT.isdisjoint(map(str.lower, names)):
            if not own_work and len(inner) <= _MOST_LOOKED_INTO and all(node.is_archive for node in inner):
                return False  # A TA's own repository, with the students' zips in it.
            return not self._are_students(inner, max(len(work), 2) if own_work else 2)
        if len(inner) > _MOST_LOOKED_INTO or not (work or wrapped or folder.member is not None):
            return False
        # One student's code, write-up and history, each in a place of its own.
        with_code = list(islice((node for node in inner if is_bundle(node) or _holds(_files(node), _CODE)), 2))
        return len(with_code) == 1 and len(inner) + len(work) > 1 and not _holds(_files(with_code[0]), _DOCUMENTS)

    def students_in(self, folder: Node, nodes: list[Node]) -> list[Node]:
        """The submissions in `folder`, if it looks like a section of a class."""
        inner = containers(nodes)
        if not inner or _holds(_loose_work(nodes), _CODE) or self.is_one_submission(folder, nodes, wrapped=False):
            return []
        return inner if len(list(islice(filter(self.is_whole, inner), 2))) == min(len(inner), 2) else []
