"""Test runners: which commands start one, and what their output says of the tests."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from studio.trace.events import Outcome, Words
from studio.trace.spelling import PlainCommand, forms, is_spelling_of

SCRIPT = "a test script"
"""The runner of `npm test`, `make test` and a suite's own command, which may start any of the others."""

_PROGRAMS = {
    "pytest": "pytest",
    "unittest": "unittest",
    "jest": "Jest",
    "vitest": "Vitest",
    "mocha": "Mocha",
    "rspec": "RSpec",
    "tox": SCRIPT,
    "nox": SCRIPT,
    "ava": SCRIPT,
    "ctest": SCRIPT,
    "phpunit": SCRIPT,
}
_VERBS = {
    ("go", "test"): "go",
    ("cargo", "test"): "cargo",
    ("cargo", "nextest"): "cargo",
    ("dotnet", "test"): "dotnet",
    **{(name, "test"): SCRIPT for name in ("playwright", "rails", "rake", "hatch", "mix", "swift")},
    **{(name, "test"): SCRIPT for name in ("flutter", "dart", "ng", "react-scripts", "pdm")},
    ("rake", "spec"): "RSpec",
}
_TASK_RUNNERS = ("mise", "just", "task", "turbo", "nx", "composer", "deno")
_TEST_SCRIPT = re.compile(r"tests?(?:[:_-].+)?|.+[:_-]tests?")
_TEST_FILE = re.compile(r"(?:.*[/\\])?(?:test_\w+\.(?:py|rb)|\w+_test\.(?:py|rb)|[\w.-]+\.test\.[cm]?[jt]s)")
_JUNIT = re.compile(r"junit-platform-console|JUnitCore$|\.ConsoleLauncher$")
_RUNS_NO_TESTS = frozenset(
    [
        "--help",
        "-h",
        "--version",
        "--collect-only",
        "--fixtures",
        "--markers",
        "--listTests",
        "--showConfig",
        "--init",
        "--list",
        "--list-tests",
        "--no-run",
        "--dry-run",
        "-list",
        "-DskipTests",
        "-Dmaven.test.skip",
    ]
)
_NEVER_STARTED = re.compile(
    r"(?m)No module named '?(?:pytest|coverage|tox)'?$|: (?:command )?not found$|command not found: "
    r"|is not recognized as|[Mm]issing script|no test specified|No rule to make target|Failed to spawn"
    r"|^Python was not found|\.ps1 cannot be loaded"
)
_DOES_NOTHING = re.compile(
    r"(?m)^[>$] (?:echo [^&|;]*|true|exit 0)(?:&& exit 0)?$|^g?make: (?:\S+ is up to date|Nothing to be done for)"
)
_WORKSPACE_FAILED = re.compile(r"ERROR +run failed|ERR_PNPM_RECURSIVE|npm (?:ERR!|error) +(?:in )?workspace")
_WORKSPACE_LEAD = re.compile(r"(?m)^[\w@/.-]{1,60}[ :]test[\w:-]{0,20}: ")
_SEARCHED, _LONGEST_LINE = 200_000, 200


class RunnerSummary(NamedTuple):
    """A line in which a runner reports on its tests."""

    runner: str
    outcome: Outcome
    line: str
    offset: int


class Start(NamedTuple):
    """One start of a runner."""

    runner: str
    exit_code: int | None = None
    """Its own, not that of a pipe or a later command. Any number but 0 where only its failure is known."""
    filtered: bool = False
    """Some of its output was cut or sent elsewhere."""
    missing: bool = False
    """The shell said that there is no such program."""
    vague: bool = False
    """Its name, such as `make clean-test`, leaves open whether it runs tests, so success alone is no pass."""
    alone: bool = False
    """No other program that runs code printed to the same output."""


