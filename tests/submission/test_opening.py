"""Logs and uploads that are compressed, or in a form that is not read."""

import json

import pytest
import zstandard

from tests.drafts import HONEST, KEY, rows, statuses, write
from tests.project_logs import log
from tests.submission.intake.packing import tarred

FILES = {name: text.encode() for name, text in HONEST.items()}
CHAT = [{"who": "user", "says": f"Mend it with {KEY}"}, {"who": "assistant", "says": "Mended.\x1b[2J"}]


def test_an_unknown_form_opens_as_numbered_lines(studio, tmp_path):
    file = write(tmp_path, {"evidence/a.json": "\n".join(map(json.dumps, CHAT))}) / "evidence/a.json"
    for named in (file, file.parent):
        status, shown, note = studio("show", named)
        assert (status, shown.split("\n")[1]) == (0, f"2  {json.dumps(CHAT[1])}")
        assert "does not read" in note
    described = json.loads(studio("show", file, "--json")[1])
    assert (described["format"], described["tool_calls"], described["requests"]) == ("unknown", None, None)
    assert studio("show", file, "--html", tmp_path / "page.html")[0] == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "Mended." in page
    assert KEY not in shown + page


def test_a_file_that_is_no_log_is_still_refused(studio, tmp_path):
    assert studio("show", write(tmp_path, {"notes.txt": "milk, eggs\n"}) / "notes.txt")[0] == 2


@pytest.mark.parametrize("name", ["ada.tar.zst", "ada.tzst"])
def test_a_tar_zst_gets_its_row(studio, tmp_path, name):
    whole = zstandard.compress(tarred(FILES, ""))
    write(tmp_path / "class", {name: whole, "bo.tar.zst": whole[:-40]})
    studio("grade", tmp_path / "class", "--out", tmp_path / "out")
    graded = rows(tmp_path / "out")
    assert statuses(graded["ada"])["baseline-failure"] == "met"
    assert set(statuses(graded["bo"]).values()) == {"review"}


def test_a_class_in_a_tar_zst(studio, tmp_path):
    everyone = {f"{student}/{name}": data for student in ("ada", "bo") for name, data in FILES.items()}
    write(tmp_path, {"class.tar.zst": zstandard.compress(tarred(everyone, ""))})
    studio("grade", tmp_path / "class.tar.zst", "--out", tmp_path / "out")
    assert [statuses(row)["check-passes"] for row in rows(tmp_path / "out").values()] == ["met", "met"]


def test_no_part_of_a_key_leaves_a_compressed_log(studio, tmp_path):
    cut_by_a_quotation = ((f"echo {'a' * width} {KEY}", "") for width in range(60, 400, 20))
    write(tmp_path / "ada", {"a.jsonl.zst": zstandard.compress(log(*cut_by_a_quotation).encode())})
    studio("grade", tmp_path / "ada", "--out", tmp_path / "out")
    assert statuses(rows(tmp_path / "out")["ada"])["no-credentials"] == "unmet"
    written = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert KEY[:16] not in written.decode("latin-1") + studio("show", tmp_path / "ada/a.jsonl.zst")[1]
