"""The student's own rerun of the check, and their look at the change."""

import re
from functools import lru_cache
from itertools import pairwise

from studio.base.text import decode
from studio.checks.writeup.judging import absent
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.cases import Case
from studio.writeup.citations import find_citations
from studio.writeup.claims import affirms, is_negated
from studio.writeup.cues import Cues
from studio.writeup.passages import Passage

_HOW = "Run the check yourself, and paste its output and the changed line or `git diff`."
_CALL = re.compile(r"\b\w{3,60}\(")
_METHOD = re.compile(r"(?<=\.)\w{3,60}\(")
_ADDED_LINE = re.compile(r"\+ {0,40}\w.{0,200}[(=\[]")
_CLAUSE_BREAK = re.compile(r"[,;:] | (?:and|but|so|because|since) ")
_AT_A_PROMPT = re.compile(r".{0,80}[$%❯] (?:python|py |uv )")
_SAYS_I_RAN = re.compile(r"\W{0,4}(?:so |then )?i (?:re-?)?ran (?:it|the check)(?: again)?\W{0,4}$")
_TYPED = re.compile(r"(?:.{0,80}[$%>❯] ?)?`?(?:cd \S{1,80} && )?(?:python|py |uv )")


@lru_cache(maxsize=64)
def _calls_in(source: bytes) -> frozenset[str]:
    return frozenset(_CALL.findall(decode(source).lower()))


def _new_code(case: Case, scope: list[Passage]) -> set[str]:
    """Calls such as `name(` that the starter lacks, by which a changed line is known."""
    task = case.facts.rubric.task
    calls = {call for sentence in scope for call in _METHOD.findall(sentence.low)}
    for own in filter(None, map(case.facts.code.get, task.candidates)):
        calls |= _calls_in(own.data[:20_000])
    return calls.difference(*(_calls_in(task.template[name]) for name in task.candidates))


def _scope(case: Case) -> list[Passage]:
    """The section; in an essay, the paragraph that says "I ran it" and the two after."""
    report = case.report
    section = report.section("verification")
    if any(sentence.kind == "title" for sentence in _titles(case)) and section:
        return section
    prose = report.outside("revision", "decision", "ai_use")
    openers = [
        sentence
        for sentence in prose
        if report.cues["verification.own"].search(sentence.low) or _AT_A_PROMPT.match(sentence.low)
    ]
    openers += _pasted_as_own(case)
    near = {(opener.file, opener.paragraph + step) for opener in openers for step in range(3)}
    return list(
        dict.fromkeys(section + [sentence for sentence in prose if (sentence.file, sentence.paragraph) in near])
    )


def _pasted_as_own(case: Case) -> list[Passage]:
    """The check's command, straight under a heading such as "I ran it"."""
    check = case.facts.rubric.task.check.lower()
    return [
        command
        for title, command in pairwise(case.report.passages)
        if title.kind == "title" and check in command.low and _TYPED.match(command.low)
        if _SAYS_I_RAN.match(title.low)
    ]


def _own_run(case: Case, scope: list[Passage]) -> Passage | None:
    cues, check = case.report.cues, case.facts.rubric.task.check.lower()
    said = [s for s in scope if _says_own_run(s, cues)] + _pasted_as_own(case)
    pasted = [sentence for sentence in scope if _TYPED.match(sentence.low) and check in sentence.low]
    cites_output = (output := _output(case, scope)) is not None and find_citations(output.text)
    if cites_output or any(cues["verification.agents_run"].search(sentence.low) for sentence in scope + _titles(case)):
        return next(iter(said), None)  # Beside talk of the capture, a pasted run may be the agent's.
    titled = any(cues["verification.own"].search(s.low) or re.search(r"\b(?:my|own)\b", s.low) for s in _titles(case))
    real = [sentence for sentence in scope if not _is_unreal(sentence, cues)]
    return next(iter(said or pasted or (real if titled else [])), None)


def _says_own_run(sentence: Passage, cues: Cues) -> bool:
    """A word such as "myself" may be said of reading the log, so a run must be named too."""
    ran = cues["verification.running"].search(sentence.low) is not None
    return ran and affirms("verification.own", sentence.low, cues) and not _is_unreal(sentence, cues)


def _is_unreal(sentence: Passage, cues: Cues) -> bool:
    return cues["verification.unreal"].search(sentence.low.replace("as expected", "")) is not None


def _titles(case: Case) -> list[Passage]:
    return [
        s for s in case.report.passages if "verification" in s.topics and (s.kind == "title" or s.low.endswith(":"))
    ]


def _output(case: Case, scope: list[Passage]) -> Passage | None:
    task, cues = case.facts.rubric.task, case.report.cues
    printed = (task.passing_output.lower(), task.baseline_output[0].lower())
    scope = [sentence for sentence in scope if not _is_unreal(sentence, cues)]
    exact = next((sentence for sentence in scope if any(text in sentence.low for text in printed)), None)
    told = (s for s in scope if affirms("verification.outcome", s.low, cues) and ("exit" in s.low or "PASS" in s.text))
    return exact or next(told, None)


def _denial(passages: list[Passage], cues: Cues) -> Passage | None:
    """The student, not the agent, is said not to have run it."""
    for sentence in passages:
        for found in cues["verification.denied"].finditer(sentence.low):
            subject = _CLAUSE_BREAK.split(sentence.low[: found.start()])[-1]
            of_the_agent = (cues["verification.agent"].search(subject) or subject.startswith("it ")) and not re.search(
                r"\bi\b", subject
            )
            if not of_the_agent and not is_negated(sentence.low, found.start(), cues):
                return sentence
    return None


