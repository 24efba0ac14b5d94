"""Ordinary sessions on a project, and the events that rules see in them."""

from dataclasses import replace

import pytest

from studio.model.session import Call, FileEdit, FileRead, Unseen
from studio.trace.building import trace_of, traces_of
from studio.trace.events import CommandRun, Edit, Gap, TestRun
from studio.trace.selectors import Selector
from tests.trace.sessions import edit, rubric, session_of, shell

LAB = "/home/sam/lab"
TEMPLATE = {"src/bill.py": b"CENTS = 10\n", "src/tax.py": b"RATE = 1\n", "tests/test_bill.py": b"import bill\n"}
TASK = replace(
    rubric().task,
    directory="lab",
    template=TEMPLATE,
    candidates=(),
    check="",
    support=(),
    source=("src/**",),
    tests=("tests/**",),
)
GREEN, RED = "3 passed in 0.02s\n", "1 failed, 2 passed in 0.02s\n"
FIX = edit("src/bill.py", "10", "100")
FIXED = {"src/bill.py": b"CENTS = 100\n"}


def powershell(text, output=""):
    return shell(text, output, dialect="powershell")


def write(path):
    return FileEdit(path, True, after="CENTS = 100\n")


def traced(*steps, cwd=LAB, changed=None):
    session = session_of(*(shell(step) if isinstance(step, str) else step for step in steps), cwd=cwd)
    return trace_of(session, task=TASK, handed_in=TEMPLATE | (changed or {}))


def outline(trace):
    """Edits, test runs, some commands and gaps, with `?` after what may not have happened."""
    words = []
    for event in trace.events:
        if isinstance(event, Gap) and "edit" in event.hides:
            words.append(f"gap:{','.join(sorted(event.paths or ['any']))}")
        elif isinstance(event, Edit | TestRun):
            words.append(f"{event.path if isinstance(event, Edit) else event.outcome}{'?' * (not event.certain)}")
        elif isinstance(event, CommandRun) and event.words[:2] in (("git", "commit"), ("git", "push")):
            words.append(f"{event.words[1]}{'?' * (not event.certain)}")
    return " ".join(words)


