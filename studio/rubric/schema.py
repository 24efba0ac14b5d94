"""The rubric's JSON Schema, as loading uses it and as editors get it."""

import copy
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from studio.checks import all_checks
from studio.checks.spec import Check
from studio.rubric.cues import CUES_SCHEMA


@cache
def rubric_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(Path(__file__).with_name("schema.json").read_text("utf-8"))
    return schema


def params_schema(check: Check) -> dict[str, Any]:
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": dict(check.params),
        "required": list(check.required),
        "dependentRequired": {"cases": ["file", "function"]} if "cases" in check.params else {},
    }


def _partial(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The schema with every key of its tables optional, as it is in a rubric that inherits the rest."""
    partial = {key: value for key, value in schema.items() if key not in ("required", "dependentRequired")}
    if "properties" in schema:
        partial["properties"] = {name: _partial(value) for name, value in schema["properties"].items()}
    return partial


def _when_check(name: str, then: Mapping[str, Any]) -> dict[str, Any]:
    return {"if": {"required": ["check"], "properties": {"check": {"const": name}}}, "then": then}


def published_schema() -> dict[str, Any]:
    """One schema for editors, with each check's parameters and the cues folded in."""
    schema = copy.deepcopy(rubric_schema())
    params = {name: params_schema(check) for name, check in sorted(all_checks().items())}
    schema["properties"]["cues"] |= _partial(CUES_SCHEMA) | {"type": ["string", "object"]}
    criterion = schema["properties"]["criteria"]["items"]
    criterion["properties"]["check"] = {"enum": list(params)}
    criterion["allOf"] = [_when_check(name, {"properties": {"with": _partial(each)}}) for name, each in params.items()]
    # `then` holds what only a rubric without `extends` must spell out.
    schema["then"]["properties"]["criteria"]["items"]["allOf"] = [
        _when_check(name, {"required": ["with"], "properties": {"with": {"required": each["required"]}}})
        for name, each in params.items()
        if each["required"]
    ]
    return schema
