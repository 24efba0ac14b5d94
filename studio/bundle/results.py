"""A grade as Gradescope's `results.json`. Students read all of it."""

from typing import Any

from studio.base.text import printable
from studio.gradebook.rows import CriterionRow, Row
from studio.gradebook.spreadsheet import tidy
from studio.gradebook.wording import PROVISIONAL, levels_of, provisional_sentence
from studio.model.results import QuoteData
from studio.model.rubric import Rubric

Results = dict[str, Any]

# The top-level default renders HTML, and these texts quote the student.
_SETTINGS = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "visibility": "visible",
    "stdout_visibility": "hidden",
}


def _citation(quote: QuoteData) -> str:
    place = quote["file"] if quote["line"] is None else f"{quote['file']}:{quote['line']}"
    return f"  {place}: {quote['quote']}" if quote["quote"] else f"  {place}"


def _test(number: int, criterion: CriterionRow) -> Results:
    lines = [criterion["message"], *map(_citation, criterion["evidence"])]
    for finding in criterion["findings"]:
        if finding["status"] != "met":
            lines += [finding["note"], *map(_citation, (finding["claim"], *finding["cited"]))]
    lines += [f"Next: {criterion['next_step']}"] if criterion["next_step"] else []
    lines += [PROVISIONAL] if criterion["unconfirmed"] else []
    lines += levels_of(criterion)
    test = {
        "number": str(number),
        "name": criterion["title"] + (" (extra credit)" if criterion["optional"] else ""),
        "output": printable("\n".join(lines)),
        "extra_data": {"criterion": criterion["id"], "status": criterion["status"], "pending": criterion["pending"]},
    }
    if criterion["status"] == "review":
        # With a score under its maximum, Gradescope would show it as failed.
        return test | {"name": f"{test['name']} (awaiting a person: up to {criterion['max_score']} points)"}
    if criterion["unconfirmed"]:
        test["name"] = f"{test['name']} (provisional)"
    status = "passed" if criterion["status"] == "met" else "failed"
    most = 0 if criterion["optional"] else criterion["max_score"]
    return test | {"score": criterion["score"], "max_score": most, "status": status}


def manual_points(rubric: Rubric) -> float:
    """What the manual question is worth: the criteria that only a person judges."""
    return tidy(sum(each.points for each in rubric.criteria if each.check == "human" and not each.optional))


def beyond_manual_question(row: Row) -> list[CriterionRow]:
    """The criteria that wait for a person although their points are the autograder's."""
    return [each for each in row["criteria"] if each["pending"] and each.get("check") != "human"]


def staff_advice(row: Row) -> str:
    """The manual question cannot hold these points unless its ceiling is lifted."""
    undecided = beyond_manual_question(row)
    listed = ", ".join(f"{each['id']} ({each['pending']})" for each in undecided)
    return (
        f"NEEDS A PERSON, beyond the manual question: {listed}. Their points are not in the score. "
        "Add what they earn as a point adjustment on the manual question, with its ceiling turned off."
        if undecided
        else ""
    )


def graded(rubric: Rubric, row: Row) -> Results:
    lines = [f"{row['score']} of {row['max_score']} points were earned automatically."]
    if row["pending"]:
        lines.append(f"Another {row['pending']} are awaiting a person. They are not lost, and not in the score yet.")
    if undecided := beyond_manual_question(row):
        points = tidy(sum(each["pending"] for each in undecided))
        lines.append(
            f"{points} of those are points that the autograder could not decide. Staff add what you earned of them "
            "by hand. If your published grade lacks them, ask for a regrade."
        )
    if row["provisional"]:
        lines.append(provisional_sentence(row))
    return _SETTINGS | {
        "score": row["score"],
        "output": printable("\n".join([*lines, rubric.task.caveat]).strip()),
        "tests": [_test(number, criterion) for number, criterion in enumerate(row["criteria"], 1)],
        "extra_data": {
            "rubric": rubric.id,
            "sandbox": row["sandbox"],
            "pending": row["pending"],
            "provisional": row["provisional"],
        },
    }


def ungraded() -> Results:
    notice = "The autograder could not run, through no fault of yours. This 0 is not your grade: tell the course staff."
    tests = [{"name": "Everything is awaiting a person", "output": notice}]
    return _SETTINGS | {"score": 0, "output": notice, "tests": tests, "extra_data": {"grader_error": True}}
