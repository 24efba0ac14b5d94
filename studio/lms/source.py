"""Finds the class in what the TA pointed at, through any wrapping folders and archives."""

import os
from collections.abc import Collection
from pathlib import Path

from studio.base.errors import StudioError
from studio.gradebook import layout
from studio.lms.downloads import plain, recognise
from studio.lms.downloads.download import Download
from studio.lms.shapes import Shapes
from studio.lms.tree import Node, Opener
from studio.model.submission import Entry
from studio.submission.intake.item import Unreadable
from studio.submission.intake.names import tidy

_MOST_WRAPPERS = 6
_MOST_NEIGHBOURS = 4
_MOST_SECTIONS = 12
_EXPECTED = "Give an LMS download, or a folder with a folder or an archive for each student."


def _node(source: Path, ignored: frozenset[Path]) -> Node:
    if not source.exists():
        raise StudioError(f"{source} does not exist. {_EXPECTED}")
    # The TA named this path, so a link here is theirs and is followed.
    path = source.resolve()
    name = tidy(Path(os.path.abspath(source)).name) or "submission"  # noqa: PTH100
    return Node(name, path, is_folder=path.is_dir(), ignored=ignored)


def one_student(source: Path, student: str, ignored: frozenset[Path]) -> Download:
    """All of `source`, whatever it looks like."""
    node = _node(source, ignored)
    name = "" if node.is_folder or node.is_archive else node.name
    return Download(entries=[Entry(student, student, node.parts(name))], single=True)


def find_class(
    opener: Opener, source: Path, ignored: frozenset[Path], known_ids: Collection[str], shapes: Shapes
) -> Download:
    node = _node(source, ignored)
    if plain.is_bundle(node):
        return _single(node)
    try:
        root = opener.as_folder(node)
    except Unreadable as error:
        raise StudioError(f"{source} {error}. Download it again, or unpack it and give the folder.") from None
    download = _search(opener, root, known_ids, shapes, 0)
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


def _search(opener: Opener, folder: Node, known_ids: Collection[str], shapes: Shapes, depth: int) -> Download | None:
    """None if the folder is one student's."""
    nodes = _listed(folder)
    if download := recognise(nodes, known_ids):
        return download
    inner = plain.containers(nodes)
    if len(inner) == 1 and depth < _MOST_WRAPPERS:
        wrapped = _inside(opener, inner[0])
        download = _search(opener, wrapped, known_ids, shapes, depth + 1) if wrapped else None
        if download and (download.lms or not shapes.is_one_submission(folder, nodes, wrapped=depth > 0)):
            download.strays += [node for node in nodes if node != inner[0]]
            return download
        if depth:
            return None
    if shapes.is_one_submission(folder, nodes, wrapped=depth > 0):
        return None
    if len(inner) == 1 and folder.member is not None:
        # An archive of one folder is a student's zip far more often than a class of one.
        return None
    if 1 < len(inner) <= _MOST_NEIGHBOURS:
        _refuse_downloads(opener, inner, known_ids)
    return _with_sections(opener, nodes, shapes)


def _section(opener: Opener, node: Node, shapes: Shapes) -> tuple[list[Node], list[Node]]:
    """The students in a section and all that it holds, or nothing if it is no section."""
    folder = _inside(opener, node)
    listed = _listed(folder) if folder else []
    return (shapes.students_in(folder, listed) if folder else []), listed


def _with_sections(opener: Opener, nodes: list[Node], shapes: Shapes) -> Download:
    """If every folder holds students, they are the class. If only some do, that is for the TA to sort out."""
    inner = plain.containers(nodes)
    # Opening every archive of a large class would double the work, and no course has that many sections.
    opened = (node for node in inner if node.is_folder or len(inner) <= _MOST_SECTIONS)
    crowded = [node for node in opened if not node.is_folder or len(plain.containers(node.children())) > 1]
    if not any(len(_section(opener, node, shapes)[0]) > 1 for node in crowded):
        return plain.read(nodes)
    sections = {node: _section(opener, node, shapes) for node in inner}
    names = [plain.own_name(student) for students, _ in sections.values() for student in students]
    # Students who each keep a `v1` and a `v2` are no sections.
    if all(students or not listed for students, listed in sections.values()) and 3 * len(set(names)) > 2 * len(names):
        empty = [node for node, (_, listed) in sections.items() if not listed and not node.is_folder]
        download = plain.read([*empty, *(node for _, listed in sections.values() for node in listed)])
        download.strays += [node for node in nodes if node not in sections]
        download.notes.append(f"These are read as sections of one class: {', '.join(node.name for node in inner)}.")
        return download
    download = plain.read(nodes)
    download.notes += [
        f"{node.name} holds {len(students)} whole submissions, and is graded as one student. "
        "If they are different students', move them up beside the others."
        for node, (students, _) in sections.items()
        if len(students) > 1
    ]
    return download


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
    return Download(entries=[Entry(name, name, root.parts())], notes=[note], single=True)
