"""A folder that no LMS made: a folder, an archive or a cloned repository for each student."""

from collections import Counter

from studio.lms.downloads.download import Download
from studio.lms.tree import Node
from studio.model.submission import Entry
from studio.submission.intake.kinds import without_archive_ending
from studio.submission.intake.names import unused

_BUNDLE = ".bundle"


def is_bundle(node: Node) -> bool:
    """A git repository in one file."""
    return not node.is_folder and node.name.lower().endswith(_BUNDLE)


def containers(nodes: list[Node]) -> list[Node]:
    """What could be a student's submission. A link counts, so that its row says why nothing was read."""
    return [node for node in nodes if node.is_folder or node.is_archive or node.is_link or is_bundle(node)]


def own_name(node: Node) -> str:
    if is_bundle(node):
        return node.name[: -len(_BUNDLE)] or node.name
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
