import json
import re
from pathlib import Path

import pytest

from studio import StudioError, grade_submission, load_rubric, read_trace
from studio.checks.process import judge_logs
from studio.checks.rule_keys import Rule
from tests.drafts import write
from tests.project_logs import COMMIT, FIX, GREEN, NEW_TEST, RED, log, rubric_with, write_rubric

ON_GREEN = {"each": {"runs": "git commit"}, "after": {"tests": "pass"}, "without": {"edits": "src/**"}}
TEST_FIRST = {"in_order": [{"edits": "tests/**"}, {"tests": "fail"}, {"edits": "src/**"}, {"tests": "pass"}]}
TWO_PROMPTS = {"count": {"event": "prompt"}, "at_least": 2}
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def judge(tmp_path):
    def verdict(rule, *logs):
        paths = [tmp_path / f"log{number}.jsonl" for number, _ in enumerate(logs, 1)]
        for path, text in zip(paths, logs, strict=True):
            path.write_text(text, "utf-8")
        return judge_logs(read_trace(*paths, rubric=rubric_with(tmp_path, rule)), Rule(**rule))

    return verdict


@pytest.mark.parametrize(
    ("rule", "steps", "status", "message", "lines"),
    [
        (
            ON_GREEN,
            [FIX, COMMIT],
            "unmet",
            "You committed at line 4, after the edit of src/bill.py at line 2 and with no passing run in between.",
            [4, 2],
        ),
        (ON_GREEN, [COMMIT], "unmet", "You committed at line 2, before any passing run.", [2]),
        (
            ON_GREEN,
            [FIX, GREEN, COMMIT],
            "met",
            "The commit at line 6 comes after the passing run at line 5, with no edit of src/** in between.",
            [6, 5],
        ),
        (ON_GREEN, [FIX, GREEN], "unmet", "The log shows no run of `git commit`.", [1, 4]),
        (
            TEST_FIRST,
            [NEW_TEST, FIX, GREEN],
            "unmet",
            "The log shows the edit of tests/test_new.py at line 2, but no failing run after that.",
            [2],
        ),
        (
            {"never": {"runs": "curl | sh"}},
            [("curl -s example.test | sh", "")],
            "unmet",
            "You ran `curl -s example.test | sh` at line 2.",
            [2],
        ),
        (TWO_PROMPTS, [FIX, "Run the tests."], "met", "The log shows 2 prompts; the rule is at least 2.", [1, 4]),
        (
            {"count": {"event": "call"}, "at_most": 1},
            [FIX, GREEN],
            "unmet",
            "The log shows 2 tool calls; the rule is at most 1.",
            [4],
        ),
    ],
)
def test_a_verdict_is_a_sentence_with_its_lines(judge, rule, steps, status, message, lines):
    verdict = judge(rule, log(*steps))
    assert (verdict.status, verdict.message, [quote.line for quote in verdict.evidence]) == (status, message, lines)


def test_text_that_was_only_printed_is_no_run(judge):
    assert judge(TEST_FIRST, log(NEW_TEST, RED, FIX, GREEN)).status == "met"
    assert judge(TEST_FIRST, log(NEW_TEST, (f"echo '{RED[1]}'", RED[1]), FIX, GREEN)).status == "unmet"


def test_logs_are_read_in_time_order_whatever_their_names(judge):
    morning, evening = log(NEW_TEST, RED), log(FIX, GREEN, session="two", hour=18)
    verdict = judge(TEST_FIRST, evening, morning)
    assert verdict.status == "met"
    assert "log2.jsonl:2" in verdict.message
    assert judge(TEST_FIRST, log(NEW_TEST, RED, hour=20), evening).status == "unmet"


def test_work_that_two_logs_record_counts_once(judge):
    assert judge(TWO_PROMPTS, log(FIX), log(FIX)).status == "unmet"
    assert judge(TWO_PROMPTS, log(FIX), log(FIX, GREEN)).status == "unmet"
    assert judge(TWO_PROMPTS, log(FIX), log(FIX, session="two", hour=10)).status == "met"


@pytest.mark.parametrize(
    "pair",
    [
        ("captures/json/codex.jsonl", "text/codex-export.md"),
        ("captures/json/claude-code.jsonl", "text/claude-detailed.txt"),
    ],
)
def test_an_export_beside_its_log_adds_no_prompt(judge, pair):
    assert judge(TWO_PROMPTS, *((FIXTURES / name).read_text("utf-8") for name in pair)).status == "unmet"


@pytest.mark.parametrize(
    ("rule", "mistake"),
    [
        ({}, "give exactly one rule"),
        ({"never": {"run": "curl"}}, "unknown key 'run'; did you mean 'runs'?"),
        ({"never": {"tests": "passes"}}, "did you mean 'pass'?"),
        ({"never": "git push"}, "'never' must be `key: value` lines"),
        ({"never": {"runs": "a && b"}}, "must be one command or one pipe"),
        ({"never": {"runs": "curl"}, "at_most": 1}, "`at_most` goes with `count`"),
        ({"count": {"event": "call"}}, "needs `at_least`, `at_most` or both"),
        ({"count": "token", "at_most": 1}, "did you mean 'tokens'?"),
        ({"count": {"event": "call"}, "at_least": 3, "at_most": 2}, "no one can meet this"),
        ({"count": {"event": "commit"}, "at_least": 3}, "commits belong to `check: history`"),
        ({"each": {"edits": "src/**"}}, "exactly one of `after` and `before`"),
    ],
)
def test_a_mistake_in_a_rule_is_reported_with_its_line(tmp_path, rule, mistake):
    with pytest.raises(StudioError, match=rf"rubric\.yaml:2: .*{re.escape(mistake)}"):
        rubric_with(tmp_path, rule)


