import json
from datetime import datetime, timedelta

import pytest

from studio.writeup.seal import SEAL_FILE, Seal, digest_of, make_seal, write_seals
from tests.checks.writeup.submissions import PREDICTION, STARTED, TASK, complete, native, verdicts

CHANGED = PREDICTION.replace("Bash", "Read")
START = datetime.fromisoformat(STARTED.replace("Z", "+00:00"))


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "prediction.md").write_text(PREDICTION, "utf-8")
    return tmp_path


def stored(draft):
    return [seal["sha256"] for seal in json.loads((draft / SEAL_FILE).read_text("utf-8"))["seals"]]


def seal(text=PREDICTION, minutes=-5):
    return Seal(digest_of(text.splitlines()), START + timedelta(minutes=minutes))


def judged(*seals, text=PREDICTION, capture="native", **files):
    return verdicts(complete() | {"prediction.md": text, "renamed-1.txt": write_seals(seals)} | files, capture)[
        "prediction"
    ]


def test_it_seals_and_prints_the_prompt(studio, draft):
    status, out, _ = studio("predict", draft)
    assert (status, out.splitlines()[-1], stored(draft)) == (0, TASK.prompt, [seal().digest])


@pytest.mark.parametrize("flag", ["--seal-in-prompt", "--digest"])
def test_the_seal_can_go_in_the_prompt(studio, draft, flag):
    prompt = studio("predict", draft, flag)[1].splitlines()[-1]
    assert prompt.startswith(TASK.prompt) and seal().short in prompt


@pytest.mark.parametrize("text", [TASK.template["prediction.md"].decode(), "", "First tool: Bash\n"])
def test_an_unanswered_form_is_refused(studio, draft, text):
    (draft / "prediction.md").write_text(text, "utf-8")
    status, _, error = studio("predict", draft)
    assert status == 2 and "What ends the loop" in error and not (draft / SEAL_FILE).exists()


def test_unknown_wording_is_sealed_with_a_warning(studio, draft):
    (draft / "prediction.md").write_text("Shell. A red line about padding. A small change. Goodbye.", "utf-8")
    status, _, error = studio("predict", draft)
    assert status == 0 and "A person will read" in error


def test_sealing_again_keeps_every_seal(studio, draft):
    studio("predict", draft)
    assert "Already sealed" in studio("predict", draft)[1]
    (draft / "prediction.md").write_text(CHANGED, "utf-8")
    status, _, error = studio("predict", draft)
    assert status == 2 and "--reseal" in error and PREDICTION.strip() in error
    assert studio("predict", draft, "--reseal")[0] == 0
    assert stored(draft) == [seal().digest, seal(CHANGED).digest]


@pytest.mark.parametrize(
    ("text", "reason"), [(write_seals([seal()]).replace(": 1,", ": 2,"), "newer"), ("{", "damaged")]
)
def test_a_seal_that_cannot_be_read_is_left_alone(studio, draft, text, reason):
    (draft / SEAL_FILE).write_text(text, "utf-8")
    status, _, error = studio("predict", draft, "--reseal")
    assert status == 2 and reason in error and (draft / SEAL_FILE).read_text("utf-8") == text


def test_line_ends_and_encoding_are_no_change():
    assert judged(seal(), text=PREDICTION.replace("\n", "\r\n").encode("utf-16")).status == "met"


def test_a_change_after_sealing_shows_the_sealed_text():
    verdict = judged(make_seal(PREDICTION.splitlines(), START), text=CHANGED)
    assert verdict.status == "review" and PREDICTION.strip() in verdict.next_step


def test_the_sealed_text_may_be_put_back_with_other_line_breaks():
    sealed = make_seal(PREDICTION.splitlines(), START)
    assert judged(sealed, text=PREDICTION.replace("after a", "after\n     a")).status == "met"


def test_a_change_after_a_seal_that_holds_no_text():
    assert judged(seal(), text=CHANGED).status == "review"


@pytest.mark.parametrize(("minutes", "status"), [(-5, "met"), (0.5, "met"), (5, "review")])
def test_the_seal_against_the_captures_clock(minutes, status):
    assert judged(seal(minutes=minutes)).status == status
    assert judged(seal(minutes=-9), seal(CHANGED, minutes), text=CHANGED).status == status


def test_a_digest_in_the_prompt_beats_the_clock():
    late = seal(minutes=300)
    verdict = judged(late, **{"session.jsonl": native(f"{TASK.prompt} {late.short}")})
    assert verdict.status == "met" and "came first" in verdict.message


def test_a_capture_without_times():
    assert judged(seal(minutes=300), capture="copied").status == "met"
    assert judged(seal(), seal(CHANGED, 1), text=CHANGED, capture="copied").status == "review"


@pytest.mark.parametrize("name", ["prediction.md.txt", "Prediction.txt"])
def test_answers_saved_beside_the_blank_form_are_what_is_sealed(studio, draft, name):
    (draft / "prediction.md").rename(draft / name)
    (draft / "prediction.md").write_bytes(TASK.template["prediction.md"])
    assert (name in studio("predict", draft)[1], stored(draft)) == (True, [seal().digest])
