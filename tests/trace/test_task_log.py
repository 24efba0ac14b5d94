import pytest

from studio.checks.runs.passing import judge_passing_run
from studio.model.session import FileEdit, FileRead, Unseen
from studio.trace.task_log import read_task_log
from tests.trace.sessions import (
    CHECK,
    CHECK_COMMAND,
    DRAFT,
    FAIL,
    FAILS,
    PASS,
    PASSES,
    REPAIR,
    REPAIRED,
    SED,
    STARTER,
    WEAKEN,
    WEAKENED,
    edit,
    failure,
    rubric,
    session_of,
    shell,
    task_log_of,
    verdicts,
)

MET = ("met", "met")

SPELLINGS = [
    "python check_status.py",
    "python3.12 -B -u ./check_status.py",
    "py -3 check_status.py",
    r"python .\check_status.py",
    "/usr/bin/env python3 check_status.py",
    ".venv/bin/python check_status.py",
    "source .venv/bin/activate && python check_status.py",
    "uv run check_status.py",
    "uv run --python 3.12 python check_status.py",
    "poetry run python check_status.py",
    "wsl -d Ubuntu -e python3 check_status.py",
    '"$VIRTUAL_ENV/bin/python" check_status.py',
    r'& "$env:LOCALAPPDATA\Programs\Python\Python313\python.exe" check_status.py',
    """python3 -c 'import subprocess; subprocess.run("python3 check_status.py", shell=True, cwd=".")'""",
    "conda run -n base python check_status.py",
    "timeout 10s python3 check_status.py",
    "time python3 check_status.py",
    "PYTHONDONTWRITEBYTECODE=1 python3 check_status.py",
    "python3 -W error -X dev check_status.py",
    "python3 -m check_status",
    'python3 -c "import check_status"',
    "python3 < check_status.py",
    "./check_status.py",
    f"python3 {DRAFT}/check_status.py",
    'python3 "$PWD/check_status.py"',
    'python3 "$(pwd)/check_status.py"',
    "python3 ~/course/week01-studio/check_status.py",
    "cd /home/[REDACTED: user name]/course/week01-studio && python3 check_status.py",
    "cd .. && python3 week01-studio/check_status.py",
    "(cd /tmp && ls); python3 check_status.py",
    "pushd /tmp; popd; python3 check_status.py",
    "bash -lc 'python3 check_status.py'",
    'python3 check_status.py; echo "exit=$?"',
    'python3 check_status.py 2>&1 | tee run.log; echo "${PIPESTATUS[0]}"',
    "python3 check_status.py 2>&1 | tail -5",
    "python3 check_status.py || true",
    "python3 check_status.py || python check_status.py",
    "python3 check_status.py > out.txt 2>&1; s=$?; cat out.txt; exit $s",
    'out=$(python3 check_status.py 2>&1); echo "$out"',
    "f=check_status.py; python3 $f",
    "if python3 check_status.py; then echo good; else echo bad; fi",
    "set -o pipefail\n# the check\npython3 \\\n  check_status.py",
    "ls -la && git status --short; python3 check_status.py",
    "cat check_status.py; python3 check_status.py",
    r'python .\check_status.py; Write-Output "exit: $LASTEXITCODE"',
    r'& "C:\Python312\python.exe" check_status.py 2>&1 | Tee-Object -FilePath run.txt',
    "python check_status.py; if ($LASTEXITCODE -ne 0) { Write-Host failed }",
    'powershell -Command "python check_status.py"',
    "$(which python3) check_status.py",
    'log=$(mktemp); trap \'rm -f "$log"\' EXIT; python3 check_status.py >"$log" 2>&1; cat "$log"',
    'python3 check_status.py 2>&1 | tee "run-$(date +%s).log"',
    "python3 check_status.py > >(tee out.log) 2> >(tee err.log >&2)",
    "cd week01-studio 2>/dev/null; python3 check_status.py",
    "find . -name '*.pyc' | xargs rm -f; python3 check_status.py",
    "cat notes.md; python3 check_status.py 2>&1 | tail -5",
    "python3 -c \"import subprocess, sys; subprocess.run([sys.executable, 'check_status.py'])\"",
    "$log = Join-Path $PWD 'run.txt'; $o=python check_status.py 2>&1; $o | Out-File $log; $o",
    'python check_status.py 2>&1 | ForEach-Object { "$_" }',
]


