"""Tells an expression that only tidies a string from one that knows particular strings."""

import re
import string

from studio.checks.code.normalising.terms import Term

_STRING_METHODS = {
    *("strip", "lstrip", "rstrip", "lower", "upper", "casefold", "title", "capitalize"),
    *("replace", "translate", "expandtabs", "join", "decode", "sub", "group"),
}
_OTHER_METHODS = {
    *("split", "splitlines", "encode", "maketrans", "compile", "escape", "match", "fullmatch"),
    *("isascii", "isspace", "isupper", "islower", "isalpha"),
}
_STRING_FUNCTIONS = {"str", "unicodedata.normalize"}
_OTHER_FUNCTIONS = {"ord", "chr", "isinstance", "map", "zip", "range", "list", "tuple", "set", "frozenset", "bytes"}
_NAMES = re.compile(r"string\.(?:whitespace|ascii_\w+)|re\.[A-Z]+")
_STRUCTURE = {
    *("input", "item", "call", "keyword", "each", "IfExp", "BoolOp", "Or", "And", "UnaryOp", "Not", "Tuple", "Dict"),
    *("Compare", "Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "In", "NotIn", "Is", "IsNot"),
    *("BinOp", "Add", "Sub", "BitOr", "JoinedStr", "FormattedValue"),
}
# The bounds of the alphabet, as letters and as code points, and the options of codecs and of Unicode.
_WORDS = {"A", "Z", "a", "z", "ascii", "utf-8", "utf8", "ignore", "replace", "NFC", "NFD", "NFKC", "NFKD"}
_NUMBERS = {0, 1, 26, 32, 65, 90, 91, 97, 122, 123, 127, 128}
_NOT_WORDS = re.compile(
    rf"\\x[0-9a-fA-F]{{2}}|\\u[0-9a-fA-F]{{4}}|\\\w|\(\?[a-z]{{1,6}}\)|A-Z|a-z|0-9"
    rf"|{string.ascii_lowercase}|{string.ascii_uppercase}"
)


def _method(callee: Term) -> object:
    """`strip`, whether it is spelled `text.strip` or `str.strip`."""
    if callee.kind == "name":
        owner, _, name = str(callee.value).rpartition(".")
        return name if owner in ("str", "bytes", "re") else None
    return callee.value if callee.kind == "attribute" else None


def is_text_operation(callee: Term) -> bool:
    if callee.kind == "name" and callee.value in _STRING_FUNCTIONS | _OTHER_FUNCTIONS:
        return True
    return _method(callee) in _STRING_METHODS | _OTHER_METHODS


def _is_general(term: Term) -> bool:
    if term.kind == "constant":
        value = term.value.decode("latin-1") if isinstance(term.value, bytes) else term.value
        if isinstance(value, str):
            return value in _WORDS or not any(map(str.isalnum, _NOT_WORDS.sub("", value)))
        return value is None or value in _NUMBERS
    if term.kind in ("name", "attribute"):
        return is_text_operation(term) or (term.kind == "name" and bool(_NAMES.fullmatch(str(term.value))))
    return term.kind in _STRUCTURE


def _gives_text(term: Term) -> bool:
    if term.kind == "call":
        return _method(term.parts[0]) in _STRING_METHODS or term.parts[0].value in _STRING_FUNCTIONS
    if term.kind in ("IfExp", "BoolOp"):
        return all(part.kind == "constant" or _gives_text(part) for part in term.parts[1:])
    return term.kind in ("input", "JoinedStr")


def inputs_of(term: Term) -> set[object]:
    return {part.value for part in term.walk() if part.kind == "input"}


def is_normalised_input(term: Term) -> bool:
    """One input, as it is or put through string operations that spell out no word."""
    return _gives_text(term) and all(map(_is_general, term.walk())) and len(inputs_of(term)) == 1
