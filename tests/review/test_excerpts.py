from studio.base.text import clip, one_line
from studio.review.excerpts import in_context

START = "Exit code 1\n" + "=" * 30 + " FAILURES " + "=" * 30 + "\n" + "noise\n" * 45
ROW = {"file": "log", "line": 9, "end": 9, "kind": "result", "text": f"{START} … 2 failed, 2 passed in 0.02s"}


def shown(quote):
    [excerpt] = in_context([{"file": "log", "line": 9, "quote": quote}], [ROW], with_context=False)
    return excerpt.lines[0].text


def test_a_long_run_that_is_cited_as_a_whole_shows_its_outcome():
    assert shown(clip(one_line(START), 240)).endswith("2 failed, 2 passed in 0.02s")


def test_a_quotation_from_the_middle_of_a_long_run_is_kept():
    assert shown("assert [33, 33, 33] == [34…") == "assert [33, 33, 33] == [34…"
