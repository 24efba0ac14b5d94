"""Finds the class in what the TA pointed at, through any wrapping folders and archives."""

import os
from collections.abc import Collection
from pathlib import Path

from studio.base.errors import StudioError
from studio.gradebook import layout
from studio.lms.downloads import plain, recognise
from studio.lms.downloads.download import Download
from studio.lms.tree import Node, Opener
from studio.model.submission import Entry
from studio.submission.intake.item import Unreadable
from studio.submission.intake.names import tidy

_MOST_WRAPPERS = 6
_MOST_NEIGHBOURS = 4
_EXPECTED = "Give an LMS download, or a folder with a folder or an archive for each student."


def find_class(opener: Opener, source: Path, ignored: frozenset[Path], known_ids: Collection[str]) -> Download:
    if not source.exists():
        raise StudioError(f"{source} does not exist. {_EXPECTED}")
    # The TA named this path, so a link here is theirs and is followed.
    path = source.resolve()
    name = tidy(Path(os.path.abspath(source)).name) or "submission"  # noqa: PTH100
    try:
        root = opener.as_folder(Node(name, path, is_folder=path.is_dir(), ignored=ignored))
    except Unreadable as error:
        raise StudioError(f"{source} {error}. Download it again, or unpack it and give the folder.") from None
    download = _search(opener, root, known_ids, 0)
    if download is None:
        return _single(root)
    if not download.entries:
        raise StudioError(f"{source} holds no submissions. {_EXPECTED}")
    download.notes += [f"{skipped.name} {skipped.reason}." for skipped in opener.skipped]
    return download


def _listed(folder: Node) -> list[Node]:
    """Without what a course's own folder or repository holds, or the OUT of an earlier grading."""
    nodes = (node for node in folder.children() if not node.name.lower().startswith((".", "readme.")))
    return [node for node in nodes if not _is_out(node)]


def _is_out(node: Node) -> bool:
    return node.member is None and all(os.path.lexists(node.path / name) for name in (layout.RUN, layout.LEDGER))


def _inside(opener: Opener, node: Node) -> Node | None:
    try:
        folder = opener.as_folder(node)
        folder.children()
    except (Unreadable, OSError):
        return None
    return folder


def _search(opener: Opener, folder: Node, known_ids: Collection[str], depth: int) -> Download | None:
    """None if the folder is one student's."""
    nodes = _listed(folder)
    if download := recognise(nodes, known_ids):
        return download
    inner = plain.containers(nodes)
    if len(inner) == 1 and depth < _MOST_WRAPPERS:
        wrapped = _inside(opener, inner[0])
        download = _search(opener, wrapped, known_ids, depth + 1) if wrapped else None
        if download and (download.lms or not plain.is_one_submission(nodes, wrapped=depth > 0)):
            download.strays += [node for node in nodes if node != inner[0]]
            return download
        if depth:
            return None
    if plain.is_one_submission(nodes, wrapped=depth > 0):
        return None
    if len(inner) == 1 and folder.member is not None:
        # An archive of one folder is a student's zip far more often than a class of one.
        return None
    if 1 < len(inner) <= _MOST_NEIGHBOURS:
        _refuse_downloads(opener, inner, known_ids)
    return plain.read(nodes)


def _refuse_downloads(opener: Opener, nodes: list[Node], known_ids: Collection[str]) -> None:
    """A download that lies beside something else would be graded as one student."""
    for node in nodes:
        folder = _inside(opener, node) if node.is_folder or node.name.lower().endswith(".zip") else None
        download = folder and recognise(_listed(folder), known_ids)
        if download and len(download.entries) > 1:
            raise StudioError(
                f"{node.name} is a whole {str(download.lms).title()} download, but is not alone in its folder. "
                "Give it by itself. If a download came in several parts, unpack them all into one folder."
            )


def _single(root: Node) -> Download:
    name = plain.own_name(root)
    note = f"{root.name} looks like one student's work, and is graded as one submission. For a class: {_EXPECTED}"
    return Download(entries=[Entry(name, name, root.parts())], notes=[note])
