"""POSIX shell syntax, by way of tree-sitter.

Its tree hangs redirections on whole lists and nests what follows a here-document inside it,
so the tree is flattened to tokens in source order and `assemble` regroups them.
"""

import codecs
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from studio.trace.shell.syntax import (
    EXIT_STATUS,
    UNKNOWABLE,
    Chars,
    Choice,
    Compound,
    Function,
    Loop,
    NotUnderstood,
    Operator,
    Redirect,
    Script,
    Simple,
    Stage,
    Substitution,
    Token,
    Variable,
    Word,
    assemble,
    status_test,
)

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_MOST_REPAIRS = 8
_OPERATORS: dict[str, Operator] = {";": ";", "&": ";", "&&": "&&", "||": "||", "|": "|", "|&": "|", "!": "!"}
_SEQUENCES = {"program", "list", "pipeline", "negated_command", "redirected_statement", "do_group", "case_item"}
_CONDITIONALS = {"while_statement", "case_statement", "c_style_for_statement"}
_REDIRECTS = {"file_redirect", "heredoc_redirect", "herestring_redirect"}
_EXPANSIONS = {"simple_expansion", "expansion", "command_substitution", "arithmetic_expansion"}
_WORDS = {"word", "number", "string", "raw_string", "concatenation", "extglob_pattern", *_EXPANSIONS}
_PLAIN_VARIABLE = re.compile(r"\$\{?(\w+|[?$])\}?")
_STATUS_TEST = re.compile(r'\[\[? "?\$\?"? (?:(-eq|==?)|-ne|!=) "?0"? \]\]?')
# A backslash before a letter or a dot is far likelier a Windows path than an escape.
_BARE_ESCAPE = re.compile(r"\\([^\w.])")
_QUOTED_ESCAPE = re.compile(r'\\([$`"\\])|\\\n')


@cache
def _parser() -> "Parser":
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def parse_bash(text: str) -> Script:
    source = text.replace("\r\n", "\n").encode("utf-8", "replace")
    for _ in range(_MOST_REPAIRS):
        root = _parser().parse(source).root_node
        ends = sorted(set(_overrun_line_ends(root, source))) if b"\n" in source else []
        if not ends:
            if root.has_error:
                break
            return _script(root)
        source = b";".join(source[start:end] for start, end in pairwise([0, *ends, len(source)]))
    raise NotUnderstood


def _overrun_line_ends(node: "Node", source: bytes) -> Iterator[int]:
    """After a long pipe, the parser can take the next lines for more arguments. A `;` there sets it right."""
    children = node.children
    if node.type in ("command", "declaration_command", "file_redirect", "redirected_statement"):
        words = (child for child in children if child.type != "comment")
        for word, following in pairwise(words):
            between = source[word.end_byte : following.start_byte]
            if b"\n" in between.replace(b"\\\n", b"") or source[following.start_byte : following.end_byte][:1] == b"\n":
                yield word.end_byte
    for child in children:
        if child.child_count and child.start_point[0] != child.end_point[0]:
            yield from _overrun_line_ends(child, source)


def _text(node: "Node") -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _script(node: "Node") -> Script:
    return _script_of(node.children)


def _script_of(nodes: list["Node"]) -> Script:
    return assemble(token for node in nodes for token in _tokens(node))


def _tokens(node: "Node") -> Iterator[Token]:
    kind = node.type
    if not node.is_named:
        if kind == "|&":
            yield Redirect("err-to-out")
        yield from [_OPERATORS[kind]] if kind in _OPERATORS else ()
        if kind == "&":
            # The shell does not wait for the command, so the exit status is not that command's.
            yield Simple()
    elif kind in _SEQUENCES:
        for child in node.children:
            yield from _tokens(child)
    elif kind in _REDIRECTS:
        yield from _redirect_tokens(node)
    elif kind != "comment" and kind not in _WORDS:
        yield _stage(node)


def _stage(node: "Node") -> Stage:
    kind = node.type
    if kind in ("command", "declaration_command", "variable_assignments"):
        return _simple(node)
    if kind == "variable_assignment":
        return Simple(assignments=[_assignment(node)])
    if kind == "test_command" and (status := _STATUS_TEST.fullmatch(_text(node))):
        return Compound(status_test(bool(status[1])), "group")
    if kind in ("test_command", "unset_command"):
        return Simple([(Chars(kind.removesuffix("_command")),), *map(_word, node.named_children)])
    if kind in ("subshell", "compound_statement"):
        return Compound(_script(node), "subshell" if kind == "subshell" else "group")
    if kind == "if_statement":
        clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
        return _choice([child for child in node.children if child not in clauses], clauses)
    if kind in _CONDITIONALS:
        return _conditional(node)
    variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
    if kind == "for_statement" and variable and body:
        return Loop(_text(variable), [_word(value) for value in node.children_by_field_name("value")], _script(body))
    if kind == "function_definition" and body and (name := node.child_by_field_name("name")):
        return Function(_text(name), _script_of([body]))
    raise NotUnderstood


def _choice(nodes: list["Node"], clauses: list["Node"]) -> Choice:
    middle = next(index for index, node in enumerate(nodes) if node.type == "then")
    choice = Choice(_script_of(nodes[:middle]), _script_of(nodes[middle:]))
    if clauses and clauses[0].type == "elif_clause":
        choice.otherwise = assemble([_choice(clauses[0].children, clauses[1:])])
    elif clauses:
        choice.otherwise = _script(clauses[0])
    return choice


