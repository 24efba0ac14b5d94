import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.writeup.citations import find_citations, find_location
from studio.writeup.quotations import holds, squash

PIECES = [
    "line ",
    "L",
    "ll. ",
    "-",
    " to ",
    ", ",
    "7",
    "120",
    "a.jsonl",
    ":",
    "#",
    "request ",
    "call_",
    "`",
    '"',
    "İ",
    "…",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lines 8 to 10", [("line", 8, 10)]),
        ("L21-L36", [("line", 21, 36)]),
        ("ll. 138-47", [("line", 138, 147)]),
        ("lines 3, 5 and 8", [("line", 3, 3), ("line", 5, 5), ("line", 8, 8)]),
        ("line 3, 4 cases", [("line", 3, 3)]),
        ("`evidence/session.jsonl:27-28`", [("line", 27, 28)]),
        ("session.md#L4", [("line", 4, 4)]),
        ("req #2 (line 9)", [("request", 2, 2), ("line", 9, 9)]),
        ("call_01", [("id", 0, 0)]),
        ("tooluse_AbCdEf-GhIjKlMnOpQrStU", [("id", 0, 0)]),
        ("line 2 of status_label.py, check_status.py:6", []),
        ('`File "x", line 6, in <module>`', []),
        ("5 requests, 4 tool calls, requests: 5, tool_use, version 2.1.4", []),
    ],
)
def test_forms(text, expected):
    assert [(each.kind, each.first, each.last) for each in find_citations(text)] == expected


def test_a_bare_number_is_a_line_only_under_a_heading_that_says_so():
    assert [find_location("8-9", name)[0].kind for name in ("line", "location")] == ["line", "number"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join))
def test_any_text_gives_ordered_ranges(text):
    assert all(0 <= each.first <= each.last for each in find_location(text, ""))


@given(st.text("ab '\"\t\né<", min_size=1, max_size=30))
def test_a_quotation_is_found_through_json_escapes(text):
    assert holds(squash(json.dumps({"output": text})), text)


def test_an_ellipsis_keeps_the_order():
    text = squash("Exit code 1\nAssertionError: (' OK ')")
    assert holds(text, "exit code 1 … (‘ OK ’)") and not holds(text, "(' OK ') ... Exit code 1")
