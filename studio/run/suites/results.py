"""The named tests of a run, read from JUnit XML. The report is the tested code's to spoil, so nothing is assumed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from studio.base.text import decode, strip_escapes

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Outcome = Literal["passed", "failed", "skipped"]
Overrun = Literal["time", "memory", "processes", "output", "disk"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[0-9a-f]|0*[0-2]?[0-9]|0*3[01]);", re.I)
_UNTELLING_GROUPS = ("", "pytest", "test")
_DEEPEST_GROUP = 20
_MESSAGE_WIDTH = 4_000


@dataclass(frozen=True, slots=True)
class NamedTest:
    name: str
    classname: str
    outcome: Outcome
    message: str = ""


@dataclass(frozen=True)
class SuiteRun:
    tests: Mapping[str, NamedTest] = field(default_factory=dict)
    """By full name, such as `tests.test_split::test_nobody`."""
    output: str = ""
    """The end of what it printed."""
    overrun: Overrun | None = None
    seconds: float = 0
    """As counted towards the limit."""

    def named(self, outcome: Outcome) -> list[str]:
        return [name for name, test in self.tests.items() if test.outcome == outcome]


def _read_case(case: "Element") -> NamedTest:
    problem = next((part for part in case if part.tag in ("failure", "error")), None)
    skipped = case.find("skipped") is not None or case.get("status") in ("notrun", "skipped", "disabled")
    message = ""
    if problem is not None:
        said, detail = (problem.get("message") or "").strip(), (problem.text or "").strip()
        # An error's own message may say no more than "collection failure".
        message = f"{said}\n{detail[-_MESSAGE_WIDTH // 2 :]}" if problem.tag == "error" or not said else said
    return NamedTest(
        case.get("name", ""),
        case.get("classname", ""),
        "failed" if problem is not None else "skipped" if skipped else "passed",
        message.strip()[:_MESSAGE_WIDTH],
    )


def _cases(element: "Element", groups: tuple[str, ...] = ()) -> Iterator[tuple[str, NamedTest]]:
    if element.tag == "testcase":
        test = _read_case(element)
        # A class's name says all that the suites around it do.
        named = groups if test.classname in _UNTELLING_GROUPS else (test.classname,) * (test.classname != test.name)
        yield "::".join([*(group for group in named if group not in _UNTELLING_GROUPS), test.name]), test
    elif element.tag in ("testsuites", "testsuite") and len(groups) < _DEEPEST_GROUP:
        for child in element:
            yield from _cases(child, (*groups, element.get("name", "") if element.tag == "testsuite" else ""))


def _parse(report: bytes, folder: str) -> Iterator[tuple[str, NamedTest]]:
    from xml.etree import ElementTree

    class Builder(ElementTree.TreeBuilder):
        def doctype(self, *_: object) -> None:
            raise ValueError("it could declare entities that expand without end")

    text = strip_escapes(decode(report))
    for separator in "/\\" if folder else "":
        text = text.replace(folder + separator, "")
    # Runners copy control characters into their reports. A line break or a tab may stay.
    text = _NOT_IN_XML.sub(lambda found: found[0] if re.fullmatch("(?i)&#(0*(9|10)|x0*[9a]);", found[0]) else "", text)
    with suppress(ElementTree.ParseError, ValueError):
        yield from _cases(ElementTree.fromstring(text.lstrip(), ElementTree.XMLParser(target=Builder())))


def read_tests(reports: Sequence[bytes], folder: str = "") -> dict[str, NamedTest]:
    """Namesakes are numbered. `folder`, where the run took place, is taken out of names and messages."""
    tests: dict[str, NamedTest] = {}
    seen: Counter[str] = Counter()
    for report in reports:
        for name, test in _parse(report, folder):
            seen[name] += 1
            tests[name if seen[name] == 1 else f"{name} #{seen[name]}"] = test
    return tests
