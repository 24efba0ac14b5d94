import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.trace.runners import SCRIPT, Start, outcomes_of, runner_of, summaries


@pytest.mark.parametrize(
    ("command", "runner"),
    [
        ("uv run pytest -q", "pytest"),
        ("coverage run -m pytest", "pytest"),
        ("py -3 -m unittest discover", "unittest"),
        ("python manage.py test shop", "unittest"),
        ("node --import tsx --test", "node"),
        ("npx jest --ci", "Jest"),
        ("node node_modules/jest/bin/jest.js", "Jest"),
        ("pnpm vitest run", "Vitest"),
        ("./node_modules/.bin/mocha", "Mocha"),
        ("go test -run Split ./...", "go"),
        ("cargo +nightly t", "cargo"),
        ("./mvnw -q clean verify", "Maven"),
        ("gradlew.bat :app:test", "Gradle"),
        ("bundle exec rspec", "RSpec"),
        ("dotnet test", "dotnet"),
        ("npm t", SCRIPT),
        ("npm run test:unit -- --ci", SCRIPT),
        ("pnpm --filter web test", SCRIPT),
        ("yarn workspace web test", SCRIPT),
        ("bun test", SCRIPT),
        ("make -C lab test", SCRIPT),
        ("pytest --version", None),
        ("pytest --collect-only", None),
        ("pip install pytest", None),
        ("which pytest", None),
        ("npm install jest", None),
        ("npm run build", None),
        ("mvn package -DskipTests", None),
        ("gradle build -x test", None),
        ("cargo test --no-run", None),
        ("test -f setup.py", None),
    ],
)
def test_which_commands_start_a_runner(command, runner):
    assert runner_of(tuple(shlex.split(command))) == runner


def test_a_rubric_names_more():
    assert runner_of(("./scripts/grade.sh", "--quick"), [("grade.sh",)]) == SCRIPT


OUTPUTS = {
    "pytest": (
        "===== 4 passed, 1 skipped, 2 warnings in 0.02s =====",
        "1 failed, 3 passed in 61.02s (0:01:01)",
        "==== no tests ran in 0.01s ====",
    ),
    "unittest": (
        "Ran 3 tests in 0.001s\n\nOK",
        "Ran 3 tests in 0.001s\n\nFAILED (errors=1)",
        "Ran 0 tests in 0.000s\n\nOK",
    ),
    "node": ("ℹ pass 3\nℹ fail 0\nℹ cancelled 0", "# pass 2\n# fail 1", "# pass 0\n# fail 0"),
    "Jest": (
        "Test Suites: 1 passed, 1 total\nTests:       2 passed, 2 total",
        "Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total",
        "No tests found, exiting with code 1",
    ),
    "Vitest": (
        " Test Files  1 passed (1)\n      Tests  3 passed (3)",
        " Test Files  1 failed (1)\n      Tests  no tests",
        "No test files found, exiting with code 1",
    ),
    "Mocha": ("  3 passing (4ms)", "  2 passing (9ms)\n  1 pending\n  1 failing", "  0 passing (1ms)"),
    "go": (
        "?   \tlab/cmd\t[no test files]\nok  \tlab/bill\t0.002s",
        "ok  \tlab/a\t(cached)\nFAIL\tlab/bill\t0.002s",
        "ok  \tlab/bill\t0.002s [no tests to run]",
    ),
    "cargo": (
        "test result: ok. 2 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored",
        "test result: FAILED. 1 passed; 1 failed; 0 ignored",
        "test result: ok. 0 passed; 0 failed; 0 ignored",
    ),
    "Maven": (
        "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0",
        "[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0",
        "[INFO] No tests to run.",
    ),
    "Gradle": (
        "> Task :test\n\nBUILD SUCCESSFUL in 2s",
        "> Task :test FAILED\n3 tests completed, 1 failed",
        "> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s",
    ),
    "RSpec": ("3 examples, 0 failures, 1 pending", "3 examples, 1 failure", "0 examples, 0 failures"),
    "dotnet": (
        "Passed!  - Failed:     0, Passed:     3, Skipped:     0, Total:     3",
        "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0",
        "No test is available in lab.dll.",
    ),
    SCRIPT: (" 3 pass\n 0 fail\n", " 2 pass\n 1 fail\n", " 0 pass\n 0 fail\n"),
}


@pytest.mark.parametrize("runner", OUTPUTS)
def test_the_output_decides_where_the_status_is_masked(runner):
    for started in (runner, SCRIPT):
        got = [outcomes_of([Start(started)], f"building\n{text}\n")[0][0] for text in OUTPUTS[runner]]
        assert got == ["pass", "fail", "none"]


@pytest.mark.parametrize(
    ("start", "output", "outcome"),
    [
        (Start("pytest", 0), "2 skipped in 0.01s", "none"),
        (Start("pytest", 1), "/usr/bin/python3: No module named pytest", "missing"),
        (Start(SCRIPT, 1), 'npm error Missing script: "test"', "missing"),
        (Start("pytest", None, filtered=True), "FAILED tests/test_a.py::test_one - assert 1 == 2", "fail"),
        (Start("pytest", None, filtered=True), "tests/test_a.py::test_one PASSED", None),
        (Start("pytest", 1), "4 passed in 0.1s\nFAIL Required test coverage of 90% not reached", "pass"),
        (Start("go", None, filtered=True), "ok  \tlab/z\t0.1s", None),
        (Start("cargo", 101), "error[E0425]: cannot find function `split`", "broken"),
        (Start("Maven", 0), "", "pass"),
        (Start(SCRIPT, 0), "> lab@1.0.0 test\n> echo fine\n\nfine", "missing"),
    ],
)
def test_runs_without_a_plain_summary(start, output, outcome):
    assert outcomes_of([start], output)[0][0] == outcome


def test_several_runs_in_one_output_each_get_their_own_line_or_none():
    twice = [Start("pytest"), Start("pytest")]
    assert [outcome for outcome, _ in outcomes_of(twice, "1 failed in 0.1s\n1 passed in 0.1s")] == ["fail", "pass"]
    assert [outcome for outcome, _ in outcomes_of(twice, "1 passed in 0.1s")] == [None, None]


@given(st.text(st.sampled_from("abc .:\n"), max_size=80), st.sampled_from(sorted(OUTPUTS)))
def test_other_lines_around_a_summary_change_nothing(noise, runner):
    assert {each.outcome for each in summaries(f"{noise}\n{OUTPUTS[runner][1]}\n{noise}")} >= {"fail"}
    assert not summaries(noise)
