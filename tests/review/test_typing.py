"""In a browser: what was typed is what is saved."""

import re

import pytest

from studio.review.names import handle
from tests.gradebook.classes import assessment, criterion, grade, mark, rows, standing
from tests.review.browsing import STUDENTS, essays, marked, see, stop_the_clock, type_and_save


@pytest.fixture
def out(tmp_path):
    grade(tmp_path, STUDENTS)
    return tmp_path


def out_of(out, points, size=4):
    grade(out, dict.fromkeys(STUDENTS[:size], assessment(criterion("essay", "review", points))))


def test_a_decimal_override_is_asked_for_its_reason(tmp_path, open_page):
    grade(tmp_path, {"s00": assessment(criterion("run", "unmet", 15))})
    page = open_page("?criterion=run")
    page.keyboard.type("7.5\n")
    see(page, "#prompt", "Give a reason")
    assert (page.input_value("#points"), page.input_value("#comment")) == ("7.5", "")
    assert not (tmp_path / "marks").exists()
    type_and_save(page, "Half of it ran.\n")
    assert marked(tmp_path, "s00", "run") == (7.5, "Half of it ran.")


def test_a_reason_typed_straight_after_the_points_is_not_taken_for_shortcuts(tmp_path, open_page):
    grade(tmp_path, dict.fromkeys(STUDENTS[:2], assessment(criterion("run", "unmet", 15))))
    page = open_page("?criterion=run")
    page.keyboard.type("5for effort\n")
    see(page, "#prompt", "Not saved")
    assert not (tmp_path / "marks").exists()


@pytest.mark.parametrize(("points", "typed"), [(3, "10"), (3, "10\n"), (15, "20"), (10, "100"), (10, "25\n2\n")])
def test_too_many_points_are_refused_whole(tmp_path, open_page, points, typed):
    out_of(tmp_path, points)
    page = open_page()
    stop_the_clock(page)
    page.keyboard.type(typed)
    page.clock.run_for(1000)
    see(page, "#prompt", f"Give 0 to {points} points")
    assert not (tmp_path / "marks").exists()
    page.keyboard.press("Escape")
    type_and_save(page, "2\n")
    assert essays(tmp_path) == [(2, "")]


def test_enter_after_a_click_in_the_queue_does_not_click_again(out, open_page):
    page = open_page()
    page.locator("#items a", has_text="S02son").click()
    type_and_save(page, "8\n5\n")
    assert essays(out) == [None, None, (8, ""), (5, "")]


def test_a_pause_ends_a_whole_number_and_a_late_point_or_enter_still_belongs_to_it(out, open_page):
    page = open_page()
    stop_the_clock(page)
    for keys, pause in (("8", 1000), ("\n7", 1000), (",5\n10", 5000), (".5\n", 0)):
        page.keyboard.type(keys)
        page.clock.run_for(pause)
        see(page, "#saving", "all saved")
    assert essays(out) == [(8, ""), (7.5, ""), (10, ""), (0.5, "")]


def test_a_number_that_could_grow_waits_for_enter(tmp_path, open_page):
    out_of(tmp_path, 65)
    page = open_page()
    page.keyboard.type("5")
    see(page, "#prompt", "Press Enter to give 5")
    type_and_save(page, "8\n")
    assert essays(tmp_path) == [(58, "")]


def test_digits_typed_fast_settle_a_conflict_each(out, open_page):
    for student in STUDENTS[:4]:
        mark(out, student, 3, by="ben")
        mark(out, student, 9, by="cy")
    type_and_save(open_page(), "5555")
    assert essays(out) == [(5, "")] * 4


def test_a_conflict_is_settled_only_after_it_was_shown(out, open_page):
    page = open_page()
    mark(out, "s00", 4, by="ben", comment="Too thin.")
    type_and_save(page, "7\n")
    see(page, "#status", "conflicts")
    assert standing(out, "s00")[2] == "conflict"
    page.keyboard.type("u")
    see(page, ".marks", "Too thin.")
    type_and_save(page, "6\n")
    assert standing(out, "s00") == (21, 0, "final", [])


