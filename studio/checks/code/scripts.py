"""`script-passes`: runs the task's check, or another staff script, on the student's code."""

import posixpath
import re
from dataclasses import replace

from studio.base.errors import StudioError
from studio.checks.code.cases import CASES, judge_cases
from studio.checks.code.choice import FUNCTION, TASK_FILE, judge_candidates
from studio.checks.code.failures import ENDED_EARLY, OVERRUNS, beyond_the_sandbox, brief, cite, remedy
from studio.checks.code.programs import Chosen, Program, assemble, bench_for
from studio.checks.spec import Check, Params
from studio.facts import Facts
from studio.model.verdict import Verdict, met
from studio.run.sandbox import ScriptRun

_STAFF_FILE = {"type": "string", "format": "staff-file"}
_NOTED_OUTPUT = 2_000


def _run(facts: Facts, chosen: Chosen, params: Params) -> tuple[Program, ScriptRun]:
    task = facts.rubric.task
    if not params.keys() & {"script", "support", "args", "env"}:
        bench = bench_for(facts, chosen)
        return bench.with_check, bench.check_run
    paths = [*params.get("support", ()), *([params["script"]] if "script" in params else [])]
    staff = task.starter(task.check) | {posixpath.normpath(path): facts.rubric.staff_files[path] for path in paths}
    program, script = assemble(facts, chosen, staff), posixpath.normpath(params.get("script", task.check))
    return program, facts.sandbox.run_script(program.files, script, params.get("args", ()), params.get("env"))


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


def _judge_script(facts: Facts, chosen: Chosen, params: Params) -> Verdict:
    task, hidden = facts.rubric.task, params.get("staff_only", False)
    file, function = params.get("file"), params.get("function")
    program, run = _run(facts, chosen, params)
    expected = params.get("expect_output", "" if "script" in params else task.passing_output)
    subject = f"The staff's copy of {posixpath.basename(params.get('script', task.check))}"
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


def _judge(facts: Facts, chosen: Chosen, params: Params) -> Verdict:
    verdict = _judge_script(facts, chosen, params)
    if verdict.status != "met" or "cases" not in params:
        return verdict
    # The script shares a process with the code under test, so an object that equals everything would pass it.
    values = judge_cases(facts, chosen, params)
    link = "Called on its own," if values.status == "met" else "But when the function is called on its own,"
    return replace(values, message=f"{verdict.message} {link} {values.message}")


def script_passes(facts: Facts, params: Params) -> Verdict:
    if "cases" in params and not params.keys() >= {"file", "function"}:
        raise StudioError("the rubric gives script-passes `cases` without the `file` and `function` to call")
    return judge_candidates(facts, params.get("file"), lambda chosen: _judge(facts, chosen, params))


CHECK = Check(
    "script-passes",
    script_passes,
    reads=("code",),
    params={
        "script": _STAFF_FILE,
        "support": {"type": "array", "items": _STAFF_FILE},
        "args": {"type": "array", "items": {"type": "string"}},
        "env": {"type": "object", "propertyNames": {"pattern": r"^\w+$"}, "additionalProperties": {"type": "string"}},
        "expect_output": {"type": "string"},
        "staff_only": {"type": "boolean"},
        "file": TASK_FILE,
        "function": FUNCTION,
        "cases": CASES,
    },
)
