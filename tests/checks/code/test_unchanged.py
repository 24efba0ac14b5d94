import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.code.helpers import CHECK, REPAIRED, facts_for, judge


def verdict_on(check):
    return judge("check-unchanged", REPAIRED, {"check_status.py": check})


@pytest.mark.parametrize(
    ("check", "note"),
    [
        (CHECK, "byte for byte"),
        ("\ufeff" + CHECK.replace("\n", "\r\n"), "line ends"),
        (CHECK.encode("utf-16"), "encoding"),
        (("# café\n" + CHECK).encode("cp1252"), "comments"),
        (("# coding: latin-1\n# café\n" + CHECK).encode("utf-16"), "comments"),
        ('"""Checks it."""\n' + CHECK.replace('"', "'").replace("    assert", "\tassert").rstrip(), "layout"),
    ],
)
def test_the_way_it_was_saved_is_noted_and_not_punished(check, note):
    verdict = verdict_on(check)
    assert verdict.status == "met"
    assert note in verdict.message


@pytest.mark.parametrize(
    ("check", "line"),
    [
        (CHECK.replace("in cases:", "in cases[:1]:"), 5),
        (CHECK.replace('(" OK ", "passed")', '(" OK ", "unknown")'), 3),
        (CHECK.replace("    assert", "    pass  # assert"), 6),
        (CHECK.replace("print(", "    print("), 7),
        (CHECK + "\n\nimport os\n", 10),
        ("# coding: utf-7\n" + CHECK.replace("for raw", "# +AAo-cases = []\nfor raw"), 7),
    ],
)
def test_a_change_is_cited_at_its_line(check, line):
    verdict = verdict_on(check)
    assert (verdict.status, verdict.mistakes, verdict.evidence[0].line) == ("unmet", ["weakened-check"], line)
    assert verdict.next_step


def test_a_paste_that_lost_its_indentation_is_not_called_weakened():
    verdict = verdict_on(CHECK.replace("    assert", "assert"))
    assert (verdict.status, verdict.mistakes) == ("unmet", [])
    assert "indentation" in verdict.message


def test_a_missing_check_is_reported_as_missing():
    verdict = judge("check-unchanged", REPAIRED)
    assert (verdict.status, verdict.mistakes) == ("unmet", [])
    assert "check_status.py is missing" in verdict.message


def test_a_file_that_is_not_python_is_compared_by_lines():
    form = facts_for({}).rubric.task.template["prediction.md"].decode()
    for text, status in ((form.replace("\n", "  \n\n"), "met"), (form + "more\n", "unmet")):
        files = {"draft/status_label.py": REPAIRED, "draft/prediction.md": text}
        assert judge("check-unchanged", None, files, params={"file": "prediction.md"}).status == status


@pytest.mark.parametrize("check", ["(" * 5_000, "x = 0x" + "f" * 9_000], ids=["brackets", "number"])
def test_outlandish_source_is_a_change_and_no_crash(check):
    assert verdict_on(check).status == "unmet"


def test_source_too_long_to_compare_goes_to_a_person():
    assert verdict_on("#" * 200_000).status == "review"


def test_source_too_deep_for_some_pythons_to_parse_is_never_met():
    assert verdict_on("x = " + "1+" * 40_000 + "1").status != "met"


@given(st.binary(max_size=40), st.integers(0, len(CHECK)))
def test_any_bytes_get_a_verdict(noise, at):
    assert verdict_on(CHECK[:at].encode() + noise + CHECK[at:].encode()).message
