"""Whether two texts are the same program."""

import ast

from studio.base.python_source import TooIntricate, is_remark, meaning, parse


def parse_python(text: str) -> ast.Module | None:
    try:
        return parse(text.encode("utf-8", "replace"))
    except (SyntaxError, TooIntricate):
        return None


def same_characters(one: str, other: str) -> bool:
    """Equal but for white space, which screens and copies do not keep."""
    return one == other or "".join(one.split()) == "".join(other.split())


def same_program(one: str, other: str) -> bool:
    """Equal but for layout, comments and docstrings."""
    if one.strip() == other.strip():
        return True
    try:
        return meaning(one.encode("utf-8", "replace")) == meaning(other.encode("utf-8", "replace"))
    except (SyntaxError, TooIntricate):
        return same_characters(one, other)


def only_appends(old: str, new: str) -> bool:
    """`new` is the same program with statements added at its end that rebind none of its names."""
    before, after = parse_python(old), parse_python(new)
    if before is None or after is None:
        return False
    start, whole = (meaning(text.encode("utf-8", "replace"))[:-1] for text in (old, new))  # Less the mark of the end.
    if whole[: len(start)] != start:
        return False
    kept, body = ([node for node in tree.body if not is_remark(node)] for tree in (before, after))
    used = {getattr(node, "id", None) or getattr(node, "name", None) for node in ast.walk(before)} - {None}
    added = (node for statement in body[len(kept) :] for node in ast.walk(statement))
    return not any(
        getattr(node, "name", None) in used
        or (isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and getattr(node, "id", None) in {*used, None})
        for node in added
    )
