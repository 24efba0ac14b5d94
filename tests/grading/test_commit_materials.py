import base64
import io
from datetime import datetime, timezone

import pytest
from PIL import Image

from studio.grading.engine import assess_facts
from studio.run.sandbox import UNCONFINED, open_sandbox
from tests.drafts import KEY
from tests.project_logs import GREEN, RED, log
from tests.repositories import Repo, facts_for

NINE = int(datetime(2026, 10, 5, 9, tzinfo=timezone.utc).timestamp())


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "work")
    repo.clock = NINE - 7200
    return repo


def materials(repo, text="Nothing much."):
    repo.write({"PROCESS.md": f"# Process\n\n{text}\n"})
    cites = {"id": "cited", "title": "Cited", "points": 1, "check": "cites", "with": {"to": "commit"}}
    facts = facts_for(repo.path, writeup={"file": "PROCESS.md", "sections": {"all": "Process"}}, criteria=[cites])
    with open_sandbox(UNCONFINED) as facts.sandbox:
        assessment = assess_facts(facts)
    assert assessment["flags"] == []
    return assessment["materials"]


def picture(form, size=(4, 3), **options):
    saved = io.BytesIO()
    Image.new("RGB", size, "red").save(saved, form, **options)
    return saved.getvalue()


def test_a_cited_commit_comes_with_its_message_and_diff(repo):
    repo.commit({"a.js": "one\n"})
    cited = repo.commit({"a.js": f"two\n{KEY}\n", "b.png": picture("PNG")}, "Count on\n\nOne was too few.")
    other, shown = materials(repo, f"It counts since {cited[:7]}.")["commits"]
    assert (shown["hash"], shown["message"]) == (cited, "Count on\n\nOne was too few.")
    assert shown["files"] == ["a.js", "b.png"]
    assert "-one\n+two\n+[REDACTED" in shown["diff"]
    assert other["diff"] == ""


def test_a_cited_merge_shows_what_it_brought_in(repo):
    repo.commit("a.js")
    repo.git("checkout", "-qb", "side")
    repo.commit({"b.js": "from the side\n"})
    repo.git("checkout", "-q", "main")
    merge = repo.merge("side")
    assert "+from the side" in materials(repo, f"Merged in {merge[:7]}.")["commits"][-1]["diff"]


def test_commits_are_tied_to_the_log_in_one_timeline(repo):
    by_hand = repo.commit("notes.md", "Plan")
    repo.clock = NINE - 55
    loud, quiet = repo.commit({"src/a.py": "A = 1\n"}, "First"), repo.commit({"src/a.py": "A = 2\n"}, 'Say "two"')
    repo.clock += 7200
    later = repo.commit("notes.md", "First")
    steps = [
        RED,
        ("git commit -aF notes.md", f"[main {loud[:7]}] First\n 1 file changed"),
        "Now two.",
        GREEN,
        ('git commit -qam "Say \\"two\\""', ""),
    ]
    repo.write({"session.jsonl": log(*steps)})
    found = materials(repo)
    assert [(row["kind"], row["outcome"] or row["commit"], row["line"]) for row in found["timeline"]] == [
        ("commit", by_hand, 0),
        ("prompt", "", 1),
        ("tests", "fail", 3),
        ("commit", loud, 4),
        ("prompt", "", 6),
        ("tests", "pass", 8),
        ("commit", quiet, 9),
        ("commit", later, 0),
    ]
    assert [each["log"] and each["log"]["line"] for each in found["commits"]] == [None, 4, 9, None]


def test_one_command_makes_one_commit(repo):
    repo.clock = NINE - 58
    made, _ = repo.commit("a", "Fix"), repo.commit("b", "Fix")
    repo.commit("c", "it")
    repo.write({"session.jsonl": log(("git commit -qam Fix", ""))})
    assert [each["hash"] for each in materials(repo)["commits"] if each["log"]] == [made]


def test_the_share_of_the_code_that_the_logs_show(repo):
    code = {"src/a.py": "A = 1\n\nB = 2\nC = 3\n", "src/b.py": "A = 1\n", "dist/a.js": "built", "data.json": "[1]"}
    repo.commit(code)
    assert "logged_share" not in materials(repo)
    repo.write(
        {"session.jsonl": log(("cat > src/a.py <<'END'\nA = 1\nB = 2\nEND", ""), ("echo 'C = 3' >> src/a.py", ""))}
    )
    share = materials(repo)["logged_share"]
    assert share["share"] == 0.75
    assert "3 of the 4 new lines" in share["sentence"]


def test_pictures_are_drawn_anew_and_only_from_what_was_handed_in(repo):
    files = {
        "docs/a shot.png": picture("PNG") + b"<script>",
        "wide.jpg": picture("JPEG", (2400, 100), comment="where I live"),
        "drawing.svg": "<svg xmlns='http://www.w3.org/2000/svg'><script/></svg>",
        "cut.png": picture("PNG")[:40],
    }
    repo.commit(files)
    text = "![](docs/a%20shot.png) <img src='/wide.jpg'> ![](drawing.svg) ![](cut.png) ![](../up.png) ![](gone.png)"
    (repo.path.parent / "up.png").write_bytes(picture("PNG"))
    drawn = {source: base64.b64decode(each["data"]) for source, each in materials(repo, text)["pictures"].items()}
    assert {source: Image.open(io.BytesIO(data)).size for source, data in drawn.items()} == {
        "docs/a%20shot.png": (4, 3),
        "/wide.jpg": (1200, 50),
    }
    assert not any(b"script" in data or b"where I live" in data for data in drawn.values())
