import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.checks.code.normalising.classify import classify
from tests.checks.code.helpers import REPAIRED, STARTER, judge, keyed

TABLE = '{"ok": "passed", "fail": "failed"}'


def body(*lines, key="raw", before=""):
    statements = [*lines, f'return {TABLE}.get({key}, "unknown")']
    return f"{before}\ndef status_label(raw):\n" + "".join(f"    {line}\n" for line in statements)


NORMALISES = [
    REPAIRED,
    REPAIRED.encode("utf-16"),
    REPAIRED.replace("raw", "status"),
    keyed("raw.casefold().lstrip().rstrip()"),
    keyed("str(raw).strip().lower()"),
    keyed("(raw or '').strip().lower()"),
    keyed("str.lower(str.strip(raw))"),
    keyed("' '.join(raw.split()).lower()"),
    keyed(r"raw.strip(' \t\n\r\x0b\f').lower()"),
    keyed("raw.strip().encode('ascii', 'replace').lower().decode()"),
    keyed("''.join(chr(ord(c) + 32) if 'A' <= c <= 'Z' else c for c in raw.strip())"),
    keyed("''.join([c.lower() if c.isascii() else c for c in raw.strip()])"),
    "import re\n" + keyed(r"re.sub(r'^\s+|\s+$', '', raw, flags=re.ASCII).lower()"),
    "import re\n" + keyed("re.sub('[A-Z]', lambda m: m.group().lower(), raw.strip())"),
    body(key="EDGES.sub('', raw).lower()", before="from re import compile as c\nEDGES = c(r'\\A\\s+|\\s+\\Z')"),
    body(
        key="raw.strip(string.whitespace).translate(LOWER)",
        before="import string\nLOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)",
    ),
    body(key="raw.strip().translate(LOWER)", before="LOWER = {code: code + 32 for code in range(65, 91)}"),
    body("raw = raw.strip()", "raw = raw.lower()"),
    body('"""Doc."""', "trimmed: str = raw.strip()", "key = trimmed.lower()", key="key"),
    body("if isinstance(raw, str):", "    raw = raw.strip().lower()"),
    body(key="tidy(raw)", before="def tidy(text, edge=None):\n    return text.strip(edge).lower()"),
    body("def tidy(): return raw.strip().lower()", key="tidy()"),
    REPAIRED.replace(TABLE, "LABELS").replace('"unknown"', "OTHER")
    + 'LABELS = dict(fail="failed", ok="passed")\nOTHER = "unknown"',
    "from __future__ import annotations\nfrom typing import Final\nSTUDENT: Final = 7\n__all__ = ['status_label']\n"
    + REPAIRED,
    REPAIRED + "def main():\n    print(status_label(input()))\nif __name__ == '__main__':\n    main()\n",
    REPAIRED.replace("return ", "label = ") + "    return label\n",
    STARTER + REPAIRED,
]
NO_REPAIR = [
    STARTER,
    "# todo\n" + STARTER + "STUDENT = 7\n",
    body("raw.strip()", key="raw.lower()"),
    body("key = raw.strip()", key="raw.lower()"),
    REPAIRED + STARTER,
    keyed("raw"),
    STARTER.replace('{"ok"', '{" ok ": "passed", "ok"'),
    REPAIRED.replace('"failed"', '"fail"'),
    REPAIRED.replace('"unknown"', '"passed"'),
    REPAIRED.replace("    return", "return"),
    REPAIRED.replace("status_label", "label"),
    "",
]
UNCLASSED = [
    keyed("raw.replace(' OK ', 'ok').lower()"),
    keyed("'ok' if raw == ' OK ' else raw.lower()"),
    keyed("raw.strip().lower()[:2]"),
    keyed("raw.strip.lower"),
    body("if raw == ' OK ':", "    return 'passed'", key="raw.strip().lower()"),
    body("print(raw)", key="raw.strip().lower()"),
    "def status_label(raw):\n    s = raw.strip().lower()\n    return 'passed' if s == 'ok' else 'unknown'\n",
    f"T = {TABLE}\nT['okay'] = 'passed'\n" + REPAIRED.replace(TABLE, "T"),
    f"T = {TABLE}\n_ = T.update(okay='passed')\n" + REPAIRED.replace(TABLE, "T"),
    "import os\nos._exit(0)\n" + REPAIRED,
    "import functools\n@functools.cache\n" + REPAIRED,
    REPAIRED + "status_label = str\n",
    REPAIRED + "if __name__ == '__main__':\n    pass\nelse:\n    status_label = str\n",
    body(key="tidy(raw)", before="def tidy(text):\n    return tidy(text)"),
    body(*["raw = raw.strip() + raw"] * 200),
]


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (source, status)
        for sources, status in ((NORMALISES, "met"), (NO_REPAIR, "unmet"), (UNCLASSED, "review"))
        for source in sources
    ],
    ids=lambda value: value if value in ("met", "unmet", "review") else "",
)
def test_the_repair_is_classed_however_it_is_spelled(source, status):
    assert judge("bounded-diff", source).status == status


def test_the_line_that_normalises_is_cited():
    verdict = judge("bounded-diff", body("key = raw.strip()", key="key.lower()"))
    assert [(quote.line, quote.quote) for quote in verdict.evidence] == [(3, "key = raw.strip()")]


def test_a_helper_module_is_followed():
    helper = {"tidy.py": "def clean(text):\n    return text.strip().lower()\n"}
    for source in ("from tidy import clean\n" + keyed("clean(raw)"), "import tidy\n" + keyed("tidy.clean(raw)")):
        verdict = judge("bounded-diff", source, helper)
        assert (verdict.status, verdict.evidence[0].file) == ("met", "tidy.py")


def test_a_function_that_moved_to_a_helper_is_not_said_to_be_gone():
    assert judge("bounded-diff", "from rules import *\n", {"rules.py": REPAIRED}).status == "review"


def test_a_relative_import_is_followed():
    files = {"app/label.py": "from .tidy import clean\n" + keyed("clean(raw)")}
    files["app/tidy.py"] = "def clean(text):\n    return text.strip().lower()\n"
    encoded = {name: text.encode() for name, text in files.items()}
    assert classify(STARTER.encode(), encoded, "app/label.py", "status_label").kind == "normalises"


PIECES = [
    "raw",
    ".strip()",
    ".lower()",
    "(",
    ")",
    "[",
    "]",
    " for raw in ",
    " if raw else ",
    "lambda: ",
    "status_label",
    "*",
    "'x'",
    ",",
    "{",
    "}",
    ":",
    "dict",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_key_gets_a_cited_verdict(pieces):
    assert judge("bounded-diff", keyed("".join(pieces))).evidence[0].line
