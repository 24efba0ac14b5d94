"""Finds what may be a commit in Markdown: links, ranges and bare hashes. Whether it is one takes the history."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from studio.writeup.links import html_links, inline_tokens

_HEX = r"[0-9a-f]{4,64}"
_STEPS = r"(?:[~^]\d*)*"
_ADDRESS = re.compile(r"""(?:https?://|\bwww\.|\b(?:github|gitlab)\.com/)[!#-&*-;=?-Z^_a-z~]+""", re.IGNORECASE)
# The ways in which GitHub, GitLab, Bitbucket and Gitea put a commit in an address.
_IN_ADDRESS = re.compile(
    r"(?:^|/)(?:-/)?(?:"
    rf"(?:pulls?|pull-requests|merge_requests)/\d+/(?:commits/|files/|changes/|diffs\?commit_id=)(?P<request>[\w.]+)"
    r"|(?:branches/)?compare/(?P<range>[^?#]+)"
    rf"|(?:(?:src|raw|blame|commits)/)?(?:commit|commits(?=/\w{{7}}))/(?P<commit>{_HEX})(?:\.patch|\.diff)?(?=$|[/?#])"
    rf"|(?:blob|tree|blame|raw|src)/(?P<files>[0-9a-f]{{7,64}})(?=$|[/?#])"
    r")",
    re.IGNORECASE,
)
_RANGE_MARK = r"\.{2,3}|…"
# Only Latin letters and digits join a word, since Chinese and Japanese put no space around a hash.
_BARE = re.compile(
    rf"(?<![0-9A-Za-zÀ-ɏ_@$%=\\])(?<![0-9A-Za-z][-.])({_HEX}){_STEPS}"
    rf"(?:(?:`?(?:{_RANGE_MARK})`?|[-–])({_HEX}){_STEPS})?"
    r"(?![0-9A-Za-zÀ-ɏ_@]|[-.][0-9A-Za-z])",
    re.IGNORECASE,
)
_NAMED_COMMIT = re.compile(
    r"(?:(?<![a-z])commit(?:s|\s+(?:hash|id|sha))?|提交|コミット|커밋|коммит\w*)[\s:：(`#]*$", re.IGNORECASE
)
_NAMED_OTHERWISE = re.compile(
    r"\b(?:user(?:\s?name)?|account|student|login|id|session|colou?r|hex|seed|key|checksum|md5|sha-?\d{3}|build|container)"
    r"(?:\s+(?:is|was))?[\s:=(`]*$",
    re.IGNORECASE,
)
_LIST_GOES_ON = re.compile(r"[\s`]*(?:,|;|&|,?\s*(?:and|or|to))[\s`]*")

Form = Literal["link", "files", "request", "named", "code", "plain", "other"]


class Mention(NamedTuple):
    hashes: tuple[str, ...]
    """One, or the ends of a range. A range that ends at a branch has only its other end."""
    form: Form
    """`files`: a link to the files at a commit. `request`: to a commit of a pull request. `named`: it follows the word
    "commit". `other`: it is in a path, or follows a word such as "colour"."""
    line: int
    """Counted from 0 within the text."""
    repository: str = ""
    """For a link: the address of the repository, or nothing if it is relative."""
    label: str = ""
    """What a link shows."""


def _linked(address: str, line: int, label: str = "") -> Iterator[Mention]:
    address = unquote(address).rstrip(".,;:!?*_")
    found = _IN_ADDRESS.search(address)
    if not found or not found.lastgroup:
        return
    ends = (re.sub(r"[~^].*|\.(?:patch|diff)$|/$", "", end) for end in re.split(r"\.{2,3}|\r", found[found.lastgroup]))
    shortest = 7 if found.lastgroup == "range" else 4
    hashes = tuple(end.lower() for end in ends if re.fullmatch(_HEX, end, re.IGNORECASE) and len(end) >= shortest)
    repository = re.sub(r"^(?:https?://)?(?:www\.)?|\.git$", "", address[: found.start()].lower())
    forms: dict[str, Form] = {"request": "request", "files": "files"}
    if hashes:
        yield Mention(hashes, forms.get(found.lastgroup, "link"), line, repository.strip("./"), label)


def _bare(text: str, line: int) -> Iterator[Mention]:
    """In one line, where code is between backticks."""
    for address in _ADDRESS.findall(text):
        yield from _linked(address, line)
    text = _ADDRESS.sub(" ", text)
    form: Form = "plain"
    end = 0
    for found in _BARE.finditer(text):
        before = text[max(end, found.start() - 40) : found.start()]
        if before.endswith("/") or text.startswith("/", found.end()):
            form = "other"
        elif _NAMED_COMMIT.search(before) or (form == "named" and _LIST_GOES_ON.fullmatch(before)):
            form = "named"
        elif before.endswith("#") or _NAMED_OTHERWISE.search(before):
            form = "other"
        else:
            form = "code" if before.endswith("`") and text.startswith("`", found.end()) else "plain"
        end = found.end()
        yield Mention(tuple(each.lower() for each in found.groups() if each), form, line)


def commit_mentions(markdown: str, document: str = "") -> list[Mention]:
    """In a paragraph. `document` is the whole text, where a link's address may be given by reference."""
    mentions: list[Mention] = []
    lines, link, label = [""], None, ""
    for token in inline_tokens(markdown, document):
        line = len(lines) - 1
        if token.type == "link_open":
            link, label = str(token.attrs["href"]), ""
        elif token.type == "link_close" and link is not None:
            mentions += (linked := list(_linked(link, line, label)))
            lines[-1] += " " if linked else f" {label} "
            link = None
        elif token.type == "html_inline":
            mentions += (each for tag in html_links(token.content) for each in _linked(tag.target, line))
            lines[-1] += " "
            lines += [""] * token.content.count("\n")
        elif token.type.endswith("break"):
            lines.append("")
        elif token.type != "image":
            text = f"`{token.content}`" if token.type == "code_inline" else token.content
            if link is None:
                lines[-1] += text
            else:
                label += text
    mentions += (each for line, text in enumerate(lines) for each in _bare(text, line))
    return sorted(mentions, key=lambda each: each.line)