def _runner(plain: PlainCommand) -> str | None:
    program, operands = plain.program or "", [word or "" for word in plain.operands]
    first = operands[0] if operands else ""
    if program in ("npm", "pnpm", "yarn", "bun"):
        script = operands[2:3] if first == "workspace" else operands[1:2] if first == "run" else operands[:1]
        is_local = program != "npm" and first in _PROGRAMS
        return _PROGRAMS[first] if is_local else SCRIPT if any(map(_TEST_SCRIPT.fullmatch, script)) else None
    if program == "go" and "-c" in plain.options:
        return None
    if program == "make":
        return SCRIPT if any(map(_TEST_SCRIPT.fullmatch, operands)) else None
    if program in _TASK_RUNNERS:
        return (
            SCRIPT
            if _TEST_SCRIPT.fullmatch(next((word for word in operands if word not in ("run", "task")), ""))
            else None
        )
    if program == "mvn":
        return "Maven" if {"test", "verify", "package", "install", "surefire:test"} & set(operands) else None
    if program == "gradle":
        tests = any(re.search(r"(?:^|:)(?:test|check|build)$|Test$", word) for word in operands)
        return "Gradle" if tests and "test" not in plain.values else None
    if program == "java" and any(map(_JUNIT.search, operands)) and "discover" not in operands:
        starts = "-jar" in plain.options or any(word.endswith(("JUnitCore", "ConsoleLauncher")) for word in operands)
        return "JUnit" if starts else None
    if program in ("node", "tsx") and "--test" in plain.options:
        return "node"
    if program == "python" and operands[1:2] == ["test"] and first.endswith("manage.py"):
        return "unittest"
    return None if (program, first) == ("vitest", "list") else _VERBS.get((program, first)) or _PROGRAMS.get(program)


def runner_of(words: Words, extra: Iterable[Words] = ()) -> str | None:
    """The runner that a command starts. `extra` are the further test commands that a rubric names."""
    spelled = forms(words)
    if not spelled or spelled[-1].options & _RUNS_NO_TESTS:
        return None
    known = next(filter(None, map(_runner, reversed(spelled))), None)
    return known or (SCRIPT if any(is_spelling_of(command, words) for command in extra) else None)


def is_vague(words: Words) -> bool:
    plain = forms(words)[-1]
    names = {word for word in plain.operands if word and _TEST_SCRIPT.fullmatch(word)}
    return plain.program in ("tox", "nox") or (bool(names) and names.isdisjoint(("test", "tests")))


def starts_test_file(words: Words) -> bool:
    """As `python test_x.py` does. That is a test run only if its output holds a runner's summary."""
    plain = forms(words)[-1] if words else None
    first = plain.operands[0] if plain and plain.operands else None
    return bool(plain and plain.program in ("python", "node", "ruby", "tsx") and _TEST_FILE.fullmatch(first or ""))


def _counted(passed: int, failed: int) -> Outcome:
    return "fail" if failed else "pass" if passed > 0 else "none"


def _number(text: str, names: str) -> int:
    return sum(map(int, re.findall(rf"(?i)(\d{{1,9}}) (?:{names})\b", text)))


def _labelled(text: str, names: str) -> int:
    return sum(map(int, re.findall(rf"(?i)\b(?:{names})[:= ] *(\d{{1,9}})", text)))


def _numbers_first(text: str) -> Outcome:
    return _counted(_number(text, "pass|passed|passing|xfailed|xpassed"), _number(text, "fail|failed|failing|errors?"))


def _labels_first(text: str) -> Outcome:
    return _counted(_labelled(text, "pass|passed|succeeded"), _labelled(text, "fail|failed|cancelled"))


def _unittest(text: str) -> Outcome:
    return _counted(_number(text, "tests?") - _labelled(text, "skipped"), "FAILED" in text)


def _maven(text: str) -> Outcome:
    return _counted(_labelled(text, "run") - _labelled(text, "skipped"), _labelled(text, "failures|errors"))


def _junit(text: str) -> Outcome:
    return _counted(_number(text, "tests successful"), _number(text, "tests failed"))


def _examples(text: str) -> Outcome:
    ran = _number(text, "examples?|runs") - _number(text, "pending|skips")
    return _counted(ran, _number(text, "failures?|errors?"))


def _always(outcome: Outcome) -> Callable[[str], Outcome]:
    return lambda text: outcome


