"""Provisional points count, and the one mark on the write-up confirms them."""

from tests.gradebook.classes import assessment, criterion, grade, mark, rows, standing

FILES = {"A1.md": "aa", "log.jsonl": "bb"}


def work(essay="review", confirms=True, files=FILES, **table):
    return assessment(
        criterion("run", "met", 15),
        criterion("table", "met", 6, **{"provisional": True} | table),
        criterion("essay", essay, 10, confirms=confirms),
    ) | {"files": files}


def test_the_mark_on_the_write_up_confirms_the_rest_and_says_who(tmp_path):
    grade(tmp_path, {"ann": work()})
    before = rows(tmp_path)["ann"]
    assert (before["score"], before["provisional"], before["criteria"][1]["unconfirmed"]) == (21, 6, True)
    after = mark(tmp_path, "ann", 8).row
    assert (after["score"], after["provisional"], after["state"], after["confirmed_by"]) == (29, 0, "final", ["ana"])
    assert mark(tmp_path, "ann", None).row["provisional"] == 6


def test_an_overturned_verdict_is_no_longer_provisional(tmp_path):
    grade(tmp_path, {"ann": work()})
    row = mark(tmp_path, "ann", 0, name="table").row
    assert (row["score"], row["provisional"], row["state"]) == (15, 0, "pending")


def test_without_a_reader_in_the_rubric_the_points_are_simply_earned(tmp_path):
    grade(tmp_path, {"ann": work("unmet", confirms=False)})
    assert (standing(tmp_path, "ann"), rows(tmp_path)["ann"]["provisional"]) == ((21, 0, "final", []), 0)


def test_provisional_points_wait_even_when_there_is_no_write_up_to_judge(tmp_path):
    grade(tmp_path, {"ann": work("unmet")})
    assert standing(tmp_path, "ann") == (21, 0, "pending", [])
    assert mark(tmp_path, "ann", 0, overrides_need_reason=True).row["state"] == "final"


def test_a_mark_does_not_confirm_a_verdict_on_files_that_came_later(tmp_path):
    grade(tmp_path, {"ann": work()})
    mark(tmp_path, "ann", 8)
    grade(tmp_path, {"ann": work(files={"A1.md": "aa", "log.jsonl": "cc", "more.txt": "dd"}, basis="second")})
    row = rows(tmp_path)["ann"]
    assert (row["state"], row["provisional"]) == ("stale", 6)
    assert "since then log.jsonl changed, more.txt is new" in row["flags"][0]["message"]


def test_a_mark_on_the_same_files_outlives_any_change_of_basis(tmp_path):
    grade(tmp_path, {"ann": work()})
    mark(tmp_path, "ann", 8)
    upgraded = work(files={"renamed.md": "aa", "log.jsonl": "bb"}, basis="second")
    upgraded["criteria"][2]["basis"] = "second"
    grade(tmp_path, {"ann": upgraded})
    assert standing(tmp_path, "ann") == (29, 0, "final", [])


def test_a_mark_of_the_first_release_stays_current_and_confirms(tmp_path):
    grade(tmp_path, {"ann": work(confirms=False, files={}, provisional=False)})
    mark(tmp_path, "ann", 8)
    upgraded = work()
    upgraded["criteria"][2] |= {"basis": "second", "earlier_bases": ["first"]}
    grade(tmp_path, {"ann": upgraded})
    assert (standing(tmp_path, "ann"), rows(tmp_path)["ann"]["confirmed_by"]) == ((29, 0, "final", []), ["ana"])


def test_a_stale_override_yields_to_the_new_verdict_when_anyone_withdraws_it(tmp_path):
    grade(tmp_path, {"ann": work()})
    mark(tmp_path, "ann", 1, name="table")
    grade(tmp_path, {"ann": work(files={"A1.md": "zz"}, basis="second")})
    assert rows(tmp_path)["ann"]["criteria"][1]["changed_files"] == ["A1.md changed", "log.jsonl is gone"]
    table = mark(tmp_path, "ann", None, by="ben", name="table", settles=True).criterion
    assert (table["state"], table["score"], table["unconfirmed"]) == ("automatic", 6, True)
