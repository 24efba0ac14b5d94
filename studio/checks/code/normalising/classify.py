"""Sets the student's function beside the starter's, and says what the difference amounts to."""

import ast
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from studio.base.python_source import TooIntricate, first_difference, parse
from studio.checks.code.normalising.normalisers import inputs_of, is_normalised_input, is_text_operation
from studio.checks.code.normalising.terms import Place, Reducer, Term, Unclassed

Kind = Literal["removes-function", "changes-data", "unclassed", "drops-normalising", "normalises", "none"]
"""The most serious first."""

_DATA = {"constant", "Dict", "List", "Tuple", "Set"}


class Difference(NamedTuple):
    kind: Kind
    place: Place | None = None


def _is_data(term: Term) -> bool:
    return all(part.kind in _DATA for part in term.walk())


def _differences(old: Term, new: Term) -> Iterator[Difference]:
    if old == new:
        return
    if is_normalised_input(old):
        if is_normalised_input(new) and inputs_of(new) == inputs_of(old):
            yield (
                Difference("drops-normalising") if new.kind == "input" else Difference("normalises", _newest(old, new))
            )
        else:
            yield Difference("unclassed", new.place)
    elif old.kind == new.kind and _is_data(old) and _is_data(new):
        yield Difference("changes-data", _newest(old, new))
    elif (old.kind, old.value, len(old.parts)) == (new.kind, new.value, len(new.parts)):
        inner = [change for pair in zip(old.parts, new.parts, strict=True) for change in _differences(*pair)]
        # Constants that differ in code of another shape say nothing about the table.
        reshaped = [change for change in inner if change.kind == "unclassed"]
        yield from reshaped if new.kind != "call" and reshaped else inner
    else:
        yield Difference("unclassed", new.place)


def _newest(old: Term, new: Term) -> Place:
    """Where the first operation or value that the starter lacks is written."""
    known = {(term.kind, term.value) for term in old.walk()}
    return next((term.place for term in new.walk() if (term.kind, term.value) not in known), new.place)


def _callee(call: Term) -> tuple[str, object]:
    return call.parts[0].kind, call.parts[0].value


def _defines(tree: ast.Module, name: str) -> ast.FunctionDef | None:
    return next((node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == name), None)


@lru_cache(maxsize=8)
def _reduce_starter(starter: bytes, file: str, function: str) -> tuple[Term, int, set[tuple[str, object]]]:
    definition = _defines(parse(starter), function)
    inputs = len(definition.args.posonlyargs) + len(definition.args.args) if definition else 0
    reducer = Reducer({file: starter}, accepts=lambda _: True)
    return reducer.reduce(file, function, inputs), inputs, set(map(_callee, reducer.calls))


def _changed_elsewhere(starter: ast.Module, theirs: ast.Module, file: str, function: str) -> Iterator[Difference]:
    for node in starter.body:
        if isinstance(node, ast.FunctionDef) and node.name != function:
            other = _defines(theirs, node.name)
            if other is None or first_difference(node, other):
                yield Difference("unclassed", (file, other.lineno if other else 0))


def _changes(starter: bytes, files: Mapping[str, bytes], file: str, function: str) -> Iterator[Difference]:
    ours, theirs = parse(starter), parse(files[file])
    try:
        old, inputs, callees = _reduce_starter(starter, file, function)
        reducer = Reducer(files, accepts=lambda node: any(not first_difference(node, kept) for kept in ours.body))
        yield from _differences(old, reducer.reduce(file, function, inputs))
    except Unclassed as stop:
        if first_difference(ours, theirs):
            is_named = any(function.encode() in data for data in files.values())  # `import *` need not name it.
            yield Difference("unclassed", stop.place) if is_named else Difference("removes-function")
        return
    foreign = [call for call in reducer.calls if _callee(call) not in callees and not is_text_operation(call.parts[0])]
    yield from (Difference("unclassed", call.place) for call in foreign)
    yield from _changed_elsewhere(ours, theirs, file, function)


def classify(starter: bytes, files: Mapping[str, bytes], file: str, function: str) -> Difference:
    """`files` holds the student's `file` and its helpers. Raises SyntaxError if that file is not Python."""
    try:
        changes = list(_changes(starter, files, file, function))
    except (TooIntricate, RecursionError):
        return Difference("unclassed")
    return min(changes, key=lambda change: get_args(Kind).index(change.kind), default=Difference("none"))
