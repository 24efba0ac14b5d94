"""Work that is in the repository, but not in the files that are graded."""

from collections.abc import Iterator

from studio.model.rubric import Rubric
from studio.model.submission import Skipped, Submission
from studio.submission.file_names import PROSE, SOURCE
from studio.submission.intake.item import UNMERGED
from studio.submission.intake.names import under, without_clutter
from studio.trace.commits.history import History
from studio.trace.commits.own_work import Starter, own_work


def unmerged_files(submission: Submission, history: History, rubric: Rubric) -> Iterator[Skipped]:
    """Those with a later version on another branch. Code there was given up if the student went on coding here."""
    later: dict[str, tuple[str, bytes | None]] = {}
    for commit in own_work(history, Starter.of(rubric)).commits.values():
        changes = history.stored[commit.hash].changes or ()
        if commit.hash in history.unmerged:
            later |= {path: (commit.short, history.content(new)) for path, _, new in changes}
        elif later:
            paths = {change.path for change in changes}
            coded = any(map(SOURCE.search, paths))
            later = {path: later[path] for path in later.keys() - paths if not coded or PROSE.search(path)}
    for name in without_clutter(sorted(later)):
        path, (commit_name, data) = under(history.root, name), later.get(name, ("", None))
        here = submission.files.get(path)
        if data is not None and (here is None or here.splitlines() != data.splitlines()):
            yield Skipped(path, f"{UNMERGED} (commit {commit_name})", has_content=False)
