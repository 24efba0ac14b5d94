"""The files that make a student's repository run `studio verify` on each push."""

import json

from studio.base.errors import StudioError
from studio.bundle.packing import WHEEL_NAME, rubric_files, script, wheel
from studio.model.rubric import Criterion, Rubric
from studio.submission.history import wants_history

WORKFLOW = ".github/workflows/studio.yml"
_WHEEL = f".github/studio/{WHEEL_NAME}"


def _is_secret(criterion: Criterion) -> bool:
    """A faulty version is the reference but for one mistake."""
    return "faulty" in criterion.params or any(
        part.get("staff_only") for part in (criterion.params, *criterion.params.get("cases", ()))
    )


def workflow_files(rubric: Rubric) -> dict[str, bytes]:
    """By path in the repository. Students can read all of it."""
    secret = [criterion.id for criterion in rubric.criteria if _is_secret(criterion)]
    if rubric.private or secret:
        why = f"has staff-only parts ({', '.join(secret)})" if secret else "extends another rubric, so it is private"
        raise StudioError(f"{rubric.path} {why}, and students can read a workflow. Give --rubric the public one.")
    # Inside the wheel, the starter's files cannot be mistaken for the student's own.
    shipped = rubric_files(rubric, f"{rubric.id}.yaml") | {"default.txt": rubric.id.encode("utf-8")}
    depth = "0" if wants_history(rubric) else "1"
    workflow = script("workflow.yml", wheel=_WHEEL, rubric=json.dumps(rubric.id), depth=depth)
    return {WORKFLOW: workflow, _WHEEL: wheel(shipped)}