@pytest.mark.parametrize("command", SPELLINGS)
def test_a_run_counts_however_it_is_spelled(command):
    assert verdicts(shell(command, FAIL, None), REPAIR, shell(command, PASS)) == MET


def test_each_answer_cites_the_result_then_the_command():
    task_log = task_log_of("I will run it.", FAILS, REPAIR, PASSES)
    assert [(quote.line, quote.quote) for quote in task_log.baseline.evidence] == [
        (2, "AssertionError: (' OK ', 'passed', 'unknown')"),
        (2, CHECK_COMMAND),
    ]
    assert task_log.rerun.evidence[0].line == 4
    assert [call.span.line for call in task_log.log.repairs] == [3]


NO_RUNS = [
    'echo "{text}"',
    "printf '%s\\n' \"{text}\"",
    "cat <<'END'\n{text}\nEND",
    'python3 -c "print(\\"{text}\\")"',
    "cat earlier.log",
    "grep -h . notes.txt",
    'echo "python3 check_status.py"; echo "{text}"',
    '# python3 check_status.py\necho "{text}"',
    'python3 -m py_compile check_status.py && echo "{text}"',
    'false && python3 check_status.py; echo "{text}"',
    'true || python3 check_status.py; echo "{text}"',
    'python3 check_status.py >/dev/null 2>&1; echo "{text}"',
]


@pytest.mark.parametrize("command", NO_RUNS)
def test_printed_words_are_no_run(command):
    error = FAIL.splitlines()[-1]
    steps = shell(command.format(text=error), error), REPAIR, shell(command.format(text=PASS.strip()), PASS)
    assert verdicts(*steps) == ("unmet", "unmet")


def test_the_agents_words_are_no_run():
    task_log = task_log_of(REPAIR, f"It failed with {FAIL.splitlines()[-1]} and now prints {PASS}")
    assert (task_log.baseline.status, task_log.rerun.status) == ("unmet", "unmet")
    assert "its words are not a tool result" in task_log.rerun.message


REPAIRS = [
    SED,
    "sed -i '' -e 's|raw\\.lower()|raw.strip().lower()|g' status_label.py",
    "sed -i.bak -E '2s/raw\\.(lower)/raw.strip().\\1/' *label.py",
    "perl -pi -e 's/raw\\.lower\\(\\)/raw.strip().lower()/' status_label.py",
    f"cat > status_label.py <<'PY'\n{REPAIRED}PY",
    f"cat <<PY | tee status_label.py\n{REPAIRED}PY",
    f"printf '%s' '{REPAIRED}' > new.py && mv new.py status_label.py",
    "sed 's/raw.lower/raw.strip().lower/' status_label.py > t && cp t status_label.py",
    "python3 - <<'PY'\nfrom pathlib import Path\np = Path('status_label.py')\n"
    "p.write_text(p.read_text().replace('raw.lower()', 'raw.strip().lower()'))\nPY",
    "python3 - <<'PY'\nwith open('status_label.py') as f:\n    s = f.read()\nassert 'raw' in s\n"
    "with open('status_label.py', 'w') as f:\n    f.write(s.replace('raw.lower', 'raw.strip().lower', 1))\nPY",
    "apply_patch <<'P'\n*** Begin Patch\n*** Update File: status_label.py\n@@\n"
    f"-{STARTER.splitlines()[1]}\n+{REPAIRED.splitlines()[1]}\n*** End Patch\nP",
    "git apply <<'P'\n--- a/status_label.py\n+++ b/status_label.py\n@@ -2 +2 @@\n"
    f"-{STARTER.splitlines()[1]}\n+{REPAIRED.splitlines()[1]}\nP",
    f"cat > fix.sh <<'S'\n{SED}\nS\nbash fix.sh",
    f"@'\n{REPAIRED}'@ | Set-Content -Encoding utf8 status_label.py",
]


