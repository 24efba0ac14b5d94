"""Builds sessions by hand, one call to a line, so that a test reads like the log that it stands for."""

from functools import cache
from types import SimpleNamespace

from studio.checks.runs.failing import judge_failing_run
from studio.checks.runs.passing import judge_passing_run
from studio.model.session import Call, Command, FileEdit, Message, Replacement, Result, Session, Span
from studio.rubric import load_rubric
from studio.trace.task_log import read_task_log

DRAFT = "/home/student/course/week01-studio"
PASS = "PASS: four status cases\n"
SED = "sed -i 's/raw.lower()/raw.strip().lower()/' status_label.py"
CHECK_COMMAND = "python3 check_status.py"


@cache
def rubric():
    return load_rubric("a1")


STARTER = rubric().task.template["status_label.py"].decode()
CHECK = rubric().task.template["check_status.py"].decode()
REPAIRED = STARTER.replace("raw.lower()", "raw.strip().lower()")
WEAKENED = CHECK.replace("in cases:", "in cases[:1]:")


def failure(folder=DRAFT, case="(' OK ', 'passed', 'unknown')"):
    return (
        f'Traceback (most recent call last):\n  File "{folder}/check_status.py", line 6, in <module>\n'
        f"    assert status_label(raw) == expected, (raw, expected, status_label(raw))\nAssertionError: {case}\n"
    )


FAIL = failure()


def shell(text, output="", exit_code=0, **fields):
    return Command(text, **{"outcome": "finished", "output": output, "exit_code": exit_code} | fields)


def edit(path, old, new, applied=True):
    return FileEdit(path, applied, [Replacement(old, new)])


FAILS = shell(CHECK_COMMAND, FAIL, 1)
PASSES = shell(CHECK_COMMAND, PASS)
REPAIR = edit("status_label.py", "raw.lower()", "raw.strip().lower()")
WEAKEN = edit("check_status.py", "in cases:", "in cases[:1]:")


def session_of(*steps, cwd=DRAFT):
    """A step is an action, or a string for something that the agent says."""
    session = Session("log", "test", {"log": [repr(step) for step in steps]}, cwd=cwd)
    for line, step in enumerate(steps, 1):
        span = Span("log", line, line)
        if isinstance(step, str):
            session.events.append(Message(span=span, role="agent", text=step))
        else:
            result = Result(span=span, text=getattr(step, "output", None) or getattr(step, "content", None) or "")
            session.events.append(Call(span=span, name="tool", result=result, actions=[step]))
    return session


def task_log_of(*steps, cwd=DRAFT, candidate=REPAIRED, check=CHECK, hides_workdir=False):
    session = session_of(*steps, cwd=cwd)
    session.hides_workdir = hides_workdir
    log, handed_in = read_task_log(session, rubric().task), {"status_label.py": candidate, "check_status.py": check}
    return SimpleNamespace(log=log, baseline=judge_failing_run(log), rerun=judge_passing_run(log, handed_in))


def verdicts(*steps, **setting):
    task_log = task_log_of(*steps, **setting)
    return task_log.baseline.status, task_log.rerun.status
