"""`verification-shown`: the pasted result is what the student's code gives, and the pasted change is theirs."""

import posixpath
import re
from collections.abc import Iterator

from studio.base.text import decode
from studio.checks.code.programs import candidate_run
from studio.checks.spec import check
from studio.checks.writeup.judging import SectionId, on_section, section_problems, worst_of
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.writeup.citations import find_citations
from studio.writeup.lines import WrittenLine, words
from studio.writeup.quotations import holds, squash
from studio.writeup.sections import FoundSection

_SHOW_RESULT = "Run the check yourself and paste what it prints."
_SHOW_CHANGE = "Paste the diff that `studio verify` prints."


def _signs_of_change(facts: Facts) -> Iterator[str]:
    """Each new word of the code with its neighbours, and each new line. Any of them shows the change."""
    task = facts.rubric.task
    for name in (name for name in task.candidates if name in facts.code):
        starter = decode(task.template[name])
        old_words, old_lines = set(words(starter)), set(map(squash, starter.split("\n")))
        for line in facts.code[name].text.split("\n"):
            said = words(line)
            if squash(line) not in old_lines and len(said) > 1:
                yield " ".join(said)
                runs = (said[start : start + 3] for start in range(max(len(said) - 2, 1)))
                yield from (" ".join(run) for run in runs if not old_words.issuperset(run))


def _added_lines(found: FoundSection, facts: Facts) -> Iterator[WrittenLine]:
    """Of a pasted diff, less those of other files. Outside a code block, a plus may be a bullet."""
    names, is_code, above = {posixpath.basename(name) for name in facts.rubric.task.named_files}, True, ""
    for line in found.lines:
        text = line.text.strip()
        if text.startswith("+++"):
            is_code = any(name in text for name in names)
        elif (
            is_code
            and text.startswith("+")
            and words(text)
            and (line.kind == "code" or (above[:1] in "+-" and re.search(r"\w[(\[]", text)))
        ):
            yield line
        above = text


def _is_only_code(facts: Facts) -> bool:
    return bool(facts.code) and not any(file.rivals for file in facts.code.values())


def _change(found: FoundSection, facts: Facts) -> Verdict:
    code = squash("\n".join(file.text for file in facts.code.values()))
    added = {line: re.split(r"\s(?:#|<-|←)", line.text.strip()[1:])[0] for line in _added_lines(found, facts)}
    signs = [f" {sign} " for sign in _signs_of_change(facts)]
    shown = [line for line in found.lines if any(sign in f" {line.wording} " for sign in signs)]
    if foreign := [line for line, text in added.items() if not holds(code, text)]:
        # It may be an earlier try that the log holds, or their own line with a remark after it.
        logs = (squash("\n".join(lines)) for log in facts.roles.logs for lines in log.lines.values())
        is_sure = len(foreign) == len(added) and _is_only_code(facts) and not shown and "(" in added[foreign[0]]
        is_sure &= any(line.text.lstrip().startswith("-") for line in found.lines)  # Else it may be no diff at all.
        fails = unmet if is_sure and not any(holds(log, added[foreign[0]]) for log in logs) else review
        message = "The pasted diff adds a line that is not in the code handed in."
        return fails(message, foreign[0].quote, next_step=_SHOW_CHANGE)
    if shown:
        return met("The change that it shows is in the code handed in.", shown[0].quote, provisional=True)
    return review("The text does not show the change in the code handed in.", *found.quotes[:3], next_step=_SHOW_CHANGE)


def _result(found: FoundSection, facts: Facts) -> Verdict:
    task, run = facts.rubric.task, candidate_run(facts)
    lines = {line: squash(line.text) for line in found.lines if line.own or line.kind == "code"}
    text = "".join(lines.values())

    def showing(output: str) -> Quote:
        return next((line.quote for line in lines if holds(lines[line], output)), found.start.quote)

    if run is None or run.limit:
        message = "The check could not be run on the code handed in, so a person compares the result."
        return review(message, showing(task.passing_output))
    error = run.raised.kinds[0] if run.raised else run.output.strip().split("\n")[-1]
    outcome = task.passing_output if not run.exit_code and task.passing_output in run.output else error
    claims_pass = holds(text, task.passing_output)
    if outcome and holds(text, outcome) and (outcome == task.passing_output or not claims_pass):
        places = [line for line in lines if holds(lines[line], outcome)]
        if places and all(find_citations(line.text) for line in places):
            message = "The result is given with a place in the log, so it may be the agent's run and not your own."
            return review(message, showing(outcome), next_step=_SHOW_RESULT)
        message = "The result that it shows is what the check gives on the code handed in."
        return met(message, showing(outcome), provisional=True)
    if not claims_pass:
        message = "The text does not show what the check prints for the code handed in."
        return review(message, *found.quotes[:3], next_step=_SHOW_RESULT)
    # With a changed check the pass may be real, and the student's machine may run what the sandbox cannot.
    own_check = facts.code.get(task.check)
    is_unchanged = own_check is None or squash(own_check.text) == squash(decode(task.template[task.check]))
    is_sure = error in task.baseline_output and not holds(text, error) and is_unchanged and _is_only_code(facts)
    message = "It shows a pass, but the check fails on the code handed in."
    return (unmet if is_sure else review)(message, showing(task.passing_output), next_step=_SHOW_RESULT)


@check("verification-shown", reads=("writeup",), needs=("check",), problems=section_problems("verification"))
def verification_shown(facts: Facts, *, section: SectionId = "verification") -> Verdict:
    """The section shows what the check prints for the student's code, and a change that is in that code."""
    return on_section(facts, section, lambda _, found: worst_of([_result(found, facts), _change(found, facts)]))
