"""A submission's git history: when it is needed, the files that only it holds, and the keys in it."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from studio.model.rubric import Criterion, Rubric
from studio.model.submission import Skipped, Submission
from studio.submission.file_names import PROSE
from studio.submission.intake.item import LINK
from studio.submission.intake.names import tidy, under, without_clutter
from studio.submission.intake.reader import add_files
from studio.submission.leaks import Leak, leaks_in_file
from studio.submission.project import folders_holding
from studio.trace.commits import read_history
from studio.trace.commits.history import History


def reads_history(criterion: Criterion) -> bool:
    return criterion.check == "history" or criterion.params.get("to") == "commit"


def wants_history(rubric: Rubric) -> bool:
    """`no-keys` looks in a history that happens to be there, and a citation of any kind may name a commit."""
    return any(reads_history(each) or each.check in ("no-keys", "cites") for each in rubric.criteria)


def open_history(submission: Submission, rubric: Rubric) -> tuple[Submission, History | None]:
    """A repository that comes without its files, as a bundle does, gets those of its last commit."""
    history = read_history(submission.history)
    if history is None:
        unread = [] if submission.files else submission.history_skipped
        return replace(submission, skipped=submission.skipped + unread), None
    history.lost += [f"{each.name}, which {each.reason}" for each in submission.history_skipped]
    if _lacks_its_files(submission, history, rubric):
        submission = _checked_out(submission, history)
    if history.unmerged:
        from studio.submission.unmerged import unmerged_files

        submission = replace(submission, skipped=[*submission.skipped, *unmerged_files(submission, history, rubric)])
    return submission, history


def _lacks_its_files(submission: Submission, history: History, rubric: Rubric) -> bool:
    if not history.has_work_tree:
        return True
    beside = any(under(history.root, name) in submission.files for name in history.head_versions)
    # Where commits are not graded, a lone `.git` may well hold no more than the starter.
    is_graded = any(map(reads_history, rubric.criteria))
    return is_graded and not beside and bool(history.head_versions or not submission.files)


def folder_in_repository(names: Collection[str], history: History) -> str | None:
    """The folder of the last commit that holds most of these files, as when one week's comes with a whole bundle."""
    holders = Counter(folders_holding(names, history.head_versions))
    most = [folder for folder, count in holders.items() if 2 * count > len(names)]
    return most[0] if len(most) == 1 else None


def _checked_out(submission: Submission, history: History) -> Submission:
    names = [name for name in without_clutter(sorted(history.head_versions)) if name in history.head_versions]
    for folder, count in Counter(folders_holding(names, submission.files)).most_common(1):
        if 2 * count > len(names):  # The project's own folder came too.
            history.root = folder
    beside = [path.removeprefix(f"{history.root}/") for path in submission.files if not PROSE.search(path)]
    if folder_in_repository(beside, history):
        return submission
    files, skipped = {}, []
    for name in names:
        path, version = under(history.root, tidy(name)), history.head_versions[name]
        if not version.is_file:
            reason = "is a submodule, and those are not followed" if version.is_submodule else LINK
            skipped.append(Skipped(path, reason, has_content=False))
        elif (data := history.content(version)) is not None:
            files[path] = data
        elif path not in submission.files:
            skipped.append(Skipped(path, "is missing from the repository", digest=version.hash))
    if not names and history.gaps:
        skipped.append(Skipped(history.path or "the repository", f"could not be read in full: {history.gaps[0]}"))
    listed = {each.name for each in submission.skipped}
    skipped = [each for each in skipped if each.name not in listed]
    return add_files(replace(submission, skipped=submission.skipped + skipped), files)


def leaks_in_history(history: History, submission: Submission) -> Iterator[Leak]:
    """What the submission's files hold is left to their own search, and installed packages are not the student's."""
    searched = {*submission.files.values(), *submission.originals.values()}
    for place, path, data in history.stored_texts():
        if data not in searched and (not path or without_clutter([path]) == [path]):
            yield from leaks_in_file(place, data)