# A workspace tool puts `pkg test: ` before each line, and `grep -n` a number.
_LEAD = r"(?m)^(?:\d{1,6}[:-]|[\w@/.-]{1,60}[ :]test[\w:-]{0,20}: )?[ \t]{0,24}"
_SUMMARIES: list[tuple[str, str, str, Callable[[str], Outcome]]] = [
    ("pytest", " in ", r"=* ?(?:(?:\d+ [a-z]+(?: [a-z]+)?, ){0,9}\d+ (?:passed|failed|errors?|skipped"
     r"|deselected|warnings?|xfailed|xpassed|rerun|subtests \w+)|no tests ran) in [\d.]+ ?s", _numbers_first),
    ("unittest", "Ran ", r"Ran \d+ tests? in [\d.]+s\s{1,6}(?:OK|FAILED|NO TESTS RAN).*", _unittest),
    ("node", " pass ", r"[#ℹ] pass \d+\s{1,6}[#ℹ] fail \d+(?:\s{1,6}[#ℹ] cancelled \d+)?", _labels_first),
    ("Jest", "Tests:", r"(?:Test Suites: .*\s{1,6})?Tests: +(?:\d+ \w+, ){0,5}\d+ total", _numbers_first),
    ("Jest", "No tests found", r"No tests found[,. ]", _always("none")),
    ("Vitest", "Tests ", r"(?:Test Files +\d.*\s{1,12})?"
     r"Tests +(?:(?:\d+ \w+ \| ){0,4}\d+ \w+ \(\d+\)|no tests)", _numbers_first),
    ("Vitest", "No test files", r"(?:Error: )?No test files found", _always("none")),
    ("Mocha", " passing", r"\d+ passing \(\d+m?s?\)(?:\s{1,12}\d+ (?:pending|failing)){0,2}", _numbers_first),
    ("bun", " pass\n", r"\d+ pass(?:\s{1,6}\d+ (?:skip|todo|filtered out)){0,3}\s{1,6}\d+ fail"
     r"(?:\s{1,6}\d+ errors?)?", _numbers_first),
    ("go", "ok ", r"ok  ?\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run).*", _always("pass")),
    ("go", "FAIL", r"FAIL\t\S+\s+(?:[\d.]+s|\[(?:build|setup) failed\])", _always("fail")),
    ("go", "[no test", r"(?:\?|ok)\s+\S+\s.{0,20}\[no test(?: files|s to run)\]", _always("none")),
    ("cargo", "test result", r"test result: \w+\. \d+ passed; \d+ failed", _numbers_first),
    ("cargo", "Summary", r"Summary \[.{1,20}\] [\d/]+ tests? run: .*", _numbers_first),
    ("Maven", "Tests run", r"(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+", _maven),
    ("Maven", "[INFO] ", r"\[INFO\] (?:No tests to run|Tests are skipped)", _always("none")),
    ("Gradle", " completed, ", r"\d+ tests? completed, \d+ failed", _always("fail")),
    ("Gradle", "> Task", r"> Task \S*:test (?:NO-SOURCE|SKIPPED)", _always("none")),
    ("Gradle", "> Task", r"> Task \S*:test$(?=[\s\S]{0,20000}BUILD SUCCESSFUL)", _always("pass")),
    ("JUnit", " tests successful", r"\[ *\d+ tests successful *\]\s{1,6}\[ *\d+ tests failed *\]", _junit),
    ("JUnit", "OK (", r"OK \(\d+ tests?\)$", _unittest),
    ("JUnit", ",  Failures", r"Tests run: \d+,  Failures: \d+$", _maven),
    ("RSpec", " example", r"\d+ examples?, \d+ failures?.*", _examples),
    ("Minitest", " assertions, ", r"\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips", _examples),
    ("dotnet", "Failed:", r"(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: +\d+", _labels_first),
    ("dotnet", "Test summary", r"Test summary: total: \d+[,;] failed: \d+[,;] succeeded: \d+", _labels_first),
    ("dotnet", "Total tests", r"Total tests: \d+(?:\s{1,12}(?:Passed|Failed|Skipped): \d+){1,3}", _labels_first),
    ("dotnet", "No test ", r"No test (?:is available|matches)", _always("none")),
    ("Playwright", " passed (", r"(?:\d+ failed\n(?:.*\n){1,200}? *)?\d+ passed \([\d.]+m?s?\)$", _numbers_first),
    ("Deno", " passed | ", r"(?:ok|FAILED) \| \d+ passed.{0,30} \| \d+ failed", _numbers_first),
]  # fmt: skip
_IN_PARTS = {"go", "cargo", "Maven", "Gradle", "dotnet", "Mocha"}
"""These report on each package, class or outcome apart, so one good line does not speak for the run."""
_ONE_FAILURE = (
    r"(?:FAILED \S+::\S+|\S+::\S+ FAILED|(?:FAIL|ERROR): test\w* \(|FAILED \((?:failures|errors)="
    r"|not ok \d+ (?!.*# TODO)"
    r"|FAIL$|error: test failed, to rerun"
    r"|--- FAIL: |test \S+ \.\.\. FAILED|FAIL +\S+\.(?:test|spec)\.\w+|[#ℹ] fail [1-9]|[1-9]\d* failing$|\(fail\) "
    r"|\S+ > .{1,200} FAILED$|=+ FAILURES =+$|(?:\S+\.py )?[.sxE]{0,200}F[.sxFE]{0,200} +\[ *\d+%\]).*"
)
# Under `-qq`, pytest prints no summary. It would name its failures after this line.
_ENDS_IN_DOTS = re.compile(r"(?m)^[.sxX]*\.[.sxX]* +\[100%\]\s*\Z")
_BUILD_ENDS = re.compile(r"(?m)^(?:\[INFO\] )?BUILD (SUCCESS|FAIL)")
_EXIT_CODES: dict[tuple[str, int], Outcome] = {("pytest", 4): "none", ("pytest", 5): "none", ("unittest", 5): "none"}


