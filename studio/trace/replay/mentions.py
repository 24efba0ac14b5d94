"""Work that is not understood, but whose whole text is in view, can hide only the commands that it mentions."""

import re
from dataclasses import replace

from studio.trace.events import Kind
from studio.trace.replay.model import Doubt
from studio.trace.spelling import program_name

_OF_TESTS = re.compile(r"(?i)test|spec|jest|mocha|mvn|gradle|[tn]ox\b|\bava\b|phpunit")


def spelled_in(doubt: Doubt, text: str) -> Doubt:
    from studio.trace.shell.powershell import EQUIVALENTS

    found = {*re.findall(r"[\w.+@-]+", text), *re.findall(r"[A-Za-z]+", text)}
    words = {*map(program_name, found), *(EQUIVALENTS.get(word.lower(), word) for word in found)}
    hidden: set[Kind] = {"command", "read", "tests"} if _OF_TESTS.search(text) else {"command", "read"}
    return replace(doubt, also_hides=doubt.also_hides | hidden, words=frozenset(words), by_program=True)
