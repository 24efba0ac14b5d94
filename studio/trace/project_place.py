"""Where the student's project lay on their machine, which a log need not say."""

import posixpath
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from studio.base.globs import matches
from studio.base.text import decode
from studio.model.rubric import Task
from studio.model.session import Session
from studio.trace.draft_place import replay_in_draft
from studio.trace.events import Words
from studio.trace.replay import Timeline, replay
from studio.trace.replay.paths import folder_of, folders_above, named_directory, relative


def replay_in_project(
    session: Session,
    task: Task | None,
    handed_in: Mapping[str, bytes],
    test_commands: Sequence[Words],
    found: Mapping[str, str] | None = None,
) -> Timeline:
    """The replay finds the files that tell where the project is, so a wrong first guess costs a second one.

    `found` is what the files held when the log began, if that was not the starter.
    """
    play, start = partial(replay, session, test_commands=test_commands), named_directory(session.cwd)
    if task and task.check:
        return replay_in_draft(session, task, test_commands)
    template = found or {name: decode(data) for name, data in (task.template if task else {}).items()}
    timeline = play(template=template)
    used = [*timeline.changes_by_path, *(look.path for look in timeline.looks)]
    touched = list(dict.fromkeys(map(timeline.in_first_checkout, used)))
    root, names = timeline.root, {*template, *handed_in}
    project = _find_project([path for path in touched if start or path.startswith("/?")], root, names, task) or root
    absolute = [] if start else [path for path in touched if not path.startswith(("/?", "/tmp/", "/~/."))]
    if not start and not absolute and not any(path.startswith("/?") for path in touched):
        absolute = [path for path in touched if path.startswith("/tmp/")]
    guessed = False
    if absolute:
        voted = _find_project(absolute, root, names or {relative(path, project) for path in touched}, task)
        real, guessed = voted or posixpath.commonpath(map(posixpath.dirname, absolute)), voted is None
        steps_down = relative(project, root) if project.startswith(f"{root}/") else None
        root, project = (steps_down and folder_of(real, steps_down)) or real, real
    if (root, project) != (timeline.root, timeline.project):
        timeline = play(root=root, project=project, template=template)
    timeline.project_guessed = guessed or bool(task and _has_rival(timeline, task))
    return timeline


def _has_rival(timeline: Timeline, task: Task) -> bool:
    """The project was edited in another folder, which has its name where the chosen one does not."""
    if posixpath.basename(timeline.project).lower() == task.directory.lower():
        return False
    outside = (name for path in timeline.changes_by_path if (name := timeline.name_of(path)).startswith(("/", "../")))
    inside = (name.rpartition(f"/{task.directory}/")[2] for name in outside if not name.startswith("/tmp/"))
    return any(name in task.template for name in inside)


def _find_project(touched: list[str], root: str, names: Collection[str], task: Task | None) -> str | None:
    """The folder in which most of the files that the session used are files of the project."""
    directory = task.directory if task else None
    globs = [glob for glob in ((*task.source, *task.tests) if task else ()) if not glob.startswith("*")]
    votes = Counter(
        folder
        for path in touched
        for folder in folders_above(path)
        if (name := path[len(folder) + 1 :]) in names or matches(name, globs)
    )
    named = {
        folder
        for path in (*touched, f"{root}/")
        for folder in folders_above(path)
        if posixpath.basename(folder) == directory
    }

    def standing(folder: str) -> tuple[int, ...]:
        related = f"{folder}/".startswith(f"{root}/") or root.startswith(f"{folder}/")
        # A copy elsewhere, made to try something out, is not the project.
        used = votes[folder] > 0 or (folder == root and folder in named)
        return used, related, votes[folder] > 0, folder in named, votes[folder], folder == root, -len(folder)

    return max(sorted({*votes, *named}), key=standing, default=None)
