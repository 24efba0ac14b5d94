"""Where the student's project lay on their machine, which a log need not say."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from studio.base.globs import matches
from studio.base.text import decode
from studio.model.rubric import Task
from studio.model.session import Session
from studio.trace.events import Words
from studio.trace.replay import UNKNOWN_ROOT, Change, CommandOutput, Execution, Timeline, replay, resolve
from studio.trace.replay.paths import folders_above, named_directory, relative

_FRAME = re.compile(r'File "([^"\n]{1,500})", line \d')


def replay_in_project(
    session: Session, task: Task | None, handed_in: Mapping[str, bytes], test_commands: Sequence[Words]
) -> Timeline:
    """The replay finds the files that tell where the project is, so a wrong first guess costs a second one."""
    play, start = partial(replay, session, test_commands=test_commands), named_directory(session.cwd)
    if task and task.check:
        starters = {name: decode(data) for name, data in task.starter().items()}
        timeline = play(starters)
        if start is None and (root := _infer_root(timeline, task)):
            timeline = play(starters, root)
        timeline.project = _find_draft(timeline, task)
        return timeline
    template = {name: decode(data) for name, data in (task.template if task else {}).items()}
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
        found = _find_project(absolute, root, names or {relative(path, project) for path in touched}, task)
        real, guessed = found or posixpath.commonpath(map(posixpath.dirname, absolute)), found is None
        steps_down = relative(project, root) if project.startswith(f"{root}/") else None
        root, project = (steps_down and folder_of(real, steps_down)) or real, real
    if (root, project) != (timeline.root, timeline.project):
        timeline = play(root=root, project=project, template=template)
    timeline.project_guessed = guessed
    return timeline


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


def folder_of(path: str | None, name: str) -> str | None:
    """The directory in which `path` is the task's file `name`."""
    return path[: -len(name) - 1] if path and path.lower().endswith(f"/{name}".lower()) else None


def traceback_files(text: str) -> list[str]:
    """The absolute paths in tracebacks. A screen may have wrapped one, and then it is not found."""
    return [path for found in _FRAME.findall(text) if (path := resolve(None, found))]


def _unopened_files(text: str) -> list[str]:
    found = re.findall(r"can't open file '([^'\n]{1,500})'", text)
    return [path for each in found if (path := resolve(None, each))]


def _did_not_start(execution: Execution, output: CommandOutput) -> bool:
    """A mistyped path says nothing of where the draft is."""
    if "No such file" not in output.text:
        return False
    refused = re.search(rf"{re.escape(execution.script_name or '')}'?: (?:\[Errno 2\] )?No such file", output.text)
    unopened = [
        path
        for path in _unopened_files(output.text)
        if path.endswith((execution.script or "").removeprefix(UNKNOWN_ROOT))
    ]
    return bool(refused and (unopened or len(output.executions) == 1))


def _was_refused(change: Change) -> bool:
    return not change.certain and change.call.result is not None and "No such file" in change.call.result.text


def _infer_root(timeline: Timeline, task: Task) -> str | None:
    """For a log that never names its directory: where relative paths must have started from."""
    unplaced = [
        (execution.script, output)
        for output in timeline.outputs
        for execution in output.executions
        if execution.script and execution.script.startswith(f"{UNKNOWN_ROOT}/")
    ]
    # A call may have chosen another directory, so an edit in the one with the draft's name outweighs a traceback.
    edited = {folder_of(change.path, name) or "" for change in timeline.changes for name in task.candidates}
    named = {folder for folder in edited if posixpath.basename(folder) == task.directory and "/?" not in folder}
    for script, output in unplaced:
        for path in (*traceback_files(output.text), *_unopened_files(output.text)):
            root = folder_of(path, script[len(UNKNOWN_ROOT) + 1 :])
            if root and (not named or any(f"{folder}/".startswith(f"{root}/") for folder in named)):
                return root
    folders = [folder for folder in _task_folders(timeline, task) if not folder.startswith("/?")]
    folders.sort(key=lambda folder: posixpath.basename(folder) != task.directory)
    if not folders:
        return None
    steps = [(folder_of(script, task.check) or "")[len(UNKNOWN_ROOT) + 1 :] for script, _ in unplaced]
    return (steps and steps[0] and folder_of(folders[0], steps[0])) or folders[0]


def _task_folders(timeline: Timeline, task: Task) -> list[str]:
    """Directories that hold the task's files: first where a candidate changed, then where the check ran or was read."""
    changes = (change for change in timeline.changes if change.after.exists and not _was_refused(change))
    edited = (folder_of(change.path, name) for change in changes for name in task.candidates)
    missing = {each for output in timeline.outputs for each in output.executions if _did_not_start(each, output)}
    ran = (folder_of(each.script, task.check) for each in timeline.executions if each not in missing)
    kept = (path for path, states in timeline.history.items() if any(v.exists and not v.doubt for _, v in states))
    seen = (folder_of(path, name) for path in kept for name in timeline.starters)
    return [folder for folder in dict.fromkeys([*edited, *ran, *seen]) if folder]


def _find_draft(timeline: Timeline, task: Task) -> str:
    """The directory that has the draft's name; else the session's own, if the task's files were used there."""
    root, folders = timeline.root, _task_folders(timeline, task)
    named = [folder for folder in folders if posixpath.basename(folder) == task.directory]
    inside = [folder for folder in folders if folder.startswith(f"{root}/")]
    if root in named or (root in folders and not set(named) & set(inside)):
        return root
    if posixpath.basename(root) == task.directory and not inside:
        return root
    return next(iter([*(folder for folder in named if folder in inside), *named, *inside, *folders]), root)