def _is_the_agents(sentence: Passage, cues: Cues) -> bool:
    return bool(cues["verification.agents_run"].search(sentence.low)) and not affirms(
        "verification.own", sentence.low, cues
    )


def _only_the_agents_run(case: Case, scope: list[Passage]) -> Passage | None:
    """The one output that is shown is said to be the agent's, at a place in the capture."""
    cues, printed = case.report.cues, case.facts.rubric.task.passing_output.lower()
    outputs = [index for index, sentence in enumerate(scope) if printed in sentence.low]
    if len(outputs) != 1 or any(re.search(r"\b(?:i|me|mine|same|too)\b", s.low) or _TYPED.match(s.low) for s in scope):
        return None
    if any(affirms("verification.own", s.low, cues) for s in case.report.outside("ai_use", "decision")):
        return None
    lead = scope[outputs[0] - 1] if outputs[0] and scope[outputs[0] - 1].low.endswith(":") else scope[outputs[0]]
    return lead if _is_the_agents(lead, cues) and find_citations(lead.text) else None


def _may_tell_of_the_change(sentence: Passage, new_code: set[str], cues: Cues) -> bool:
    """Of the section's sentences, that is any but those which only tell of the run."""
    low = cues["verification.not_looked"].sub("", sentence.low)
    if "![" in low or cues["verification.diff"].search(low) or any(call[:-1] in low for call in new_code):
        return True
    about_the_run = any(cues[f"verification.{key}"].search(low) for key in ("own", "running", "outcome"))
    return not about_the_run and sentence.kind != "code" and low.count(" ") > 2


def _not_shown(case: Case, scope: list[Passage], new_code: set[str], lacking: str) -> Verdict:
    """`unmet` only if one of the two halves is plainly nowhere."""
    cues, prose, in_scope = case.report.cues, case.report.outside("ai_use"), set(scope)
    if agents := _only_the_agents_run(case, scope):
        return unmet("The only run shown is the agent's.", agents.quote, next_step=_HOW)
    elsewhere = (s.low for s in prose if s not in in_scope)
    looked = any("diff" in low or any(call in low for call in new_code) for low in elsewhere)
    if not scope:
        ran = [s for s in prose if affirms("verification.own", s.low, cues) or _TYPED.match(s.low)]
        if looked and (
            mention := next(iter(ran), None) or _output(case, [s for s in prose if not find_citations(s.text)])
        ):
            return review("A rerun may be mentioned, but it is not shown.", mention.quote, next_step=_HOW)
        return absent(case, "verification", "The write-up shows no rerun or diff of the student's own.", _HOW)
    if looked or any(_may_tell_of_the_change(sentence, new_code, cues) for sentence in scope):
        return review(f"It is unclear whether this shows {lacking}.", scope[0].quote, next_step=_HOW)
    return absent(case, "verification", "The write-up does not show the diff or changed line.", _HOW, but_for=scope)


def _ran_after_all(denial: Passage, scope: list[Passage], cues: Cues) -> bool:
    """As in "I could not run it at first" and "I did not run that one, I ran mine"."""
    rest = cues["verification.denied"].split(denial.low)[-1]
    others = (s for s in scope if s is not denial and not cues["could_be.decision"].search(s.low))
    qualified = cues["words.supposed"].search(denial.low) or re.search(r"\bi (?:re-?)?ran\b", rest)
    return bool(qualified) or any(_says_own_run(sentence, cues) for sentence in others)


def _change(case: Case, scope: list[Passage], new_code: set[str]) -> Passage | None:
    """The changed code, as the student saw it."""
    cues, in_scope = case.report.cues, set(scope)
    lead = ""  # The sentence that introduces a block of code.
    for sentence in case.report.outside():
        low, here = sentence.low, sentence in in_scope
        lead = lead if sentence.kind == "code" or low.startswith(("+", "-")) else low
        in_a_diff = here or (lead.startswith(("git diff", "`git diff")) and not find_citations(lead))
        shows_code = any(call in low for call in new_code) or (in_a_diff and _ADDED_LINE.match(sentence.text))
        if not shows_code or not (here or sentence.kind == "code" or "diff" in low):
            continue
        if not cues["verification.not_looked"].search(low) and not affirms("decision.hearsay", low, cues):
            return sentence
    return None


def verification_shown(case: Case) -> Verdict:
    cues, scope = case.report.cues, _scope(case)
    new_code = _new_code(case, scope)
    run, output = _own_run(case, scope), _output(case, [s for s in scope if not _is_the_agents(s, cues)])
    if denial := _denial(scope, cues) or (None if output else _denial(case.report.outside("ai_use"), cues)):
        conclude = review if output or _ran_after_all(denial, scope, cues) else unmet
        return conclude("The write-up says that the student did not rerun the check.", denial.quote, next_step=_HOW)
    commands = (sentence for sentence in scope if "python" in sentence.low)
    if elsewhere := next((s for s in commands if cues["verification.other_copy"].search(s.low)), None):
        message = "The rerun may be of another copy than the one that was repaired."
        return review(message, elsewhere.quote, next_step="Run the check that sits beside the file you changed.")
    if run and output and (change := _change(case, scope, new_code)):
        evidence = dict.fromkeys(sentence.quote for sentence in (run, output, change))
        return met("The student's own rerun and the changed line are shown.", *evidence)
    lacking = "the diff or changed line" if run and output else "the output of the student's own rerun"
    return _not_shown(case, scope, new_code, lacking)
