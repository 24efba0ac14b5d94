"""Finds the repositories and bundles among raw files, and their branches.

Only objects and branches are read. Settings, hooks, alternates, grafts and replace refs never are.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from posixpath import basename, dirname

from studio.trace.commits.reftables import read_reftables

_HASH = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_LISTED_REF = re.compile(rf"^({_HASH}) (\S+)\r?$", re.MULTILINE)
_OBJECT = re.compile(r"(?:(.*)/)?objects/(?:[0-9a-f]{2}/[0-9a-f]{38,62}|pack/[^/]+\.pack)", re.DOTALL)
_BUNDLE = (b"# v2 git bundle\n", b"# v3 git bundle\n")
# The stash, notes, and the checkpoints that agents keep under refs of their own are not commits that a student made.
_BRANCHES = ("refs/heads/", "refs/remotes/", "refs/tags/")


@dataclass
class Repository:
    path: str
    """The folder that holds its objects, or the bundle."""
    root: str
    """The folder where its files are, or would be if they were checked out."""
    has_work_tree: bool = False
    head: str | None = None
    branches: dict[str, str] = field(default_factory=dict)
    loose: list[bytes] = field(default_factory=list)
    packs: list[tuple[bytes, int]] = field(default_factory=list)
    """Each with the offset at which the pack starts."""

    @property
    def tips(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.head, *self.branches.values()])))


def below(path: str, folder: str) -> str | None:
    """The rest of `path`, if it lies in `folder` ("" for the top)."""
    if not folder:
        return path
    return path[len(folder) + 1 :] if path.startswith(f"{folder}/") else None


def _listed(text: bytes) -> dict[str, str]:
    return {name: target for target, name in _LISTED_REF.findall(text.decode("utf-8", "replace"))}


def _set_refs(repository: Repository, refs: dict[str, str]) -> None:
    hashes = {name: target for name, target in refs.items() if re.fullmatch(_HASH, target)}
    repository.branches = {name: target for name, target in sorted(hashes.items()) if name.startswith(_BRANCHES)}
    # A bare repository's HEAD often names a branch that was never pushed.
    choices = ("HEAD", refs.get("HEAD", "").removeprefix("ref:").strip(), "refs/heads/main", "refs/heads/master")
    repository.head = next((hashes[name] for name in choices if name in hashes), None)


def _bundle(path: str, data: bytes) -> Repository:
    end = data.find(b"\n\n")
    repository = Repository(path, dirname(path), packs=[(data, end + 2)])
    _set_refs(repository, _listed(data[: max(end, 0)]))
    return repository


def _folder(path: str, files: dict[str, bytes]) -> Repository:
    cloned = basename(path).lower() == ".git"
    repository = Repository(path, dirname(path) if cloned else path, has_work_tree=cloned)
    refs = _listed(files.get("packed-refs", b""))
    for name, data in files.items():
        if name == "HEAD" or name.startswith(_BRANCHES):
            refs[name] = data[:300].decode("utf-8", "replace").strip()
        elif name.endswith(".pack"):
            repository.packs.append((data, 0))
        elif _OBJECT.fullmatch(name):
            repository.loose.append(data)
    _set_refs(repository, refs | read_reftables(files))
    return repository


def find_repositories(raw: Mapping[str, bytes]) -> list[Repository]:
    """The outermost first, and of those a clone before a bare repository or a bundle."""
    folders: dict[str, dict[str, bytes]] = {found[1] or "": {} for found in map(_OBJECT.fullmatch, raw) if found}
    folders |= {dirname(path): {} for path in raw if f"/{path}".endswith("/.git/HEAD")}
    found = []
    for path, data in raw.items():
        if data.startswith(_BUNDLE):
            found.append(_bundle(path, data))
            continue
        folder = dirname(path)
        while folder and folder not in folders:
            folder = dirname(folder.rstrip("/")).rstrip("/")
        if folder in folders:
            folders[folder][below(path, folder) or ""] = data
    found += [_folder(path, files) for path, files in folders.items() if ".git/modules/" not in path]
    return sorted(found, key=lambda each: (f"/{each.root}".rstrip("/").count("/"), not each.has_work_tree, each.path))
