"""Fills the lists of docs/rubric.md from the rubric's schema and the checks' signatures.

python scripts/rubric_reference.py

A list lies between `<!-- NAME -->` and `<!-- end -->`. NAME is `checks`, `events`, or `keys` and a path in the schema.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from studio.checks import all_checks
from studio.checks.rule_keys import EVENT_KEYS
from studio.rubric.schema import rubric_schema

PAGE = Path(__file__).resolve().parent.parent / "docs" / "rubric.md"
ORDER = ("code", "capture", "history", "writeup", "prediction", "everything")
Schema = Mapping[str, Any]


def resolved(schema: Schema) -> Schema:
    """The schema of the thing itself, or of each thing in a list or a mapping of them."""
    if "$ref" in schema:
        schema = {**rubric_schema()["$defs"][schema["$ref"].rpartition("/")[2]], **schema}
    inner = schema.get("items") or schema.get("additionalProperties")
    return resolved(inner) if "properties" not in schema and isinstance(inner, Mapping) else schema


def meaning(schema: Schema) -> str:
    choices = schema.get("enum") or schema.get("else", {}).get("enum") or ()
    described = schema.get("description") or resolved(schema).get("description", "")
    return described + (f" One of {', '.join(f'`{choice}`' for choice in choices)}." if choices else "")


def key_items(properties: Mapping[str, Schema], required: Iterable[str], indent: str = "") -> Iterator[str]:
    for key, schema in properties.items():
        yield f"{indent}- {f'**`{key}`**' if key in required else f'`{key}`'}: {meaning(schema)}"


def keys(path: str) -> str:
    schema, needed = rubric_schema(), rubric_schema()["then"]
    for step in path.split():
        schema, needed = resolved(schema["properties"][step]), resolved(needed.get("properties", {}).get(step, {}))
    return "\n".join(key_items(schema["properties"], [*schema.get("required", ()), *needed.get("required", ())]))


def checks() -> str:
    sections, seen = [], {}
    for name, check in sorted(all_checks().items(), key=lambda item: (ORDER.index(item[1].reads[0]), item[0])):
        needs = f" The task needs {' and '.join(f'`{key}`' for key in check.needs)}." if check.needs else ""
        rows = []
        for key, schema in check.params.items():
            rows += key_items({key: schema}, check.required)
            inner = resolved(schema)
            if "properties" in inner and "title" not in inner and seen.setdefault(key, name) == name:
                rows += key_items(inner["properties"], inner.get("required", ()), "  ")
        first = seen.setdefault(str(rows), name)
        listing = "\n\n" + "\n".join(rows) if first == name else f" Its keys are those of `{first}`."
        if list(check.params) == ["section"]:
            listing = f" It {'needs' if check.required else 'takes'} a `section`."
        sections.append(f"### `{name}`\n\n{check.summary}{needs}{listing if rows else ''}")
    return "\n\n".join(sections)


def filled(page: str) -> str:
    def fill(found: re.Match[str]) -> str:
        name, _, path = found[1].partition(" ")
        text = keys(path) if name == "keys" else checks() if name == "checks" else "\n".join(key_items(EVENT_KEYS, ()))
        return f"<!-- {found[1]} -->\n{text}\n<!-- end -->"

    return re.sub(r"(?s)<!-- (keys[\w ]*|checks|events) -->.*?<!-- end -->", fill, page)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text("utf-8")), "utf-8")
