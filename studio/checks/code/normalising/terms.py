"""Reduces a function to one expression of its inputs, so that spelling no longer matters.

Temporaries, constants and helpers are substituted. Whatever could have another effect raises `Unclassed`.
"""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.base.python_source import is_remark, parse

_MOST_TERMS = 5_000
_MOST_STEPS = 20_000
_TRANSPARENT = ("types.MappingProxyType", "dict")
_EFFECTS = (ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom, ast.Starred)
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")

Place = tuple[str, int]
"""A file's name in the task, and a line."""


class Unclassed(Exception):
    def __init__(self, place: Place) -> None:
        self.place = place


@dataclass(frozen=True)
class Term:
    kind: str
    """`input`, `item`, `constant`, `name`, `attribute`, `call`, `keyword`, `each`, or the name of an `ast` class."""
    value: object = None
    parts: tuple["Term", ...] = ()
    place: Place = field(default=("", 0), compare=False)
    size: int = field(default=1, compare=False)

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class _Function(NamedTuple):
    node: ast.FunctionDef | ast.Lambda
    scope: "_Scope"
    defaults: Mapping[str, Term]


class _Scope(NamedTuple):
    file: str
    names: dict[str, "_Meaning"]

    def inner(self, names: Mapping[str, Term]) -> "_Scope":
        return _Scope(self.file, {**self.names, **names})

    def at(self, node: ast.AST) -> Place:
        return self.file, getattr(node, "lineno", 1)


_Meaning = Term | _Function | _Scope
"""What a name can stand for: a value, a function of the student's, or a module of theirs."""


def _term(kind: str, value: object, parts: Sequence[Term], place: Place) -> Term:
    size = 1 + sum(part.size for part in parts)
    if size > _MOST_TERMS:
        raise Unclassed(place)
    return Term(kind, value, tuple(parts), place, size)


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) in _MAIN_GUARDS


