"""What grading keeps for the marker, and how the sheet draws it."""

import gzip
import re

from studio.grading.raw_logs import keep_lines, lines_around
from studio.review.desk import Desk
from studio.review.names import handle
from studio.review.server import create_app
from studio.review.share import Share
from tests.grading.test_commit_materials import KEY, picture
from tests.project_logs import GREEN, RED, log
from tests.repositories import Repo, rubric_file

FORM = {"file": "PROCESS.md", "sections": {"built": "Built", "why": "Why"}}
CRITERIA = [
    {"id": "cited", "title": "Cited", "points": 1, "check": "cites", "with": {"to": "commit"}},
    {"id": "why", "title": "Why", "points": 5, "check": "human", "with": {"section": "why"}},
]


def served(tmp_path, studio):
    """Grades the class in `tmp_path`, and gives a function that fetches a piece of Sam's review page."""
    rubric = rubric_file(tmp_path, writeup=FORM, criteria=CRITERIA)
    assert studio("grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out")[0] == 0
    client = create_app(Desk(tmp_path / "out", "ana", Share(), False), "token").test_client()
    return lambda path, **query: client.get(f"/token/{path}", query_string={"student": handle("sam"), **query}).text


def test_the_sheet_of_a_repository_has_its_commits_pictures_timeline_and_log(tmp_path, studio):
    repo = Repo(tmp_path / "class/sam")
    commit = repo.commit({"src/dial.py": "HOURS = 24\n"}, "Draw the dial")
    text = f"# Built\n\nThe dial is in commit {commit[:7]}.\n\n![Dial](dial.png)\n\n# Why\n\nIt was dark.\n"
    packed = gzip.compress(log(RED, GREEN, ("env", f"KEY={KEY}")).encode())
    repo.write({"PROCESS.md": text, "dial.png": picture("PNG"), "session.jsonl.gz": packed})
    fetch = served(tmp_path, studio)
    sheet = fetch("sheet")
    beside = sheet[sheet.index('class="beside"') : sheet.index("<img")]
    assert "Draw the dial" in beside
    assert "+HOURS = 24" in beside
    assert '<img src="data:image/webp;base64,' in sheet
    assert sheet.index("tests fail") < sheet.index("tests pass") < sheet.index('id="log"')
    assert "The logs show 0 of the 1 new line" in sheet
    assert sheet.count('data-about="why"') == 2
    file = re.search(r'data-file="(.*?)"', sheet)[1]
    raw = fetch("log", file=file, line=7)
    assert "KEY=" in raw
    assert KEY[10:30] not in raw + sheet


def test_a_section_that_is_not_found_picks_nothing_out_and_a_write_up_is_no_log(tmp_path, studio):
    Repo(tmp_path / "class/sam").commit({"PROCESS.md": "# Built\n\nA dial that tells the hour from a shadow.\n"})
    sheet = served(tmp_path, studio)("sheet")
    assert not re.search(r'data-about="[^"]*why', sheet)
    assert 'id="log"' not in sheet


def test_of_a_long_log_the_cited_parts_are_kept():
    logs = keep_lines({"long.jsonl": [f"{at} " + "x" * 5_000 for at in range(1, 5_001)]}, {("long.jsonl", 4_000)})
    window = lines_around(logs, 4_000)
    assert len(window.lines[4_000]) > 5_000
    assert (window.earlier, list(window.lines), window.later) == (3_969, list(range(3_970, 4_031)), 4_031)
    assert "characters left out" in window.lines[4_001]
    assert lines_around(logs, 2_000).lines == {}
    assert lines_around([{"file": "long.jsonl", "packed": "damaged"}], 1).lines == {}
