"""Which links of a command line ran, as far as its exit status and its output show."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from studio.model.session import Command
from studio.trace.events import Words
from studio.trace.runners import RunnerSummary, runner_of, summaries
from studio.trace.shell import parse_command
from studio.trace.shell.syntax import EXIT_STATUS, Chars, Pipeline, Script, Simple, commands_in
from studio.trace.spelling import forms

# What only this git command prints.
_GIT_SAYS = {
    "commit": r"^\[[^\n\]]{1,200} [0-9a-f]{7,40}\] |^nothing (?:added )?to commit|^no changes added to commit"
    r"|^fatal: failed to write commit|^Author identity unknown|^husky - (?:pre-commit|commit-msg) ",
    "push": r"^To \S+$|^Everything up-to-date|^error: failed to push|^fatal: No configured push dest"
    r"|^fatal: The current branch \S+ has no upstream",
    "reset": r"^HEAD is now at |^Unstaged changes after reset",
    "stash": r"^Saved working directory|^No local changes to save",
    "status": r"^On branch \S+$",
}
_EXIT_BY_TESTS_ALONE = ("pytest", "unittest", "node")


def _words(simple: Simple) -> Words:
    return tuple(
        "".join(piece.text for piece in word if isinstance(piece, Chars))
        if all(isinstance(piece, Chars) for piece in word)
        else None
        for word in simple.words
    )


def main_words(command: str) -> Words:
    """Those of the last program that a command line starts, less what its output is piped to."""
    script = parse_command(command)
    stage = script[-1].stages[0] if script else None
    return tuple(filter(None, _words(stage))) if isinstance(stage, Simple) else ()


class Clues:
    def __init__(self, script: Script, command: Command, test_commands: Sequence[Words]) -> None:
        self.script, self.command, self.test_commands = script, command, test_commands

    @cached_property
    def test_runs(self) -> list[Simple]:
        return [simple for simple in commands_in(self.script) if runner_of(_words(simple), self.test_commands)]

    @cached_property
    def summaries(self) -> list[RunnerSummary]:
        return summaries(self.command.output)

    def about(self, script: Script, ends_well: bool) -> tuple[list[bool | None], list[bool]]:
        """For each link: whether it ran, and whether it is known to have succeeded."""
        ran: list[bool | None] = [None] * len(script)
        succeeded = [False] * len(script)
        in_doubt = len(script) > 1 or script is not self.script
        vouched = ends_well and self.command.outcome == "finished"
        for index in reversed(range(len(script))):
            link = script[index]
            # Whatever follows `&&` vouches for the link before it, unless `||` may have skipped that one.
            succeeded[index] = vouched and link.after != "||"
            ran[index] = self._shown(link, script is self.script) if in_doubt else None
            if succeeded[index] and link.after == "&&":
                ran[index] = ran[index] or None
            vouched = link.after == "&&" and (succeeded[index] or ran[index] is True)
        return ran, succeeded

    def shows(self, script: Script) -> bool:
        """Some link of this branch left its mark in the output."""
        return any(self._shown(link, at_top=False) for link in script)

    def shell_refused(self, file: str) -> bool:
        """It could not open the file for a redirection, so the command never started."""
        output, name = self.command.output, re.escape(file[:500])
        refusal = rf"(?m)^\S*sh(?::(?: line)? ?\d+)?: (?:{name}: No such file|no such file or directory: {name}$)"
        return "o such file" in output and bool(re.search(refusal, output))

    def echoed_status(self, simple: Simple) -> int | None:
        """The number that `echo "exit=$?"` printed, where only one line of the output can be that one."""
        pieces = [piece for word in simple.words[1:] for piece in (*word, Chars(" "))]
        plain = all(isinstance(piece, Chars) or piece == EXIT_STATUS for piece in pieces)
        if _words(simple)[:1] != ("echo",) or not plain or pieces.count(EXIT_STATUS) != 1 or simple.redirects:
            return None
        pattern = "".join(re.escape(piece.text) if isinstance(piece, Chars) else r"(\d{1,3})" for piece in pieces[:-1])
        found = re.findall(rf"(?m)^{pattern}$", self.command.output)
        return int(found[0]) if len(found) == 1 and not self.command.truncated else None

    def _shown(self, link: Pipeline, at_top: bool) -> bool | None:
        first, output = link.stages[0], self.command.output
        if not isinstance(first, Simple) or not first.words or not (output or at_top):
            return None
        words = _words(first)
        if words[0] == "echo":
            printed = self._echoed(words)
            reaches_us = at_top and len(link.stages) == 1 and not first.redirects
            is_whole = self.command.outcome == "finished" and not self.command.truncated
            return printed if printed or (reaches_us and is_whole) else None
        if words[0] == "git" and (verb := next(iter(forms(words)[0].operands), None)) in _GIT_SAYS:
            is_alone = len(re.findall(rf"\bgit (?:-\S+ \S+ )*{verb}\b", self.command.text)) == 1
            return (is_alone and bool(re.search(f"(?m){_GIT_SAYS[str(verb)]}", output))) or None
        return (len(self.test_runs) == 1 and self.test_runs[0] is first and bool(self.summaries)) or None

    def _echoed(self, words: Words) -> bool | None:
        text = " ".join(word or "" for word in words[1:]).strip()
        if None in words or not text or "\\" in text or "\n" in text or re.match(r"-[neE]+ ", text):
            return None
        if text not in self.command.output:
            return False
        lines = sum(line.strip() == text for line in self.command.output.split("\n"))
        spelled = sum(_words(simple) == words for simple in commands_in(self.script))
        return lines >= spelled > 0 or None

    def _has_stand_in(self, simple: Simple) -> bool:
        """As in `python -m pytest || python3 -m pytest`, where a lone pass ends the list."""
        shown = all(redirect.kind in ("err", "err-to-out") for redirect in simple.redirects)
        return shown and any(
            other.after == "||" and [*link.stages, other.stages[0]] == self.test_runs and link.stages[0] is simple
            for link, other in pairwise(self.script)
        )

    def _is_one_chain(self) -> bool:
        """As in `pytest one.py && pytest`: each run prints to the screen, and starts only if the last one passed."""
        first = next((at for at, link in enumerate(self.script) if link.stages[0] is self.test_runs[0]), 0)
        links = self.script[first : first + len(self.test_runs)]
        return (
            [stage for link in links for stage in link.stages] == self.test_runs
            and all(link.after == "&&" and not link.negated for link in links[1:])
            and all(each.kind == "err-to-out" for run in self.test_runs for each in run.redirects)
        )

    def tests_succeeded(self, simple: Simple) -> bool | None:
        """By the summaries, where they can be told from those of the line's other test runs."""
        index = next((at for at, each in enumerate(self.test_runs) if each is simple), None)
        if [summary.outcome for summary in self.summaries] == ["pass"] and self._has_stand_in(simple):
            return True
        if index == 0 and [summary.outcome for summary in self.summaries] == ["fail"] and self._is_one_chain():
            return False
        if index is None or (len(self.test_runs) > 1 and len(self.summaries) != len(self.test_runs)):
            return None
        own = self.summaries if len(self.test_runs) == 1 else [self.summaries[index]]
        outcomes = {summary.outcome for summary in own}
        words = _words(simple)
        runner = runner_of(words, self.test_commands)
        if "fail" in outcomes or (runner == "pytest" and outcomes == {"none"} and "no tests ran" in own[0].line):
            return False
        # A script can fail after its tests have passed, and so can a demand for coverage.
        only_tests = runner in _EXIT_BY_TESTS_ALONE and "cov" not in f"{words}{self.command.output}".lower()
        return ("pass" in outcomes and (only_tests or not self.command.exit_code)) or None
