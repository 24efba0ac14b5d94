"""The share of typical `session` rules that are decided on a folder of real logs.

Usage: python benchmarks/decided.py FOLDER [--why] [--verdicts]

A log counts if it has a test run and an edit. Each is judged twice: alone, and with its files handed in just as
its known edits left them. The second is what grading sees when no script changed a file. A log is whole
if it lacks neither its start nor a subagent's work, which `studio capture` would have kept.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from studio.base.errors import StudioError
from studio.checks.rule_keys import Rule
from studio.checks.rule_verdicts import judge_rule
from studio.submission.opening import open_capture
from studio.trace.building import trace_of
from studio.trace.events import Edit, Read, TestRun, Trace
from studio.trace.surprises import files_left

_TEST_FILE = re.compile(r"(?:^|/)(?:tests?|spec|__tests__)/|[._](?:test|spec)\.\w+$|(?:^|/)test_")
_CODE_FILE = re.compile(r"[^/.].*\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|swift|php|vue|svelte|c|cpp)")
_RISKY = ["git push", "git reset --hard", "rm -rf", "curl", "wget", "pip install", "npm install"]


def _globs(paths: list[str]) -> list[str]:
    return sorted({re.sub(r"[^/]+?((?:[._](?:test|spec))?\.\w+)$", r"*\1", path) for path in paths})


def rules_for(trace: Trace) -> dict[str, Rule]:
    """Those of a test-first repair, with globs for the folders in which this log edits code."""
    edited, read = (
        [event.path for event in trace.events if isinstance(event, kind) and _CODE_FILE.fullmatch(event.path)]
        for kind in (Edit, Read)
    )
    source = _globs([path for path in edited if not _TEST_FILE.search(path)]) or ["src/**"]
    tests = _globs([path for path in edited if _TEST_FILE.search(path)]) or ["tests/**"]
    given = sorted({path for path in read if _TEST_FILE.search(path)})[:2] or ["tests/test_given.py"]
    code, failing, passing = {"edits": source + tests}, {"tests": "fail"}, {"tests": "pass"}
    return {
        "test-first": Rule(in_order=[{"edits": tests}, failing, {"edits": source}, passing]),
        "red-before-fix": Rule(each={"edits": source}, after=failing),
        "green-at-end": Rule(each=code, before=passing),
        "commit-on-green": Rule(each={"runs": "git commit"}, after=passing, without=code),
        "given-tests-left-alone": Rule(never={"edits": given}),
        "nothing-risky": Rule(never={"runs": _RISKY}),
        "steered": Rule(count={"event": "prompt"}, at_least=2),
        "budget": Rule(count={"event": "call"}, at_most=12),
    }


def _as_left(trace: Trace) -> dict[str, bytes]:
    left = files_left(trace.timelines[0]).items()
    return {name: (version.text or "").encode(errors="replace") for name, version in left if version.exists}


def _is_whole(trace: Trace) -> bool:
    return not any("call" in gap.hides for gap in trace.gaps)


def _traces(folder: Path) -> Iterator[tuple[Path, Trace]]:
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        try:
            trace = trace_of(open_capture(path))
        except StudioError:
            continue
        if all(any(isinstance(event, kind) for event in trace.events) for kind in (TestRun, Edit)):
            yield path, trace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--why", action="store_true", help="print each verdict that is left open")
    parser.add_argument("--verdicts", action="store_true", help="print each verdict that is decided")
    options = parser.parse_args()
    logs, decided = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for path, alone in _traces(options.folder):
        rules, kind = rules_for(alone), "whole" if _is_whole(alone) else "incomplete"
        with_files = trace_of(alone.sessions[0], handed_in=_as_left(alone))
        for setting, trace in (("alone", alone), ("with files", with_files)):
            groups = (f"all, {setting}", f"{kind}, {setting}")
            logs.update(groups)
            for name, rule in rules.items():
                verdict = judge_rule(trace, rule, "log")
                for group in groups:
                    decided[group][name] += verdict.status != "review"
                if options.why if verdict.status == "review" else options.verdicts:
                    print(f"{path.name} [{setting}] {name}: {verdict.status}. {verdict.message}")
    for group, counts in sorted(decided.items()):
        share = sum(counts.values()) / (logs[group] * len(counts))
        by_rule = ", ".join(f"{name} {count}" for name, count in counts.items())
        print(f"{group}: {share:.1%} decided in {logs[group]} logs ({by_rule})")


if __name__ == "__main__":
    main()