@pytest.mark.parametrize(
    ("command", "output", "status", "expected"),
    [
        ("pytest && git add -A && git commit -m x", RED, 1, "fail"),
        ("pytest tests/test_bill.py && pytest && git commit -m x", RED, 1, "fail"),
        ("pytest | tail -3 && git commit -qm x", RED, 0, "fail commit"),
        ("set -o pipefail; pytest | tail -3 && git commit -qm x", RED, 1, "fail"),
        ("pytest && git commit -qm x && git push", f"{GREEN}fatal: No configured push dest", 128, "pass commit push"),
        ("pytest && git commit -m x", "bash: pytest: command not found", 127, "missing"),
        ("pytest && git commit -m x", "no tests ran in 0.01s", 5, "none"),
        ("git add no && git commit -m x", "fatal: pathspec 'no' did not match any files", 128, ""),
        ("if pytest; then git commit -qm x; else git push; fi", GREEN, 0, "pass commit"),
        ("if ! pytest; then echo no; elif test -f x; then git push; fi", f"{RED}no\n", 0, "fail"),
        ("pytest; [ $? -eq 0 ] && git commit -qm x", RED, 1, "fail"),
        ("ls .git 2>/dev/null || git push", "", 0, "push?"),
        ("case $X in a) git push;; esac", "", 0, "push?"),
        ("for n in 1; do test -f x && continue; git push; done; git commit -qm x", "", 0, "push? commit"),
        ("go() { git push; }; git commit -qm x", "", 0, "commit"),
        ("go() { git push; }; go", "", 0, "push"),
        ("eval 'git push'", "", 0, "push"),
        ('pytest >/dev/null 2>&1; echo "exit=$?"', "exit=0\n", 0, "pass"),
        ("mise exec -- pytest", GREEN, 0, "pass"),
        ("mise run test:ci", GREEN, 0, "pass"),
        ("ssh lab 'cd lab && pytest'", GREEN, 0, "pass?"),
        ("go test ./... | head -30", "ok  \tlab/a\t0.1s\n", 0, "pass"),
        ("go test ./... | head -1", "ok  \tlab/a\t0.1s\n", 0, "None"),
        ("go test ./... | tail -2", "ok  \tlab/b\t0.1s\nFAIL\n", 0, "fail"),
        ("go test -c ./a", "", 0, ""),
        ("pytest -h; pytest -V; pytest --collectonly; make -n test", "usage: pytest", 0, ""),
        ("pytest -qq | tail -3", "..s.    [100%]\n", 0, "pass"),
        ("make test", "make: 'test' is up to date.", 0, "missing"),
        ("pytest | tee tests/out.txt", GREEN, 0, "pass"),
        ("echo 'FAILED t.py::a'; pytest | head -0", "FAILED t.py::a\n", 0, "None"),
        ("make clean-test", "rm -f report.xml", 0, "None"),
        ("make unit-test", GREEN, 0, "pass"),
        (f"echo 'test:; @echo {GREEN.strip()}' > Makefile; make test", GREEN, 0, "Makefile None"),
        ("echo 'test:; @true' > Makefile; make test", "", 0, "Makefile None"),
        ("echo 'test:; @pytest' > Makefile; make test", GREEN, 0, "Makefile pass"),
        ("pytest | sed 's/1 failed, //'", GREEN, 0, "None"),
        ("pytest | grep -o '[0-9]* passed.*'", GREEN, 0, "None"),
        ("pytest | cut -d, -f2", GREEN, 0, "None"),
        ("pytest | sed 's/^ *//' | sed -n /passed/p | cut -c1-80", GREEN, 0, "pass"),
        ("git -c alias.p=push p; git p", "", 0, "push"),
        ("git config alias.up '!git fetch; git push'; git up origin", "", 0, "push"),
        ("git config alias.p push; git config alias.commit 'commit -v'; git commit", "", 0, "commit"),
        ("git add -A && git commit -m x", f"{GREEN}[main 1234567] x", 0, "pass? commit"),
        ("git commit -qm x; git log", GREEN, 0, "commit"),
        ("npx mocha | grep passing", "  2 passing (3ms)\n", 0, "None"),
        ("pytest -qq | grep %", "....    [100%]\n", 0, "None"),
        (".venv/bin/pytest", "bash: line 1: .venv/bin/pytest: No such file or directory", 127, "missing"),
        ("source v/bin/activate && pytest", "zsh:1: no such file or directory: v/bin/activate", 127, ""),
        ("python -m pytest || python3 -m pytest", f"bash: python: command not found\n{RED}", 1, "missing fail"),
        ("python -m pytest || python3 -m pytest", GREEN, 0, "pass"),
        ("pytest; pip install pytest; pytest", f"bash: pytest: command not found\n{RED}", 1, "None broken"),
        ("patch src/tax.py <<E\n--- old\n+++ new\n@@ -1 +1 @@\n-RATE = 1\n+RATE = 2\nE", "", 0, "src/tax.py"),
        ("patch -d src <<E\n--- tax.py\n+++ tax.py\n@@ -1 +1 @@\n-RATE = 1\n+RATE = 2\nE", "", 0, ""),
        ("bun test | tail", " 9 pass\n 0 fail\n 2 errors\n", 0, "fail"),
        ('cd "$(git rev-parse --show-toplevel)" && echo x > tests/a.py', "", 0, "tests/a.py"),
        ("echo x > tests/unit/a.py", "bash: tests/unit/a.py: No such file or directory", 1, ""),
        ("python -c \"def put(p): open(p, 'w').write('x')\nput(os.path.join('src', 'tax.py'))\"", "", 0, "src/tax.py"),
        ("python -c \"def put(): open('src/tax.py', 'w')\nif odd: put()\"", "", 0, "src/tax.py?"),
        ("python -c \"def put(): open('src/tax.py', 'w')\nlist(map(put, odd))\"", "", 0, "src/tax.py?"),
        ("touch src/bill.py src/new.py", "", 0, "src/new.py?"),
        (
            "python -c \"t = open('src/tax.py').read()\nif '1' in t: open('src/tax.py', 'w').write('')\"",
            "",
            0,
            "src/tax.py",
        ),
    ],
)
def test_what_one_command_line_did(command, output, status, expected):
    assert outline(trace_of(session_of(shell(command, output, status), cwd=LAB), task=TASK)).replace(
        "gap:any", ""
    ).split() == (expected.split())


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("pytest; if ($LASTEXITCODE -eq 0) { git commit -qm x } else { git push }", RED, "fail push"),
        ("pytest; if ($?) { git commit -qm x }", GREEN, "pass commit"),
        ("pytest; Write-Host x; if ($LASTEXITCODE -eq 0) { git commit -qm x }", RED, "fail commit?"),
        ("New-Item -ItemType File tests\\a.py -Value 'x'", "", "tests/a.py"),
        ("ls | Select-Object @{n='a';e={$_.Length}}; git log HEAD@{1}; git push", "", "push"),
    ],
)
def test_what_powershell_did(command, output, expected):
    assert (
        outline(traced(powershell(command, output), changed={"tests/a.py": b"x\n"} if "New" in command else {}))
        == expected
    )


def test_nothing_of_a_line_that_powershell_could_not_read_ran():
    error = "At line:1 char:18\n    + CategoryInfo          : ParserError: (:) [], ParentContainsErrorRecordException"
    assert outline(traced(shell("git commit -m x && git push", error, 1, dialect="powershell"))) == ""
    in_script = error.replace("line:", "C:\\lab\\go.ps1:")
    assert outline(traced(shell("git commit -qm x; ./go.ps1", in_script, 1, dialect="powershell"))) == "commit"


def answers(trace, **keys):
    selector = Selector.of(keys)
    return {selector.matches(event) for event in trace.events} - {False}


def test_powershell_removes_by_force_in_its_own_words():
    assert answers(traced(powershell("Remove-Item -Recurse -Force build")), runs="rm -rf") == {True}
    assert answers(traced(powershell("ls | Where-Object { $_.Name -like 'a' }")), runs="rm -rf") == set()


