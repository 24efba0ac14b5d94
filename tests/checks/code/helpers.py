from dataclasses import replace
from functools import cache

from studio.checks import check_named
from studio.grading.judging import gather_facts
from studio.model.submission import Submission
from studio.rubric import load_rubric
from studio.run.sandbox import UNCONFINED, open_sandbox


@cache
def a1():
    return load_rubric("a1")


STARTER = a1().task.template["status_label.py"].decode()
CHECK = a1().task.template["check_status.py"].decode()


def keyed(expression):
    return STARTER.replace("raw.lower()", expression)


REPAIRED = keyed("raw.strip().lower()")


def facts_for(files, rubric=None, sandbox=None):
    data = {name: text if isinstance(text, bytes) else text.encode() for name, text in sorted(files.items())}
    return gather_facts(rubric or a1(), Submission(data), sandbox or open_sandbox(UNCONFINED))


def judge(criterion_id, candidate=None, files=(), *, params=None, staff=None, sandbox=None):
    """The verdict of one of A1's criteria, with other parameters and staff files if given."""
    criterion = next(each for each in a1().criteria if each.id == criterion_id)
    criterion = replace(criterion, params=criterion.params if params is None else params)
    rubric = replace(a1(), criteria=(criterion,), staff_files={k: v.encode() for k, v in (staff or {}).items()})
    handed_in = {**({} if candidate is None else {"status_label.py": candidate}), **dict(files)}
    return check_named(criterion.check).run(facts_for(handed_in, rubric, sandbox), criterion.params)
