"""Sentences about a grade that the feedback page, `studio result` and the hosted results share."""

from studio.gradebook.rows import CriterionRow, Row

PROVISIONAL = "Provisional: a reader may still take these points away."


def called(student_id: str, name: str) -> str:
    return f"{name} ({student_id})" if name and name != student_id else student_id


def levels_of(criterion: CriterionRow) -> list[str]:
    return [f"{level['points']}: {level['description']}" for level in criterion.get("levels", ())]


def provisional_sentence(row: Row) -> str:
    return (
        f"{row['provisional']} of the points earned are provisional. A program checked only their form and facts, "
        "so the person who reads the work may still take them away."
    )


def score_steps(row: Row) -> list[str]:
    """How the score differs from the sum of the criteria, and what may still change it. Students read these."""
    steps = []
    if row["total"] and row["total"]["state"] == "marked":
        steps.append(f"A person marked the whole submission at {row['earned']}, in place of the sum of its parts.")
    if row["penalty_percent"]:
        steps.append(f"{row['earned']} points were earned, less {row['penalty_percent']}% for late work.")
    steps += [f"Adjusted by {each['points']:+}: {each['comment']}" for each in row["adjustments"]]
    if row["pending"]:
        steps.append(f"Points still waiting for a person: {row['pending']}.")
    if row["provisional"]:
        steps.append(provisional_sentence(row))
    return steps
