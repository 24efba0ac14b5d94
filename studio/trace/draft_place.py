"""Where the draft of a task with a check lay, from where its files were edited and its check ran."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from studio.base.text import decode
from studio.model.rubric import Task
from studio.model.session import Command, Session
from studio.trace.events import Words
from studio.trace.replay import UNKNOWN_ROOT, Change, CommandOutput, Execution, Timeline, replay, resolve
from studio.trace.replay.paths import folder_of, named_directory

_FRAME = re.compile(r'File "([^"\n]{1,500})", line \d')


def replay_in_draft(session: Session, task: Task, test_commands: Sequence[Words]) -> Timeline:
    starters = {name: decode(data) for name, data in task.starter().items()}
    play = partial(replay, session, starters, test_commands=test_commands)
    timeline = play()
    if named_directory(session.cwd) is None:
        root = _start_named_as_draft(session, task) or _infer_root(timeline, task)
    else:
        root = None if session.hides_workdir else _real_root(timeline, task)
    if root:
        moved = play(root, trust_cwd=False)
        # Edits that still name the log's directory show that it is real, and the traceback's a second path to it.
        if not moved.changes_to(*(f"{timeline.root}/{name}" for name in task.candidates)):
            timeline = moved
    timeline.project = _find_draft(timeline, task)
    return timeline


def _start_named_as_draft(session: Session, task: Task) -> str | None:
    """Where the top of a log is lost, its commands may still say where they started."""
    commands = (action for call in session.calls() for action in call.actions if isinstance(action, Command))
    starts = {named_directory(command.cwd) for command in commands if command.cwd}
    only = starts.pop() if len(starts) == 1 else None
    return only if only and posixpath.basename(only) == task.directory else None


def _real_root(timeline: Timeline, task: Task) -> str | None:
    """The log's directory was replaced by hand, if the check that ran in it says that it lay somewhere else."""
    folders = {
        folder_of(path, task.check)
        for output in timeline.outputs
        if [each.script for each in output.executions] == [f"{timeline.root}/{task.check}"] and not output.foreign
        for path in traceback_files(output.text)
    } - {None}
    only = folders.pop() if len(folders) == 1 else None
    return only if only and only != timeline.root and posixpath.basename(only) == task.directory else None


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
