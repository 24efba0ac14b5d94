"""Checks turn facts into verdicts. They are pure, and know neither an agent nor an assignment by name."""

import importlib
import pkgutil
from functools import cache

from studio.checks.spec import CHECKS, Check, Source
from studio.model.rubric import Criterion

# Only projects use these, so they are imported only when no other module has the check that is asked for.
_FOR_PROJECTS = ("commit_citations", "history", "process", "rule_", "tests", "writeup.cites")


@cache
def _register(*, for_projects: bool) -> None:
    """A check registers itself when its module is imported."""
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        if module.name.removeprefix(f"{__name__}.").startswith(_FOR_PROJECTS) == for_projects:
            importlib.import_module(module.name)


def all_checks() -> dict[str, Check]:
    _register(for_projects=False)
    _register(for_projects=True)
    return CHECKS


def check_named(name: str) -> Check:
    _register(for_projects=False)
    return CHECKS.get(name) or all_checks()[name]


def find_check(name: str) -> Check | None:
    try:
        return check_named(name)
    except KeyError:
        return None


def sources_of(criterion: Criterion) -> tuple[Source, ...]:
    """The parts of a student's work that it reads."""
    return (criterion.params["reads"],) if "reads" in criterion.params else check_named(criterion.check).reads