class Reducer:
    def __init__(self, files: Mapping[str, bytes], accepts: Callable[[ast.stmt], bool]) -> None:
        """`accepts` picks the module-level statements that may be passed over when they cannot be reduced."""
        self._files, self._accepts = files, accepts
        self._modules: dict[str, _Scope] = {}
        self._steps = 0
        self.calls: list[Term] = []
        """Every call that would run, whether or not its value is used."""

    def reduce(self, file: str, name: str, inputs: int) -> Term:
        function = self._module(file).names.get(name)
        if not isinstance(function, _Function):
            raise Unclassed(function.place if isinstance(function, Term) else (file, 1))
        return self._apply(function, [Term("input", number) for number in range(inputs)], {})

    def _module(self, file: str) -> _Scope:
        if file not in self._modules:
            scope = self._modules[file] = _Scope(file, {})
            for node in parse(self._files[file]).body:
                try:
                    if not _is_main_block(node):
                        self._perform(node, scope)
                except Unclassed:
                    if not self._accepts(node):
                        raise
        return self._modules[file]

    def _import(self, module: str, name: str | None, place: Place) -> _Meaning:
        if module.partition(".")[0] in sys.stdlib_module_names and name != "*":
            return Term("name", f"{module}.{name}" if name else module, place=place)
        if (file := module.replace(".", "/") + ".py") in self._files:
            try:
                helper = self._module(file)
            except SyntaxError:
                raise Unclassed(place) from None
            if name is None or name in helper.names:
                return helper.names[name] if name else helper
        raise Unclassed(place)

    def _perform(self, node: ast.stmt, scope: _Scope) -> None:
        """A statement that only binds names."""
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ) if name not in ("__name__", "__builtins__"):
                scope.names[name] = self._resolve(value, scope)
            case ast.FunctionDef(decorator_list=[]):
                scope.names[node.name] = self._define(node, scope)
            case ast.Import():
                for alias in node.names:
                    module = alias.name if alias.asname else alias.name.partition(".")[0]
                    scope.names[alias.asname or module] = self._import(module, None, scope.at(node))
            case ast.ImportFrom(module=str(module)):
                package = scope.at(node)[0].split("/")[: -node.level] if node.level else []
                module = ".".join([*package, module])
                for alias in node.names:
                    scope.names[alias.asname or alias.name] = self._import(module, alias.name, scope.at(node))
            case ast.If():
                self._merge_branches(node, scope)
            case ast.Expr() if not is_remark(node):
                self._value(node.value, scope)
            case ast.Expr() | ast.Pass() | ast.AnnAssign(value=None):
                pass
            case _:
                raise Unclassed(scope.at(node))

    def _merge_branches(self, node: ast.If, scope: _Scope) -> None:
        test, taken, other = self._value(node.test, scope), scope.inner({}), scope.inner({})
        for statements, branch in ((node.body, taken), (node.orelse, other)):
            for statement in statements:
                self._perform(statement, branch)
        for name in {**taken.names, **other.names}:
            yes, no = taken.names.get(name), other.names.get(name)
            if isinstance(yes, Term) and isinstance(no, Term):
                scope.names[name] = yes if yes is no else _term("IfExp", None, [test, yes, no], scope.at(node))
            elif yes is not no:
                raise Unclassed(scope.at(node))

    def _define(self, node: ast.FunctionDef | ast.Lambda, scope: _Scope) -> _Function:
        spec = node.args
        positional = zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False)
        pairs = [*positional, *zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
        return _Function(node, scope, {arg.arg: self._value(default, scope) for arg, default in pairs if default})

    def _apply(self, function: _Function, args: list[Term], keywords: dict[str, Term]) -> Term:
        node, spec = function.node, function.node.args
        names = [arg.arg for arg in (*spec.posonlyargs, *spec.args)]
        bound = {**function.defaults, **dict(zip(names, args, strict=False)), **keywords}
        if len(args) > len(names) or bound.keys() != {*names, *(arg.arg for arg in spec.kwonlyargs)}:
            raise Unclassed(function.scope.at(node))
        scope = function.scope.inner(bound)
        return self._value(node.body, scope) if isinstance(node, ast.Lambda) else self._result(node.body, scope, node)

    def _result(self, body: list[ast.stmt], scope: _Scope, owner: ast.AST) -> Term:
        for number, node in enumerate(body, 1):
            if isinstance(node, ast.Return) and node.value:
                return self._value(node.value, scope)
            if isinstance(node, ast.If) and any(isinstance(inner, ast.Return) for inner in ast.walk(node)):
                test, rest = self._value(node.test, scope), body[number:]
                branches = [self._result(first + rest, scope.inner({}), owner) for first in (node.body, node.orelse)]
                return _term("IfExp", None, [test, *branches], scope.at(node))
            self._perform(node, scope)
        raise Unclassed(scope.at(owner))

    def _value(self, node: ast.AST, scope: _Scope) -> Term:
        found = self._resolve(node, scope)
        if isinstance(found, _Scope):
            raise Unclassed(scope.at(node))
        if isinstance(found, _Function):  # handed to something else to call, as `re.sub` and `map` do
            return _term("each", None, [self._apply(found, [Term("item")], {})], scope.at(node))
        return found

    def _resolve(self, node: ast.AST, scope: _Scope) -> _Meaning:
        place = scope.at(node)
        self._steps += 1
        if self._steps > _MOST_STEPS or isinstance(node, _EFFECTS):
            raise Unclassed(place)
        match node:
            case ast.Constant():
                return Term("constant", node.value, place=place)
            case ast.Name():
                return scope.names.get(node.id) or Term("name", node.id, place=place)
            case ast.Attribute():
                return self._attribute(node, scope)
            case ast.Lambda():
                return self._define(node, scope)
            case ast.Call():
                return self._call(node, scope)
            case ast.Dict() if None not in node.keys:
                keys = [self._value(key, scope) for key in node.keys if key]
                return _table(keys, [self._value(value, scope) for value in node.values], place)
            case ast.GeneratorExp() | ast.ListComp() | ast.DictComp():
                return self._comprehension(node, scope)
        parts = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr_context)]
        return _term(type(node).__name__, None, [self._value(part, scope) for part in parts], place)

    def _attribute(self, node: ast.Attribute, scope: _Scope) -> _Meaning:
        owner, place = self._resolve(node.value, scope), scope.at(node)
        if isinstance(owner, _Scope) and node.attr in owner.names:
            return owner.names[node.attr]
        if not isinstance(owner, Term):
            raise Unclassed(place)
        if owner.kind == "name":
            return Term("name", f"{owner.value}.{node.attr}", place=place)
        return _term("attribute", node.attr, [owner], place)

    def _call(self, node: ast.Call, scope: _Scope) -> Term:
        callee, place = self._resolve(node.func, scope), scope.at(node)
        args = [self._value(arg, scope) for arg in node.args]
        keywords = {keyword.arg or "**": self._value(keyword.value, scope) for keyword in node.keywords}
        if isinstance(callee, _Function):
            return self._apply(callee, args, keywords)
        if isinstance(callee, _Scope) or "**" in keywords:
            raise Unclassed(place)
        if callee == Term("name", "dict") and not args:
            return _table([Term("constant", key) for key in keywords], [*keywords.values()], place)
        if callee.kind == "name" and callee.value in _TRANSPARENT and len(args) == 1 and not keywords:
            return args[0]
        named = [_term("keyword", key, [value], place) for key, value in keywords.items()]
        self.calls.append(_term("call", None, [callee, *args, *named], place))
        return self.calls[-1]

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp | ast.DictComp, scope: _Scope) -> Term:
        loop, *more = node.generators
        if more:
            raise Unclassed(scope.at(node))
        inner = scope.inner({name.id: Term("item") for name in ast.walk(loop.target) if isinstance(name, ast.Name)})
        made = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        parts = [self._value(loop.iter, scope), *(self._value(part, inner) for part in (*made, *loop.ifs))]
        return _term("each", None, parts, scope.at(node))


def _table(keys: list[Term], values: list[Term], place: Place) -> Term:
    """A dictionary, whose order does not matter to a lookup."""
    pairs = sorted(dict(zip(keys, values, strict=True)).items(), key=lambda pair: str(pair[0].value))
    return _term("Dict", None, [term for pair in pairs for term in pair], place)
