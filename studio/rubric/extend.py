"""Lays a rubric over the one that it `extends`."""

from studio.checks import find_check
from studio.rubric.located_yaml import Items, LocatedDict, RubricError
from studio.rubric.problems import unknown

_SCRIPT_INPUTS = {"script", "support", "args", "env", "expect_output", "add", "faulty"}


def overlay(base: LocatedDict, top: LocatedDict) -> LocatedDict:
    """Tables merge key by key; any other value is replaced."""
    merged = LocatedDict(top.place)
    for key in {**base, **top}:
        source = top if key in top else base
        both = isinstance(base.get(key), LocatedDict) and isinstance(top.get(key), LocatedDict)
        merged.put(key, overlay(base[key], top[key]) if both else source[key], source.places[key])
    return merged


def _keep_from_students(criterion: LocatedDict, check_name: str) -> None:
    """Cases and scripts that a private rubric adds are staff-only unless it says otherwise."""
    params = criterion.get("with", {})
    check = find_check(check_name)
    changes_script = params.keys() & _SCRIPT_INPUTS and check and "staff_only" in check.params
    if changes_script and "staff_only" not in params:
        params.put("staff_only", True, params.place)
    for case in params["cases"] if isinstance(params.get("cases"), Items) else ():
        if isinstance(case, LocatedDict) and "staff_only" not in case:
            case.put("staff_only", True, case.place)


def _merge_criterion(base: LocatedDict, top: LocatedDict) -> LocatedDict:
    if top.get("check", base["check"]) != base["check"]:
        base.pop("with", None)
    merged = overlay(base, top)
    lists = [criterion.get("with", {}).get("cases") for criterion in (base, top)]
    if all(isinstance(cases, Items) for cases in lists):
        joined = Items(lists[1].place)
        for cases in lists:
            for case, place in zip(cases, cases.places, strict=True):
                joined.put(case, place)
        merged["with"]["cases"] = joined
    return merged


def extend(base: LocatedDict, top: LocatedDict) -> LocatedDict:
    """Criteria are matched by id: a known one is amended and gains further cases, a new one goes last."""
    if "private" not in top:
        top.put("private", True, top.places["extends"])
    criteria = {criterion["id"]: criterion for criterion in base["criteria"]}
    for criterion in top.get("criteria", ()):
        inherited = criteria.get(criterion["id"])
        if top["private"]:
            _keep_from_students(criterion, {**(inherited or {}), **criterion}.get("check", ""))
        if inherited is None and ("check" not in criterion or "remove" in criterion):
            raise RubricError((criterion.place, unknown("criterion", criterion["id"], criteria)))
        if criterion.get("remove"):
            criteria.pop(criterion["id"], None)
        else:
            criteria[criterion["id"]] = _merge_criterion(inherited, criterion) if inherited else criterion
    merged = overlay(base, top)
    del merged["extends"]
    merged["criteria"] = Items(merged.places["criteria"])
    for criterion in criteria.values():
        merged["criteria"].put(criterion, criterion.place)
    return merged
