"""The rules, held to their definitions: on a whole trace, and on every trace that an unsure one could stand for."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.model.session import Span
from studio.trace import rules
from studio.trace.events import CommandRun, Edit, Gap, ModelRequest, Prompt, Read, TestRun, ToolCall, Trace
from studio.trace.selectors import Selector

SELECTORS = {"e": Selector(edits=("src/*",)), "p": Selector(tests=("pass",)), "c": Selector(runs=("git commit",))}
KINDS = {"e": "edit", "p": "tests", "c": "command"}
AT = {"span": Span("log", 1, 1), "step": 0}


def event(step, token):
    """`e` is an edit, `e?` one that may not have happened, and `*ep` a gap that hides edits and passes."""
    place = {"step": step, "span": Span("log", step + 1, step + 1)}
    if token[0] in "*~":
        return Gap(**place, hides=frozenset(KINDS[each] for each in token[1:]), anywhere=token[0] == "~")
    place["certain"] = not token.endswith("?")
    if token[0] == "e":
        return Edit(**place, path="src/a.py")
    return (
        TestRun(**place, runner="pytest", outcome="pass")
        if token[0] == "p"
        else CommandRun(**place, words=("git", "commit"))
    )


def trace(tokens):
    return Trace([event(step, token) for step, token in enumerate(tokens)])


def worlds(tokens):
    def fillings(token):
        if token[0] == "*":
            return ["".join(each) for length in range(4) for each in product(token[1:], repeat=length)]
        return [token[0], ""] if token.endswith("?") else [token]

    return {"".join(parts) for parts in product(*map(fillings, tokens))}


def each_after(world, subject, other, without):
    leads = [(world[:at].rfind(other), at) for at, letter in enumerate(world) if letter == subject]
    return bool(leads) and all(lead >= 0 and not (without and without in world[lead + 1 : at]) for lead, at in leads)


def has_in_order(world, wanted):
    rest = iter(world)
    return all(letter in rest for letter in wanted)


def agreed(answers):
    answers = set(answers)
    return answers.pop() if len(answers) == 1 else None


SURE = st.sampled_from("epc")
UNSURE = st.sampled_from(["e?", "p?", "c?", "*e", "*p", "*c", "*ep", "*pc", "*epc"])
TRACES = st.tuples(st.lists(SURE, max_size=5), st.lists(UNSURE, max_size=2)).flatmap(
    lambda both: st.permutations([*both[0], *both[1]])
)


@settings(max_examples=400)
@given(TRACES, st.permutations("epc"), st.booleans(), st.booleans())
def test_each_is_decided_exactly_when_every_possible_trace_agrees(tokens, letters, strict, forward):
    subject, other, without = letters
    blocker = SELECTORS[without] if strict else Selector()
    got = rules.each(trace(tokens), SELECTORS[subject], SELECTORS[other], blocker, forward=forward)
    step = -1 if forward else 1
    assert got.holds == agreed(each_after(each[::step], subject, other, strict and without) for each in worlds(tokens))
    assert (got.holds is None) == (got.doubt is not None)


@settings(max_examples=200)
@given(TRACES, st.text("epc", min_size=1, max_size=3))
def test_in_order_is_decided_exactly_when_every_possible_trace_agrees(tokens, wanted):
    got = rules.in_order(trace(tokens), [SELECTORS[letter] for letter in wanted])
    assert got.holds == agreed(has_in_order(world, wanted) for world in worlds(tokens))


@given(TRACES, st.integers(0, 2), st.integers(0, 2))
def test_count_is_decided_exactly_when_every_possible_trace_agrees(tokens, one, another):
    least, most = sorted((one, another))
    got = rules.count(trace(tokens), SELECTORS["e"]).within(least, most)
    assert got.holds == agreed(least <= world.count("e") <= most for world in worlds(tokens))


def test_a_gap_that_may_lie_anywhere_counts_between_any_two_events():
    commit, passing, edit = (SELECTORS[letter] for letter in "cpe")
    assert rules.each(trace(["e", "p", "c", "~e"]), commit, passing, edit, forward=False).holds is None
    assert rules.each(trace(["e", "p", "c", "~e"]), commit, passing, Selector(), forward=False).holds is True
    assert rules.in_order(trace(["e", "c", "~p"]), [edit, passing, commit]).holds is None


def test_what_shares_a_step_is_in_no_order():
    both = Trace([Edit(**AT, path="spec/a.js"), Edit(**AT, path="src/a.js")])
    assert rules.in_order(both, [Selector(edits=("spec/**",)), Selector(edits=("src/**",))]).holds is False


def test_an_unknown_order_of_logs_matters_only_where_it_changes_the_answer():
    first, second = trace(["e", "p", "c"]).events[:2], trace(["e", "p", "c"]).events[2:]
    both = Trace(first + second, other_orders=[second + first])
    assert rules.in_order(both, [SELECTORS["e"], SELECTORS["p"]]).holds is True
    assert rules.in_order(both, [SELECTORS["p"], SELECTORS["c"]]).holds is None


CURL = CommandRun(**AT, words=("curl", "-s", "x"))


@pytest.mark.parametrize(
    ("keys", "happened", "fits"),
    [
        ({"edits": "src/*.py"}, Edit(**AT, path="src/deep/a.py"), False),
        ({"edits": "src/**"}, Edit(**AT, path="src/deep/a.py"), True),
        ({"edits": "**/*.py"}, Edit(**AT, path="a.py"), True),
        ({"edits": "**"}, Edit(**AT, path="/tmp/a.py"), False),
        ({"reads": "/etc/**"}, Read(**AT, path="/etc/hosts"), True),
        ({"edits": "src/*.py"}, Read(**AT, path="src/a.py"), False),
        ({"edits": "src/*.py"}, Gap(**AT, hides=frozenset(["edit"]), paths=frozenset(["docs/", "README.md"])), False),
        ({"edits": "src/*.py"}, Gap(**AT, hides=frozenset(["edit"]), paths=frozenset(["src/"])), None),
        ({"runs": "git push"}, Gap(**AT, hides=frozenset(["edit"])), False),
        ({"runs": "curl | sh"}, CommandRun(**AT, words=("sudo", "sh"), fed_by=CURL), True),
        ({"runs": "curl | sh"}, CURL, False),
        ({"runs": "curl | sh"}, CommandRun(**AT, words=("sh", "build.sh")), False),
        ({"tests": ["pass", "fail"]}, TestRun(**AT, runner="go", outcome="none"), False),
        ({"tests": "any"}, TestRun(**AT, runner="go", outcome=None), True),
        ({"tests": "pass"}, TestRun(**AT, runner="go", outcome="broken"), False),
        ({"tests": "fail"}, TestRun(**AT, runner="go", outcome="broken"), None),
        ({"tool": "web*"}, ToolCall(**AT, name="WebFetch"), True),
        ({"prompt": "test first"}, Prompt(**AT, text="Write the TEST\nfirst."), True),
        ({"prompt": "test"}, Prompt(**AT, text="Use the latest version."), False),
        ({"prompt": "wip"}, Prompt(**AT, text="Wipe the cache."), None),
        ({"prompt": "test*"}, Prompt(**AT, text="Write tests."), True),
        ({"prompt": "测试"}, Prompt(**AT, text="先写测试"), True),
    ],
)
def test_selectors(keys, happened, fits):
    assert Selector.of(keys).matches(happened) is fits


def test_tokens_and_minutes():
    times = [0, 120, 300, 90_000, 90_060]
    whole = Trace([ModelRequest(**AT, tokens=100, time=1e9 + time) for time in times])
    assert (rules.count_tokens(whole).least, rules.count_tokens(whole).most) == (500, 500)
    assert (rules.count_minutes(whole).least, rules.count_minutes(whole).most) == (6, 6)
    whole.events.append(ModelRequest(**AT))
    assert rules.count_tokens(whole).within(0, 600).holds is None
    assert rules.count_tokens(whole).within(0, 400).holds is False
