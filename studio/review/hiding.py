"""Blacks out whatever in a text could say who wrote it, or who their classmates are."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise, permutations

HIDDEN = "▇▇▇"
_SHORTEST_CODE = 3
_MOST_PARTS = 6
_LETTERS = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_CODE = re.compile(r"[^\W_]+")
_LATIN_LETTER = re.compile(r"LATIN SMALL LETTER (?:DOTLESS )?([A-Z]{1,2})\b")
_JOINER = re.compile(r"[\s_.,'’-]{0,2}")
_LOGIN = r"[^\W_][\w.-]{0,40}"
# Places that hold a name, whether or not the class list knows it. The group `login` is then hidden everywhere.
_NAMING_PLACES = [
    re.compile(pattern)
    for pattern in (
        rf"(?<![\w.+-])(?P<name>(?P<login>{_LOGIN})(?:\+\w+)?@(?!\d+\.\d+(?:\.\d+)?\b(?!\.))[\w-][\w.-]{{0,80}})",
        r"(?i)[/\\](?:home|Users)[/\\]{1,4}"
        rf"(?P<name>(?P<login>{_LOGIN})(?:(?: [\w.-]{{1,30}}){{1,3}}(?=[/\\]))?)",
        rf"(?m)^(?:\(\S{{1,30}}\) )?(?P<name>[\w.-]{{1,60}}:\S{{1,80}} (?P<login>{_LOGIN}))\$ ",
        rf"(?:github\.com|gitlab\.com|bitbucket\.org)[/:](?P<name>(?P<login>{_LOGIN}))",
        r"(?im)^[-*#> ]{0,6}(?:author|student|name)\**:\** {1,4}(?P<name>[^\n]{1,80})",
    )
]


@cache
def _base_letter(letter: str) -> str:
    if found := _LATIN_LETTER.match(unicodedata.name(letter, "")):
        return found[1].lower()
    return "" if unicodedata.combining(letter) else letter


def fold(word: str) -> str:
    """Without case or accents: Cléo, CLEO and cleo are one word, as are Søren and Soren."""
    if word.isascii():
        return word.lower()
    return "".join(map(_base_letter, unicodedata.normalize("NFKC", word).casefold()))


def words_of(text: str) -> list[str]:
    return _LETTERS.findall(text)


def _spellings(name: str) -> Iterator[list[str]]:
    """The parts of a name as a keyboard without accents gives them: Müller is Muller or Mueller."""
    for spelled in {name, unicodedata.normalize("NFD", name).replace("\u0308", "e")}:
        yield [fold(word) for word in words_of(spelled)][:_MOST_PARTS]


def _joined(parts: list[str]) -> Iterator[str]:
    """As in a file name or a login: adaexample, exampleada, aexample, adae."""
    yield from ("".join(parts[first:] + parts[:first]) for first in range(len(parts)) if len(parts) > 1)
    for first, second in permutations(parts, 2):
        yield first + second
        if len(second) > 3:
            yield from (first[0] + second, second + first[0])


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Where each word is, and each part of a word such as EliExample."""
    for word in _LETTERS.finditer(text):
        yield word.span()
        letters = word.group()
        if not letters[1:].islower():
            humps = [at for at in range(1, len(letters)) if letters[at].isupper() and letters[at - 1].islower()]
            edges = [word.start() + at for at in (0, *humps, len(letters))]
            yield from pairwise(edges) if humps else ()


def logins_in(text: str) -> set[str]:
    places = (place for place in _NAMING_PLACES if "login" in place.groupindex)
    return {found["login"] for place in places for found in place.finditer(text) if len(found["login"]) > 2}


class Blackout:
    """`ordinary` are folded words that people write without meaning anyone, such as "will".

    In lower case those stay, unless they stand beside another part of a name. Every other part goes in any spelling.
    """

    def __init__(self, names: Iterable[str], ids: Iterable[str], ordinary: Collection[str]) -> None:
        spellings = [parts for name in names for parts in _spellings(name)]
        self._ordinary = ordinary
        self._parts = {part for parts in spellings for part in parts if len(part) > 1}
        self._joined = {joined for parts in spellings for joined in _joined(parts) if len(joined) > 3}
        self._joined |= {"".join(parts) for parts in spellings if len(parts) > 1 and not "".join(parts).isascii()}
        codes = (code.casefold() for each in ids for code in _CODE.findall(each) if not code.isalpha())
        self._codes = {code for code in codes if len(code) >= _SHORTEST_CODE + code.isdigit()}
        # A script without capitals may have no spaces either, so its names are found inside words too.
        caseless = sorted((each for each in self._parts | self._joined if each.upper() == each.lower()), key=len)
        self._caseless = re.compile("|".join(map(re.escape, reversed(caseless))) or "(?!)")

    def _is_name(self, word: str) -> bool:
        return word in self._parts or word in self._joined or (len(word) > 3 and word.removesuffix("s") in self._parts)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        yield from (found.span("name") for place in _NAMING_PLACES for found in place.finditer(text))
        yield from (found.span() for found in _CODE.finditer(text) if found.group().casefold() in self._codes)
        yield from (found.span() for found in self._caseless.finditer(text))
        before, before_start, before_end = "", 0, 0
        for start, end in _pieces(text):
            word = fold(text[start:end])
            paired = before in self._parts and word in self._parts and before + word in self._joined
            if paired and _JOINER.fullmatch(text[before_end:start]):
                yield before_start, end
            if self._is_name(word) and not (word in self._ordinary and text[start:end].islower()):
                yield start, end
            before, before_start, before_end = word, start, end

    def __call__(self, text: str) -> str:
        """Line numbers do not move, and a name of several parts leaves one mark."""
        pieces: list[str] = []
        position = 0
        for start, end in sorted(self._spans(text)):
            between = text[position:start]
            if not pieces or "\n" in between or not _JOINER.fullmatch(between):
                pieces += [between, HIDDEN]
            pieces.append("\n" * text.count("\n", max(start, position), end))
            position = max(position, end)
        return "".join([*pieces, text[position:]])
