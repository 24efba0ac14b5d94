"""What `verify` and `pack` tell a student to do, for each kind of assignment."""

import re
import shutil

import pytest

from tests.checks.writeup.submissions import on_form
from tests.drafts import HONEST, write
from tests.samples import SAMPLES
from tests.submission.documents.office_files import pdf


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def flat(text):
    return " ".join(text.split())


def todo(out):
    return [flat(item) for item in re.split(r"(?m)^ +\d+\. ", out.partition("\nTo do: ")[2])[1:]]


def sample(studio, name, *options):
    return studio("verify", SAMPLES / name, "--rubric", name.partition("/")[0], *options)[1]


def test_an_untouched_draft_is_told_to_predict_and_run_the_agent_before_any_repair(studio):
    studio("init")
    items = todo(studio("verify")[1])
    places = [
        next(number for number, item in enumerate(items) if words in item)
        for words in ("prediction.md", "studio capture", "Repair status_label.py", "A1.md")
    ]
    assert places == sorted(set(places))
    assert "10 criteria (0 of 45)" in items[-1]


def test_finished_work_is_folded_and_the_flag_unfolds_it(studio):
    folded, whole = sample(studio, "a1/ada-example"), sample(studio, "a1/ada-example", "--all")
    assert folded.endswith("Run `studio pack` to make the zip that you hand in.\n")
    assert ("evidence/session.jsonl:9: PASS" in folded, "evidence/session.jsonl:9: PASS" in whole) == (False, True)
    assert "The table covers the failure" in folded.partition("a reader may still take these points away")[2]
    assert "10: Says how results reached the model" in folded


def test_what_can_still_be_settled_is_listed_with_its_remedy_told_once(studio):
    first, second = todo(sample(studio, "a1/ivo-standin"))[:2]
    assert first.startswith("You can still settle: The log shows the check failing")
    assert "Hand in the log itself" in first
    assert second.endswith("Next: The same as for 1.")


def test_a_sentence_of_advice_is_given_once(studio, tmp_path):
    text = on_form(counts=["9", "4"], ai_use="")["A1.md"]
    draft = write(tmp_path / "draft", HONEST)
    (draft / "A1.pdf").write_bytes(pdf(text))
    (draft / "A1.md").unlink(missing_ok=True)
    assert " ".join(todo(studio("verify", draft)[1])).count("Hand in the write-up as Markdown") == 1


def test_the_total_keeps_what_can_be_settled_apart_from_what_a_person_marks(studio):
    total = flat(sample(studio, "a1/ivo-standin")).partition("points so far.")[2]
    assert re.search(r"You can still settle \d+ more\. Up to 10 more will be decided after you hand in", total)


def test_pack_shows_the_same_list(studio, tmp_path):
    draft = write(tmp_path / "draft", HONEST)
    listed = studio("verify", draft)[1].partition("\nTo do: ")[2]
    assert "A1.md" in listed
    assert listed in studio("pack", draft)[1]


def test_a_project_shows_its_diff_its_failing_tests_and_each_rule(studio, offline_pytest):
    out = sample(studio, "double-booking/sol-dummy")
    rules = out.partition("How you worked")[2].partition("\n\n")[0]
    assert "+++ b/tests/test_bug.py" in out
    assert len(re.findall("(?m)^  (?:met|NOT MET) ", rules)) == 5
    assert "evidence/session.jsonl:5: 1 failed" in rules
    assert "evidence/session.jsonl:10: git reset --hard" in todo(out)[1]
    assert "test_starting_during_a_booking_is_refused: Failed: DID NOT RAISE" in todo(out)[2]
    assert "test_hidden" not in out + sample(studio, "double-booking/sol-dummy", "--all")


def test_what_needs_the_staffs_solution_is_not_the_students_to_settle(studio, offline_pytest):
    studio("new", "lab", "--kind", "project")
    shutil.rmtree("lab/reference")
    status, out, _ = studio("verify", "lab/sample-submissions/sam-example", "--rubric", "lab")
    assert (status, todo(out)) == (0, [])
    assert "Your own test fails on the starter" in out.partition("Decided after you hand in")[2]


def test_a_dead_citation_is_named_with_its_line(studio):
    studio("new", "tool", "--kind", "open")
    last = todo(studio("verify", "tool/sample-submissions/val-placeholder", "--rubric", "tool")[1])[-1]
    assert "no commit 4be91d7" in last
    assert "PROCESS.md:11" in last


def test_long_diffs_are_cut_unless_everything_is_asked_for(studio, tmp_path):
    studio("new", "tool", "--kind", "open")
    rubric = tmp_path / "tool/rubric.yaml"
    rubric.write_text(rubric.read_text().replace("task:\n", 'task:\n  source: ["src/**"]\n'))
    draft = write(tmp_path / "draft", {f"src/part{number}.py": "pass\n" * 100 for number in range(9)})
    assert "And 5 more files: src/part4.py" in studio("verify", draft, "--rubric", "tool")[1]
    assert studio("verify", draft, "--rubric", "tool", "--all")[1].count("+pass") == 900
