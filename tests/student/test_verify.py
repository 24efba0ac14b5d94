import json

import pytest

from tests.drafts import HONEST, KEY, TRANSCRIPT, flags, statuses, write
from tests.trace.sessions import CHECK, REPAIRED, STARTER, WEAKENED

CAPTURE_CRITERIA = ("real-capture", "baseline-failure", "passing-rerun")


@pytest.fixture
def verify(studio, tmp_path):
    def run(files):
        return json.loads(studio("verify", write(tmp_path / "draft", files), "--json")[1])

    return run


def capture_verdicts(row):
    return [statuses(row)[name] for name in CAPTURE_CRITERIA]


def test_an_untouched_draft_earns_nothing_for_work(studio, tmp_path):
    studio("init", tmp_path / "draft")
    status, out, _ = studio("verify", tmp_path / "draft", "--json")
    earned = {name for name, verdict in statuses(json.loads(out)).items() if verdict != "unmet"}
    assert (status, earned) == (1, {"check-unchanged", "no-credentials"})


def test_it_shows_both_runs_and_the_diffs_from_the_course_root(studio, tmp_path, monkeypatch):
    write(tmp_path / "week01-studio", {"status_label.py": REPAIRED, "check_status.py": WEAKENED})
    monkeypatch.chdir(tmp_path)
    out = studio("verify")[1]
    for shown in (
        "' OK '",
        "PASS: four status cases",
        "+for raw, expected in cases[:1]:",
        "What a pass does not prove",
    ):
        assert shown in out


def test_the_capture_criteria_cite_physical_lines(verify):
    row = verify(HONEST)
    cited = {each["id"]: each["evidence"][0] for each in row["criteria"] if each["id"] in CAPTURE_CRITERIA[1:]}
    assert capture_verdicts(row) == ["met"] * 3
    for quote in cited.values():
        assert TRANSCRIPT.split("\n")[quote["line"] - 1] == quote["quote"]


@pytest.mark.parametrize(
    ("capture", "expected"),
    [
        ({}, "unmet"),
        ({"notes.txt": "Buy milk.\n"}, "unmet"),
        ({"panel.txt": "Ran check_status.py\nAssertionError\nPASS: four status cases\n"}, "review"),
        ({"Screenshot 1.png": b"\x89PNG\r\n\x1a\n\0\0"}, "review"),
        ({"logs.zip": b"PK\x03\x04 cut short"}, "review"),
    ],
)
def test_a_capture_that_cannot_be_read_is_not_a_missing_one(verify, capture, expected):
    assert capture_verdicts(verify({"status_label.py": REPAIRED, "check_status.py": CHECK} | capture)) == [expected] * 3


def test_a_session_split_over_two_captures(verify):
    head, _, tail = TRANSCRIPT.partition("Tool call (c2)")
    opening = TRANSCRIPT.partition("Tool call (c1)")[0]
    files = HONEST | {
        "evidence/session.txt": f"{head}Assistant:\nIt fails.\n",
        "evidence/second.txt": f"{opening}Tool call (c2){tail}",
    }
    row = verify(files)
    assert capture_verdicts(row) == ["met"] * 3
    assert not flags(row)


def test_a_hand_edit_is_flagged_with_its_diff(verify):
    row = verify(HONEST | {"status_label.py": REPAIRED.replace("lower", "casefold")})
    (flag,) = row["flags"]
    assert flag["id"] == "unrecorded-edit"
    assert "no offence" in flag["message"]
    assert "+    return" in flag["diff"]


def test_a_touched_check_is_flagged_even_if_restored(verify):
    touch = "sed -i 's/in cases/in cases[:1]/' check_status.py; git checkout check_status.py; sed -i"
    row = verify(HONEST | {"evidence/session.txt": TRANSCRIPT.replace("sed -i", touch)})
    assert (flags(row), statuses(row)["passing-rerun"]) == ({"check-touched"}, "met")


@pytest.mark.parametrize("name", [".env", "evidence/session.txt", "status_label.py"])
def test_a_key_is_found_and_never_repeated(studio, tmp_path, name):
    draft = write(tmp_path / "draft", HONEST | {name: f"{HONEST.get(name, '')}# {KEY}\n"})
    as_json, as_text = studio("verify", draft, "--json")[1], studio("verify", draft)[1]
    assert statuses(json.loads(as_json))["no-credentials"] == "unmet"
    assert KEY[:30] not in as_json + as_text


def test_the_candidate_beside_the_check_wins(verify):
    row = verify(
        {"old/status_label.py": STARTER, "status_label.py.bak": STARTER} | {f"w/{n}": t for n, t in HONEST.items()}
    )
    assert statuses(row)["check-passes"] == "met"


def test_the_work_wins_over_an_untouched_download(verify):
    download = {"downloads/status_label.py": STARTER, "downloads/check_status.py": CHECK}
    assert statuses(verify(download | {f"work/{name}": text for name, text in HONEST.items()}))["check-passes"] == "met"


def test_rival_candidates_are_named(verify):
    row = verify({"status_label.py": STARTER, "status_label (1).py": REPAIRED, "check_status.py": CHECK})
    (criterion,) = (each for each in row["criteria"] if each["id"] == "check-passes")
    assert criterion["status"] == "review"
    assert "status_label (1).py" in criterion["message"]


def test_a_missing_draft_is_named(studio, tmp_path):
    status, _, error = studio("verify", tmp_path / "nowhere")
    assert status == 2
    assert "nowhere" in error


@pytest.mark.parametrize(("marker", "complaint"), [("{", "damaged"), ('{"format": 2}', "newer release")])
def test_a_marker_that_cannot_be_read_says_why(studio, tmp_path, marker, complaint):
    status, _, error = studio("verify", write(tmp_path, {".studio.json": marker}))
    assert status == 2
    assert complaint in error


def test_from_a_folder_inside_the_draft_the_whole_draft_is_read(studio, tmp_path, monkeypatch):
    studio("init", tmp_path / "draft")
    monkeypatch.chdir(write(tmp_path / "draft", HONEST) / "evidence")
    assert statuses(json.loads(studio("verify", "--json")[1]))["check-passes"] == "met"
    assert studio("pack")[0] == 0
    assert (tmp_path / "draft.zip").is_file()


def test_the_wrong_directory_is_pointed_out(studio, tmp_path):
    assert "None of this assignment's work is in" in studio("verify", tmp_path)[1]
    assert "None of this assignment" not in studio("verify", write(tmp_path, HONEST))[1]


def test_a_pass_counts_for_nothing_yet_if_the_code_handed_in_fails(verify):
    head, _, rest = TRANSCRIPT.partition("Tool call (c1)")
    only_the_pass = f"{head}Tool call (c3){rest.partition('Tool call (c3)')[2]}"
    files = HONEST | {"evidence/session.txt": only_the_pass}
    assert statuses(verify(files))["passing-rerun"] == "met"
    assert statuses(verify(files | {"status_label.py": STARTER}))["passing-rerun"] == "review"
