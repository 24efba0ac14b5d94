"""`script-passes`: runs the task's check, or another staff script, on the student's code."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from studio.checks.code.candidates import FunctionName, TaskFile, judge_candidates
from studio.checks.code.cases import Cases, judge_cases
from studio.checks.code.failures import ENDED_EARLY, OVERRUNS, beyond_the_sandbox, brief, cite, remedy
from studio.checks.code.programs import Chosen, Program, assemble, run_check
from studio.checks.spec import Keywords, Params, Problems, check
from studio.facts import Facts
from studio.model.verdict import Verdict, met
from studio.run.sandbox import ScriptRun

_StaffFile = Annotated[str, Keywords(format="staff-file")]
_Variables = Annotated[Mapping[str, str], Keywords(propertyNames={"pattern": r"^\w+$"})]
_NOTED_OUTPUT = 2_000


@dataclass(frozen=True)
class Script:
    script: Annotated[_StaffFile, "A staff script that imports the code. Default: the task's `check`."] = ""
    support: Annotated[Sequence[_StaffFile], "Further staff files that it needs."] = ()
    args: Annotated[Sequence[str], "Its arguments."] = ()
    env: Annotated[
        _Variables | None, "Its environment variables. `$PWD` is the code's folder, and `:` separates paths."
    ] = None
    expect_output: Annotated[str | None, "Text that it must print. Default for the `check`: `passing_output`."] = None
    staff_only: Annotated[bool, "Students see only whether it passed."] = False
    file: TaskFile = ""
    function: FunctionName = ""
    cases: Cases = ()


def _run(facts: Facts, chosen: Chosen, given: Script) -> tuple[Program, ScriptRun]:
    task = facts.rubric.task
    if not (given.script or given.support or given.args or given.env):
        return run_check(facts, chosen)
    staff = task.starter(task.check) if task.check else {}
    paths = filter(None, (*given.support, given.script))
    program = assemble(
        facts, chosen, staff | {posixpath.normpath(path): facts.rubric.staff_files[path] for path in paths}
    )
    script = posixpath.normpath(given.script or task.check)
    return program, facts.sandbox.run_script(program.files, script, given.args, given.env)


def _ended_by_student(program: Program, run: ScriptRun) -> bool:
    """An exit is the script's own only if no line of the student's led to it, and the staff's code has one."""
    if run.cut_short or not run.raised or "SystemExit" not in run.raised.kinds:
        return run.cut_short
    staff = (data for name, data in program.files.items() if name not in program.own)
    has_exit = any(re.search(rb"[eE]xit|quit|unittest", data) for data in staff)
    return not has_exit or any(frame.file in program.own for frame in run.raised.frames)


def _shortfall(program: Program, run: ScriptRun, expected: str) -> tuple[str, str] | None:
    """What the script did in place of passing, and the next step."""
    if run.limit:
        return f"was stopped: the code {OVERRUNS[run.limit]}.", remedy(None, run.limit)
    if _ended_by_student(program, run):
        return "never reached its end, because the code under test exited or crashed first.", ENDED_EARLY
    if run.raised and "SystemExit" not in run.raised.kinds:
        return f"fails with {brief(run.raised)}", remedy(run.raised, None)
    if run.exit_code:
        ending = brief("\n".join(run.output.strip().split("\n")[-3:]), 400)
        return f"exits with status {run.exit_code}" + (f": {ending}" if ending else "."), ""
    return None if expected in run.output else (f"exits with status 0, but does not print `{expected}`.", "")


def _judge_script(facts: Facts, chosen: Chosen, given: Script) -> Verdict:
    task, hidden, file, function = facts.rubric.task, given.staff_only, given.file, given.function
    program, run = _run(facts, chosen, given)
    usual = "" if given.script else task.passing_output
    expected = usual if given.expect_output is None else given.expect_output
    subject = f"The staff's copy of {posixpath.basename(given.script or task.check)}"
    shortfall = _shortfall(program, run, expected)
    if shortfall is None:
        printed = f" and prints `{expected}`" if expected else ""
        message = "A staff-only script passes." if hidden else f"{subject} passes{printed}."
        return met(message, cite(program, file, function))

    undecided = beyond_the_sandbox(run.raised)
    absent = "".join(
        f" {name} is missing, so the starter's was used." for name in task.candidates if name not in chosen
    )
    verdict = Verdict(
        "review" if undecided else "unmet",
        f"{subject} {'cannot run in this sandbox: it ' if undecided else ''}{shortfall[0]}{absent}",
        [cite(program, file, function, run.raised)],
        "A person will run the code." if undecided else shortfall[1],
        repeatable=run.limit != "waiting" and not undecided,
    )
    if not hidden:
        return verdict
    return Verdict(
        verdict.status,
        f"A staff-only script {'could not be run here' if undecided else 'does not pass'}. Its output is not shown.",
        [cite(program, file, function)],
        staff_note=f"{verdict.message}\n{run.output[-_NOTED_OUTPUT:]}".strip(),
        repeatable=verdict.repeatable,
    )


def _judge(facts: Facts, chosen: Chosen, given: Script) -> Verdict:
    verdict = _judge_script(facts, chosen, given)
    if verdict.status != "met" or not given.cases:
        return verdict
    # The script shares a process with the code under test, so an object that equals everything would pass it.
    cases = [{"staff_only": given.staff_only, **case} for case in given.cases]
    values = judge_cases(facts, chosen, given.file, given.function, cases)
    link = "Called on its own," if values.status == "met" else "But when the function is called on its own,"
    return replace(values, message=f"{verdict.message} {link} {values.message}")


def _nothing_to_run(params: Params, rubric: Mapping[str, Any]) -> Problems:
    if "script" not in params and "check" not in rubric["task"]:
        yield [], "give a `script`, or give the task a `check`"


@check("script-passes", reads=("code",), needs=("candidates",), problems=_nothing_to_run)
def script_passes(facts: Facts, given: Script) -> Verdict:
    """The staff's copy of a script runs to its end on the student's code, and exits with status 0. With `cases`, the
    function must also give those answers when it is called on its own."""
    return judge_candidates(facts, given.file or None, lambda chosen: _judge(facts, chosen, given))
