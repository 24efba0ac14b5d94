"""Files that were handed in in place of the work: a failed download, or a link to where the work is."""

import re

from studio.base.text import decode, is_plain_text
from studio.model.submission import Skipped
from studio.submission.intake.kinds import has_archive_ending

_MOST_LINK_BYTES = 4_000
_MOST_WORDS_BESIDE_A_LINK = 25
_BINARY_DOCUMENT = re.compile(r"(?i)\.(?:docx|pdf|odt|bundle)$")
_WEB_PAGE = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|title|error)\b")
_MAY_BE_A_LINK = re.compile(r"(?i)(?:\.(?:txt|md|html?|rtf|url|webloc|desktop|gdoc)|(?:^|/)[^./]+)$")
_ADDRESS = re.compile(r"(?:https?://|git@|\bwww\.)[^\s<>\"']+|\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/[\w~-][^\s<>\"']*")
_HOST_AND_PATH = re.compile(r"\.[a-z]{2,}/")
_MARKUP = re.compile(r"(?is)<(head|script|style)\b.*?</\1>|<[^<>]*>|\\[a-z]+\d*")
_POINTING_TAG = re.compile(r"(?i)<(?:a\s[^<>]*href|meta\s[^<>]*url)\s*=\s*['\"]?https?://")


def failed_download(path: str, data: bytes) -> Skipped | None:
    if not (has_archive_ending(path) or _BINARY_DOCUMENT.search(path)):
        return None
    if not data.strip(b"\0 \r\n"):
        return Skipped(path, "is empty")
    if _WEB_PAGE.match(data):
        return Skipped(path, "is a web page saved under this name, perhaps a sign-in page")
    return None


def holds_link(text: str) -> bool:
    return "://" in text or "git@" in text


def bare_link(path: str, data: bytes) -> Skipped | None:
    if len(data) > _MOST_LINK_BYTES or not _MAY_BE_A_LINK.search(path) or not is_plain_text(data):
        return None
    text = decode(data)
    if not (holds_link(text) or "www." in text or _HOST_AND_PATH.search(text)):
        return None
    words, addresses = _ADDRESS.subn(" ", _MARKUP.sub(" ", text))
    # Some scripts put no spaces between words, so a long run counts as several.
    is_short = len(re.findall(r"\w{1,10}", words)) <= _MOST_WORDS_BESIDE_A_LINK
    if is_short and (addresses or _POINTING_TAG.search(text)):
        return Skipped(path, "holds little more than a link, and links are not followed")
    return None