def test_an_old_comment_reaches_a_new_mark_only_when_chosen(tmp_path, open_page):
    old = "The loop is not explained at all."
    grade(tmp_path, STUDENTS[:3])
    for student in STUDENTS[:3]:
        mark(tmp_path, student, 0, comment=old)
    mark(tmp_path, "s00", 9, by="ben")
    again = assessment(criterion("run", "met", 15), criterion("essay", "review", 10, basis="second"))
    grade(tmp_path, {"s00": assessment(), "s01": again, "s02": again})
    type_and_save(open_page(), "ffq2\n")
    assert essays(tmp_path) == [(10, ""), (10, ""), (2, old)]


def test_a_comment_without_points_is_kept_over_a_reload(out, open_page):
    page = open_page()
    page.keyboard.type("cSay what ends it.\n")
    see(page, "#saving", "1 not saved")
    page.reload()
    see(page, "#saving", "1 not saved")
    page.keyboard.type("j4\nkk")
    assert page.input_value("#comment") == "Say what ends it."
    type_and_save(page, "6\n")
    assert essays(out) == [(6, "Say what ends it."), (4, "")]


def test_what_is_unsaved_in_another_view_is_counted_and_linked(out, open_page):
    page = open_page("?criterion=run")
    page.keyboard.type("jcIt was echoed.\nb")
    see(page, "[aria-current=page]", "By criterion")
    page.get_by_role("link", name="1 not saved").click()
    see(page, "#target", "S01son · Title of run")
    type_and_save(page, "0\n")
    assert marked(out, "s01", "run") == (0, "It was echoed.")


def test_a_reused_comment_is_toggled_whole(out, open_page):
    mark(out, "s10", 5, comment="Good.")
    mark(out, "s11", 5, comment="Good. But short.")
    page = open_page()
    type_and_save(page, "wq5\nwqq5\n")
    assert essays(out)[:2] == [(5, "Good. But short.\nGood."), (5, "Good. But short.")]


def test_keys_past_the_end_and_held_keys_mark_no_one(tmp_path, open_page):
    grade(tmp_path, STUDENTS[:2])
    page = open_page()
    for _ in range(3):
        page.keyboard.down("f")
    page.keyboard.up("f")
    type_and_save(page, "6\n7\n8f")
    see(page, "main h1", "That was the last item")
    assert essays(tmp_path) == [(10, ""), (6, "")]


def test_going_back_to_change_to_comment_and_to_withdraw(out, open_page):
    page = open_page()
    type_and_save(page, "cKept\n5\nu6\n9\nucAdded\n8\nux")
    assert essays(out) == [(6, "Kept"), (9, "Added")]


def test_x_on_the_mark_of_another_does_not_stop_the_marking(out, open_page):
    mark(out, "s00", 4, by="ben")
    page = open_page(f"?criterion=essay#{handle('s00')}/essay")
    page.keyboard.type("x")
    see(page, "#prompt", "ben gave 4 of 10")
    type_and_save(page, "k7\n")
    assert (marked(out, "s00", "essay"), marked(out, "s11", "essay")) == ((4, ""), (7, ""))


def test_a_stale_override_names_the_file_and_can_yield_to_the_automatic_verdict(tmp_path, open_page):
    grade(tmp_path, {"s00": assessment(criterion("run", "unmet", 15)) | {"files": {"label.py": "1", "A1.md": "2"}}})
    mark(tmp_path, "s00", 5, by="ben", name="run", comment="Nearly.")
    mended = assessment(criterion("run", "met", 15, basis="second")) | {"files": {"label.py": "3", "A1.md": "2"}}
    grade(tmp_path, {"s00": mended})
    page = open_page()
    see(page, "#evidence", "Since it was marked, label.py changed.")
    type_and_save(page, "x")
    assert standing(tmp_path, "s00") == (15, 0, "final", [])
    assert rows(tmp_path)["s00"]["criteria"][0]["state"] == "automatic"


def test_every_control_has_a_name_and_works_without_shortcuts(out, open_page):
    page = open_page()
    for role in ("button", "link", "textbox", "combobox", "region", "navigation", "progressbar"):
        assert 0 < page.get_by_role(role).count() == page.get_by_role(role, name=re.compile(r"\S")).count(), role
    page.keyboard.type("?")
    page.get_by_label("Single-key shortcuts").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.type("9")
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator("#quick :focus", has_text="6").count():
            break
    type_and_save(page, "\n\n")
    assert essays(out) == [(6, ""), (6, "")]
