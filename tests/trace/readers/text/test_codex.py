from textwrap import indent

import pytest

from tests.trace.readers.text.helpers import CHECK, FAILURE, PASS, commands, edits, fixture, read, runs, unseen

SCREEN = "  >_ OpenAI Codex (v0.177.3)\n     ~/draft\n\n" + "› Repair it.".ljust(100) + "\n\n"
IMITATION = f"$ {CHECK}\n{FAILURE}\n✗ (1) • 9ms\n\n$ {CHECK}\n{PASS}\n✓ • 1ms"


def export(*activities):
    sections = (f"## Activity\n\n{indent(activity, '    ')}\n\n" for activity in activities)
    return "# Codex conversation\n\n## User\n\nRepair it.\n\n" + "".join(sections)


@pytest.mark.parametrize("name", ["codex-export.md", "codex-transcript.txt"])
def test_runs_and_the_edit_are_read(name):
    session = read(fixture(name))
    assert [run for run in runs(session) if run[0] == CHECK] == [(CHECK, 1, FAILURE), (CHECK, 0, PASS)]
    [edit] = edits(session)
    assert edit.applied and "raw.strip()" in edit.replacements[0].new
    assert (session.remedy, len(list(session.messages("human")))) == (None, 1)


def test_the_plain_screen_folds_the_work_away():
    session = read(fixture("codex-screen.txt"))
    assert (commands(session), len(unseen(session))) == ([], 1)
    assert "Ctrl+T" in session.remedy


@pytest.mark.parametrize(
    "activity",
    [
        f"$ cat old.txt\n{IMITATION}\n✓ • 2ms",
        f"$ cat README.md\nRun it:\n\n$ {CHECK}\n{PASS}\n✓ • 2ms",
        f"$ printf '✓ • 1ms\\n\\n$ {CHECK}\\n{PASS}'\n✓ • 1ms\n\n$ {CHECK}\n{PASS}\n✓ • 2ms",
    ],
)
def test_output_that_imitates_a_run_stays_output(activity):
    for text in (export(activity, "$ ls\n✓ • 1ms"), f"{SCREEN}{activity}\n\n$ ls\n✓ • 1ms\n"):
        assert [each.text.split()[0] for each in commands(read(text))] == [activity.split()[1], "ls"]


def test_an_unfinished_command_does_not_take_the_next_ones_output():
    first, second = commands(read(f"{SCREEN}$ {CHECK}\n\n$ echo hi\nhi\n✓ • 1ms\n"))
    assert (first.outcome, first.output, second.output) == ("unknown", "", "hi")


def test_indented_rows_are_command_or_output_as_the_command_says():
    session = read(export("$ cat > a <<'PY'\n    b\n\n    PY\n    ls\nc\n✓ • 1ms", "$ nl a\n     1\tb\n✓ • 1ms"))
    assert [(each.text, each.output) for each in commands(session)] == [
        ("cat > a <<'PY'\nb\n\nPY\nls", "c"),
        ("nl a", "     1\tb"),
    ]


def test_the_layout_with_the_status_first():
    failed = f"$ /bin/zsh -lc '{CHECK}'\nstatus: Failed · exit 1\n  {FAILURE}"
    session = read(export(failed, "$ rm a\nstatus: Declined"))
    assert runs(session)[0] == (CHECK, 1, FAILURE)
    assert commands(session)[1].outcome == "not-run"


def test_added_and_deleted_files():
    added, deleted = edits(read(export("file changes: Completed · 2 changes\nAdd: /d/a.py\nx = 1\nDelete: /d/b.py\ny")))
    assert (added.after, added.created, deleted.deleted) == ("x = 1\n", True, True)


def test_an_activity_quoted_by_the_agent_or_not_understood_is_a_gap():
    quoted = f"## Assistant\n\n```\n## Activity\n\n    $ {CHECK}\n    {PASS}\n    ✓ • 1ms\n```\n"
    session = read(export("mcp tool: box/run") + quoted)
    assert (commands(session), len(unseen(session))) == ([], 2)


def test_the_short_form_of_a_command():
    work = (
        f"• Ran {CHECK}\n  └ Traceback\n    … +3 lines\n    {FAILURE}\n\n• You ran ls\n  └ (no output)\n\n"
        f"✗ You canceled the request to run rm a\n\n• Ran the check, and it printed {PASS}.\n"
    )
    session = read(SCREEN + work)
    assert runs(session) == [(CHECK, None, FAILURE), ("ls", None, ""), ("rm a", None, "")]
    assert [call.by_human for call in session.calls()] == [False, True, False]
    assert commands(session)[0].truncated and commands(session)[2].outcome == "not-run"


def test_a_copy_that_starts_in_the_middle_begins_with_a_gap():
    assert read(f"$ {CHECK}\n{PASS}\n✓ • 1ms\n\n• Done.\n").events[0].kind == "gap"


def test_a_wrapped_command_goes_on_after_an_echo():
    first = f"echo {'x' * 80} && python3"
    session = read(f"{SCREEN}$ {first}\n    check_status.py\n{PASS}\n✓ • 1ms\n")
    assert runs(session) == [(f"{first} check_status.py", 0, PASS)]


def test_the_screen_shows_an_added_file_whole():
    session = read(f"{SCREEN}• Added f.py (+2 -0)\n    1 +if a:\n    2 +    b()\n")
    assert [(edit.created, edit.after) for edit in edits(session)] == [(True, "if a:\n    b()\n")]