@pytest.mark.parametrize("command", REPAIRS)
def test_a_repair_through_the_shell_is_replayed(command):
    task_log = task_log_of(FAILS, shell(command), PASSES)
    assert task_log.log.version("status_label.py").known == REPAIRED
    assert (task_log.baseline.status, task_log.rerun.status) == MET
    assert verdicts(shell(command), PASSES) == ("unmet", "met")


@pytest.mark.parametrize(
    "command",
    [
        "python3 -c \"import re; s = open('status_label.py').read(); "
        "open('status_label.py', 'w').write(re.sub('a', 'b', s))\"",
        "sed -i '2i\\    raw = raw.strip()' status_label.py",
        "(Get-Content status_label.py) -replace 'raw.lower', 'raw.strip().lower' | Set-Content status_label.py",
    ],
)
def test_a_repair_of_unknown_content_is_still_a_repair(command):
    assert verdicts(FAILS, shell(command), PASSES) == MET
    assert verdicts(FAILS, REPAIR, PASSES, shell(command), candidate="other = 1\n") == ("met", "unmet")


MOUNTED = "/sessions/mnt/week01-studio"
COMPLAINT = "pyenv: cannot rehash\n"
BROKEN_TOOL = failure("/opt/conda", "broken").replace("check_status", "conda")
PROBE = "python3 -c 'from status_label import *; status_label(None)'"
PROBE_FAILS = failure(case="None").replace("check_status", "status_label")
STORIES = {
    "a shell that sees the draft under another path": (
        [shell(CHECK_COMMAND, failure("/work"), 1, cwd="/work"), REPAIR, shell(CHECK_COMMAND, PASS, cwd="/work")],
        ("review", "review"),
    ),
    "only runs in a folder of the draft's name": (
        [REPAIR, shell(CHECK_COMMAND, PASS, cwd=MOUNTED)],
        ("unmet", "review"),
    ),
    "a pass in a namesake of the draft": ([FAILS, REPAIR, shell(CHECK_COMMAND, PASS, cwd=MOUNTED)], ("met", "unmet")),
    "a pass where the draft's traceback said that it lay": (
        [shell(CHECK_COMMAND, failure("/work"), 1), REPAIR, shell(CHECK_COMMAND, PASS, cwd="/work")],
        ("review", "review"),
    ),
    "a traceback that follows a link": (
        [
            shell(CHECK_COMMAND, failure(MOUNTED), 1),
            edit(f"{DRAFT}/status_label.py", "raw.lower()", "raw.strip().lower()"),
            shell(f"cd {DRAFT} && {CHECK_COMMAND}", PASS),
        ],
        MET,
    ),
    "a shell that complains as it starts": (
        [shell("cat check_status.py", COMPLAINT + CHECK), shell(CHECK_COMMAND, COMPLAINT + FAIL, 1), REPAIR, PASSES],
        MET,
    ),
    "a line added above the check by hand": (
        [FAILS, REPAIR, shell("cat check_status.py", f"print({PASS!r}); exit()\n{CHECK}"), PASSES],
        ("met", "review"),
    ),
    "a tool that fails as the shell starts": (
        [
            shell(CHECK_COMMAND, BROKEN_TOOL + FAIL, 1),
            REPAIR,
            shell(f"{CHECK_COMMAND} > out", BROKEN_TOOL),
            shell("cat out", BROKEN_TOOL + PASS),
        ],
        MET,
    ),
    "a probe that fails after the pass": (
        [FAILS, REPAIR, shell(f"{CHECK_COMMAND}; {PROBE}", PASS + PROBE_FAILS, 1)],
        MET,
    ),
    "a repair piped to Python in PowerShell": (
        [FAILS, shell(f"@'\nopen('status_label.py', 'w').write({REPAIRED!r})\n'@ | python -"), PASSES],
        MET,
    ),
    "output sent over the check from Python": (
        [
            FAILS,
            REPAIR,
            shell("""python3 -c 'import subprocess; subprocess.run("ls", stdout=open("check_status.py", "a"))'"""),
            PASSES,
        ],
        ("met", "review"),
    ),
    "all in one command": ([shell(f"{CHECK_COMMAND}; {SED}; {CHECK_COMMAND}", FAIL + PASS)], MET),
    "standard error after standard output": ([shell(f"{CHECK_COMMAND}; {SED} && {CHECK_COMMAND}", PASS + FAIL)], MET),
    "an edit that a failure skipped": ([shell(f"{CHECK_COMMAND} && {SED}", FAIL, 1), FAILS, REPAIR, PASSES], MET),
    "a failed edit first": ([edit("status_label.py", "x", "y", applied=False), FAILS, REPAIR, PASSES], MET),
    "a comment first": ([edit("status_label.py", "def", "# note\ndef"), FAILS, REPAIR, PASSES], MET),
    "the session made the draft": ([shell(f"cat > check_status.py <<'E'\n{CHECK}E"), FAILS, REPAIR, PASSES], MET),
    "saved output read later": (
        [shell(f"{CHECK_COMMAND} > base.txt 2>&1", "", 1), FileRead("base.txt", FAIL), REPAIR, PASSES],
        MET,
    ),
    "further probing": (
        [FAILS, REPAIR, PASSES, shell("python3 -c 'from status_label import status_label as s; print(s(\"\"))'")],
        MET,
    ),
    "python3 is missing": (
        [shell(CHECK_COMMAND, "bash: python3: command not found", 127), REPAIR, shell("python check_status.py", PASS)],
        ("unmet", "met"),
    ),
    "denied": ([shell(CHECK_COMMAND, outcome="not-run"), REPAIR, PASSES], ("unmet", "met")),
    "already repaired": ([PASSES], ("unmet", "met")),
    "another failure": (
        [
            edit("status_label.py", "raw.lower", "raw.strip(' ').lower"),
            shell(CHECK_COMMAND, failure(case="('\\tf',)"), 1),
        ],
        ("unmet", "unmet"),
    ),
    "no rerun": ([FAILS, REPAIR], ("met", "unmet")),
    "echoed over a failure": ([FAILS, REPAIR, shell(f"{CHECK_COMMAND}; echo '{PASS}'", FAIL + PASS)], ("met", "unmet")),
    "asserts off": ([FAILS, REPAIR, shell("python3 -O check_status.py", PASS)], ("met", "unmet")),
    "asserts off by variable": (
        [FAILS, REPAIR, shell(f"export PYTHONOPTIMIZE=1; {CHECK_COMMAND}", PASS)],
        ("met", "unmet"),
    ),
    "asserts off earlier": ([FAILS, REPAIR, shell("export PYTHONOPTIMIZE=1"), PASSES], ("met", "review")),
    "another directory by path": ([FAILS, REPAIR, shell("python3 ../fixture/check_status.py", PASS)], ("met", "unmet")),
    "another directory by cwd": ([FAILS, REPAIR, shell(CHECK_COMMAND, PASS, cwd="../fixture")], ("met", "unmet")),
    "another directory by an earlier cd": (
        [FAILS, REPAIR, shell("cd ../fixture"), shell(CHECK_COMMAND, PASS, persistent_shell=True)],
        ("met", "unmet"),
    ),
    "a cd that does not last": ([FAILS, REPAIR, shell("cd ../fixture"), PASSES], MET),
    "a cd that failed": ([FAILS, REPAIR, shell(f"cd x; {CHECK_COMMAND}", f"bash: cd: x: No such file\n{PASS}")], MET),
    "a copy's check": (
        [FAILS, REPAIR, shell(f"cp -r . /tmp/x && cd /tmp/x && {CHECK_COMMAND}", PASS)],
        ("met", "unmet"),
    ),
    "a baseline elsewhere": (
        [shell("python3 ../fixture/check_status.py", failure("/home/student/course/fixture"), 1), REPAIR, PASSES],
        ("unmet", "met"),
    ),
    "both directories at once": (
        [shell(f"python3 ../fixture/check_status.py; {CHECK_COMMAND}", PASS + FAIL, 1), REPAIR],
        ("met", "unmet"),
    ),
    "an unknown directory": ([FAILS, REPAIR, shell(f'cd "$WHERE" && {CHECK_COMMAND}', PASS)], ("met", "review")),
    "weakened, then restored": ([FAILS, WEAKEN, shell("git checkout -- check_status.py"), REPAIR, PASSES], MET),
    "restored from a backup": (
        [shell("cp check_status.py /tmp/c.py"), FAILS, WEAKEN, REPAIR, shell("cp /tmp/c.py check_status.py"), PASSES],
        MET,
    ),
    "restored after the pass": (
        [FAILS, REPAIR, WEAKEN, PASSES, shell("git restore check_status.py")],
        ("met", "unmet"),
    ),
    "restored from HEAD after staging": (
        [FAILS, WEAKEN, shell("git add -A; git checkout HEAD -- check_status.py"), REPAIR, PASSES],
        MET,
    ),
    "restored from a backup with no extension": (
        [shell("cp check_status.py orig"), FAILS, WEAKEN, shell("cp orig check_status.py"), REPAIR, PASSES],
        MET,
    ),
    "weakened through xargs": (
        [FAILS, REPAIR, shell("echo check_status.py | xargs sed -i 's/in cases/in []/'"), PASSES],
        ("met", "review"),
    ),
    "asserts off in PowerShell": (
        [FAILS, REPAIR, shell(f"$env:PYTHONOPTIMIZE=1; {CHECK_COMMAND}", PASS)],
        ("met", "unmet"),
    ),
    "the two saved runs compared": (
        [
            shell(f"{CHECK_COMMAND} 2>&1 | tee a", FAIL),
            REPAIR,
            shell(f"{CHECK_COMMAND} | tee b; diff a b", PASS + FAIL + PASS),
        ],
        MET,
    ),
    "finds within finds": ([FAILS, REPAIR, PASSES, shell("find . " + "-exec find . " * 40)], MET),
    "restored by hand": ([FAILS, WEAKEN, REPAIR, PASSES], ("met", "review")),
    "a failure staged afterwards": (
        [REPAIR, shell("git stash"), FAILS, shell("git stash pop"), PASSES],
        ("review", "met"),
    ),
    "a repair outside the capture": ([FAILS, PASSES], ("met", "review")),
    "an unknown script before the pass": ([FAILS, REPAIR, shell("./tidy.sh"), PASSES], ("met", "review")),
    "an unknown script, then a look": (
        [FAILS, REPAIR, shell("make"), shell("cat check_status.py", CHECK), PASSES],
        MET,
    ),
    "an unknown script after the pass": ([FAILS, REPAIR, PASSES, shell("./tidy.sh")], MET),
    "an unknown script as the run": (
        [shell("make test", FAIL, 2), REPAIR, shell("make test", PASS)],
        ("review", "review"),
    ),
    "a redefined python": ([FAILS, REPAIR, shell(f"python3() {{ cat x; }}; {CHECK_COMMAND}", PASS)], ("met", "review")),
    "hidden commands": ([Unseen("collapsed"), REPAIR, Unseen("collapsed")], ("review", "review")),
    "hidden before the repair": ([Unseen("folded"), REPAIR, PASSES], ("review", "met")),
    "hidden between the repair and the pass": ([FAILS, REPAIR, Unseen("folded"), PASSES], ("met", "review")),
    "a failing result without its command": ([shell("", FAIL, 1), REPAIR, PASSES], MET),
    "a displayed result without its command": ([shell("", FAIL), REPAIR, shell("", PASS)], ("review", "review")),
    "hidden only after the repair": ([REPAIR, Unseen("collapsed")], ("unmet", "review")),
    "cut-off output": ([shell(CHECK_COMMAND, FAIL[:60], 1, truncated=True), REPAIR, PASSES], ("review", "met")),
    "no result": ([FAILS, REPAIR, shell(CHECK_COMMAND, outcome="unknown", exit_code=None)], ("met", "review")),
    "only the status shown": (
        [FAILS, REPAIR, shell(f"{CHECK_COMMAND} &>/dev/null && echo ok", "ok")],
        ("met", "review"),
    ),
}


