"""What a few lines of Python in a command do to files, read from their syntax tree and never run."""

import ast
import posixpath
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.base import limits
from studio.trace.replay.workspace import replaced
from studio.trace.sameness import parse_python

_CAN_DO_ANYTHING = {"shutil", "runpy", "fileinput", "importlib", "ctypes", "pty", "multiprocessing"}
_EXECUTORS = {"exec", "eval", "__import__", "system", "popen", "execv", "execvp", "spawnv", "chdir", "getattr"}
_MOVERS = {"unlink", "remove", "rename", "rmdir", "symlink", "symlink_to", "link", "truncate", "fdopen"}
_STARTERS = {"run", "call", "check_call", "check_output"}
_PLAIN_OPTIONS = {"capture_output", "check", "encoding", "stderr", "stdout", "text", "timeout", "universal_newlines"}
_PLAIN_VALUES = {("shell", True), ("shell", False), ("cwd", ".")}
_MOST_HELPER_CALLS = 100
_BRANCHING = (ast.If, ast.For, ast.While, ast.Try, ast.FunctionDef, ast.ClassDef, ast.Match)


class _File(NamedTuple):
    """A `Path`, or an open file."""

    name: str | None


@dataclass
class SnippetEffects:
    writes: dict[str, str | None] = field(default_factory=dict)
    """The text that each file is left with, by the name that the code uses."""
    conditional: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    strings: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)
    """To be read, in whatever way."""
    commands: list[list[str]] = field(default_factory=list)
    """Started through `subprocess`, with every word spelled out."""
    reads_unnamed: bool = False
    """It reads a file whose name it works out."""
    only_imports: bool = False
    opaque: bool = False


_Value = str | int | _File | None


class _Reader:
    def __init__(self, read: Callable[[str], str | None], helpers: dict[str, ast.FunctionDef]) -> None:
        self.read_original = read
        self.effects = SnippetEffects()
        self.names: dict[str, _Value] = {}
        self.in_branch = False
        self.helpers = helpers
        self.helper_calls = 0

    def read(self, file: _File) -> str | None:
        if file.name is None:
            return None
        return self.effects.writes[file.name] if file.name in self.effects.writes else self.read_original(file.name)

    def write(self, file: _File, text: _Value) -> None:
        if file.name is None:
            self.effects.opaque = True
            return
        self.effects.writes[file.name] = text if isinstance(text, str) and not self.in_branch else None
        if self.in_branch:
            self.effects.conditional.add(file.name)

    def bind(self, target: ast.AST, value: _Value) -> None:
        for node in ast.walk(target):
            if isinstance(node, ast.Name):
                exact = node is target and (not self.in_branch or isinstance(value, _File))
                self.names[node.id] = value if exact else None

    def statement(self, node: ast.AST) -> None:
        if isinstance(node, ast.FunctionDef) and node.name in self.helpers:
            return
        if isinstance(node, ast.Assign):
            value = self.value(node.value)
            for target in node.targets:
                self.bind(target, value)
        elif isinstance(node, ast.withitem) and node.optional_vars:
            self.bind(node.optional_vars, self.value(node.context_expr))
        elif isinstance(node, ast.expr):
            self.value(node)
        elif isinstance(node, ast.If) and (holds := self.truth(node.test)) is not None:
            for taken in node.body if holds else node.orelse:
                self.statement(taken)
        else:
            outer, self.in_branch = self.in_branch, self.in_branch or isinstance(node, _BRANCHING)
            if isinstance(node, ast.AugAssign | ast.AnnAssign | ast.For):
                self.bind(node.target, None)
            for child in ast.iter_child_nodes(node):
                self.statement(child)
            self.in_branch = outer

    def truth(self, test: ast.expr) -> bool | None:
        """`if old in text`, with which agents guard a replacement. A miss may mean that the text is not as presumed."""
        match test:
            case ast.Compare(
                ast.Name() | ast.Constant() as left, [ast.In() | ast.NotIn() as way], [ast.Name() as right]
            ):
                part, whole = self.value(left), self.value(right)
                if isinstance(part, str) and isinstance(whole, str) and part in whole:
                    return isinstance(way, ast.In)
        return None

    def value(self, node: ast.expr) -> _Value:
        if isinstance(node, ast.Constant):
            return node.value if isinstance(node.value, str | int) else None
        if isinstance(node, ast.Name):
            return self.names.get(node.id)
        if isinstance(node, ast.Call):
            return self.call(node)
        if _attribute_of("sys", node) == "executable":
            return "python"
        if isinstance(node, ast.BinOp):
            left, right = self.value(node.left), self.value(node.right)
            if isinstance(node.op, ast.Div) and isinstance(left, _File):
                return _File(f"{left.name}/{right}" if left.name and isinstance(right, str) else None)
            if isinstance(node.op, ast.Add) and isinstance(left, str) and isinstance(right, str):
                return left + right if len(left) + len(right) <= limits.SOURCE_BYTES else None
            return None
        for child in ast.iter_child_nodes(node):
            self.statement(child)
        return None

    def start(self, node: ast.Call) -> None:
        options = {keyword.arg: self.value(keyword.value) for keyword in node.keywords}
        shell = ["sh", "-c"] if options.get("shell") is True else []
        listed = node.args[0].elts if node.args and isinstance(node.args[0], ast.List) and not shell else node.args[:1]
        words = [word for word in map(self.value, listed) if isinstance(word, str)]
        for file in options.values():
            if isinstance(file, _File):
                self.write(file, None)
        plain = all(name in _PLAIN_OPTIONS or (name, value) in _PLAIN_VALUES for name, value in options.items())
        if words and len(words) == len(listed) and plain and not self.in_branch:
            self.effects.commands.append([*shell, *words])
        else:
            self.effects.opaque = True

    def call(self, node: ast.Call) -> _Value:
        if member := _attribute_of("subprocess", node.func):
            self.effects.opaque |= member not in _STARTERS
            self.start(node)
            return None
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        name = node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
        arguments = [self.value(argument) for argument in node.args]
        keywords = {keyword.arg: self.value(keyword.value) for keyword in node.keywords}
        first = arguments[0] if arguments else None
        if isinstance(node.func, ast.Name) and name in self.helpers:
            self.follow(self.helpers[name], node, arguments, keywords)
            return None
        if name == "join" and _attribute_of("os", getattr(node.func, "value", node)) == "path":
            parts = [part for part in arguments if isinstance(part, str)]
            return posixpath.join(*parts) if parts and parts == arguments else None
        self.effects.reads_unnamed |= name in ("read_text", "read_bytes") and owner in (None, _File(None))
        self.effects.reads_unnamed |= name == "open" and owner is None and first is None
        if name in ("Path", "open") and not isinstance(owner, _File):
            owner = first if isinstance(first, _File) else _File(first if isinstance(first, str) else None)
            arguments = arguments[1:]
            if name == "Path":
                return _File(None) if arguments else owner
        if isinstance(owner, _File) or name in ("write_text", "write_bytes"):
            return self.file_method(owner if isinstance(owner, _File) else _File(None), name, arguments, keywords)
        if isinstance(keywords.get("file"), _File) or name == "dump":
            for file in (*arguments, *keywords.values()):
                if isinstance(file, _File):
                    self.write(file, None)
        self.effects.opaque |= name in _EXECUTORS or name in _MOVERS
        if name == "replace" and isinstance(node.func, ast.Attribute):
            self.effects.opaque |= getattr(node.func.value, "id", "") == "os"
            return _replace(owner, arguments)
        return None

    def follow(
        self, helper: ast.FunctionDef, call: ast.Call, arguments: list[_Value], keywords: dict[str | None, _Value]
    ) -> None:
        self.helper_calls += 1
        if self.helper_calls > _MOST_HELPER_CALLS or any(isinstance(each, ast.Starred) for each in call.args):
            self.effects.opaque = True
            return
        outer, given = self.names, dict(zip((each.arg for each in helper.args.args), arguments, strict=False))
        parameters = (each.arg for each in ast.walk(helper.args) if isinstance(each, ast.arg))
        self.names = outer | {name: given.get(name, keywords.get(name)) for name in parameters}
        for statement in helper.body:
            self.statement(statement)
        self.names = outer

    def file_method(
        self, file: _File, name: str, arguments: list[_Value], keywords: dict[str | None, _Value]
    ) -> _Value:
        first = arguments[0] if arguments else None
        if name == "open":
            mode = first if arguments else keywords.get("mode", "r")
            if not isinstance(mode, str) or "w" in mode or "x" in mode or "+" in mode:
                self.write(file, "" if mode in ("w", "wt", "x") else None)
            elif file.name and "a" not in mode:
                self.effects.opened.append(file.name)
        elif name in ("write_text", "write_bytes"):
            self.write(file, first)
        elif name in ("write", "writelines"):
            so_far = self.read(file)
            self.write(file, so_far + first if so_far is not None and isinstance(first, str) else None)
        elif name in ("read", "read_text"):
            self.effects.reads += [file.name] if file.name else []
            self.effects.opened += [file.name] if file.name else []
            return self.read(file)
        self.effects.opaque |= name in _MOVERS or name == "replace"
        return file if name in ("open", "resolve", "absolute") else None