def _conditional(node: "Node") -> Compound:
    """The condition always runs; whether a branch does is left open."""
    conditions = node.children_by_field_name("condition") if node.type != "c_style_for_statement" else []
    head = [token for child in conditions for token in _tokens(child)]
    rest = [token for child in node.children if child not in conditions for token in _tokens(child)]
    return Compound(assemble([*head, ";", Compound(assemble(rest), "conditional")]), "group")


def _simple(node: "Node") -> Simple:
    simple = Simple()
    for child in node.children:
        if child.type == "variable_assignment":
            simple.assignments.append(_assignment(child))
        elif child.type in _REDIRECTS:
            redirects = [token for token in _redirect_tokens(child) if isinstance(token, Redirect)]
            simple.redirects += [each for each in redirects if each.kind != "argument"]
            simple.words += [each.target for each in redirects if each.kind == "argument"]
        elif child.type != "comment":
            simple.words.append(_word(child))
    return simple


def _assignment(node: "Node") -> tuple[str, Word]:
    value = node.child_by_field_name("value")
    name = _text(node.children[0])
    return name, (UNKNOWABLE,) if node.children[1].type != "=" else _word(value) if value else ()


def _redirect_tokens(node: "Node") -> Iterator[Token]:
    if node.type == "herestring_redirect":
        yield Redirect("here", (*_word(node.named_children[-1]), Chars("\n")))
    elif node.type == "heredoc_redirect":
        yield Redirect("here", _here_document(node))
        for child in node.children:
            if child.type in _WORDS:
                raise NotUnderstood
            if not child.type.startswith("heredoc_") or child.type in _REDIRECTS:
                yield from _tokens(child)
    else:
        yield from _file_redirect(node)


def _file_redirect(node: "Node") -> Iterator[Redirect]:
    descriptor = _text(node.children[0]) if node.children[0].type == "file_descriptor" else "1"
    operator = next(child.type for child in node.children if not child.is_named)
    targets = node.children_by_field_name("destination")
    if operator == ">&" and targets and _text(targets[0]).isdigit():
        yield from [Redirect("err-to-out")] if (descriptor, _text(targets[0])) == ("2", "1") else ()
    elif targets:
        kind: Literal["in", "both", "err", "out"] = (
            "in" if operator[0] == "<" else "both" if "&" in operator else "out" if descriptor == "1" else "err"
        )
        yield Redirect(kind, _word(targets[0]), append=operator.endswith(">>"))
    # The parser takes the arguments after a redirection for more targets.
    yield from (Redirect("argument", _word(target)) for target in targets[1:])


def _here_document(node: "Node") -> Word:
    parts = {child.type: child for child in node.children}
    body = parts.get("heredoc_body")
    if body is None:
        return ()
    # The parser leaves the first line's indentation out of the body.
    source, start = node.text or b"", body.start_byte - node.start_byte
    indent = Chars(source[source.rfind(b"\n", 0, start) + 1 : start].decode("utf-8", "replace"))
    if "<<-" in parts:
        literal = not any(child.type in _EXPANSIONS for child in body.children)
        return (Chars(re.sub(r"(?m)^\t+", "", _text(body))),) if literal else (UNKNOWABLE,)
    if re.search(r"""['"\\]""", _text(parts["heredoc_start"])):
        return (indent, Chars(_text(body)))
    return (indent, *_interpolated(body, margin=0))


def _interpolated(node: "Node", margin: int) -> Word:
    """Double-quoted text: everything is literal but the expansions."""
    source = node.text or b""
    pieces: list[Chars | Variable | Substitution] = []
    position = margin

    def literal(end: int) -> Chars:
        return Chars(_QUOTED_ESCAPE.sub(lambda found: found[1] or "", source[position:end].decode("utf-8", "replace")))

    for child in node.children:
        if child.type in _EXPANSIONS:
            leading_space = len(child.text or b"") - len((child.text or b"").lstrip())
            pieces += [literal(child.start_byte - node.start_byte + leading_space), *_word(child)]
            position = child.end_byte - node.start_byte
    return (*pieces, literal(len(source) - margin))


def _word(node: "Node") -> Word:
    kind, text = node.type, _text(node)
    if kind in ("command_name", "concatenation"):
        return tuple(piece for child in node.children for piece in _word(child))
    if kind == "raw_string":
        return (Chars(text[1:-1]),)
    if kind == "ansi_c_string":
        simple = text.isascii() and not re.search(r"\\[^\\'\"abfnrtv]", text)
        return (Chars(codecs.decode(text[2:-1], "unicode_escape")),) if simple else (UNKNOWABLE,)
    if kind == "string":
        return _interpolated(node, margin=1)
    if kind in ("command_substitution", "process_substitution"):
        return (Substitution(_script(node)), *([UNKNOWABLE] if kind == "process_substitution" else []))
    if kind in _EXPANSIONS:
        plain = _PLAIN_VARIABLE.fullmatch(text.strip())
        return (EXIT_STATUS if "pipestatus" in text.lower() else Variable(plain[1]) if plain else UNKNOWABLE,)
    if node.named_child_count:
        return (*(piece for child in node.named_children for piece in _word(child)), UNKNOWABLE)
    return (Chars(_BARE_ESCAPE.sub(r"\1", text), quoted=False),)
