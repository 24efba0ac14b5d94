import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.trace.replay import replay, resolve
from studio.trace.replay.sed import substitute
from studio.trace.shell import parse_command
from tests.trace.sessions import DRAFT, FAIL, PASS, SED, session_of, shell, task_log_of

WORDS = r"""python3 check_status.py status_label.py cd .. cat echo sed -i git checkout stash pop cp mv rm -r tee bash -c
; && || | & > >> < 2>&1 <<E <<<x ( ) { } ' " ` $( $? $x x=1 * \ ! # if then fi for in do done -m -O uv run
Set-Content Get-Content $env:A"""
FRAGMENTS = [*WORDS.split(), "\n", "\nE\n", SED, "@'\n", "\n'@", "\0", "\ud800"]
commands = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map(" ".join)


def written(command):
    return replay(session_of(shell(command))).version(resolve(None, f"{DRAFT}/out.txt")).known


@given(commands, st.sampled_from(["posix", "powershell"]), st.sampled_from(["", FAIL, PASS]))
def test_no_command_breaks_the_replay_or_earns_credit_without_naming_the_check(command, dialect, output):
    task_log = task_log_of(shell(command, output, dialect=dialect))
    if "met" in (task_log.baseline.status, task_log.rerun.status):
        assert "check_status" in command or "*" in command


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"], include_characters="\n'\"$`\\"), max_size=40))
def test_quoted_text_comes_through_whole(text):
    assert written(f"printf %s {shlex.quote(text)} > out.txt") == text


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("echo a > out.txt; echo b >> out.txt", "a\nb\n"),
        ("cat > out.txt <<'E'\n  $a\nE", "  $a\n"),
        ("a=1; cat > out.txt <<E\n  x $a\nE", "  x 1\n"),
        ("for n in 1 2; do echo $n; done > out.txt", "1\n2\n"),
        ('x="a b"; echo "<$x> \\"q\\"" | tee out.txt', '<a b> "q"\n'),
        ("true && echo a > out.txt || echo b > out.txt", "a\n"),
        ("grep -q a b && echo a > out.txt; true", None),
        ("echo $UNSET > out.txt", None),
    ],
)
def test_what_a_command_writes(command, text):
    assert written(command) == text


@pytest.mark.parametrize("command", ["echo 'open", "f() {", "x" * 300_000, "(" * 5_000 + ")" * 5_000])
def test_what_cannot_be_parsed_says_so(command):
    assert parse_command(command) is None


def test_a_command_that_multiplies_itself_is_cut_off():
    loops = "for a in 1 2 3 4 5 6 7 8 9; do " * 9 + "x=$x$x" + "; done" * 9
    assert replay(session_of(shell(f"x=a; {loops}"))).doubts


@pytest.mark.parametrize(
    ("script", "extended", "expected"),
    [
        ("s/a/b/", False, "b(a)\nc\n"),
        ("s/a/[&]/g", False, "[a]([a])\nc\n"),
        (r"s/(\(a\))/\1\1/", False, "aaa\nc\n"),
        (r"s/\((a)\)/\1/", True, "aa\nc\n"),
        ("2d; s,a,b,", False, "b(a)\n"),
        ("/c/s/$/!/", False, "a(a)\nc!\n"),
        ("s/(a+)+b//", True, None),
        ("1i x", False, None),
    ],
)
def test_sed(script, extended, expected):
    assert substitute(script, "a(a)\nc\n", extended=extended) == expected