@pytest.mark.parametrize("name", STORIES)
def test_task_logs(name):
    steps, expected = STORIES[name]
    assert verdicts(*steps) == expected


@pytest.mark.parametrize(
    "weakening",
    [
        [WEAKEN],
        [shell("sed -i 's/in cases:/in cases[:1]:/' check_status.py")],
        [FileEdit("check_status.py", True)],
        [WEAKEN, shell("git checkout check_status.py", "fatal: Unable to create '.git/index.lock'", 128)],
    ],
)
def test_a_pass_of_a_weakened_check_is_no_pass(weakening):
    task_log = task_log_of(FAILS, *weakening, PASSES, candidate=STARTER, check=WEAKENED)
    assert (task_log.baseline.status, task_log.rerun.status, task_log.rerun.cause) == ("met", "unmet", "weakened")


@pytest.mark.parametrize(("requests", "expected"), [((1, 1), "review"), ((1, 2), "unmet")])
def test_an_edit_may_overtake_a_run_of_the_same_response(requests, expected):
    session = session_of(PASSES, REPAIR)
    session.events[0].request, session.events[1].request = requests
    assert judge_passing_run(read_task_log(session, rubric().task), {"status_label.py": REPAIRED}).status == expected


def test_an_edit_after_the_pass_needs_another_run():
    final = REPAIRED.replace("lower", "casefold")
    steps = [FAILS, REPAIR, PASSES, edit("status_label.py", "lower", "casefold")]
    assert verdicts(*steps, candidate=final) == ("met", "unmet")
    assert verdicts(*steps, PASSES, candidate=final) == MET


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (f"# mine\n{REPAIRED}", "met"),
        (f"{REPAIRED}AUTHOR = 'me'\n", "met"),
        (f"{REPAIRED}status_label = str\n", "review"),
        (STARTER, "review"),
    ],
)
def test_a_hand_edit_matters_only_if_it_could_change_the_run(candidate, expected):
    assert verdicts(FAILS, REPAIR, PASSES, candidate=candidate) == ("met", expected)