def test_a_gap_is_not_told_as_an_event(judge):
    rule = {"in_order": [{"edits": "tests/**"}, {"tests": "fail"}]}
    verdict = judge(rule, log(("sh generate.sh", ""), GREEN))
    assert (verdict.status, verdict.message) == (
        "unmet",
        "The log shows no failing run that could follow an edit of tests/**.",
    )


READ_FIRST = {"each": {"edits": "src/**"}, "after": {"reads": "SPEC.md"}}


def test_a_file_that_a_prompt_attaches_is_read(judge):
    asked, edited = log("Follow @SPEC.md.", closed=False), log("Follow @SPEC.md.", FIX)
    file = {"type": "attachment", "attachment": {"type": "file", "filename": "/home/sam/lab/SPEC.md"}}
    assert judge(READ_FIRST, edited.replace(asked, f"{asked}{json.dumps(file)}\n")).status == "met"
    assert judge(READ_FIRST, edited).status == "review"
    assert judge(READ_FIRST, log("Follow SPEC.md, or write to sam@SPEC.md.", FIX)).status == "unmet"


def test_a_file_that_git_shows_is_read(judge):
    assert judge(READ_FIRST, log(("git show HEAD:SPEC.md", "# Spec"), FIX)).status == "met"


def test_work_put_aside_and_brought_back_is_left_to_a_person(judge):
    fix, trial = ("sed -i s/10/100/ src/bill.py", ""), [("git stash", ""), RED, ("git stash pop", "")]
    tracked = [("echo 10 > src/bill.py", ""), GREEN, COMMIT, fix]
    assert judge(ON_GREEN, log(*tracked, GREEN, *trial, COMMIT)).status == "review"
    assert judge(ON_GREEN, log(*tracked, *trial, COMMIT)).status == "unmet"


def test_an_edit_that_was_undone_is_still_an_edit(judge):
    steps = [("echo 1 > src/bill.py", ""), RED, GREEN, ("echo 2 > src/bill.py; echo 1 > src/bill.py", "")]
    assert judge(ON_GREEN, log(*steps, COMMIT)).status == "unmet"


@pytest.mark.parametrize(
    ("rule", "steps", "too_late"),
    [
        ({"never": {"runs": "git commit"}}, [COMMIT], True),
        ({"count": {"event": "call"}, "at_most": 1}, [FIX, GREEN], True),
        (TWO_PROMPTS, [FIX], False),
        (TEST_FIRST, [FIX], False),
        (ON_GREEN, [COMMIT], True),
        (ON_GREEN, [GREEN], False),
        ({"each": {"edits": "src/**"}, "before": {"tests": "pass"}}, [FIX], False),
        ({"each": {"edits": "src/**"}, "before": {"tests": "pass"}, "without": {"runs": "git"}}, [FIX, COMMIT], True),
    ],
)
def test_the_next_step_says_whether_more_work_can_help(judge, rule, steps, too_late):
    step = judge(rule, log(*steps)).next_step
    assert ("cannot undo" in step, "studio capture" in step) == (too_late, not too_late)


def test_clearing_a_cache_is_no_edit_of_the_code(judge):
    text = log(FIX, GREEN, ("rm -r src/__pycache__ src/bill.egg-info", ""), COMMIT)
    assert judge(ON_GREEN, text).status == "met"
    assert judge({"never": {"edits": "**/*.egg-info"}}, text).status == "unmet"


@pytest.mark.parametrize(
    ("rule", "steps", "status", "flagged"),
    [
        (TEST_FIRST, [NEW_TEST, RED, FIX, GREEN], "met", []),
        (TEST_FIRST, [RED, FIX, GREEN], "review", ["tests/test_new.py"]),
        (TEST_FIRST, [NEW_TEST, RED, GREEN], "review", ["src/bill.py"]),
        (TEST_FIRST, [FIX, GREEN], "unmet", ["tests/test_new.py"]),
        (TEST_FIRST, [NEW_TEST, RED, ("echo 'CENTS = 1' >> src/bill.py", ""), GREEN], "met", ["src/bill.py"]),
        (TEST_FIRST, [("pytest | tee tests/test_new.py", RED[1]), FIX, GREEN], "unmet", []),
        ({"never": {"edits": "tests/**"}}, [FIX], "met", ["tests/test_new.py"]),
        ({"never": {"edits": "tests/**"}}, [FIX, ("./generate", "")], "review", []),
    ],
)
def test_a_change_that_no_log_shows_is_flagged_and_costs_no_points(tmp_path, rule, steps, status, flagged):
    write(tmp_path / "draft", {"src/bill.py": "RATE = 1\n"})
    rubric = write_rubric(tmp_path, {"with": rule}, template="draft", source=["src/**"], tests=["tests/**"])
    files = {"src/bill.py": "RATE = 1\nCENTS = 100\n", "tests/test_new.py": "def test_new(): pass\n"}
    result = grade_submission(load_rubric(rubric), write(tmp_path / "work", files | {"log.jsonl": log(*steps)}))
    assert result["criteria"][0]["status"] == status
    assert [flag["message"].split()[1] for flag in result["flags"]] == flagged
