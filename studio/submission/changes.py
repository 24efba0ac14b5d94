"""What a student changed in the starter, as diffs for people to read."""

from studio.base.diffs import unified_diff
from studio.base.text import decode, is_plain_text
from studio.model.rubric import Task
from studio.submission.project import ChangedFile
from studio.submission.roles import Roles


def _diff(change: ChangedFile) -> str:
    name, sides = change.path, (change.before or b"", change.after or b"")
    heads = f"--- a/{name}\n+++ b/{name}\n"
    if all(map(is_plain_text, sides)):
        lines = unified_diff(name, *map(decode, sides)).removeprefix(heads)
    else:
        lines = "(not text)\n"
    if change.how == "changed":
        return lines and heads + lines
    return (f"--- /dev/null\n+++ b/{name}\n" if change.how == "new" else f"--- a/{name}\n+++ /dev/null\n") + lines


def diffs_against_starter(task: Task, roles: Roles) -> dict[str, str]:
    named = {**roles.code, **roles.helpers()}
    changes = [ChangedFile(name, task.template.get(name), file.data) for name, file in named.items()]
    if task.source or task.tests:
        changes += [change for change in roles.project.changes if change.path not in named]
    return {change.path: diff for change in changes if (diff := _diff(change))}
