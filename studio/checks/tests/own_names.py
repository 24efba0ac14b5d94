"""Lets a Python file of tests load although it also imports names that only the student's code has."""

import ast
from collections.abc import Iterator

from studio.base.python_source import TooIntricate, parse
from studio.checks.tests.versions import Files


def _each_name_optional(statement: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(statement, ast.Import):
        singles: list[ast.stmt] = [ast.Import([name]) for name in statement.names]
    elif isinstance(statement, ast.ImportFrom) and statement.module != "__future__":
        singles = [ast.ImportFrom(statement.module, [name], statement.level) for name in statement.names]
    else:
        yield statement
        return
    for single in singles:
        yield ast.Try([single], [ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])], [], [])


def _rewritten(data: bytes) -> bytes:
    try:
        body = [each for statement in parse(data).body for each in _each_name_optional(statement)]
        return ast.unparse(ast.Module(body, [])).encode()
    except (SyntaxError, TooIntricate, ValueError, RecursionError):
        return data


def with_optional_imports(tests: Files) -> dict[str, bytes]:
    """A test that uses a missing name then fails by itself, and its neighbours run."""
    return {name: _rewritten(data) if name.endswith(".py") else data for name, data in tests.items()}
