"""Rules that are valid but cannot do what their author meant: most of all, those that can never fail."""

from collections.abc import Iterator

from studio.base import globs
from studio.checks.rule_keys import events_in
from studio.checks.spec import Params
from studio.model.rubric import Rubric, Task
from studio.rubric.located_yaml import LocatedDict
from studio.rubric.problems import Problem, place_in
from studio.trace.selectors import Selector, stages_of
from studio.trace.spelling import forms

_NEVER_FAILS = "This rule can never fail"
_IN_EVERY_LOG = ({"event": "prompt"}, {"event": "request"})


def _vacuous(rule: Params) -> Iterator[str]:
    if "count" in rule and "at_most" not in rule and not rule["at_least"]:
        yield f"{_NEVER_FAILS}: every count is at least 0."
    counts_one = "at_most" not in rule and rule.get("at_least") == 1 and rule["count"] in _IN_EVERY_LOG
    if counts_one or rule.get("in_order") in [[event] for event in _IN_EVERY_LOG]:
        yield f"{_NEVER_FAILS} for a student with a log: every session has a prompt and a request."
    other = rule.get("after") or rule.get("before")
    if other and other == rule["each"]:
        yield "No one can meet this rule: the first or the last such event has no other beside it."
    if other and other == rule.get("without"):
        yield "`without` does nothing here: nothing of that kind can lie between an event and the nearest of its kind."


def _unmatchable_glob(glob: str, task: Task, must_exist: bool) -> str | None:
    known = [*task.template, *task.reference]
    if globs.matches_any(known, glob):
        return None
    for meant in (glob.removeprefix(f"{task.directory}/"), f"{glob.rstrip('/')}/**", f"**/{glob}"):
        if meant != glob and globs.matches_any(known, meant) and "**/**" not in meant:
            return f"'{glob}' matches no file of the project; did you mean '{meant}'?"
    if other_case := [name for name in known if globs.matches(name.lower(), [glob.lower()])]:
        return f"'{glob}' matches no file of the project, since letter case counts: there is '{other_case[0]}'."
    folder = glob.partition("*")[0].rpartition("/")[0]
    in_new_folder = folder and not any(name.startswith(f"{folder}/") for name in known)
    expected = globs.matches(glob, (*task.source, *task.tests)) and "*" in glob
    has_starter = any(not name.endswith(".md") for name in task.template)  # An open brief has only its blank form.
    if must_exist and has_starter and not expected and not glob.startswith(("/", "..", "~", ".")):
        return (
            f"'{glob}' matches no file of the starter or the reference." if in_new_folder or "*" not in glob else None
        )
    return None


def _unmatchable(selector: Selector, task: Task, forbids: bool) -> Iterator[str]:
    """A file that must not be read, such as a secret, is seldom in the starter."""
    for glob in (*selector.edits, *selector.reads):
        if reason := _unmatchable_glob(glob, task, glob in selector.edits or not forbids):
            yield reason
    for command in selector.runs:
        for words in stages_of(command):
            if any(word and word.endswith(",") for word in words):
                yield f"'{command}' is read as one command. For several, write a list in [brackets]."
            elif (forms(words)[0].program or "").startswith(("-", "$")) or "*" in (words[0] or ""):
                yield f"'{command}' must start with the name of a program."
            elif any("*" in (word or "") for word in words):
                yield f"In '{command}', `*` is no wildcard. Leave it out: a command may have more words than the rule."


def rule_slips(rubric: Rubric, source: LocatedDict) -> Iterator[Problem]:
    for criterion, written in zip(rubric.criteria, source["criteria"], strict=True):
        if criterion.check not in ("session", "history"):
            continue
        rule = criterion.params
        yield from ((written.places["with"], reason) for reason in _vacuous(rule))
        for path, keys in events_in(rule):
            forbids = path[0] == "never" or (path[0] == "count" and not rule.get("at_least"))
            for reason in _unmatchable(Selector.of(keys), rubric.task, forbids):
                yield place_in(written["with"], path), reason + f" {_NEVER_FAILS} on it as it stands." * forbids