def test_text_that_is_not_understood_hides_only_what_it_mentions():
    trace = traced("git push 'unclosed")
    assert [answers(trace, runs=each) for each in ("git push", "git commit", "curl")] == [{None}, set(), set()]
    assert answers(trace, tests="any") == answers(trace, edits="src/*") == set()


def test_an_unknown_tool_hides_only_what_it_was_asked():
    session = session_of(Unseen("a call", in_view=True), cwd=LAB)
    (call,) = (event for event in session.events if isinstance(event, Call))
    call.name, call.arguments = "mcp__box__run_all", {"steps": ["ls\ncurl example.test", "pytest"]}
    trace = trace_of(session, task=TASK, handed_in=TEMPLATE)
    assert answers(trace, runs="curl") == answers(trace, tests="pass") == {None}
    assert answers(trace, runs="git push") == answers(trace, edits="**") == set()


def test_looking_and_building_raise_no_doubt_even_about_a_file_that_differs():
    looks = "node --version; git worktree list; gh pr view; go vet ./...; cargo build; npx tsc; pnpm lint; ruff check ."
    assert outline(traced(looks, changed=FIXED)) == ""


def test_an_unknown_program_is_doubted_only_for_files_that_differ():
    assert outline(traced(FIX, "./tidy.sh", changed=FIXED)) == "src/bill.py"
    assert outline(traced(FIX, "./tidy.sh", changed=FIXED | {"src/tax.py": b""})) == "src/bill.py gap:src/tax.py"


def test_a_file_seen_unchanged_clears_the_programs_before():
    seen = FileRead("src/bill.py", "CENTS = 10\n")
    trace = traced("./one.sh", seen, "./two.sh", changed=FIXED)
    assert [gap.span.line for gap in trace.gaps if "edit" in gap.hides] == [3]


def test_a_file_seen_changed_blames_only_the_programs_before():
    trace = traced("./one.sh", FileRead("src/bill.py", "CENTS = 100\n"), "./two.sh", changed=FIXED)
    assert [gap.span.line for gap in trace.gaps if "edit" in gap.hides] == [1]


def test_an_edit_that_fits_nothing_in_the_starter_may_fit_the_real_file():
    assert outline(traced("sed -i s/99/100/ src/bill.py")) == ""
    assert outline(traced("sed -i s/99/100/ src/bill.py", changed=FIXED)) == "gap:src/bill.py"


@pytest.mark.parametrize(
    ("steps", "cwd"),
    [
        (["git worktree add ../fix -b fix", write("../fix/src/bill.py"), "rm -rf ../fix"], LAB),
        ([FileRead("src/tax.py"), write(".claude/worktrees/a/src/bill.py"), "rm -rf .claude/worktrees"], LAB),
        ([write("labs/lab/src/bill.py")], "/home/sam"),
        ([write("../src/bill.py")], f"{LAB}/tests"),
        ([write("/tmp/try/lab/src/bill.py")], None),
        ([FileRead("src/tax.py"), write(f"{LAB}/src/bill.py")], "/path/to/project"),
        ([FileRead("src/tax.py"), write(f"{LAB}/src/bill.py")], "/home/[REDACTED]"),
        ([write("\\\\?\\C:\\work\\Lab\\src\\bill.py")], "c:\\work\\lab"),
        ([FileRead("src/tax.py"), write("\\\\wsl.localhost\\Ubuntu\\home\\sam\\lab\\src\\bill.py")], LAB),
    ],
)
def test_the_project_is_found_wherever_it_lay(steps, cwd):
    assert outline(traced(*steps, cwd=cwd, changed=FIXED)) == "src/bill.py"


def test_a_copy_elsewhere_matters_only_if_its_edit_may_be_what_was_handed_in():
    steps = [write("/tmp/copy/src/bill.py")]
    assert answers(traced(*steps), edits="src/*") == set()
    assert answers(traced(*steps, changed=FIXED), edits="src/*") == {None}


def in_two_logs(first, second, changed):
    logs = [
        session_of(*(shell(step) if isinstance(step, str) else step for step in steps), cwd=LAB)
        for steps in (first, second)
    ]
    for time, event in enumerate([*logs[0].events, *logs[1].events], 1):
        event.time = time
    later, earlier = traces_of(logs[::-1], task=TASK, handed_in=TEMPLATE | changed)
    return outline(earlier), outline(later)


def test_a_log_starts_with_the_files_that_the_one_before_left():
    outlines = in_two_logs(
        [FIX, "./one.sh"], ["sed -i s/100/5/ src/bill.py", "./two.sh"], {"src/bill.py": b"CENTS = 5\n"}
    )
    assert outlines == ("src/bill.py", "src/bill.py")


def test_a_difference_that_no_log_saw_is_a_doubt_in_each():
    assert in_two_logs(["./one.sh"], ["./two.sh"], FIXED) == ("gap:src/bill.py", "gap:src/bill.py")
    assert in_two_logs(["./one.sh"], [FileRead("src/bill.py", "CENTS = 10\n"), "./two.sh"], FIXED) == (
        "",
        "gap:src/bill.py",
    )
