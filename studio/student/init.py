"""Writes a draft from its assignment's template."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.quoting import shell_word
from studio.base.storage import write_atomically
from studio.rubric import default_rubric, find_rubric, load_rubric
from studio.student.draft import (
    EVIDENCE,
    MARKER,
    AssignmentMoved,
    Draft,
    enclosing_draft,
    marker_for,
    remembered_rubric,
)
from studio.student.repository import commit_baseline, enclosing_repository, has_git


@dataclass(frozen=True)
class Scaffold:
    written: list[str]
    kept: list[str]
    """Files that were there already."""
    git: str
    """What was done about version control, as a sentence."""


def _findable_rubric(directory: Path) -> Path | None:
    """A draft or its assignment may have been moved. Naming the assignment again ties the two together."""
    try:
        return remembered_rubric(directory)
    except AssignmentMoved:
        return None


def _names_an_assignment(name: Path) -> bool:
    try:
        found = find_rubric(name)
    except StudioError:
        return False
    return found.suffix in (".yaml", ".yml") and found != find_rubric(default_rubric())


def plan_draft(directory: Path | None, assignment: str | None) -> Draft:
    """Run inside a draft, `init` means that draft: a second one in it would take its place in every command."""
    existing = directory or enclosing_draft()
    earlier = (_findable_rubric if assignment else remembered_rubric)(existing) if existing else None
    if directory and not (assignment or earlier) and _names_an_assignment(directory):
        raise StudioError(f"{directory} is an assignment. Run `studio init --assignment {shell_word(directory)}`.")
    rubric = load_rubric(assignment or earlier or default_rubric())
    if existing and (directory or earlier is None or earlier.resolve() == rubric.path.resolve()):
        return Draft(existing, rubric)
    # A clone of the starter, or a draft made from the handout.
    signs = (*rubric.task.template, ".git")
    made_by_hand = Path.cwd().name == rubric.task.directory and any(Path(name).exists() for name in signs)
    return Draft(Path() if made_by_hand else Path(rubric.task.directory), rubric)


def _write_if_absent(path: Path, data: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        stream = path.open("xb")
    except FileExistsError:
        return False
    try:
        with stream:
            stream.write(data)
    except OSError:
        path.unlink()  # Half a file would be kept as the student's work next time.
        raise
    if data.startswith(b"#!"):  # A template keeps no file modes, and a script such as gradlew must start.
        with suppress(OSError):
            path.chmod(path.stat().st_mode | 0o100)
    return True


def _set_up_git(draft: Draft) -> str:
    repository = enclosing_repository(draft.path)
    if repository == draft.path.resolve():
        return "Its git repository was left alone."
    if repository:
        return f"It is inside the git repository at {repository}, which was left alone."
    if not has_git():
        return "Git is not installed, so nothing was committed."
    template = draft.rubric.task.template
    untouched = [name for name, data in template.items() if (draft.path / name).read_bytes() == data]
    if not commit_baseline(draft.path, [*untouched, MARKER]):
        return "Git could not make a repository there, so nothing was committed. `git init` shows why."
    return "It is a git repository with one commit, so `git diff` shows what you change."


def create_draft(draft: Draft) -> Scaffold:
    if draft.path.exists() and not draft.path.is_dir():
        raise StudioError(f"{draft.path} is a file. Name a directory for the draft.")
    earlier = _findable_rubric(draft.path)
    if earlier and earlier.resolve() != draft.rubric.path.resolve():
        raise StudioError(f"{draft.path} is a draft of another assignment. Name another directory.")
    template = draft.rubric.task.template
    written = [name for name, data in template.items() if _write_if_absent(draft.path / name, data)]
    if earlier is None:
        draft.path.mkdir(parents=True, exist_ok=True)
        write_atomically(draft.path / MARKER, marker_for(draft))
    if draft.rubric.task.check or draft.needs_log:
        (draft.path / EVIDENCE).mkdir(exist_ok=True)
    return Scaffold(written, [name for name in template if name not in written], _set_up_git(draft))
