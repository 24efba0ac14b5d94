"""A rule as a rubric spells it, and the mistakes that its author can make."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from studio.checks.spec import Keywords, Params, Problems
from studio.trace.events import Kind
from studio.trace.selectors import Selector, stages_of

_TEXT = {"type": "string", "pattern": r"\S"}


def _one_or_more(description: str, *choices: str) -> dict[str, Any]:
    value = {"enum": list(choices)} if choices else _TEXT
    listed = {"items": value, "minItems": 1}
    return {"description": description, "if": {"type": "array"}, "then": listed, "else": value}


EVENT_KEYS = {
    "runs": _one_or_more("A command that really started, however it was spelled, or a pipe such as `curl | sh`."),
    "tests": _one_or_more("A run of a test runner.", "pass", "fail", "any"),
    "edits": _one_or_more("A glob. A file that it matches was changed, made or deleted."),
    "reads": _one_or_more("A glob. A file that it matches was read."),
    "event": _one_or_more(
        "Any event of this kind.", "prompt", "call", "request", "denial", "interruption", "plan", "subagent", "commit"
    ),
    "tool": _one_or_more("A call of the tool with this name, in any letter case. `*` stands for any text."),
    "prompt": _one_or_more(
        "A prompt that holds these words, in any letter case. `test*` also takes `tests`; "
        "without the `*`, a person decides about a longer word."
    ),
    "message": _one_or_more("A commit whose message holds these words, matched as for `prompt`."),
}
EventKeys = Annotated[
    Mapping[str, Any], Keywords(title="event", properties=EVENT_KEYS, additionalProperties=False, minProperties=1)
]
_Amount = Annotated[float, Keywords(minimum=0)]
_Measure = Annotated[str, Keywords(**{"if": {"type": "string"}, "then": {"enum": ["tokens", "minutes"]}})]

HISTORY_KINDS: frozenset[Kind] = frozenset(["commit", "edit"])
_GOES_WITH = {
    "never": (),
    "count": ("at_least", "at_most"),
    "in_order": (),
    "each": ("after", "before", "without"),
}


@dataclass(frozen=True, kw_only=True)
class Rule:
    never: Annotated[EventKeys | None, "This event must not happen."] = None
    count: Annotated[EventKeys | _Measure | None, "The event to count, or `tokens`, or `minutes`."] = None
    at_least: Annotated[_Amount | None, "With `count`: the least number allowed."] = None
    at_most: Annotated[_Amount | None, "With `count`: the greatest number allowed."] = None
    in_order: Annotated[
        Sequence[EventKeys] | None, {"minItems": 1}, "These events must happen in this order, with anything between."
    ] = None
    each: Annotated[EventKeys | None, "This event must happen, and obey `after` or `before` every time."] = None
    after: Annotated[EventKeys | None, "With `each`: the event that must come earlier."] = None
    before: Annotated[EventKeys | None, "With `each`: the event that must come later."] = None
    without: Annotated[EventKeys | None, "With `each`: the event that must not come between the two."] = None


def events_in(params: Params) -> Iterator[tuple[tuple[str | int, ...], Mapping[str, Any]]]:
    """Each event of a rule, with its path."""
    for key, value in params.items():
        if isinstance(value, Mapping):
            yield (key,), value
        elif isinstance(value, list):
            yield from (((key, index), each) for index, each in enumerate(value))


def command_problems(path: Sequence[str | int], keys: Mapping[str, Any]) -> Problems:
    for command in Selector.of(keys).runs:
        try:
            stages_of(command)
        except ValueError as error:
            yield (*path, "runs"), f"'{command}' {error}"


def _shape_problems(params: Params) -> Problems:
    rules = [name for name in _GOES_WITH if name in params]
    if len(rules) != 1:
        yield rules[1:2], "give exactly one rule: `never`, `count`, `in_order` or `each`"
        return
    for key in params.keys() - {rules[0], *_GOES_WITH[rules[0]]}:
        owner = next(name for name, keys in _GOES_WITH.items() if key in keys)
        yield (key,), f"`{key}` goes with `{owner}`, not with `{rules[0]}`"
    if "count" in params and not params.keys() & {"at_least", "at_most"}:
        yield ("count",), "`count` needs `at_least`, `at_most` or both"
    if params.get("at_least", 0) > params.get("at_most", float("inf")):
        yield ("at_least",), "`at_least` is more than `at_most`, so no one can meet this"
    if "each" in params and ("after" in params) == ("before" in params):
        yield ("each",), "`each` needs exactly one of `after` and `before`"


def session_problems(params: Params, rubric: Mapping[str, Any]) -> Problems:
    yield from _shape_problems(params)
    for path, keys in events_in(params):
        yield from command_problems(path, keys)
        if "commit" in Selector.of(keys).kinds:
            yield path, "commits belong to `check: history`; in a log, write {runs: git commit}"


def history_problems(params: Params, rubric: Mapping[str, Any]) -> Problems:
    yield from _shape_problems(params)
    if params.get("count") == "tokens":
        yield ("count",), "a repository holds no tokens; count them with `check: session`"
    for path, keys in events_in(params):
        if Selector.of(keys).kinds - HISTORY_KINDS:
            yield path, "a repository shows only `edits`, `message` and {event: commit}; use `check: session` for this"
