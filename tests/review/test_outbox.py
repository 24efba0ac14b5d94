"""In a browser: no mark is lost when the server is slow, stopped or failing."""

import errno
import os
import threading

import pytest

from studio.gradebook import decisions
from tests.gradebook.classes import grade, rows
from tests.review.browsing import STUDENTS, essays, see, stop_the_clock, type_and_save


@pytest.fixture
def out(tmp_path):
    grade(tmp_path, STUDENTS)
    return tmp_path


@pytest.fixture
def stall(monkeypatch):
    """Saves wait until it is set."""
    going, record = threading.Event(), decisions.record
    monkeypatch.setattr(decisions, "record", lambda *arguments: going.wait(120) and record(*arguments))
    yield going
    going.set()


def test_a_stalled_server_is_announced_and_keys_typed_ahead_land_in_order(out, open_page, stall):
    page = open_page()
    stop_the_clock(page)
    page.keyboard.type("7f0j10\n7.5\n1\ncSee line 3, fix 2 things\n4\nq9\n")
    see(page, "#saving", "8 to save")
    page.clock.run_for(5000)
    see(page, "#stalled", "not answering")
    assert essays(out) == []
    stall.set()
    see(page, "#saving", "all saved")
    plain = [(7, ""), (10, ""), (0, ""), None, (10, ""), (7.5, ""), (1, "")]
    assert essays(out) == [*plain, (4, "See line 3, fix 2 things"), (9, "See line 3, fix 2 things")]
    assert page.is_hidden("#stalled")


def test_unsaved_marks_follow_a_restart_and_names_stay_hidden(out, open_page, server):
    page = open_page()
    page.keyboard.type("h")
    see(page, "main h1", "Student")
    page.locator("#items a").first.click()
    see(page, "main h1", "Student 1")
    before = server.address
    server.stop()
    page.keyboard.type("cKept\n7\n")
    see(page, "#failure", "no answer")
    server.start()
    assert server.address != before
    page.click("#retry")
    see(page, "#saving", "all saved")
    see(page, "main h1", "Student 2")
    assert list(filter(None, essays(out))) == [(7, "Kept")]
    page.keyboard.type("o")
    see(page, "h2", "Common mistakes")
    assert "Madeup" not in page.content()


def test_marks_outlive_a_reload_and_are_not_saved_twice(out, open_page, stall):
    page = open_page()
    page.keyboard.type("7\n8\n")
    page.reload()
    see(page, "#failure", "reloaded before these were saved")
    stall.set()
    page.click("#retry")
    see(page, "#saving", "all saved")
    assert essays(out) == [(7, ""), (8, "")]
    assert len(rows(out)["s00"]["criteria"][1]["marks"]) == 1


def test_a_full_disk_stops_the_marking_and_loses_nothing(out, open_page, monkeypatch):
    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    page = open_page()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_is_full)
        page.keyboard.type("7\n")
        see(page, "#failure", "No space left on device")
        page.keyboard.type("1\n3\n")
    assert page.locator("#unsaved li").all_inner_texts() == ["Madeup S00son, Title of essay: 7 of 10"]
    page.keyboard.press("Tab")
    type_and_save(page, "\n")
    type_and_save(page, "8\n")
    assert essays(out) == [(7, ""), (8, "")]


def test_leaving_waits_for_the_marks(out, open_page):
    page = open_page()
    page.keyboard.type("7\n8\n9o")
    see(page, "h2", "Common mistakes")
    assert essays(out) == [(7, ""), (8, ""), (9, "")]
    assert "22" in page.locator("tr", has_text="Madeup S00son").inner_text()
