"""What a release stored opens whole, and a program written against it still runs. Each zip here is one release."""

import importlib
import json
import shutil
from pathlib import Path

import pytest

from tests.drafts import rows, statuses, write
from tests.released.snapshot import describe, exports

RENAMED = {"screens": "outputs"}  # Both names are taken, which a signature cannot show.


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def release(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "release")
    return tmp_path / "release"


def grades(out):
    return {
        name: (
            row["score"],
            row["state"],
            [(each["score"], each["state"], each["comment"]) for each in row["criteria"]],
        )
        for name, row in rows(out).items()
    }


def fields(data):
    """Every key in some JSON, as the chain of keys that leads to it."""
    chains, waiting = set(), [((), data)]
    while waiting:
        chain, part = waiting.pop()
        chains.add(chain)
        if isinstance(part, dict):
            waiting += [((*chain, key), part[key]) for key in part]
        elif isinstance(part, list):
            waiting += [(chain, item) for item in part]
    return chains


def test_every_exported_name_keeps_its_arguments_and_members(release):
    for place, before in json.loads((release / "exports.json").read_text()).items():
        module, name = place.split(":")
        now = describe(getattr(importlib.import_module(module), name))
        arguments = [RENAMED.get(each, each) for each in before.get("arguments", [])]
        assert now.get("arguments", [])[: len(arguments)] == arguments, place
        assert set(now.get("required", ())) <= set(before.get("required", ())), place
        assert set(now.get("members", ())) >= set(before.get("members", ())), place


def test_inner_packages_export_nothing_new(release):
    new = exports().keys() - json.loads((release / "exports.json").read_text()).keys()
    assert [place for place in new if not place.startswith("studio.forwards")] == []


def test_a_program_written_against_the_first_release(release):
    from studio.documents import read_document
    from studio.evidence.facts import Facts
    from studio.evidence.story import best_story, tell
    from studio.evidence.timeline import Timeline, replay
    from studio.intake import read_submission
    from studio.readers import claude_code, open_capture
    from studio.readers.source import Source
    from studio.sandbox import UNCONFINED, open_sandbox

    from studio.model.submission import Part
    from studio.rubric import load_rubric

    rubric, draft = load_rubric("a1"), release / "class/plain"
    session, submission = open_capture(draft / "evidence/session.jsonl"), read_submission([Part("", draft)])
    story = tell(session, rubric.task)
    assert (story.baseline.status, story.rerun.status, len(story.repairs)) == ("met", "met", 1)
    assert len(replay(session).executions) == len(story.runs) == 2
    assert Timeline(root="/", starters={}, screens=["shown"]).screens == ["shown"]
    assert read_document("A1.md", submission.files["A1.md"]).parts
    assert not claude_code.recognises(Source("A1.md", submission.files["A1.md"]))
    with open_sandbox(UNCONFINED) as sandbox:
        assert best_story(Facts(rubric, submission, sandbox)).session.file == "evidence/session.jsonl"


def test_every_command_keeps_its_options(studio, release):
    for command, options in json.loads((release / "options.json").read_text()).items():
        shown = studio(*command.split(), "--help")[1]
        assert [option for option in options if option not in shown] == [], command


def test_grades_open_as_they_were_and_no_mark_goes_stale(studio, release):
    out = release / "out"
    before, stored_fields = grades(out), fields(list(rows(out).values()))
    assert {state for _, state, _ in before.values()} == {"final"}
    assert studio("export", out, "--to", "csv", "--output", release / "before.csv")[0] == 0
    assert grades(out) == before
    assert studio("grade", release / "class", "--out", out)[0] == 0
    assert grades(out) == before
    assert stored_fields - fields(list(rows(out).values())) == set()


@pytest.mark.parametrize(
    ("student", "files"),
    [
        ("plain", {"A1.md": "# A1\n\n## Decision\n\nStop.\n"}),
        ("plain", {"addendum.md": "One more thing about the loop.\n"}),
        ("unread-archive", {"evidence/logs.7z": b"7z\xbc\xaf\x27\x1c" + bytes(range(26))}),
    ],
    ids=["changed", "added", "unread"],
)
def test_an_old_mark_goes_stale_when_the_work_changes_afterwards(studio, release, student, files):
    studio("grade", release / "class", "--out", release / "out")
    write(release / "class" / student, files)
    for _ in range(2):
        studio("grade", release / "class", "--out", release / "out")
        stale = {name for name, row in rows(release / "out").items() if row["criteria"][-1]["state"] == "stale"}
        assert stale == {student}


def test_a_seal_still_binds(studio, release):
    def verdict():
        return statuses(json.loads(studio("verify", release / "sealed", "--json")[1]))["prediction"]

    assert verdict() == "met"
    with (release / "sealed/prediction.md").open("a") as prediction:
        prediction.write("\nIt will call strip().\n")
    assert verdict() == "review"


@pytest.mark.parametrize("rubric", ["rubrics/a1.yaml", "rubrics/agent-loop.yaml", "lab2/rubric.yaml"])
def test_its_rubrics_still_prove_themselves(studio, release, rubric):
    status, out, error = studio("rubric", "check", release / rubric)
    assert status == 0, out + error
