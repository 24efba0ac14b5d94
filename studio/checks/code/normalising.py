"""`only-normalises-input`: the repair tidies what goes into the starter's logic, and leaves that logic alone."""

from studio.checks.code.choice import FUNCTION, TASK_FILE, judge_candidates
from studio.checks.code.programs import Chosen, bench_for
from studio.checks.code.quoting import quote_definition, quote_line
from studio.checks.code.repair.classify import Kind, classify
from studio.checks.spec import Check, Params
from studio.facts import Facts
from studio.model.verdict import Status, Verdict, unmet

_NORMALISE = "Normalise the input before the lookup, and leave the rest as the starter has it."
_VERDICTS: dict[Kind, tuple[Status, str, str]] = {
    "normalises": ("met", "{function} keeps the starter's lookup, and only its input is normalised differently.", ""),
    "none": ("unmet", "{function} still does exactly what the starter's does: there is no repair.", _NORMALISE),
    "drops-normalising": ("unmet", "{function} no longer normalises its input at all.", _NORMALISE),
    "changes-data": ("unmet", "The lookup's table or default in {function} is not the starter's.", _NORMALISE),
    "removes-function": ("unmet", "{file} no longer defines {function}.", _NORMALISE),
    "unclassed": (
        "review",
        "The change to {file} is more than a recognised way of normalising the input, so a person will read it.",
        f"For an automatic verdict: {_NORMALISE[0].lower()}{_NORMALISE[1:]}",
    ),
}


def _judge(facts: Facts, chosen: Chosen, params: Params) -> Verdict:
    name, function = params["file"], params["function"]
    program = bench_for(facts, chosen).program
    try:
        change = classify(facts.rubric.task.template[name], program.files, name, function)
    except SyntaxError as error:
        message = f"{name} is not valid Python ({error.msg}), so it holds no repair."
        return unmet(message, quote_line(chosen[name], error.lineno), next_step="Fix the syntax at the line cited.")
    file, line = change.place or ("", 0)
    quote = quote_line(program.own[file], line) if file in program.own else None
    status, message, next_step = _VERDICTS[change.kind]
    evidence = [quote if quote and quote.line else quote_definition(chosen[name], function)]
    return Verdict(status, message.format(file=name, function=function), evidence, next_step)


def only_normalises_input(facts: Facts, params: Params) -> Verdict:
    return judge_candidates(facts, params["file"], lambda chosen: _judge(facts, chosen, params))


CHECK = Check(
    "only-normalises-input",
    only_normalises_input,
    reads=("code",),
    params={"file": TASK_FILE, "function": FUNCTION},
    required=("file", "function"),
)
