"""`only-normalises-input`: the repair tidies what goes into the starter's logic, and leaves that logic alone."""

from studio.checks.code.candidates import FunctionName, TaskFile, judge_candidates
from studio.checks.code.normalising.classify import Kind, classify
from studio.checks.code.programs import Chosen, assemble
from studio.checks.code.quoting import quote_definition, quote_line
from studio.checks.spec import check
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


def _judge(facts: Facts, chosen: Chosen, name: str, function: str) -> Verdict:
    program = assemble(facts, chosen, {})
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


@check("only-normalises-input", reads=("code",), needs=("candidates",))
def only_normalises_input(facts: Facts, *, file: TaskFile, function: FunctionName) -> Verdict:
    """The function keeps the starter's logic, and only tidies its input first. It is read, not run. A rewrite that
    cannot be classed goes to a person."""
    return judge_candidates(facts, file, lambda chosen: _judge(facts, chosen, file, function))
