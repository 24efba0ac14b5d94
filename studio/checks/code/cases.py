"""`function-cases`: calls the student's function, and compares the answers here, outside the sandbox."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from studio.base.text import plural
from studio.checks.code.candidates import FunctionName, TaskFile, judge_candidates
from studio.checks.code.failures import ENDED_EARLY, OVERRUNS, beyond_the_sandbox, brief, cite, remedy
from studio.checks.code.programs import Chosen, Program, assemble
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Verdict, met
from studio.run.sandbox import Call, Outcome

_CASES_SCHEMA = {
    "minItems": 1,
    "items": {
        "type": "object",
        "additionalProperties": False,
        "required": ["args"],
        "properties": {
            "name": {"type": "string", "description": "Shown when the case fails."},
            "args": {"type": "array", "description": "The positional arguments."},
            "kwargs": {"type": "object", "description": "The keyword arguments."},
            "returns": {"description": "The expected value."},
            "raises": {
                "type": "string",
                "pattern": r"^\w+$",
                "description": "In place of `returns`: the exception's class.",
            },
            "staff_only": {"type": "boolean", "description": "Students learn only how many such cases failed."},
        },
        "oneOf": [{"required": ["returns"]}, {"required": ["raises"]}],
    },
}
Case = Mapping[str, Any]
Cases = Annotated[Sequence[Case], "The calls to make.", _CASES_SCHEMA]
_FAILURES_NAMED = 5


def _same(expected: Any, got: Any) -> bool:
    """Equality of JSON values, in which true is not 1."""
    if isinstance(expected, list):
        return isinstance(got, list) and len(got) == len(expected) and all(map(_same, expected, got))
    if isinstance(expected, dict):
        named = {str(key): value for key, value in expected.items()}
        return isinstance(got, dict) and got.keys() == named.keys() and all(_same(named[key], got[key]) for key in got)
    return isinstance(expected, bool) == isinstance(got, bool) and bool(expected == got)


def _happened(outcome: Outcome) -> str:
    if outcome.limit:
        return OVERRUNS[outcome.limit]
    if outcome.raised:
        return f"raised {brief(outcome.raised)}"
    if outcome.kind == "returned":
        return f"returned {brief(repr(outcome.value), 120)}"
    if outcome.kind == "opaque":
        return f"returned an object of type {brief(outcome.value, 60)} that is not a plain value"
    return "ended the process" if outcome.kind == "died" else "was not reached before the time for all cases ran out"


class _Trial(NamedTuple):
    case: Case
    outcome: Outcome

    @property
    def right(self) -> bool:
        case, outcome = self.case, self.outcome
        if outcome.loading:
            return False
        if "raises" in case:
            return outcome.kind == "raised" and outcome.raised is not None and case["raises"] in outcome.raised.kinds
        return outcome.kind == "returned" and _same(case["returns"], outcome.value)

    @property
    def undecided(self) -> bool:
        return self.outcome.kind == "not run" or beyond_the_sandbox(self.outcome.raised)

    def describe(self, function: str) -> str:
        case = self.case
        arguments = [*map(repr, case["args"]), *(f"{key}={value!r}" for key, value in case.get("kwargs", {}).items())]
        call = f"{function}({brief(', '.join(arguments), 160)})"
        wanted = f"raise {case['raises']}" if "raises" in case else f"return {brief(repr(case['returns']))}"
        name = f"{case['name']}: " if "name" in case else ""
        return f"{name}{call} should {wanted}, but {_happened(self.outcome)}"


def _failures(facts: Facts, program: Program, file: str, function: str, cases: Sequence[Case]) -> list[_Trial]:
    """Only the inputs go into the sandbox, never what is expected of them."""
    calls = [Call(case["args"], case.get("kwargs", {})) for case in cases]
    outcomes = facts.sandbox.call_function(program.files, file, function, calls)
    return [trial for trial in map(_Trial, cases, outcomes) if not trial.right]


def _listing(failed: list[_Trial], file: str, function: str, most: int) -> str:
    if failed[0].outcome.loading:
        return f"{function} could not be called: loading {file} {_happened(failed[0].outcome)}."
    more = f"; and {len(failed) - most} more" if len(failed) > most else ""
    return "; ".join(trial.describe(function) for trial in failed[:most]) + f"{more}."


def judge_cases(facts: Facts, chosen: Chosen, file: str, function: str, cases: Sequence[Case]) -> Verdict:
    program, total = assemble(facts, chosen, {}), len(cases)
    # Staff-only cases get a process of their own, so that no public answer can carry one of their inputs.
    shown = _failures(facts, program, file, function, [case for case in cases if not case.get("staff_only")])
    hidden = _failures(facts, program, file, function, [case for case in cases if case.get("staff_only")])
    failed = shown + hidden
    if not failed:
        return met(f"{function} gets {total} of {plural(total, 'case')} right.", cite(program, file, function))

    # Only `staff_note` may depend on anything about the hidden trials but their number.
    first = shown[0].outcome if shown else Outcome("not run")
    undecided = all(trial.undecided for trial in failed)
    sentences = [f"{len(failed)} of {plural(total, 'case')} {'could not be tried here' if undecided else 'failed'}."]
    sentences += [_listing(shown, file, function, _FAILURES_NAMED)] if shown else []
    sentences += [f"Staff-only cases, which are not shown, account for {len(hidden)}."] if hidden else []
    advice = ENDED_EARLY if first.kind == "died" else remedy(first.raised, first.limit)
    return Verdict(
        "review" if undecided else "unmet",
        " ".join(sentences),
        [cite(program, file, function, first.raised)],
        "A person will run the code." if undecided else advice,
        fraction=0 if undecided else 1 - len(failed) / total,
        staff_note=f"Staff-only cases: {_listing(hidden, file, function, len(hidden))}" if hidden else "",
        repeatable=not any(trial.outcome.limit == "waiting" or trial.undecided for trial in failed),
    )


@check("function-cases", reads=("code",), needs=("candidates",))
def function_cases(facts: Facts, *, file: TaskFile, function: FunctionName, cases: Cases) -> Verdict:
    """The student's function gives the right answer in every case. Values are compared as JSON, so a tuple equals
    a list but `true` is not `1`. `raises` accepts subclasses. Partial credit is the share that is right."""
    return judge_candidates(facts, file, lambda chosen: judge_cases(facts, chosen, file, function, cases))
