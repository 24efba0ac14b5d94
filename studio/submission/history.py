"""When a submission's git history is needed."""

from studio.model.rubric import Criterion, Rubric


def reads_history(criterion: Criterion) -> bool:
    return criterion.check == "history" or criterion.params.get("to") == "commit"


def wants_history(rubric: Rubric) -> bool:
    """`no-keys` looks in a history that happens to be there, and a citation of any kind may name a commit."""
    return any(reads_history(each) or each.check in ("no-keys", "cites") for each in rubric.criteria)
