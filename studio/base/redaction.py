"""Takes keys, e-mail addresses and user names out of a text, leaving visible marks.

It works on the raw text of a log, at any depth of JSON escaping. A mark holds no quote, backslash or line end,
and never splits an escape, so JSON stays valid and no line moves.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from studio.base.keys import redact_keys

EMAIL_MARK = "[REDACTED: e-mail]"
USER_MARK = "[REDACTED: user name]"

_MARK = re.compile(r"\[REDACTED: ([^\]\n]{1,40})\]")
_DOMAIN = re.compile(r"@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w(])")
_MAILBOX_BACKWARDS = re.compile(r"[\w.%+-]{1,64}")
_ESCAPE_TAIL = re.compile(r"u[0-9a-fA-F]{4}|[nrtbf]")
_SEPARATOR = r"(?:\\{0,8}/|\\{1,8})"
_HOME = re.compile(rf"(?:home\\{{0,8}}/|Users{_SEPARATOR})((?:[\w.@-]|%[0-9A-F]{{2}}|\\{{1,4}}u[0-9a-f]{{4}}){{1,64}})")
# What stands before `home` or `Users` when it is at the top of a disk, not a folder of some project.
_TOP = re.compile(rf"(?:^|[^\w./\\~)}}-]|\\[nrt]|:/?/|\s-[A-Za-z]|/(?:[a-zA-Z]|var|usr|export|Data)){_SEPARATOR}\Z")
_SHORTEST_SURE_NAME = 4
_ACCOUNT_PLACES = (
    r"[r-][w-][xsStT-][r-][w-][xsStT-][.@+]? +\d+ +[\w.-]{1,32} +[\w.-]{1,32} ",  # `ls -l`
    r"(?:(?<![\w\\])|(?<=\\[nrt]))NAME@[\w.-]{1,64}[ :]",  # a shell's prompt
    r"(?:USER|USERNAME|LOGNAME)=NAME\b",
    r"(?:[ug]id|groups)=\d{1,10}\(NAME\)",
    r"pytest-of-NAME\b",
    r"NAME +\d{1,7} +\d{1,3}\.\d +\d{1,3}\.\d ",  # `ps aux`
    r"git(?:hub|lab)\.com[/:]NAME/",
)
_NOT_PERSONAL = ("root", "Shared", "Public", "linuxbrew")


def redact(text: str, homes: Iterable[str] | None = None) -> str:
    """`homes` are home directories beyond the usual `/home/x`, `/Users/x` and `C:\\Users\\x`; by default, ours."""
    return _redact_emails(_redact_homes(redact_keys(text), [str(Path.home())] if homes is None else homes))


def redact_name(text: str, name: str) -> str:
    """A name of letters alone may be a word, as `bill` and `mark` are. It goes only where it must be an account."""
    spelled = f"(?:{'|'.join(_spellings(name))})"
    word = rf"(?:(?<![\w\\])|(?<=\\[nrt])){spelled}(?!\w)"
    if not name or not re.search(word, text):
        return text
    if not name.isalpha() and len(name) >= _SHORTEST_SURE_NAME:
        return re.sub(rf'{word}(?!\\*":)', USER_MARK, text)
    places = "|".join(place.replace("NAME", spelled) for place in _ACCOUNT_PLACES)
    return re.sub(places, lambda found: re.sub(word, USER_MARK, found[0]), text)


def count_marks(text: str) -> Counter[str]:
    """How many marks there are of each kind."""
    return Counter(_MARK.findall(text))


def _spellings(name: str) -> list[str]:
    """Patterns for a name as it is, escaped in JSON, quoted in a URL, and flattened into a folder's name."""
    escaped = re.escape(json.dumps(name)[1:-1]).replace("\\\\", r"\\{1,4}")
    others = (name, quote(name, errors="replace"), re.sub("[^A-Za-z0-9]", "-", name), name.replace(" ", "\\\\ "))
    return list(dict.fromkeys([escaped, *map(re.escape, others)]))


def _redact_homes(text: str, homes: Iterable[str]) -> str:
    places = {(parts[-2], parts[-1]) for home in homes if len(parts := re.findall(r"[^/\\]+", home)) > 1}
    for parent, name in sorted(places):
        text = _redact_under(text, re.escape(parent) + f"(?:{_SEPARATOR}|-)", name)
    names: set[str] = set()

    def mark(found: re.Match[str]) -> str:
        name = found[1].rstrip(".")
        if not name or name in _NOT_PERSONAL or not _TOP.search(text[max(0, found.start() - 16) : found.start()]):
            return found[0]
        names.add(name)
        return found[0][: found.start(1) - found.start()] + USER_MARK + found[1][len(name) :]

    text = _HOME.sub(mark, text)
    # Agents name their own folders after the working directory, as in `-home-ada-course`.
    for name in sorted(names, key=len, reverse=True)[:20]:
        text = _redact_under(text, "-(?:home|Users)-", name)
    return text


def _redact_under(text: str, parent: str, name: str) -> str:
    pattern = rf"({parent})(?:{'|'.join(_spellings(name))})(?![^\W_])"
    return re.sub(pattern, lambda found: found[1] + USER_MARK, text)


def _redact_emails(text: str) -> str:
    pieces, position = [], 0
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        found = _MAILBOX_BACKWARDS.match(text[max(position, at - 64) : at][::-1])
        start = at - (found.end() if found else 0)
        if text[start - 1 : start] == "\\" and (escape := _ESCAPE_TAIL.match(text, start, at)):
            start = escape.end()
        start = at - len(text[start:at].lstrip("+-."))  # a diff's `+@app.route` has no mailbox
        if text[start:at] not in ("", "git"):
            pieces += [text[position:start], EMAIL_MARK]
            position = domain.end()
    return "".join([*pieces, text[position:]])
