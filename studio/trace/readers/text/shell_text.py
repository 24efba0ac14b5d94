"""Judging bare text: is it a command, is the command complete, could it be the trace of a run?"""

import re

from studio.model.session import Note
from studio.trace.readers.text.blocks import TextBlock, gap

PROMPT = re.compile(
    r"\s{0,8}(?:\([\w.-]{1,30}\) )?(?:[$%]|PS [^>]{1,200}>|[A-Z]:\\[^>]{0,200}>"
    r"|[\w.-]{1,40}@[^$%]{1,200}[$%]|[>❯](?= (?:py|cat |sed |git |cd |ls\b))) ?(?=[\w./\"'(&~])"
)
_PROGRAM = re.compile(
    r"(?:[A-Z_]{1,40}=\S{0,200} +){0,8}(?:(?:\.{1,2}|~)[/\\]\S|/(?:usr|bin|opt|home|Users)/\S{1,200} |"
    r"(?:python[\d.]{0,5}|py|pytest|uv|pip3?|poetry|node|npm|npx|make|cargo|git|cd|ls|dir|pwd|cat|head|tail|nl|sed|awk"
    r"|perl|grep|rg|find|diff|echo|printf|tee|cp|mv|rm|mkdir|touch|chmod|bash|sh|zsh|env|export|source|timeout|patch"
    r"|apply_patch|wc|sha\d{1,3}sum|[GS]et-[A-Z]\w{1,30})(?:\.exe)?(?:\s|$))"
)
_DISPLAY = re.compile(
    r"(?:^|[;&|\n])\s{0,8}(?:cat|type|head|tail|nl|less|more|sed -n|grep|rg|echo|printf|Get-Content)\s"
)
HERE_DOCUMENT = re.compile(r"(?<!<)<<-?\s?[\"'\\]?([A-Za-z_]\w{0,40})")
_QUOTING = re.compile(r"\\.|[\"']|(?<!\S)#")
_SUBJECT = r"[\W_]{0,6}(?:[a-z]{2,20} (?=ran|edited))?"
_RUN = re.compile(
    rf"(?i){_SUBJECT}(?:ran|running|run(?=\W?:)|executed|executing|bash|shell|terminal|command|cmd|action)\b"
    r"(?:.{0,40}command|\W{1,6}(.*))"
)
_CRASH = re.compile(
    r"\s{0,8}(?:Traceback \(most|\w{0,40}Error: |(?i:\W{0,3}exit[ _](?:code|status)\W{1,3}\d{1,3}\W{0,3}$))"
)
_EDIT = re.compile(
    rf"(?i){_SUBJECT}(?:edit(?:ed|ing)?|updat(?:ed?|ing)|wrote|write|created|applied (?:an? )?\w+ to|patched)"
    r"[ (`:]{1,3}\S{1,200}\.\w{1,5}[`)]?(?:\W{1,4}\d{1,6}){0,2}\)?:?\s{0,200}$"
)
_WORDS = re.compile(r"[A-Za-z]{1,20}(?: [\w.,]{1,40}){2,30}")
_WRITES = re.compile(
    r"\b(?:sed|perl|patch|tee|cp|mv|rm|git (?!diff|status)|apply_patch|Set-\w{1,30})|(?<![\d-])>| -c |<<"
)


def looks_like_command(row: str) -> bool:
    return _PROGRAM.match(row.lstrip()) is not None


def displays_text(command: str) -> bool:
    """Whether it prints a file or its own arguments, which may look like more of the log."""
    return _DISPLAY.search(command) is not None


def command_length(rows: list[str], start: int = 0) -> int:
    """How many rows the command at `start` takes, going by its quotes, here-documents and dangling operators."""
    quote, awaited = "", None
    for index in range(start, len(rows)):
        row = rows[index].strip()
        if awaited:
            if row != awaited:
                continue
            awaited = None
        else:
            quote = _quote_after(row, quote)
            awaited = found[1] if not quote and (found := HERE_DOCUMENT.search(row)) else None
        if not (quote or awaited or row.endswith(("\\", "&&", "|"))):
            return index + 1 - start
    return len(rows) - start


def _quote_after(row: str, quote: str) -> str:
    for token in _QUOTING.findall(row):
        if not quote and token == "#":
            break
        if not quote and len(token) == 1:
            quote = token
        elif token == quote or (quote == "'" and token == "\\'"):
            quote = ""
    return quote


def _names_a_run(row: str) -> bool:
    if prompt := PROMPT.match(row):
        return not row[prompt.end()].isdigit()
    found = None if row.rstrip().endswith((".", "!")) else _RUN.match(row)  # a sentence is someone's words
    return found is not None and (found[1] is None or looks_like_command(found[1]))


def marks_work(row: str) -> bool:
    """Whether the row is how a screen or a person announces a command or an edit."""
    return _names_a_run(row) or _EDIT.match(row) is not None


def is_paraphrase(command: str) -> bool:
    """Such as "ran the check script", where the command itself should stand."""
    return not looks_like_command(command) and _WORDS.fullmatch(command) is not None


def unattributed_work(block: TextBlock, *, prose: bool = False) -> list[Note]:
    """A gap if rows that belong to no call could be a run or an edit. In `prose`, a quoted error or diff is neither."""
    runs = [row for row in block.rows if _names_a_run(row) or (not prose and looks_like_command(row))]
    may_run = bool(runs) or (not prose and any(map(_CRASH.match, block.rows)))
    may_edit = any(map(_WRITES.search, runs)) or any(
        _EDIT.match(row) or (not prose and row.startswith(("+", "@@ "))) for row in block.rows
    )
    what = "text that may be a run or an edit but is not marked as one"
    return [gap(block.span, what, may_run=may_run, may_edit=may_edit)] if may_run or may_edit else []