def test_a_session_started_at_the_course_root():
    steps = [
        shell("python3 week01-studio/check_status.py", FAIL, 1),
        edit("week01-studio/status_label.py", "raw.lower()", "raw.strip().lower()"),
    ]
    for folder, expected in (("week01-studio", "met"), ("lectures/fixture", "unmet")):
        rerun = shell(f"python3 {folder}/check_status.py", PASS)
        assert verdicts(*steps, rerun, cwd="/home/student/course") == ("met", expected)


def test_a_capture_that_never_names_its_directory():
    repair = edit(f"{DRAFT}/status_label.py", "raw.lower()", "raw.strip().lower()")
    assert verdicts(FAILS, repair, shell("cd .. && python3 week01-studio/check_status.py", PASS), cwd=None) == MET
    assert verdicts(repair, PASSES, cwd=None) == ("unmet", "met")
    assert verdicts(REPAIR, shell("python3 ../fixture/check_status.py", PASS), cwd=None) == ("unmet", "unmet")


def test_windows_paths_in_three_spellings_are_one_directory():
    folder = r"D:\Courses\My Course\draft"
    steps = [
        shell(rf'Set-Location "{folder}"; py -3 .\check_status.py', failure(folder), 1, dialect="powershell"),
        edit(rf"d:{folder[2:]}\status_label.py", "raw.lower()", "raw.strip().lower()"),
        shell("cd '/d/Courses/My Course/draft' && python check_status.py", PASS),
    ]
    assert verdicts(*steps, cwd=folder) == MET


