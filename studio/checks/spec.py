"""What a check is: one function from facts to a verdict, whose keyword parameters are what a rubric gives it."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from studio.facts import Facts
from studio.model.verdict import Verdict

Params = Mapping[str, Any]
Source = Literal["code", "capture", "writeup", "prediction", "history", "everything"]
Problems = Iterable[tuple[Sequence[str | int], str]]
"""Each is the path to a value under `with:`, and what is wrong with it."""

F = TypeVar("F", bound=Callable[..., Verdict])
_JSON_TYPES: dict[object, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}


class Keywords:
    """JSON Schema keywords for `Annotated`. A plain mapping will do too, except in a type that is part of a union."""

    def __init__(self, **keywords: Any) -> None:
        self.keywords = keywords


def _none(params: Params, rubric: Mapping[str, Any]) -> Problems:
    return ()


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[Facts, Params], Verdict]
    reads: tuple[Source, ...]
    """Which of the student's files the verdict rests on. A mark goes stale when they change."""
    params: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """A JSON Schema for each key under `with:`.

    A string with `"format": "task-file"` must name a file of the template, one with `"staff-file"`
    is read into `Rubric.staff_files`, and one with `"regex"` must compile.
    """
    required: tuple[str, ...] = ()
    summary: str = ""
    """When it is met, for the rubric reference."""
    needs: tuple[str, ...] = ()
    """Keys that the rubric's `task` must have."""
    problems: Callable[[Params, Mapping[str, Any]], Problems] = _none
    """Mistakes that a schema cannot see, given well-formed parameters and the whole rubric as data."""


CHECKS: dict[str, Check] = {}


def _schema(kind: Any) -> dict[str, Any]:
    """In `Annotated`, a string describes the parameter and a mapping adds JSON Schema keywords."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        schema = _schema(parts[0])
        for extra in parts[1:]:
            schema |= {"description": extra} if isinstance(extra, str) else getattr(extra, "keywords", extra)
        return schema
    if origin in (Union, UnionType):
        # JSON Schema ignores keywords that do not suit a value's type, so the choices merge into one schema.
        choices = [_schema(part) for part in parts if part is not NoneType]
        merged = {key: value for choice in choices for key, value in choice.items()}
        return merged | ({"type": [choice["type"] for choice in choices]} if len(choices) > 1 else {})
    if origin is Literal:
        return {"type": "string", "enum": list(parts)}
    if origin in (list, Sequence):
        return {"type": "array", "items": _schema(parts[0])}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": _schema(parts[1])}
    return {} if kind is Any else {"type": _JSON_TYPES[kind]}


def check(
    name: str,
    *,
    reads: tuple[Source, ...],
    needs: tuple[str, ...] = (),
    problems: Callable[[Params, Mapping[str, Any]], Problems] = _none,
) -> Callable[[F], F]:
    """Registers a check. The first paragraph of its docstring goes into the rubric reference.

    Checks that share their parameters take them as one dataclass, after the facts.
    """

    def register(function: F) -> F:
        keywords = list(inspect.signature(function).parameters.values())[1:]
        shared = keywords[0].annotation if keywords and keywords[0].kind is not keywords[0].KEYWORD_ONLY else None
        keywords = list(inspect.signature(shared).parameters.values()) if shared else keywords
        CHECKS[name] = Check(
            name,
            lambda facts, params: function(facts, shared(**params)) if shared else function(facts, **params),
            reads,
            params={each.name: _schema(each.annotation) for each in keywords},
            required=tuple(each.name for each in keywords if each.default is each.empty),
            summary=" ".join((function.__doc__ or "").split("\n\n")[0].split()),
            needs=needs,
            problems=problems,
        )
        return function

    return register
