import json
import re

import pytest

from tests.project_logs import FIX, log
from tests.trace.readers.text.helpers import FAILURE, FIXTURES, fixture
from tests.viewer.helpers import KEY

OPENCODE = FIXTURES / "opencode.md"


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_overview(studio):
    status, out, _ = studio("show", OPENCODE)
    assert status == 0
    for row in (
        "Requests: 5",
        "Tool calls: 4",
        "Tool list: not visible",
        "[baseline failure]",
        "[repair]",
        "[passing rerun]",
    ):
        assert row in out
    assert out.rstrip().endswith("Stop: the model answered without a tool call.")


def test_a_form_that_hides_work_says_what_to_do(studio):
    out = studio("show", FIXTURES / "claude-export.txt")[1]
    assert "1 collapsed shell command" in out and "Ctrl+O" in out and "[passing rerun]" not in out


def test_the_table_is_alone_on_standard_output(studio):
    _, out, err = studio("show", FIXTURES / "claude-export.txt", "--table")
    assert out.startswith("| Location |") and all(row.startswith("|") for row in out.splitlines())
    assert "Ctrl+O" in err
    assert f"`{FAILURE}`" in studio("show", OPENCODE, "--table")[1]


def test_json(studio):
    shown = json.loads(studio("show", FIXTURES / "copilot.md", "--json", "--html", "page.html")[1])
    assert (shown["requests"], shown["tool_calls"], shown["agent_version"]) == (None, 4, None)
    assert shown["events"][1]["actions"][0] | {"type": "command", "exit_code": 1} == shown["events"][1]["actions"][0]


def test_the_page_has_every_line_and_no_dead_link(studio, tmp_path):
    assert studio("show", OPENCODE, "--html", "page.html")[0] == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    ids = set(re.findall(r' id="([^"]+)"', page))
    assert {f"L{number}" for number in range(1, fixture("opencode.md").count("\n") + 1)} <= ids
    assert set(re.findall(r'href="([^"]+)"', page)) <= {f"#{name}" for name in ids}
    assert '<span class="added">+raw.strip().lower()</span>' in page and "passing rerun" in page


@pytest.mark.parametrize("view", [[], ["--request", 1], ["--table"], ["--json"], ["--html", "page.html"]])
def test_keys_markup_and_escapes_never_get_through(studio, tmp_path, view):
    # At one offset or another, a view that cut the text first would show half of the key.
    hostile = "\n".join(f"{'x' * offset} {KEY} <script>alert(1)</script> \x1b[2J\x07" for offset in (95, 50, 145, 185))
    (tmp_path / "log.md").write_text(
        fixture("opencode.md").replace("Work only", hostile).replace(FAILURE, hostile), "utf-8"
    )
    status, out, err = studio("show", "log.md", *view)
    page = (tmp_path / "page.html").read_text("utf-8") if "--html" in view else ""
    assert status == 0 and "<script" not in page
    assert not re.search(f"{KEY[:10]}|\x1b|\x07", out + err + page)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([OPENCODE, "--request", 9], "has 5 requests"),
        ([OPENCODE, "--request", 0], "has 5 requests"),
        ([FIXTURES / "copilot.md", "--request", 1], "does not mark requests"),
        ([OPENCODE, "--table", "--json"], "choose one"),
        ([OPENCODE, "--html", "absent/page.html"], "page.html"),
        (["absent.txt"], "absent.txt"),
        ([__file__], "These forms are read"),
    ],
)
def test_bad_usage_names_its_cause(studio, arguments, cause):
    status, _, err = studio("show", *arguments)
    assert status == 2 and cause in err


def test_the_capture_is_never_overwritten(studio, tmp_path):
    (tmp_path / "log.md").write_bytes(OPENCODE.read_bytes())
    assert studio("show", "log.md", "--html", "./log.md")[0] == 2
    assert (tmp_path / "log.md").read_bytes() == OPENCODE.read_bytes()


@pytest.mark.parametrize("command", ["show", "anatomy"])
def test_a_page_replaces_only_an_earlier_page(studio, tmp_path, command):
    (tmp_path / "log.jsonl").write_text(log(FIX))
    for name in ("A1.md", "A1.html"):
        (tmp_path / name).write_text("<p>My work</p>")
        assert studio(command, tmp_path / "log.jsonl", "--html", tmp_path / name)[0] == 2
        assert (tmp_path / name).read_text() == "<p>My work</p>"
    assert studio(command, tmp_path / "log.jsonl", "--html", tmp_path)[0] == 2
    assert [studio(command, tmp_path / "log.jsonl", "--html", tmp_path / "page.html")[0] for _ in "12"] == [0, 0]


def test_without_a_file_it_shows_the_drafts_newest_log(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Name a log" in studio("show")[2]
    studio("init")
    assert "`studio capture`" in studio("show")[2]
    for name, hour in (("a.jsonl", 9), ("b.jsonl", 10)):
        (tmp_path / "week01-studio/evidence" / name).write_text(log(FIX, session=name, hour=hour))
    for arguments in ([], ["week01-studio/evidence"]):
        status, shown, note = studio("show", *arguments)
        assert (status, shown.splitlines()[0]) == (0, "b.jsonl")
        assert "a.jsonl" in note
