"""What an in-place `sed` or `perl` substitution leaves. `None` wherever we would have to guess."""

import math
import re
import warnings

_LONGEST_LINE = 400
_MOST_LINES = 2_000
_MOST_REPEATS = 3
_MOST_STEPS = 20_000_000
_ADDRESS = r"(?:(?P<first>\d{1,6})(?:,(?P<last>\d{1,6}))?|/(?P<match>(?:[^/\\\n]|\\.)+)/)?"
_PART = r"(?:(?!(?P=mark))[^\\\n]|\\[\s\S])*"
_COMMAND = re.compile(
    rf"\s*{_ADDRESS} ?(?:d|s(?P<mark>[^\w\s\\])(?P<old>{_PART})(?P=mark)(?P<new>{_PART})(?P=mark)(?P<flags>[gi]*))"
    r"[ \t]*(?:[;\n]\s*|\Z)"
)
_CLASSES = {
    "[:space:]": r"\s",
    "[:blank:]": r" \t",
    "[:digit:]": "0-9",
    "[:alpha:]": "A-Za-z",
    "[:alnum:]": "0-9A-Za-z",
}


def _compile(pattern: str, extended: bool, flags: int = 0) -> re.Pattern[str] | None:
    """A pattern from a log must not run away, so repeated groups and many repeats are refused."""
    for name, members in _CLASSES.items():
        pattern = pattern.replace(name, members)
    pattern = re.sub(r"\\Q(.{0,400}?)(?:\\E|$)", lambda found: re.escape(found[1]), pattern)
    if not extended:
        pattern = re.sub(
            r"\\([(){}|+?])|([(){}|+?])|\\.", lambda found: found[1] or "\\" * bool(found[2]) + found[0], pattern
        )
    structure = re.sub(r"\\.", "x", pattern)
    if not pattern or re.search(r"\)[*+?{]", structure) or len(re.findall(r"[*+?{|]", structure)) > _MOST_REPEATS:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(pattern, flags)
    except (re.error, OverflowError):
        return None


def _expand(template: str, found: re.Match[str], perl: bool) -> str:
    def piece(token: re.Match[str]) -> str:
        name = token[0][-1]
        if name.isdigit():
            return (found[int(name)] or "") if int(name) <= found.re.groups else ""
        return found[0] if token[0] in ("&", "$&") else {"n": "\n", "t": "\t"}.get(name, name)

    return re.sub(r"\\[\s\S]|\$[\d&]" if perl else r"\\[\s\S]|&", piece, template)


def _steps(command: re.Match[str], lines: list[str | None]) -> int:
    """At worst, to match every line and write its replacement."""
    pattern = re.sub(r"\\[^+?{]", "", f"{command['match'] or ''}{command['old'] or ''}")
    choices = 1 + len(re.findall(r"[*+?{]", pattern))
    return sum(
        math.comb(len(line) + choices, choices) + len(line) * len(command["new"] or "") for line in lines if line
    )


def _apply(command: re.Match[str], lines: list[str | None], extended: bool, perl: bool) -> bool:
    selector = _compile(command["match"] or "^", extended)
    old = _compile(command["old"], extended, re.I * ("i" in command["flags"])) if command["mark"] else selector
    if selector is None or old is None or (perl and "\\n" in (command["old"] or "")):
        return False
    first = int(command["first"] or 1)
    last = int(command["last"] or command["first"] or len(lines))
    for index in range(max(first, 1) - 1, min(last, len(lines))):
        line = lines[index]
        if line is not None and len(line) > _LONGEST_LINE:
            return False
        if line is None or not selector.search(line):
            continue
        if command["mark"]:
            count = 0 if "g" in command["flags"] else 1
            lines[index] = old.sub(lambda found: _expand(command["new"], found, perl), line, count)
        else:
            lines[index] = None
    return True


def substitute(script: str, text: str, *, extended: bool, perl: bool = False) -> str | None:
    lines: list[str | None] = [*text.removesuffix("\n").split("\n")]
    if len(lines) > _MOST_LINES or len(script) > 10 * _LONGEST_LINE:
        return None
    position = steps = 0
    while position < len(script):
        command = _COMMAND.match(script, position)
        steps += _steps(command, lines) if command else 0
        if command is None or steps > _MOST_STEPS or not _apply(command, lines, extended, perl):
            return None
        position = command.end()
    return "\n".join(line for line in lines if line is not None) + "\n" * text.endswith("\n")
