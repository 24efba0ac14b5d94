"""YAML whose values remember their file and line, read without YAML 1.1's surprises."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.base.text import decode

_MOST_VALUES = 50_000  # aliases can make a small file huge
_MOST_DEPTH = 40
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]{0,30})(\.[0-9]{0,30})?|(\.[0-9]{1,30}))([eE][-+]?[0-9]{1,2})?")
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_PASTED_SPACE = re.compile("^[ -]*\xa0|:\xa0")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Place(NamedTuple):
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class RubricError(StudioError):
    def __init__(self, *problems: tuple[Place, str]) -> None:
        super().__init__("\n".join(f"{place}: {problem}" for place, problem in sorted(set(problems))))


class Text(str):
    """A string that knows where it was written, so that a path in it is relative to the right file."""

    place: Place


class LocatedDict(dict[str, Any]):
    def __init__(self, place: Place) -> None:
        self.place = place
        self.places: dict[str, Place] = {}

    def put(self, key: str, value: Any, place: Place) -> None:
        self[key], self.places[key] = value, place


class Items(list[Any]):
    def __init__(self, place: Place) -> None:
        self.place = place
        self.places: list[Place] = []

    def put(self, value: Any, place: Place) -> None:
        self.append(value)
        self.places.append(place)


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return str.__str__(value) if isinstance(value, str) else value


class _Builder:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.built = 0

    def place(self, node: yaml.Node) -> Place:
        return Place(self.file, node.start_mark.line + 1)

    def build(self, node: yaml.Node, depth: int = 0) -> Any:
        self.built += 1
        if self.built > _MOST_VALUES or depth > _MOST_DEPTH:
            raise RubricError((self.place(node), "too many values or too deeply nested; does an alias hold itself?"))
        if isinstance(node, yaml.MappingNode):
            return self.table(node, depth)
        if isinstance(node, yaml.SequenceNode):
            items = Items(self.place(node))
            for item in node.value:
                items.put(self.build(item, depth + 1), self.place(item))
            return items
        return self.scalar(node)

    def table(self, node: yaml.MappingNode, depth: int) -> LocatedDict:
        table, inherited = LocatedDict(self.place(node)), []
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise RubricError((self.place(key), "a key must be plain text"))
            if key.value in table:
                first = table.places[key.value].line
                raise RubricError((self.place(key), f"duplicate key '{key.value}' (first on line {first})"))
            built = self.build(value, depth + 1)
            if key.value == "<<" and isinstance(built, LocatedDict):
                inherited.append(built)
            else:
                table.put(key.value, built, self.place(key))
        for base in inherited:
            for name in base:
                if name not in table:
                    table.put(name, base[name], base.places[name])
        return table

    def scalar(self, node: yaml.Node) -> Any:
        """`no`, `0123` and `1:30` stay text, as their author meant."""
        if not getattr(node, "style", None):
            if node.value.lower() in _CONSTANTS:
                return _CONSTANTS[node.value.lower()]
            if number := _NUMBER.fullmatch(node.value):
                return float(node.value) if number.lastindex else int(node.value)
        text = Text(node.value)
        text.place = self.place(node)
        return text


def _refuse_deep_nesting(text: str, path: Path) -> None:
    """The composer recurses, in C where it can, so depth is measured on the flat event stream first."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MOST_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise RubricError((Place(path, line), f"nested more than {_MOST_DEPTH} deep"))


def _syntax_hint(lines: list[str], problem: str) -> str:
    """For the slips that the parser's own words do not explain. The last of `lines` is where it gave up."""
    if lines[-1].lstrip(" ").startswith("\t"):
        return "; indent with spaces, not tabs"
    if lines[-1].startswith("```"):
        return "; take out the Markdown fence"
    if re.search(r"[:\[,-]\s*\*", lines[-1]) and ("alias" in problem or "alphabetic" in problem):
        return "; put quotes around text that starts with *"
    if odd := [number for number, line in enumerate(lines, 1) if _PASTED_SPACE.search(line)]:
        return f"; line {odd[0]} has a no-break space where a plain one belongs"
    is_layout = "mapping values" in problem or "expected key" in problem or "<block end>" in problem
    return "; check the indentation, and quote text that holds ': '" if is_layout else ""


def read_yaml(path: Path) -> LocatedDict:
    if path.stat().st_size > limits.RUBRIC_BYTES:
        raise LimitError(f"{path} is larger than the {limits.RUBRIC_BYTES // limits.MB} MB that a rubric may be.")
    text = decode(path.read_bytes())
    try:
        _refuse_deep_nesting(text, path)
        node = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = _syntax_hint(text.split("\n")[:line], error.problem or "")
        raise RubricError((Place(path, line), f"not valid YAML: {error.problem}{hint}")) from None
    except yaml.YAMLError:
        raise RubricError((Place(path, 1), "not valid YAML: it holds characters that are not text")) from None
    table = node and _Builder(path).build(node)
    if not isinstance(table, LocatedDict):
        raise RubricError((Place(path, 1), "expected `key: value` lines"))
    return table
