"""Finds the runs of the check, and reads each one's outcome off the tool results."""

from studio.trace.citing import quote
from studio.trace.draft_place import traceback_files
from studio.trace.replay import CommandOutput, Execution
from studio.trace.replay.paths import folder_of
from studio.trace.sameness import same_program
from studio.trace.task_log.model import CheckOutcome, CheckRun, TaskLog

_TRACEBACK = "Traceback (most recent call last)"
_DID_NOT_START = ("can't open file", "not found", "No such file", "not recognized", "Permission denied", "Error:")
Mark = tuple[CheckOutcome, str]


def _marks_in(text: str, log: TaskLog) -> list[Mark]:
    """The lines that tell how a run ended, in order."""
    task = log.task
    if not any(sign in text for sign in (task.passing_output, task.baseline_output[0], _TRACEBACK)):
        return []
    source = [line.strip() for line in log.starter(task.check).split("\n") if task.passing_output in line]
    marks: list[Mark] = []
    frames: list[str] | None = None
    for line in text.split("\n"):
        starters_failure = task.baseline_output[0] in line and all(piece in line for piece in task.baseline_output)
        if starters_failure or (frames is not None and names_an_exception(line)):
            if starters_failure or not _is_another_programs(frames or [], task.check):
                marks.append(("baseline" if starters_failure else "failed", line))
            frames = None
        elif task.passing_output in line and not any(code in line for code in source):
            marks.append(("passed", line))
        elif _TRACEBACK in line:
            frames = []
        elif frames is not None:
            frames.append(line)
    return marks


def _is_another_programs(traceback: list[str], check: str) -> bool:
    """A probe beside the run may fail too, and so may a tool that the shell starts with. A screen may wrap a path."""
    unwrapped = "".join("".join(traceback).split()).lower()
    return 'file"' in unwrapped and check.rpartition("/")[2].lower() not in unwrapped


def names_an_exception(line: str) -> bool:
    name = line.strip().partition(":")[0]
    return name.isidentifier() and name.endswith(("Error", "Exception", "Interrupt"))


def _own_marks(output: CommandOutput, log: TaskLog) -> list[Mark]:
    """Less those that the command itself spelled out or displayed."""
    marks = _marks_in(output.text, log)
    for literal in output.literals if marks else ():
        for kind, _ in _marks_in(literal, log):
            echoed = [mark for mark in marks if mark[0] == kind]
            if echoed:
                marks.remove(echoed[-1])
    return marks


def _on_starter(run: CheckRun, log: TaskLog) -> bool:
    versions = {name: log.version(name, run.moment).known for name in log.task.candidates}
    return all(text is not None and same_program(text, log.starter(name)) for name, text in versions.items())


def _alike(runs: list[CheckRun], log: TaskLog) -> bool:
    """The same run of the same files."""
    names = (log.task.check, *log.task.candidates)
    ways = {(run.execution.script, run.execution.asserts_off, run.execution.irregular) for run in runs}
    return len(ways) == 1 and all(len({log.version(name, run.moment) for run in runs}) == 1 for name in names)


def _news(runs: list[CheckRun], marks: list[Mark]) -> tuple[list[CheckRun], list[Mark]]:
    """Sets aside what a result repeats of earlier runs, and what the exit status rules out."""
    repeated = {run.outcome for run in runs if run.shown}
    fresh = [mark for mark in marks if mark[0] not in repeated]
    if fresh and not all(run.shown for run in runs):
        runs, marks = [run for run in runs if not run.shown], fresh
    if len(runs) == 1 and (status := runs[0].execution.exit_code) is not None:
        marks = [mark for mark in marks if (mark[0] == "passed") == (status == 0)] or marks
    return runs, marks


def _share_out(runs: list[CheckRun], marks: list[Mark], output: CommandOutput, log: TaskLog) -> list[Mark | None]:
    """Gives each run its mark. Standard output and error may be out of order, so position alone does not do it."""
    kinds = {kind for kind, _ in marks}
    if len(runs) == 1 and len(kinds) == 1:
        return [min(marks, key=lambda mark: len(mark[1]))]
    if len(marks) != len(runs):
        # `python3 check || python check`: one of them ran, and it makes no difference which.
        return [marks[0] if len(kinds) == 1 and _alike(runs, log) else None] * len(runs)
    if len(kinds) == 1:
        return list(marks)
    failures = [mark for mark in marks if mark[0] != "passed"]
    failed_files = traceback_files(output.text)
    failing = [run for run in runs if run.execution.script in failed_files] or runs
    if len(failing) > len(failures):
        failing = [run for run in failing if _on_starter(run, log) and not run.execution.asserts_off]
    if len(failing) != len(failures):
        return [None for _ in runs]
    passes = [mark for mark in marks if mark[0] == "passed"]
    return [(failures if run in failing else passes).pop(0) for run in runs]


