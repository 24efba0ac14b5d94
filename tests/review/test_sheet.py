"""In a browser: one student's sheet."""

import re

from studio.gradebook import publish
from studio.grading.raw_logs import keep_lines
from studio.model.results import NO_WORK, flag
from studio.review.names import handle
from tests.gradebook.classes import assessment, criterion, grade, mark, quote, rows, standing
from tests.review.browsing import STUDENTS, essays, marked, see, type_and_save

LEVELS = [{"points": 10, "description": "Explains the loop"}, {"points": 4, "description": "Only retells"}]


def written(note="I used no AI.", answer="The loop ends without a call.", filler=0):
    """15 automatic points, 2 provisional ones, and 10 for a person."""
    text = f"# A1\n\n## Note\n{note}\n\n## Essay\n{answer}\n\n## Table\nIt failed at line 3.\n" + "\nMore.\n" * filler
    claim = {
        "status": "met",
        "missing_names": ["pytest"],
        "claim": quote("A1.md", 10, "It failed"),
        "note": "It does not hold “pytest”.",
    }
    result = assessment(
        criterion("run", "met", 15, findings=[claim | {"cited": [quote("log.jsonl", 3, "synthetic result 3")]}]),
        criterion("note", "met", 2, provisional=True, basis=text, evidence=[quote("A1.md", 4, note)]),
        criterion("essay", "review", 10, check="human", confirms=True, section="essay", levels=LEVELS, basis=text),
        writeup=text,
    )
    places = {"note": [3, 4], "essay": [6, 7]}
    result["materials"]["sections"] = [{"id": name, "file": "A1.md", "lines": at} for name, at in places.items()]
    result["materials"]["logs"] = keep_lines({"log.jsonl": [f'{{"raw": {at}}}' for at in range(1, 99)]}, ())
    return result


def test_one_reading_and_one_mark_finish_a_clean_submission(tmp_path, open_page):
    grade(tmp_path, {"ann": written()})
    page = open_page()
    assert page.locator(".passage.cited .said").all_inner_texts() == ["Essay", "The loop ends without a call."]
    claim, evidence = (page.locator(f".paired .{side}").bounding_box() for side in ("said", "beside"))
    assert claim["x"] + claim["width"] <= evidence["x"]
    see(page, ".beside", "synthetic result 3")
    see(page, ".beside .note", "does not hold “pytest”")
    page.get_by_role("button", name="Only retells").click()
    see(page, "#status", "Saved")
    assert standing(tmp_path, "ann") == (21, 0, "final", [])
    assert rows(tmp_path)["ann"]["confirmed_by"] == ["ana"]


def test_one_key_overturns_a_provisional_verdict_and_restores_it(tmp_path, open_page):
    grade(tmp_path, {"ann": written(answer="One."), "bob": written(answer="Two."), "cy": written(answer="Three.")})
    type_and_save(open_page(), "B8\nBB8\nBuc Dogs are no AI.\n8\n")
    assert [standing(tmp_path, name)[:3] for name in ("ann", "bob", "cy")] == [
        (23, 0, "final"),
        (25, 0, "final"),
        (23, 0, "final"),
    ]
    assert marked(tmp_path, "cy", "note")[1].endswith("Dogs are no AI.")


def test_one_mark_serves_identical_answers_but_confirms_nothing_unread(tmp_path, open_page):
    others = {"cy": written(note="I walked my dog."), "di": written(answer="Another answer.")}
    grade(tmp_path, {"ann": written(), "bob": written(), **others})
    page = open_page()
    see(page, "#twins", "2 other students")
    page.keyboard.type("Bg7\n")
    see(page, "#saving", "1 not saved")
    see(page, "#writeup", "I walked my dog.")
    assert [standing(tmp_path, name)[0] for name in ("ann", "bob", "cy")] == [22, 22, 17]
    type_and_save(page, "\n")
    assert essays(tmp_path) == [(7, "")] * 3


def test_the_raw_log_opens_at_a_cited_line(tmp_path, open_page):
    grade(tmp_path, {"ann": written()})
    page = open_page()
    page.locator(".beside button").click()
    see(page, "#raw .cited", '{"raw": 3}')
    page.get_by_role("button", name="Later lines").click()
    see(page, "#raw .cited", '{"raw": 34}')
    page.keyboard.type("f")
    page.keyboard.press("Escape")
    type_and_save(page, "6\n")
    assert essays(tmp_path) == [(6, "")]


def test_a_narrow_window_opens_at_the_top_and_keys_scroll(tmp_path, open_page):
    grade(tmp_path, {name: written(filler=200) for name in STUDENTS})
    for view in ("", "?by=student"):
        page = open_page(view, width=880)
        assert 0 < page.locator("main h1").bounding_box()["y"] < 150
        assert page.locator("#points").bounding_box()["y"] < 768
        assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 880]
        top = page.evaluate("document.getElementById('writeup').scrollTop")
        page.keyboard.type(" ")
        assert page.evaluate("document.getElementById('writeup').scrollTop") > top + 200


