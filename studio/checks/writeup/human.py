"""`human`: a person's judgement."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from studio.checks.spec import Params, Problems, check
from studio.checks.writeup.judging import first_line, no_writeup, section_problems
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.writeup.files import handed_in

_MOST_CITED = 10
_SUBJECTS = {"code": "code", "capture": "log", "everything": "work"}


def _problems(params: Params, rubric: Mapping[str, Any]) -> Problems:
    # The first release took any name, and a rubric that extends a shipped one may still give one.
    if "writeup" in rubric and "cues" not in rubric:
        yield from section_problems()(params, rubric)
    most = next((each["points"] for each in rubric["criteria"] if each.get("with") is params), float("inf"))
    for points in params.get("levels", ()):
        if not points.replace(".", "", 1).isdecimal() or float(points) > most:
            yield ("levels", points), f"a level must be a number of points from 0 to {most}, not '{points}'"


def _files_to_judge(facts: Facts, reads: str) -> list[str]:
    if reads == "code":
        task = facts.rubric.task
        return (
            [file.path for file in facts.code.values()]
            if task.named_files
            else list(facts.diffs or facts.submission.files)
        )
    if reads == "capture":
        return [session.file for session in facts.roles.logs or facts.roles.possible_logs()]
    return list(facts.submission.files)


def _on_writeup(facts: Facts, section: str | None) -> Verdict:
    found = facts.get(handed_in)
    writeups = [each for each in (*found.holding(section), *found.writeups) if each.size]
    if not writeups:
        return no_writeup(facts)
    if part := writeups[0].sections.get(section or ""):
        state = "" if part.written else " It has no answer."
        return review(f"A person judges this from “{part.section.heading}”.{state}", *part.quotes)
    return review("A person judges this from the write-up.", first_line(writeups[0]))


@check("human", reads=("writeup",), problems=_problems)
def human(
    facts: Facts,
    *,
    reads: Annotated[Literal["writeup", "code", "capture", "everything"], "What the marker judges."] = "writeup",
    section: Annotated[str | None, "The section of the write-up that is judged."] = None,
    levels: Annotated[
        Mapping[str, str] | None, "What earns each number of points. Markers and students see it."
    ] = None,
) -> Verdict:
    """A person decides. It is `review` whenever there is something to judge."""
    if reads == "writeup":
        return _on_writeup(facts, section)
    if files := _files_to_judge(facts, reads)[:_MOST_CITED]:
        return review(f"A person judges this from the {_SUBJECTS[reads]}.", *(Quote(file, None, "") for file in files))
    return unmet(f"There is no {_SUBJECTS[reads]} to judge.")
