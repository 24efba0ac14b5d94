"""Which directory of a capture is the student's draft."""

import posixpath
import re

from studio.model.rubric import Task
from studio.trace.replay import UNKNOWN_ROOT, Timeline, resolve

_FRAME = re.compile(r'File "([^"\n]{1,500})", line \d')


def folder_of(path: str | None, name: str) -> str | None:
    """The directory in which `path` is the task's file `name`."""
    return path[: -len(name) - 1] if path and path.lower().endswith(f"/{name}".lower()) else None


def traceback_files(text: str) -> list[str]:
    """The absolute paths in tracebacks. A screen may have wrapped one, and then it is not found."""
    return [path for found in _FRAME.findall(text) if (path := resolve(None, found))]


def _unopened_files(text: str) -> list[str]:
    return re.findall(r"can't open file '([^'\n]{1,500})'", text)


def infer_root(timeline: Timeline, task: Task) -> str | None:
    """For a capture that never names its directory: where relative paths must have started from."""
    relative = [
        (execution.script, screen)
        for screen in timeline.screens
        for execution in screen.executions
        if execution.script and execution.script.startswith(f"{UNKNOWN_ROOT}/")
    ]
    # A call may have chosen another directory, so an edit in the one with the draft's name outweighs a traceback.
    edited = {folder_of(change.path, name) or "" for change in timeline.changes for name in task.candidates}
    named = {folder for folder in edited if posixpath.basename(folder) == task.directory and "/?" not in folder}
    for script, screen in relative:
        for path in traceback_files(screen.text):
            root = folder_of(path, script[len(UNKNOWN_ROOT) + 1 :])
            if root and (not named or any(f"{folder}/".startswith(f"{root}/") for folder in named)):
                return root
    folders = [folder for folder in _task_folders(timeline, task) if not folder.startswith("/?")]
    folders.sort(key=lambda folder: posixpath.basename(folder) != task.directory)
    if not folders:
        return None
    steps = [(folder_of(script, task.check) or "")[len(UNKNOWN_ROOT) + 1 :] for script, _ in relative]
    return (steps and steps[0] and folder_of(folders[0], steps[0])) or folders[0]


def _task_folders(timeline: Timeline, task: Task) -> list[str]:
    """Directories that hold the task's files: first where a candidate changed, then where the check ran or was read."""
    changes = (change for change in timeline.changes if change.after.exists)
    edited = (folder_of(change.path, name) for change in changes for name in task.candidates)
    missing = {resolve(None, path) for screen in timeline.screens for path in _unopened_files(screen.text)}
    ran = (folder_of(each.script, task.check) for each in timeline.executions if each.script not in missing)
    kept = (path for path, states in timeline.history.items() if any(version.exists for _, version in states))
    seen = (folder_of(path, name) for path in kept for name in timeline.starters)
    return [folder for folder in dict.fromkeys([*edited, *ran, *seen]) if folder]


def find_draft(timeline: Timeline, task: Task) -> str:
    """The directory that has the draft's name; else the session's own, if the task's files were used there."""
    root, folders = timeline.root, _task_folders(timeline, task)
    named = [folder for folder in folders if posixpath.basename(folder) == task.directory]
    inside = [folder for folder in folders if folder.startswith(f"{root}/")]
    if root in named or (root in folders and not set(named) & set(inside)):
        return root
    if posixpath.basename(root) == task.directory and not inside:
        return root
    return next(iter([*(folder for folder in named if folder in inside), *named, *inside, *folders]), root)
