"""A folder that no LMS made: a folder, an archive or a cloned repository for each student."""

from collections import Counter
from itertools import islice

from studio.lms.downloads.download import Download
from studio.lms.tree import Node
from studio.model.submission import Entry
from studio.submission.intake import read_submission
from studio.submission.intake.kinds import without_archive_ending
from studio.submission.intake.names import unused

_CODE = (".py",)
_DOCUMENTS = (".md", ".docx", ".pdf", ".odt")
_WORK = (*_CODE, *_DOCUMENTS, ".txt", ".jsonl", ".json", ".log", ".zst", ".zstd")
_FOLDERS_OF_A_PROJECT = frozenset({"evidence", "src", "tests", "logs", "docs"})
_MOST_LOOKED_INTO = 20


def containers(nodes: list[Node]) -> list[Node]:
    """What could be a student's submission. A link counts, so that its row says why nothing was read."""
    return [node for node in nodes if node.is_folder or node.is_archive or node.is_link]


def own_name(node: Node) -> str:
    return node.name if node.is_folder and node.member != "" else without_archive_ending(node.name)


def read(nodes: list[Node]) -> Download:
    submissions = containers(nodes)
    chosen = set(submissions)
    download = Download(strays=[node for node in nodes if node not in chosen])
    uses = Counter(own_name(node) for node in submissions)
    taken: set[str] = set()
    for node in sorted(submissions, key=lambda node: not node.is_folder):
        student = unused(own_name(node) if uses[own_name(node)] == 1 else node.name, taken)
        taken.add(student)
        download.entries.append(Entry(student, student, node.parts()))
        if student != own_name(node):
            download.notes.append(
                f"More than one submission is called {own_name(node)}; this one is graded as {student}."
            )
    return download


def _holds(names: list[str], endings: tuple[str, ...]) -> bool:
    return any(name.lower().endswith(endings) for name in names)


def is_one_submission(nodes: list[Node], *, wrapped: bool) -> bool:
    """Whether these are one student's files and not a class. `wrapped`: their folder is alone in its parent."""
    inner = containers(nodes)
    work = [node.name for node in nodes if not node.is_folder and node.name.lower().endswith(_WORK)]
    if not inner:
        return wrapped or bool(work)
    project_like = any(node.name.lower() in _FOLDERS_OF_A_PROJECT for node in inner)
    if len(inner) > _MOST_LOOKED_INTO or not (work or project_like or wrapped):
        return False
    listings = (list(read_submission(node.parts()).files) for node in inner)
    with_code = list(islice((names for names in listings if _holds(names, _CODE)), max(len(work), 2)))
    if _holds(work, _CODE):
        # A student's backups hold code too, but a class has more students than the TA has loose files.
        return len(with_code) < max(len(work), 2)
    if len(with_code) == 1:
        return project_like or (len(inner) + len(work) > 1 and not _holds(with_code[0], _DOCUMENTS))
    return not with_code and project_like
