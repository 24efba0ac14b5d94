"""Which resubmissions make a mark stale."""

import pytest

from tests.drafts import HONEST, rows, write

WORK = HONEST | {"A1.md": "# A1\n\n## Decision\n\nAccept, as the check passes.\n", "more.7z": b"7z\xbc\xaf\x27\x1c1"}


@pytest.fixture
def after(studio, tmp_path):
    def resubmit(criterion, files):
        out = tmp_path / "out"
        write(tmp_path / "class" / "ada", WORK)
        studio("grade", tmp_path / "class", "--out", out)
        assert studio("mark", out, "ada", criterion, 1, "--by", "ana")[0] == 0
        write(tmp_path / "class" / "ada", files)
        studio("grade", tmp_path / "class", "--out", out)
        row = next(each for each in rows(out)["ada"]["criteria"] if each["id"] == criterion)
        return row["state"], row["changed_files"]

    return resubmit


@pytest.mark.parametrize("criterion", ["explanation", "bounded-diff"])
@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"more.7z": b"7z\xbc\xaf\x27\x1c2"}, "more.7z changed"),
        ({"figure.png": b"\x89PNG\r\n\x1a\n\0"}, "figure.png is new"),
        ({"extra.py": "a = 1\n"}, "extra.py is new"),
    ],
)
def test_a_new_or_unread_file_makes_a_mark_stale(after, criterion, files, said):
    assert after(criterion, files) == ("stale", [said])


def test_other_line_ends_do_not(after):
    assert after("explanation", {"A1.md": WORK["A1.md"].replace("\n", "\r\n")}) == ("marked", [])


def test_a_changed_write_up_leaves_a_mark_on_the_code(after):
    assert after("bounded-diff", {"A1.md": WORK["A1.md"] + "\nIt is small.\n"}) == ("marked", [])