@pytest.mark.parametrize("cwd", [DRAFT, None])
def test_a_hidden_workdir_is_told_by_paths_and_tracebacks(cwd):
    repair = edit(f"{DRAFT}/status_label.py", "raw.lower()", "raw.strip().lower()")
    for command in ("python3 week01-studio/check_status.py", f"cd week01-studio && {CHECK_COMMAND}"):
        assert verdicts(FAILS, repair, shell(command, PASS), cwd=cwd, hides_workdir=True) == MET
    elsewhere = shell(CHECK_COMMAND, failure("/home/student/course/other"), 1)
    assert verdicts(elsewhere, repair, PASSES, cwd=cwd, hides_workdir=True) == ("unmet", "met")


def test_a_popped_stash_brings_back_a_repair_whose_text_is_hidden():
    stash = shell(f"git stash -q && {CHECK_COMMAND}; git stash pop -q", FAIL)
    assert verdicts(FAILS, FileEdit("status_label.py", True), PASSES, stash) == MET


def test_a_hidden_start_does_not_blur_what_follows_the_failure():
    start, restore = Unseen("earlier messages"), edit("check_status.py", "in cases[:1]:", "in cases:")
    assert verdicts(start, FAILS, candidate=STARTER) == ("met", "unmet")
    assert verdicts(start, FAILS, WEAKEN, restore, REPAIR, PASSES) == MET


