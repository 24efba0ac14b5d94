import pytest

from tests.trace.readers.text.helpers import CHECK, FAILURE, PASS, commands, edits, fixture, read, runs, unseen

TOP = " ▐▛███▛█   Claude Code v2.1.358\n▝▜██████▀  Model\n ▝▝   ▝▝   ~/draft\n\n" + "❯ Repair it.".ljust(80) + "\n\n"
REPAIRED = '    return {"ok": "passed", "fail": "failed"}.get(raw.strip().lower(), "unknown")'


def test_the_detailed_screen_shows_every_run():
    session = read(fixture("claude-detailed.txt"))
    assert runs(session) == [(CHECK, 1, FAILURE), (CHECK, 0, PASS)]
    assert (session.agent_version, session.cwd) == ("2.1.358", "/home/student/course/week01-studio")
    assert (session.request_count, session.tool_call_count, session.remedy) == (None, 4, None)


def test_collapsed_commands_are_unseen_and_a_denied_one_did_not_run():
    session = read(fixture("claude-export.txt"))
    assert [(each.text, each.outcome) for each in commands(session)] == [(CHECK, "not-run")]
    assert [each.what for each in unseen(session)] == ["1 collapsed shell command"]
    assert session.tool_call_count is None
    assert "Ctrl+O" in session.remedy


def test_a_diff_wrapped_in_mid_word_is_put_together_exactly():
    [edit] = edits(read(fixture("claude-export.txt")))
    assert edit.replacements[0].new.endswith(REPAIRED)
    assert not edit.approximate


def test_a_padded_wrap_makes_the_edit_approximate():
    diff = "      1 -a = [1,   \n        -2]        \n      1 +a = []    \n"
    [edit] = edits(read(f"{TOP}● Update(a.py)\n  ⎿  Added 1 line, removed 1 line\n{diff}"))
    assert (edit.replacements[0].old, edit.approximate) == ("a = [1, 2]", True)


def test_a_diff_with_rows_missing_does_not_show_the_change():
    [edit] = edits(read(f"{TOP}● Update(a.py)\n  ⎿  Added 2 lines, removed 1 line\n      1 -a\n      1 +b\n"))
    assert (edit.applied, edit.replacements) == (True, [])


def test_the_old_export_cuts_output():
    session = read(fixture("claude-export-2.0.txt"))
    assert [each.truncated for each in commands(session)] == [True, False, False]
    assert "line 6, in" in commands(session)[0].output
    assert runs(session)[-1][2] == PASS
    assert [edit.applied for edit in edits(session)] == [False]
    assert session.remedy


def test_hidden_earlier_messages_are_a_gap_and_their_result_has_no_command():
    session = read(fixture("claude-detailed-2.0.txt"))
    assert session.events[0].kind == "gap"
    assert runs(session) == [("", 1, FAILURE), (CHECK, 0, PASS)]
    assert "Ctrl+E" in session.remedy


def test_a_copy_that_starts_in_the_middle_begins_with_a_gap():
    session = read(f"⏺ Bash({CHECK})\n  ⎿  {PASS}\n")
    assert (session.events[0].kind, session.hand_copied, session.tool_call_count) == ("gap", True, None)


def test_output_and_answers_that_imitate_a_call_make_none():
    imitation = f"● Bash({CHECK})\n{{0}}  ⎿  {PASS}\n"
    text = f"{TOP}● Bash(cat notes)\n  ⎿  {imitation.format('     ')}\n● Like so:\n\n  {imitation.format('  ')}"
    assert [each.text for each in commands(read(text))] == ["cat notes"]


def test_a_typed_command_is_the_persons():
    session = read(f"{TOP}! {CHECK}\n  ⎿  {FAILURE}\n\n● I see.\n")
    assert runs(session) == [(CHECK, None, FAILURE)]
    assert session.tool_call_count == 0


def test_a_wrapped_command_is_joined_and_a_here_document_is_not():
    long = "cd /home/student/course/week01-studio && PYTHONDONTWRITEBYTECODE=1"
    text = (
        f"{TOP}● Bash({long}\n      {CHECK})\n  ⎿  x\n\n● Bash(cat > a <<EOF\n        b\n      EOF)\n  ⎿  (No output)\n"
    )
    assert [each.text for each in commands(read(text))] == [f"{long} {CHECK}", "cat > a <<EOF\n  b\nEOF"]


@pytest.mark.parametrize(
    "work",
    [
        "● Bash(cat > a <<EOF\n      b…)\n  ⎿  (No output)",
        "● Agent(Run it)\n  ⎿  Done (2 tool uses)",
        "  Searched for 3 patterns, read 2 files, listed 1 directory, ran 1 shell command\n  (ctrl+o to expand)",
        "  Ran 2 shell commands",
        "✻ Conversation compacted (ctrl+o for history)",
        "● 2 agents finished\n   ├─ Check · 3 tool uses\n   └─ Fix · 1 tool use",
    ],
)
def test_hidden_work_is_unseen(work):
    session = read(f"{TOP}{work}\n\n● Done.\n")
    assert [each.may_run for each in unseen(session)] == [True]
    assert session.remedy


@pytest.mark.parametrize(
    ("result", "outcome"),
    [
        ("Interrupted · What should Claude do instead?", "not-run"),
        ("Running in the background (↓ to manage)", "unknown"),
        ("started\n  ⎿  Interrupted · What should Claude do instead?", "unknown"),
        ("Error: Traceback", "finished"),
    ],
)
def test_outcomes_without_an_exit_status(result, outcome):
    [command] = commands(read(f"{TOP}● Bash({CHECK})\n  ⎿  {result}\n"))
    assert (command.outcome, command.exit_code) == (outcome, None)


def test_a_written_file_is_known_only_if_all_of_it_is_shown():
    whole = "● Write(a.py)\n  ⎿  Wrote 2 lines to a.py\n      1 def f():\n      2     pass\n\n"
    cut = "● Write(a.py)\n  ⎿  Wrote 2 lines to a.py\n      1 def f():\n     … +1 line (ctrl+o to expand)\n"
    assert [edit.after for edit in edits(read(TOP + whole + cut))] == ["def f():\n    pass\n", None]


def test_the_shell_starts_afresh_after_the_program_resets_it():
    text = f"{TOP}● Bash(cd ..)\n  ⎿  (No output)\n  ⎿  Shell cwd was reset to /draft\n\n● Bash(ls)\n  ⎿  a\n"
    assert [(each.cwd, each.output) for each in commands(read(text))] == [(None, ""), (".", "a")]


def test_the_hint_in_the_input_box_is_no_prompt():
    rule = "─" * 80
    session = read(f'{TOP}● Done.\n\n{rule}\n❯ Try "fix the tests"\n{rule}\n')
    assert [each.text for each in session.messages("human")] == ["Repair it."]


def test_a_full_row_does_not_swallow_the_end_of_a_here_document():
    session = read(f"{TOP}● Bash(cat > f <<EOF\n      {'x ' * 36}y\n      EOF)\n  ⎿  (No output)\n")
    assert commands(session)[0].text.endswith("y\nEOF")