def _failure_to_start(output: CommandOutput, runs: list[CheckRun]) -> list[Mark]:
    """`python3: command not found` and the like, when nothing else in the result could be the run's end."""
    if len(runs) > 1 or not output.complete or runs[0].execution.partial or _TRACEBACK in output.text:
        return []
    return [("failed", line) for line in output.text.split("\n") if any(sign in line for sign in _DID_NOT_START)][:1]


def _read_output(output: CommandOutput, runs: list[CheckRun], log: TaskLog) -> None:
    marks = _own_marks(output, log)
    if not _marks_in(output.text, log):
        marks = _failure_to_start(output, runs)
    executions = [run.execution for run in runs]
    rivals = output.foreign or any(each.script_name is None and each not in executions for each in output.executions)
    if not marks or (rivals and any(execution.partial for execution in executions)):
        return
    runs, marks = _news(runs, marks)
    for run, mark in zip(runs, _share_out(runs, marks, output, log), strict=True):
        contradicted = mark and run.execution.exit_code not in (None, 0) and mark[0] == "passed"
        if mark and not contradicted and run.shown is None:
            run.outcome, run.shown = mark[0], quote(log.session, output.span, mark[1])
            run.output = output.text


def _new_run(execution: Execution, log: TaskLog) -> CheckRun:
    folder = folder_of(execution.script, log.task.check)
    own = None if folder is None else folder.lower() == log.draft.lower()
    if own is False and "?" in f"{folder}{log.draft}" and str(folder).endswith(f"/{log.task.directory}"):
        own = None  # It has the draft's name, and the log does not say where the one lies from the other.
    hidden = execution.silenced and not execution.status_shown
    asked = quote(log.session, execution.call.span, execution.command)
    return CheckRun(execution, own, "not shown" if hidden else "unknown", asked)


def find_runs(log: TaskLog) -> list[CheckRun]:
    check_name = log.task.check.rpartition("/")[2].lower()
    runs = {
        execution: _new_run(execution, log)
        for execution in log.timeline.executions
        if (execution.script_name or "").lower() == check_name
    }
    for output in log.timeline.outputs:
        here = [runs[execution] for execution in output.executions if execution in runs]
        unexplained = next((execution for execution in output.executions if execution.script_name is None), None)
        if not here and unexplained and (_marks_in(output.text, log) or check_name in unexplained.command.lower()):
            # It prints like the check, or names it, so it may have been a run.
            here = [runs.setdefault(unexplained, _new_run(unexplained, log))]
        for run in here:
            if run.outcome == "not shown":
                run.outcome = "unknown"
        if here:
            _read_output(output, here, log)
            _place_by_traceback(here, output, log)
    if log.session.hides_workdir:
        _place_from_above(list(runs.values()), log)
    found = sorted(runs.values(), key=lambda run: run.moment)
    for run in [run for run in found if run.own is False and _may_be_the_draft(_folder(run, log), found, log)]:
        run.own = None
    return found


def _folder(run: CheckRun, log: TaskLog) -> str | None:
    return folder_of(run.execution.script, log.task.check)


def _may_be_the_draft(folder: str | None, runs: list[CheckRun], log: TaskLog) -> bool:
    """A link or a container gives one folder two paths, and the shell may use the one while edits use the other."""
    if log.timeline.changes_to(*(f"{folder}/{name}" for name in log.task.candidates)):
        return False
    outcomes = [run.outcome for run in runs if _folder(run, log) == folder]
    if "baseline" in outcomes and "passed" in outcomes[outcomes.index("baseline") :]:
        return True
    in_draft = [run for run in runs if run.own is not False]
    if not in_draft:
        return str(folder).endswith(f"/{log.task.directory}")
    return any(folder_of(path, log.task.check) == folder for run in in_draft for path in traceback_files(run.output))


def _place_from_above(runs: list[CheckRun], log: TaskLog) -> None:
    """An agent that was started above the draft reaches it by a directory that the form does not show."""
    bare = [run for run in runs if _folder(run, log) == log.timeline.root]
    seen_in_draft = any(run.own for run in bare)
    for run in bare:
        if log.draft.startswith(f"{log.timeline.root}/") and run.own is False and run.passed is not False:
            run.own = seen_in_draft or None


def _place_by_traceback(runs: list[CheckRun], output: CommandOutput, log: TaskLog) -> None:
    """A traceback names the file that really ran, whatever the command seemed to say."""
    folders = {folder_of(path, log.task.check) for path in traceback_files(output.text)} - {None}
    if len(runs) == 1 and len(folders) == 1 and runs[0].passed is False:
        folder, run = str(folders.pop()), runs[0]
        if folder.lower() == log.draft.lower():
            run.own = True
            # A hidden command that ends in error on this traceback ran the check: displaying one exits 0.
            if not run.execution.command.strip() and run.execution.exit_code:
                run.execution.irregular = None
        elif run.own and folder.rpartition("/")[2] != log.draft.rpartition("/")[2] and "?" not in log.draft:
            may_be_draft = folder.startswith(f"{log.draft}/") or folder.endswith(f"/{log.task.directory}")
            run.own = False if log.session.hides_workdir and not may_be_draft else None
