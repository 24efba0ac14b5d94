"""`verification-shown`: the pasted result is what the student's code gives, and the pasted change is theirs."""

import posixpath
import re
from collections.abc import Iterator

from studio.base.text import decode
from studio.checks.code.programs import candidate_run
from studio.checks.spec import check
from studio.checks.writeup.judging import SectionId, on_section, section_problems, together
from studio.facts import Facts
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.lines import WrittenLine, wording, words
from studio.writeup.quotations import holds, squash
from studio.writeup.sections import FoundSection

_PASTED = re.compile(r"[`\"“]|\w\(|!\[|\w\.[a-z]{2,4}\b")  # A quotation, code, a picture or a file's name.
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
                yield from (
                    " ".join(said[max(index - 1, 0) : index + 2])
                    for index, word in enumerate(said)
                    if word not in old_words
                )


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


def _change(found: FoundSection, facts: Facts) -> Verdict:
    code = squash("\n".join(file.text for file in facts.code.values()))
    added = list(_added_lines(found, facts))
    if foreign := [line for line in added if not holds(code, re.split(r"\s(?:#|<-|←)", line.text.strip()[1:])[0])]:
        in_a_log = any(
            holds(squash("\n".join(lines)), foreign[0].text.strip()[1:])
            for log in facts.roles.logs
            for lines in log.lines.values()
        )
        is_sure = (
            len(foreign) == len(added)
            and facts.code
            and not in_a_log
            and not any(file.rivals for file in facts.code.values())
        )
        return (unmet if is_sure else review)(
            "The pasted diff adds a line that is not in the code handed in.", foreign[0].quote, next_step=_SHOW_CHANGE
        )
    signs = list(_signs_of_change(facts))
    shown = [line for line in found.lines if any(f" {sign} " in f" {wording(line.text)} " for sign in signs)]
    if shown:
        return met("The change that it shows is in the code handed in.", shown[0].quote, provisional=True)
    return review("The change in the code handed in was not found in it.", *found.quotes[:3], next_step=_SHOW_CHANGE)


def _result(found: FoundSection, facts: Facts) -> Verdict:
    task, run = facts.rubric.task, candidate_run(facts)
    text = squash("\n".join(line.text for line in found.lines if line.own or line.kind == "code"))
    passing = [line.quote for line in found.lines if holds(squash(line.text), task.passing_output)] or found.quotes[:3]
    if run is None or run.limit:
        return review("The check could not be run on the code handed in, so a person compares the result.", *passing)
    passes = not run.exit_code and task.passing_output in run.output
    outcome = (
        task.passing_output if passes else run.raised.kinds[0] if run.raised else run.output.strip().split("\n")[-1]
    )
    if outcome and holds(text, outcome):
        shown = [line.quote for line in found.lines if holds(squash(line.text), outcome)] or found.quotes[:3]
        return met(
            "The result that it shows is what the check gives on the code handed in.", shown[0], provisional=True
        )
    if not holds(text, task.passing_output):
        return review(
            "What the check prints for the code handed in was not found in it.",
            *found.quotes[:3],
            next_step=_SHOW_RESULT,
        )
    # With a changed check the pass may be real, and the student's machine may run what the sandbox cannot.
    own_check = facts.code.get(task.check)
    is_sure = (
        run.raised
        and run.raised.kinds[0] in task.baseline_output
        and not any(file.rivals for file in facts.code.values())
    )
    is_sure = is_sure and (own_check is None or squash(own_check.text) == squash(decode(task.template[task.check])))
    return (unmet if is_sure else review)(
        "It shows a pass, but the check fails on the code handed in.", passing[0], next_step=_SHOW_RESULT
    )


def _judge(found: FoundSection, facts: Facts) -> Verdict:
    verdicts = [_result(found, facts), _change(found, facts)]
    may_show_something = _PASTED.search(found.text) or any(line.kind == "code" for line in found.lines)
    names_outcome = any(holds(squash(found.text), word) for word in words(facts.rubric.task.passing_output)[:1])
    if (
        found.exact
        and not may_show_something
        and not names_outcome
        and {each.status for each in verdicts} == {"review"}
    ):
        message = f"“{found.section.heading}” is filled in, but holds neither the check's output nor any code."
        return unmet(message, *found.quotes, next_step=f"{_SHOW_RESULT} {_SHOW_CHANGE}")
    return together(verdicts)


@check("verification-shown", reads=("writeup",), needs=("check",), problems=section_problems("verification"))
def verification_shown(facts: Facts, *, section: SectionId = "verification") -> Verdict:
    """The section shows what the check prints for the student's code, and a change that is in that code."""
    return on_section(facts, section, lambda _, found: _judge(found, facts))
