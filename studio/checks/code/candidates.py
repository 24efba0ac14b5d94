"""What every code check does first: deal with a file that is missing, too large, or one of several."""

import posixpath
from collections.abc import Callable
from typing import Annotated

from studio.base import limits
from studio.checks.code.failures import unless_too_new
from studio.checks.code.programs import Chosen, assemble, chosen_candidates, oversized
from studio.checks.code.quoting import quote_definition
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.submission.code_files import CodeFile

TaskFile = Annotated[str, "A file of the template.", {"format": "task-file"}]
FunctionName = Annotated[str, "A function in that file.", {"pattern": r"^[^\W\d]\w*(\.[^\W\d]\w*)*$"}]

_MOST_RIVALS_TRIED = 4


def missing(facts: Facts, name: str, consequence: str) -> Verdict:
    next_step = f"Hand in {name} as an ordinary file, with the rest of your work."
    for skipped in facts.submission.skipped:
        if posixpath.basename(skipped.name) == posixpath.basename(name):
            return unmet(f"{skipped.name} {skipped.reason}, so {consequence}.", next_step=next_step)
    return unmet(f"{name} is missing from what was handed in, so {consequence}.", next_step=next_step)


def whichever_copy(facts: Facts, chosen: Chosen, judge: Callable[[Chosen], Verdict]) -> Verdict:
    """The verdict on the chosen files, if each of their rivals would get the same."""

    def judge_sized(files: Chosen) -> Verdict:
        if large := oversized(files):
            message = f"{large.path} is over the limit of {limits.SOURCE_BYTES // limits.MB} MB for a source file."
            return unmet(message, Quote(large.path, None, ""), next_step="Hand in the source code alone.")
        return judge(files)

    verdict = judge_sized(chosen)
    for name, file in chosen.items():
        rivals = [CodeFile(path, facts.submission.files[path]) for path in file.rivals]
        others = (judge_sized({**chosen, name: rival}) for rival in rivals)
        if len(rivals) > _MOST_RIVALS_TRIED or any(
            (other.status, other.fraction) != (verdict.status, verdict.fraction) for other in others
        ):
            copies = [file, *rivals[:_MOST_RIVALS_TRIED]]
            paths = ", ".join(copy.path for copy in copies) + (" and more" if len(rivals) >= len(copies) else "")
            return review(
                f"Any of these could be {name}, and the verdict may depend on which: {paths}.",
                *map(quote_definition, copies),
                next_step=f"Hand in one copy of {name}.",
            )
    return verdict


def judge_candidates(facts: Facts, needed: str | None, judge: Callable[[Chosen], Verdict]) -> Verdict:
    """`needed` is the one file without which there is nothing to judge; with None, any candidate will do."""
    chosen, candidates = chosen_candidates(facts), facts.rubric.task.candidates
    if not chosen or (needed in candidates and needed not in chosen):
        return missing(facts, needed or candidates[0], "there is no code to judge")

    def judge_if_readable(files: Chosen) -> Verdict:
        verdict = judge(files)
        return (
            unless_too_new(verdict, assemble(facts, files, {}).own.values()) if verdict.status == "unmet" else verdict
        )

    return whichever_copy(facts, chosen, judge_if_readable)
