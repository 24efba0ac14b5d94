"""Command lines put together at random: the trace must hold just the programs that were put in."""

import random
from itertools import count

import pytest

from studio.trace.building import trace_of
from studio.trace.events import CommandRun
from tests.trace.sessions import session_of, shell

ARGUMENTS = ["-q", "a/b.py", '"two words"', "'x; y'", '"a\\|b"', "--n=1", '""', "\\\n  -v", "-20", "'#'", "HEAD~1"]
REDIRECTS = ["", "", "", " 2>&1", " >/dev/null", " 2>/dev/null -v", " > /tmp/out 2>&1", " < /dev/null"]
FRAMES = [
    *["{}"] * 6,
    "({})",
    "{{ {}; }}",
    "X=1 {}",
    "{} # it's | not && this",
    "for n in 1; do\n  {}\ndone",
    "if true; then\n  {}\nfi",
    "cat > /tmp/note <<'END'\nprog0 | x\nEND\n{}",
    "N=$({})",
]


def command_line(chance):
    numbers, programs = count(1), []

    def command():
        programs.append(f"prog{next(numbers)}")
        return " ".join([programs[-1], *chance.sample(ARGUMENTS, chance.randint(0, 3))]) + chance.choice(REDIRECTS)

    def line():
        pipes = (" | ".join(command() for _ in range(chance.randint(1, 4))) for _ in range(chance.randint(1, 2)))
        return chance.choice(FRAMES).format(chance.choice([" && ", "; ", " &&\n"]).join(pipes))

    return "\n".join(line() for _ in range(chance.randint(1, 5))), programs


@pytest.mark.parametrize("seed", range(3))
def test_no_program_is_lost_or_invented(seed):
    chance = random.Random(seed)
    for _ in range(100):
        text, programs = command_line(chance)
        events = trace_of(session_of(shell(text))).events
        started = [event.words[0] for event in events if isinstance(event, CommandRun)]
        assert [program for program in started if program not in ("cat", "true")] == programs, text


def test_the_lines_after_a_long_pipe_are_not_its_arguments():
    events = trace_of(session_of(shell("git diff | grep a | head -20\necho\ngit push 2>&1 | tail -5"))).events
    assert [event.text for event in events if isinstance(event, CommandRun)][2:5] == ["head -20", "echo", "git push"]