def _attribute_of(module: str, node: ast.AST) -> str | None:
    return node.attr if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == module else None


def _replace(text: _Value, arguments: list[_Value]) -> str | None:
    match text, arguments:
        case str() as whole, [str() as old, str() as new]:
            return replaced(whole, old, new)
        case str() as whole, [str() as old, str() as new, int() as count] if abs(count) < 1000:
            return replaced(whole, old, new, count)
    return None


def _helpers(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    """The functions that are only ever called by name and run to their end, such as `def edit(path, old, new)`."""
    nodes = list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    only_called = {node.id for node in names} - {node.id for node in names if node not in called}
    defined = Counter(node.name for node in nodes if isinstance(node, ast.FunctionDef))
    return {
        node.name: node
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and node.name in only_called
        and not (node.decorator_list or node.args.posonlyargs or defined[node.name] > 1)
        and not any(isinstance(each, ast.Return | ast.Yield | ast.Global) for each in ast.walk(node))
    }


def snippet_effects(source: str, read: Callable[[str], str | None]) -> SnippetEffects:
    tree = parse_python(source)
    if tree is None:
        return SnippetEffects(opaque=True)
    reader = _Reader(read, _helpers(tree))
    effects = reader.effects
    try:
        reader.statement(tree)
    except RecursionError:
        effects.opaque = True
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            effects.imports |= {alias.name.partition(".")[0] for alias in node.names}
            effects.opaque |= any(alias.name == "subprocess" and alias.asname for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            effects.imports.add((node.module or "").partition(".")[0])
            effects.opaque |= node.module == "subprocess"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            effects.strings.append(node.value)
    effects.opaque |= "subprocess" in effects.imports and not effects.commands
    effects.only_imports = len(tree.body) == 1 and isinstance(tree.body[0], ast.Import)
    effects.opaque |= not _CAN_DO_ANYTHING.isdisjoint(effects.imports)
    return effects
