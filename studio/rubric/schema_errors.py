"""JSON Schema errors, put in an author's words."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from jsonschema_rs import Draft202012Validator, ValidationError, ValidationErrorKind

from studio.base.text import clip
from studio.rubric.located_yaml import Items, LocatedDict, Place, Text, plain
from studio.rubric.problems import Problem, unknown

_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "empty",
    "number": "a number",
    "object": "`key: value` lines",
    "string": "text (put it in quotes)",
}
Formats = Mapping[str, Callable[[Text], object]]
"""For each `format`, a function that raises an error which says what is wrong with a value."""


class _Pattern:
    """The keyword `pattern` as Python reads it, so that a letter need not be ASCII."""

    def __init__(self, parent_schema: object, value: str, schema_path: object) -> None:
        self._pattern = value

    def validate(self, instance: object) -> None:
        if isinstance(instance, str) and not re.search(self._pattern, instance):
            raise ValueError(instance)


def _locate(data: LocatedDict, path: Iterable[str | int]) -> tuple[str, Place]:
    """The last key on a path, and where the path ends. The validator gives a key of digits as a number."""
    name, place = "this", data.place
    value: Any = data
    for step in path:
        if isinstance(value, LocatedDict):
            keys = (key for key in value if key == step or (key.isdecimal() and key.lstrip("0") == str(step or "")))
            if (key := next(keys, None)) is None:
                break
            name, place, value = key, value.places[key], value[key]
        elif isinstance(value, Items) and isinstance(step, int) and step < len(value):
            place, value = value.places[step], value[step]
    return name, place


def _format_problem(checker: Callable[[Text], object], value: str, place: Place) -> str | None:
    text = Text(value)
    text.place = place
    try:
        checker(text)
    except (ValueError, OverflowError, RecursionError, re.error) as error:
        return str(error)
    return None


def _wrong_value(name: str, value: object, keyword: object, wanted: Any) -> str | None:
    written = clip(json.dumps(value, ensure_ascii=False), 60)
    if keyword == "type":
        kinds = " or ".join(_TYPE_NAMES[kind] for kind in ([wanted] if isinstance(wanted, str) else wanted))
        return f"'{name}' has no value" if value is None else f"'{name}' must be {kinds}, not {written}"
    if keyword == "enum":
        return unknown(f"value of '{name}':", value if isinstance(value, str) else written, map(str, wanted))
    if keyword == "pattern" and wanted == r"\S":
        return f"'{name}' cannot be blank"
    if keyword == "pattern":
        return f"'{name}' cannot be '{value}': it must match {wanted}"
    if keyword in ("minItems", "minProperties", "minLength") and wanted == 1:
        return f"'{name}' cannot be empty"
    return None


def _describe(error: ValidationError, data: LocatedDict, schema: Any, formats: Formats) -> Iterator[Problem]:
    name, place = _locate(data, error.instance_path)
    cause = error.kind.error if isinstance(error.kind, ValidationErrorKind.PropertyNames) else error
    instance: Any = cause.instance
    *steps, keyword = cause.schema_path
    holder: Any = reduce(getitem, steps, schema)
    wanted = holder[keyword]
    if keyword == "additionalProperties":
        known = holder.get("properties", {})
        for key in (key for key in instance if key not in known):
            yield _locate(data, [*error.instance_path, key])[1], unknown("key", key, known)
    elif keyword == "required":
        yield from ((place, f"the key '{key}' is missing") for key in wanted if key not in instance)
    elif keyword == "dependentRequired":
        for key in instance.keys() & wanted.keys():
            yield from ((place, f"'{key}' needs the key '{also}'") for also in wanted[key] if also not in instance)
    elif keyword == "oneOf":
        if isinstance(instance, Mapping):  # Anything else has been reported as the wrong type.
            yield place, f"give exactly one of {' and '.join(repr(each['required'][0]) for each in wanted)}"
    elif keyword == "format":
        if wrong := _format_problem(formats[wanted], instance, place):
            yield place, f"'{name}': {wrong}"
    else:
        yield place, _wrong_value(name, instance, keyword, wanted) or f"'{name}': {clip(cause.message, 200)}"


def schema_problems(data: LocatedDict, schema: dict[str, Any], formats: Formats | None = None) -> list[Problem]:
    # The validator tells a format's function no place, and keeps no reason. So it hands every such value back.
    validator = Draft202012Validator(
        schema,
        formats=dict.fromkeys(formats or (), lambda _: False),
        validate_formats=bool(formats),
        keywords={"pattern": _Pattern},
    )
    errors = validator.iter_errors(plain(data))
    return [problem for error in errors for problem in _describe(error, data, schema, formats or {})]