def test_the_whole_submission_is_marked_at_once(tmp_path, open_page):
    unsure = [criterion("run", "review", 15), criterion("essay", "review", 10)]
    empty = assessment(*unsure, flags=[flag(NO_WORK, "The zip is empty.")])
    grade(tmp_path, {"ann": assessment(*unsure), "bob": empty, "cy": assessment()})
    type_and_save(open_page(), "z18\n0\n9\n")
    assert [standing(tmp_path, name)[:3] for name in ("ann", "bob", "cy")] == [
        (18, 0, "final"),
        (0, 0, "final"),
        (24, 0, "final"),
    ]


def test_someone_who_handed_in_nothing_is_given_a_zero(tmp_path, open_page):
    publish(tmp_path, grade(tmp_path, ["ann"]) | {"missing": [{"id": "bob", "name": "Bob Madeup"}]})
    page = open_page()
    page.get_by_role("link", name="Not handed in").click()
    see(page, "main h1", "Bob Madeup")
    type_and_save(page, "0\n")
    assert standing(tmp_path, "bob")[:3] == (0, 0, "final")


def test_a_flag_leads_to_a_comparison_and_is_resolved_with_a_note(tmp_path, open_page):
    shared = flag("duplicate-capture", "The same run was handed in by bob.") | {"students": ["bob"]}
    grade(tmp_path, {"ann": written() | {"flags": [shared]}, "bob": written(answer="Mine is different.")})
    page = open_page()
    page.get_by_label("What you found").fill("They worked as a pair of 2.")
    page.locator(".flag a").click()
    see(page, ".comparison mark", "It failed at line 3.")
    see(page, ".comparison h3", "Madeup Bobson")
    page = open_page()
    see(page, "#saving", "1 not saved")
    page.get_by_label("What you found").press("Enter")
    see(page, ".flag", "resolved")
    assert rows(tmp_path)["ann"]["flags"][0]["resolved"]["note"] == "They worked as a pair of 2."
    page.get_by_role("button", name="Open again").click()
    see(page, ".flag button", "Resolve")
    assert essays(tmp_path) == []


def test_a_score_is_adjusted_and_the_adjustment_withdrawn(tmp_path, open_page):
    grade(tmp_path, ["ann"])
    page = open_page()
    page.get_by_text("Adjust the score").click()
    page.get_by_label("Points to add").fill("-2.5")
    page.get_by_label("Reason").fill("Agreed by e-mail.")
    page.keyboard.press("Enter")
    see(page, "#item header", "12.5 of 25")
    page.locator("#evidence").get_by_role("button", name="Withdraw").click()
    see(page, "#item header", "15 of 25")


def test_hiding_names_keeps_the_place_and_leaves_none(tmp_path, open_page):
    text = "Bo challenged Cleo. hana example agreed.\n\n```\nhexa@laptop:~/a1$ ls ada_example_a1.zip\n```"
    run = grade(tmp_path, {name: assessment(writeup=text) for name in STUDENTS[:5]}, attempt="From EliExample_A1.zip")
    for entry, name in zip(run["entries"], ("Ada", "Bo", "Cléo", "Eli", "Hana"), strict=True):
        entry["name"] = f"{name} Example"
    publish(tmp_path, run)
    mark(tmp_path, "s04", 5, comment="Well done, Hana.")
    page = open_page()
    page.keyboard.type("jjh")
    see(page, "main h1", "Student")
    assert handle("s02") in page.locator("#items [aria-current]").get_attribute("href")
    see(page, "#writeup", "challenged")
    assert (
        re.findall(
            r"(?i)\b(?:ada|bo\b|cl[eé]o|eli[^a-df-z]|hana|hexa|example|s02\b)", page.locator("body").text_content()
        )
        == []
    )


def test_a_students_markup_stays_text(tmp_path, open_page):
    markup = "</script>\"'><img src=x onerror=alert(1)> ![a](http://example.test/a.png) [b](javascript:alert(1))"
    essay = criterion("essay", "review", 10, message=markup, evidence=[quote(markup, 1, markup)])
    grade(tmp_path, {markup: assessment(essay, writeup=markup, flags=[flag("late", markup)])})
    mark(tmp_path, markup, 1, by="<img src=x>", comment=markup)
    for view in ("?criterion=essay", f"?sheet={handle(markup)}"):
        page = open_page(view)
        see(page, "#writeup", markup[:40])
        assert page.locator("img, #writeup a").count() == 0


def test_a_double_click_gives_one_mark(tmp_path, open_page):
    grade(tmp_path, STUDENTS[:2])
    page = open_page()
    page.locator("#quick button", has_text="6").dblclick()
    see(page, "#status", "Saved")
    see(page, "#saving", "all saved")
    assert essays(tmp_path) == [(6, "")]