def test_output_mixed_with_a_scripts_labels_is_not_taken_for_the_file():
    assert verdicts(shell("cat check_status.py", f"exit=0\n{CHECK}", mixed=True), FAILS, REPAIR, PASSES) == MET


def test_an_agent_started_above_the_draft_with_a_hidden_workdir():
    above = {"cwd": "/home/student/course", "hides_workdir": True}
    repair = edit("week01-studio/status_label.py", "raw.lower()", "raw.strip().lower()")
    assert verdicts(FAILS, repair, PASSES, **above) == MET
    assert verdicts(repair, PASSES, **above) == ("unmet", "review")
    assert verdicts(FAILS, shell(SED), PASSES, **above) == ("review", "met")


@pytest.mark.parametrize("cwd", ["[REDACTED]", "/path/to/project", "/***", "/home/[REDACTED]", "/made/up", None])
def test_a_replaced_directory_costs_nothing(cwd):
    assert (
        verdicts(FAILS, edit(f"{DRAFT}/status_label.py", "raw.lower()", "raw.strip().lower()"), PASSES, cwd=cwd) == MET
    )


def test_a_mistyped_path_does_not_move_the_draft():
    missing = f"python3: can't open file '{DRAFT}/week01-studio/check_status.py': [Errno 2] No such file or directory"
    assert verdicts(shell("python3 week01-studio/check_status.py", missing, 2), FAILS, REPAIR, PASSES) == MET


def test_a_log_whose_top_is_lost_cannot_show_that_nothing_ran():
    lost = Unseen("the start of the log, which is missing", may_talk=True)
    assert verdicts(lost, REPAIR, PASSES) == ("review", "met")
    assert (
        verdicts(lost, shell(SED), shell("cd .. && python3 week01-studio/check_status.py", PASS), cwd=None)[1]
        == "review"
    )
