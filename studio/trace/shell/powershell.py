"""The everyday part of PowerShell, translated to the POSIX commands that do the same."""

import re
from collections.abc import Iterator

from studio.trace.shell.syntax import (
    EXIT_STATUS,
    UNKNOWABLE,
    Chars,
    Choice,
    Compound,
    NotUnderstood,
    Operator,
    Redirect,
    Script,
    Simple,
    Substitution,
    Token,
    Variable,
    Word,
    assemble,
    status_test,
)

_TOKEN = re.compile(
    r"""[ \t\r]+|`\r?\n|\#[^\n]*
    |(?P<operator>&&|\|\||[;|\n])
    |(?P<redirect>2>&1|[12*]?>>?)
    |@(?P<fence>['"])\r?\n(?P<here>.*?)\r?\n(?P=fence)@
    |(?P<word>'(?:[^']|'')*'|"(?:[^"`]|`.)*"|\$[\w:]+(?==)
        |[^\s;|&<>(){}'"`,=@](?:[^\s;|&<>(){}'"`,=@]|@\{\w+\}|@(?=\w))*(?:=[^\s;|&<>(){}'"`]+)?|[,=])
    |(?P<table>@\{)|(?P<bracket>[(){}])|&|@(?=\()""",
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(r"(\$(?:env:)?\w+|\$\?|\$\([^)]{0,200}\))", re.IGNORECASE)
_EXPRESSION_OPERATOR = re.compile(
    r"-(?:c?replace|eq|ne|[gl][te]|(?:not)?(?:match|like|contains|in)|and|or|is|join|split|f)|in|[-+*/%,]|\.\w+"
)
_STATUS_TEST = re.compile(r"(?i)\bif ?\( ?(?:(\$\?|\$LASTEXITCODE -eq 0)|(?:-not |!)\$\?|\$LASTEXITCODE -ne 0) ?\)\s*$")
_METHOD = re.compile(r"(?:\.|::)\w+$")
_FILE_WRITE = re.compile(r"\[(?:system\.)?io\.file\]::(?:write|append)all\w+")
_OPERATORS: dict[str, Operator] = {"&&": "&&", "||": "||", "|": "|"}
EQUIVALENTS = {
    alias: program
    for program, aliases in {
        "cat": "get-content gc type out-string out-host",
        "cd": "set-location sl chdir",
        "pushd": "push-location",
        "popd": "pop-location",
        "cp": "copy-item copy",
        "mv": "move-item move rename-item ren",
        "rm": "remove-item ri del erase rd rmdir",
        "echo": "write-output write-host write",
        "tee": "tee-object",
        "grep": "select-string sls findstr select-object select where-object foreach-object % sort-object "
        "format-list format-table measure-object group-object convertto-json convertfrom-json ? sort measure",
        "ls": "get-childitem gci dir get-item get-filehash get-command",
        "date": "get-date",
        "pwd": "get-location",
        "realpath": "resolve-path",
        "true": "out-null start-sleep try catch finally",
        "test": "test-path compare-object",
    }.items()
    for alias in aliases.split()
}
_WRITERS = {"set-content": False, "out-file": False, "add-content": True}
_OPTIONS_WITH_NO_BEARING = {"-encoding", "-erroraction", "-foregroundcolor", "-width"}
_OPTIONS_NAMING_SECOND = {"-destination", "-value", "-inputobject", "-newname", "-childpath"}
_OPTIONS_NAMING_OPERANDS = {"-path", "-literalpath", "-filepath", "-raw", "-force", *_OPTIONS_NAMING_SECOND}
_OPTIONS_OF_AN_EXCERPT = {"-tail", "-totalcount", "-head", "-first"}
_PRINT_ONE_STRING = [(Chars(name),) for name in ("date", "pwd", "realpath")]


def parse_powershell(text: str) -> Script:
    return _script(_scan(text), closer=None)


def _scan(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if found is None:
            raise NotUnderstood
        position = found.end()
        if found.lastgroup:
            yield found


def _script(scanned: Iterator[re.Match[str]], closer: str | None) -> Script:
    tokens: list[Token] = []
    simple = Simple()
    for found in scanned:
        text = found.group()
        if text == closer:
            break
        if found["operator"]:
            tokens += [*_translate(simple), _OPERATORS.get(text, ";")]
            simple = Simple()
        elif found["redirect"]:
            simple.redirects.append(_redirect(text, scanned))
        elif text == "(":
            _parenthesis(simple, found, scanned)
        elif found["table"]:
            _skip_table(scanned)
            simple.words.append((UNKNOWABLE,))
        elif text == "{":
            _add_block(tokens, simple, found, _script(scanned, "}"))
            simple = Simple()
        elif found["bracket"]:
            raise NotUnderstood
        else:
            simple.words.append((Chars(found["here"]),) if found["fence"] else _word(text))
    return assemble([*tokens, *_translate(simple)])


def _skip_table(scanned: Iterator[re.Match[str]]) -> None:
    depth = 1
    for found in scanned:
        depth += {"{": 1, "@{": 1, "}": -1}.get(found.group(), 0)
        if not depth:
            return


def _add_block(tokens: list[Token], head: Simple, opening: re.Match[str], script: Script) -> None:
    """Only a test of the last command's status can be followed. Any other block may or may not run."""
    previous = next((token for token in reversed(tokens) if token != ";"), None)
    keyword = _bare(head.words[0]) if head.words else ""
    if status := _STATUS_TEST.search(opening.string[max(0, opening.start() - 60) : opening.start()]):
        tokens += [";", Choice(status_test(bool(status[1])), script)]
    elif keyword == "else" and isinstance(previous, Choice):
        previous.otherwise = script
    else:
        tokens += [*_translate(head), ";", Compound(script, "conditional")]


def _value_of(script: Script) -> Word:
    """Most commands give objects, whose text we cannot know."""
    last = script[-1].stages[-1] if script else None
    exact = isinstance(last, Simple) and last.words[:1] and last.words[0] in _PRINT_ONE_STRING
    return (Substitution(script),) if exact else (Substitution(script), UNKNOWABLE)


def _parenthesis(simple: Simple, opening: re.Match[str], scanned: Iterator[re.Match[str]]) -> None:
    """A value of its own, or the arguments of the method just before it."""
    if not simple.words or not _METHOD.search(opening.string[max(0, opening.start() - 40) : opening.start()]):
        simple.words.append(_value_of(_script(scanned, ")")))
    elif len(simple.words) == 1 and _FILE_WRITE.fullmatch(_bare(simple.words[0])):
        simple.redirects.append(_redirect(">", scanned))
        if (comma := next(scanned, None)) is None or comma.group() != ",":
            raise NotUnderstood
        simple.words = [(Chars("echo"),), (Substitution(_script(scanned, ")")), UNKNOWABLE)]
    else:
        simple.words[-1] += (Substitution(_script(scanned, ")")), UNKNOWABLE)


def _redirect(operator: str, scanned: Iterator[re.Match[str]]) -> Redirect:
    if operator == "2>&1":
        return Redirect("err-to-out")
    target = next(scanned, None)
    if target is None or not target["word"]:
        raise NotUnderstood
    word = (Chars("/dev/null"),) if target.group().lower() in ("$null", "nul") else _word(target.group())
    return Redirect("err" if "2" in operator else "both" if "*" in operator else "out", word, ">>" in operator)


def _word(text: str) -> Word:
    if text[0] == "'":
        return (Chars(text[1:-1].replace("''", "'")),)
    quoted = text[0] == '"'
    pieces: list[Chars | Variable] = []
    for index, part in enumerate(_VARIABLE.split(text[1:-1] if quoted else text)):
        if index % 2:
            name = part[1:].upper().removeprefix("ENV:")
            pieces.append(EXIT_STATUS if "LASTEXITCODE" in name else Variable(name))
        elif part:
            pieces.append(Chars(part.replace("`n", "\n").replace("`t", "\t").replace('`"', '"'), quoted))
    return tuple(pieces)


def _bare(word: Word) -> str:
    return word[0].text.lower() if len(word) == 1 and isinstance(word[0], Chars) and not word[0].quoted else ""


def _operands(words: list[Word]) -> list[Word]:
    names = [_bare(word) for word in words]
    kept = [
        (previous in _OPTIONS_NAMING_SECOND, word)
        for word, name, previous in zip(words, names, ["", *names], strict=False)
        if name not in _OPTIONS_NAMING_OPERANDS and _OPTIONS_WITH_NO_BEARING.isdisjoint((name, previous))
    ]
    return [word for _, word in sorted(kept, key=lambda pair: pair[0])]


def _translate(simple: Simple) -> list[Simple]:
    words = simple.words
    if not words:
        return []
    name = _bare(words[0])
    if len(words) > 1 and isinstance(words[0][0] if words[0] else None, Variable) and _bare(words[1])[:1] == "=":
        return _assignment(simple)
    if name in _WRITERS:
        operands = [word for word in _operands(words[1:]) if not _bare(word).startswith("-")]
        append = _WRITERS[name] or "-append" in map(_bare, words)
        simple.words = [(Chars("echo"),), *operands[1:]] if operands[1:] else [(Chars("cat"),)]
        simple.redirects.append(Redirect("out", operands[0] if operands else (UNKNOWABLE,), append))
    elif name.startswith("[console]::outputencoding") or (name == "new-item" and "directory" in map(_bare, words)):
        simple.words = [(Chars("true"),)]
    elif name == "join-path" and len(parts := _operands(words[1:])) == 2:
        simple.words = [(Chars("realpath"),), (*parts[0], Chars("/"), *parts[1])]
    elif name in ("new-item", "ni"):
        simple.words = _new_file(simple)
    elif EQUIVALENTS.get(name) == "rm":
        flags = {_bare(word): flag for word in words if (flag := _removal_flag(_bare(word)))}
        paths = [word for word in _operands(words[1:]) if _bare(word) not in {*flags, ","}]
        simple.words = [(Chars("rm"),), *((Chars(flag),) for flag in flags.values()), *paths]
    elif EQUIVALENTS.get(name) == "cat" and not _OPTIONS_OF_AN_EXCERPT.isdisjoint(map(_bare, words)):
        operands = [(Chars("-n"),) if _bare(word) in _OPTIONS_OF_AN_EXCERPT else word for word in _operands(words[1:])]
        simple.words = [(Chars("tail" if "-tail" in map(_bare, words) else "head"),), *operands]
    elif name in EQUIVALENTS:
        simple.words = [(Chars(EQUIVALENTS[name]),), *_operands(words[1:])]
    elif name in ("if", "else", "elseif", "foreach") or (not name and _is_expression(words)):
        simple.words = [(Chars("echo"),), *words, *([(UNKNOWABLE,)] if words[1:] else [])]
    return [simple]


def _removal_flag(option: str) -> str | None:
    """PowerShell takes any start of an option's name, and cmd has its own."""
    if option == "/s" or (len(option) > 1 and "-recurse".startswith(option)):
        return "-r"
    return "-f" if option in ("/q", "/f") or (len(option) > 1 and "-force".startswith(option)) else None


def _new_file(simple: Simple) -> list[Word]:
    words = simple.words[1:]
    names = [_bare(word) for word in words]
    kept = (word for word, before in zip(words, ["", *names], strict=False) if before not in ("-itemtype", "-type"))
    path, *value = [word for word in _operands(list(kept)) if not _bare(word).startswith("-")] or [(UNKNOWABLE,)]
    if not value or "-name" in names:
        return [(Chars("touch"),), (*path, Chars("/"), *value[0]) if value else path]
    simple.redirects.append(Redirect("out", path))
    return [(Chars("echo"),), *value]


def _is_expression(words: list[Word]) -> bool:
    """A value on its own, or with operators and method calls, is printed. `& "python" x` is a command."""
    text = "".join(piece.text for word in words for piece in word if isinstance(piece, Chars) and not piece.quoted)
    if re.search(r"(?i)(?:\.|::)(?:write|delete|copy|move|append|invoke|open|create|set|start)|::replace", text):
        raise NotUnderstood
    return len(words) == 1 or bool(_EXPRESSION_OPERATOR.fullmatch(_bare(words[1][:1])))


def _assignment(simple: Simple) -> list[Simple]:
    target, value = simple.words[0][0], simple.words[2:]
    name = target.name if isinstance(target, Variable) else ""
    if len(value) == 1 and (not _bare(value[0]) or _bare(value[0]).isdigit()):
        return [Simple([(Chars("export"),)], [(name, value[0])])]
    script = assemble(_translate(Simple(value, redirects=simple.redirects)))
    return [Simple(assignments=[(name, _value_of(script))])]
