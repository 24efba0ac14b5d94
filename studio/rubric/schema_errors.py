"""JSON Schema errors, put in an author's words."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from studio.base.text import clip
from studio.rubric.located_yaml import Place, Table
from studio.rubric.problems import Problem, place_in, unknown

_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "empty",
    "number": "a number",
    "object": "`key: value` lines",
    "string": "text (put it in quotes)",
}


def _describe(error: ValidationError, place: Place) -> Iterator[Problem]:
    instance: Any = error.instance
    wanted: Any = error.validator_value
    name = next((step for step in reversed(error.absolute_path) if isinstance(step, str)), "this")
    if error.validator == "additionalProperties" and isinstance(error.schema, Mapping):
        known = error.schema.get("properties", {})
        yield from ((instance.places[key], unknown("key", key, known)) for key in instance if key not in known)
    elif error.validator == "required":
        yield from ((place, f"the key '{key}' is missing") for key in wanted if key not in instance)
    elif error.validator == "type" and instance is None:
        yield place, f"'{name}' has no value"
    elif error.validator == "type":
        kinds = " or ".join(_TYPE_NAMES[kind] for kind in ([wanted] if isinstance(wanted, str) else wanted))
        yield place, f"'{name}' must be {kinds}, not {clip(json.dumps(instance, ensure_ascii=False), 60)}"
    elif error.validator == "dependentRequired":
        for key in instance.keys() & wanted.keys():
            yield from ((place, f"'{key}' needs the key '{also}'") for also in wanted[key] if also not in instance)
    elif error.validator == "oneOf":
        if isinstance(instance, Mapping):  # Anything else has been reported as the wrong type.
            yield place, f"give exactly one of {' and '.join(repr(each['required'][0]) for each in wanted)}"
    elif error.validator == "enum" and isinstance(instance, str):
        yield place, unknown(f"value of '{name}':", instance, map(str, wanted))
    elif error.validator == "pattern" and wanted == r"\S":
        yield place, f"'{name}' cannot be blank"
    elif error.validator == "pattern":
        yield place, f"'{name}' cannot be '{instance}': it must match {wanted}"
    else:
        yield place, f"'{name}': {error.cause or clip(error.message, 200)}"


def schema_problems(data: Table, schema: Mapping[str, Any], formats: FormatChecker | None = None) -> list[Problem]:
    errors = Draft202012Validator(schema, format_checker=formats).iter_errors(data)
    return [problem for error in errors for problem in _describe(error, place_in(data, error.absolute_path))]