def _ends(output: str) -> str:
    return output if len(output) <= 2 * _SEARCHED else f"{output[:_SEARCHED]}\n{output[-_SEARCHED:]}"


def summaries(output: str) -> list[RunnerSummary]:
    """In the order printed. `output` has no colour codes."""
    text = _WORKSPACE_LEAD.sub("", _ends(output).replace("\r", "")) + "\n"
    found = [
        RunnerSummary(runner, outcome(line[1]), " ".join(line[1].strip("= ").split())[:200], line.start())
        for runner, clue, pattern, outcome in _SUMMARIES
        if clue in text
        for line in re.finditer(f"{_LEAD}({pattern})", text)
    ]
    return sorted(found, key=lambda summary: summary.offset)


def reads_as_report(text: str) -> bool:
    return bool(summaries(text) or _BUILD_ENDS.search(text) or re.search(f"{_LEAD}{_ONE_FAILURE}", _ends(text)))


def _with_printed_status(start: Start, output: str) -> Start:
    """A build tool prints how it ended, which stands in for the exit status that a pipe hid."""
    if start.exit_code is not None or not start.alone or start.runner not in ("Gradle", "Maven"):
        return start
    return start._replace(exit_code=0) if _BUILD_ENDS.findall(output) == ["SUCCESS"] else start


def _outcome(start: Start, said: Sequence[RunnerSummary], output: str) -> tuple[Outcome | None, str]:
    """`output` is this run's alone, or empty."""
    by_outcome = {summary.outcome: summary for summary in said}
    if "fail" in by_outcome:
        return "fail", by_outcome["fail"].line
    shown = by_outcome.get("pass") or by_outcome.get("none")
    if shown and (start.exit_code == 0 or (shown.runner not in _IN_PARTS and start.runner != SCRIPT)):
        return shown.outcome, shown.line
    if start.exit_code != 0 and (failure := re.search(f"{_LEAD}({_ONE_FAILURE})", output)):
        return "fail", failure[1][:200]
    partly_shown = shown and ((start.filtered and shown.runner in _IN_PARTS) or _WORKSPACE_FAILED.search(output))
    if shown and start.exit_code is None and not partly_shown:
        return shown.outcome, shown.line
    if shown:
        return ("none" if shown.outcome == "none" and not start.filtered else None), shown.line
    if (start.exit_code != 0 and (absent := _NEVER_STARTED.search(output))) or (absent := _DOES_NOTHING.search(output)):
        return "missing", absent[0]
    if start.exit_code is None or (start.exit_code == 0 and start.vague):
        dots = None if start.filtered else _ENDS_IN_DOTS.search(output[-_LONGEST_LINE:])
        return ("pass", " ".join(dots[0].split())) if dots else (None, "")
    return _EXIT_CODES.get((start.runner, start.exit_code), "broken" if start.exit_code else "pass"), ""


def outcomes_of(starts: Sequence[Start], output: str) -> list[tuple[Outcome | None, str]]:
    """How each run that printed to this output ended, with the line that shows it, if one does."""
    said, output = summaries(output), _ends(output)
    started = [start for start in starts if not start.missing]
    # With a summary to spare, the line may have installed the runner and tried again.
    if len(said) <= len(started) < len(starts):
        others = iter(outcomes_of(started, output))
        return [("missing", "") if start.missing else next(others) for start in starts]
    if len(starts) == 1:
        return [_outcome(_with_printed_status(starts[0], output), said, output)]
    shares: list[Sequence[RunnerSummary]] = []
    for index, start in enumerate(starts):
        is_script = SCRIPT in {each.runner for each in starts}
        rivals = [at for at, each in enumerate(starts) if is_script or each.runner == start.runner]
        lines = [summary for summary in said if is_script or summary.runner == start.runner]
        if len(rivals) == 1:
            shares.append(lines)
        else:
            paired = len(lines) == len(rivals) and not any(summary.runner in _IN_PARTS for summary in lines)
            shares.append([lines[rivals.index(index)]] if paired else [])
    return [_outcome(start, share, "") for start, share in zip(starts, shares, strict=True)]
