import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.model.session import FileEdit, FileRead, Replacement, Unseen
from studio.trace.readers import endings
from studio.trace.readers.calls import notice_powershell
from studio.trace.readers.patches import parse_patch
from studio.trace.readers.tools import actions_for
from tests.trace.sessions import session_of, shell


@pytest.mark.parametrize("name", ["TodoWrite", "Grep", "list_directory", "mcp__docs__search_pages", "update_plan"])
def test_a_tool_that_plainly_changes_nothing_is_no_action(name):
    assert actions_for(name, {"query": "x"}, "ok") == []


@pytest.mark.parametrize("name", ["present", "complete_task", "tracker_create_task", "mcp__session__mark_chapter"])
def test_an_agents_own_tool_for_reporting_is_no_action(name):
    assert actions_for(name, {"title": "Run the check"}, "ok") == []


@pytest.mark.parametrize("start", ["$ErrorActionPreference = 'Continue'", "[Console]::OutputEncoding=$e"])
@pytest.mark.parametrize(("cwd", "dialect"), [("C:/draft", "powershell"), ("/draft", "posix")])
def test_a_setting_shows_that_a_shell_on_windows_is_powershell(start, cwd, dialect):
    command = shell(f"{start}; python x.py")
    notice_powershell(session_of(command, cwd=cwd))
    assert command.dialect == dialect


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("mcp__ide__executeCode", {}),
        ("frobnicate", {}),
        ("search_and_replace", {}),
        ("get_result", {"command": "x"}),
        ("bash", '{"comm'),
    ],
)
def test_any_other_unknown_tool_is_unseen(name, arguments):
    assert [type(action) for action in actions_for(name, arguments, "ok")] == [Unseen]


def test_edit_tools():
    several = {
        "file_path": "f",
        "edits": [{"old_string": "a", "new_string": "b", "replace_all": True}, {"oldText": "c", "newText": ""}],
    }
    assert actions_for("MultiEdit", several, "ok", False) == [
        FileEdit("f", True, [Replacement("a", "b", True), Replacement("c", "")])
    ]
    assert actions_for("str_replace_editor", {"command": "create", "path": "f", "file_text": "x"}) == [
        FileEdit("f", after="x")
    ]
    assert actions_for("str_replace_editor", {"command": "insert", "path": "f", "insert_line": 1, "new_str": "x"}) == [
        FileEdit("f")
    ]


@pytest.mark.parametrize(
    ("result", "applied"), [("edited f", True), ("error: no match", False), ("String not found", False), ("...", None)]
)
def test_without_an_error_flag_the_results_words_decide(result, applied):
    assert actions_for("edit_file", {"path": "f", "old": "a", "new": "b"}, result)[0].applied is applied


@pytest.mark.parametrize(
    ("arguments", "listing", "content"),
    [
        ({}, "     1→a\n     2→  b\n", "a\n  b\n"),
        ({}, "<content>\n1: a\n2: \n3: b\n\n(End of file - total 3 lines)\n</content>", "a\n\nb\n"),
        ({}, "<content>\n1: a\n\n(Showing lines 1-1 of 9)\n</content>", None),
        ({"limit": 1}, "1\ta", None),
        ({}, "# Steps\n1. a\n2. b\n", None),
    ],
)
def test_a_read_shows_a_file_only_if_it_shows_all_of_it(arguments, listing, content):
    assert actions_for("read", {"path": "f", **arguments}, listing) == [FileRead("f", content)]


@pytest.mark.parametrize(
    ("text", "output", "code"),
    [
        ("exit code: 1\nboom", "boom", 1),
        ("boom\n[The command completed with exit code 2.]", "boom", 2),
        ('{"stdout": "a", "stderr": "b", "returncode": 1}', "a\nb", 1),
        ("boom\nexit=1", "boom\nexit=1", None),
        ("fine", "fine", None),
    ],
)
def test_an_unknown_agents_wording(text, output, code):
    ending = endings.any_agent(text, None)
    assert (ending.output, ending.exit_code, ending.outcome) == (output, code, "finished")


def test_a_patch_can_add_move_and_delete():
    patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@ def f():\n k\n-o\n+n\n"
    assert parse_patch(patch + "*** Delete File: d\n*** End Patch", True) == [
        FileEdit("a", True, after="x\n", created=True),
        FileEdit("b", True, [Replacement("k\no", "k\nn")], moved_to="c"),
        FileEdit("d", True, deleted=True),
    ]


@given(st.lists(st.sampled_from(["keep", "drop", "change", "add"]), min_size=1, max_size=30))
def test_a_diffs_replacements_turn_the_old_file_into_the_new(fates):
    old = [f"<{number}>\n" for number in range(len(fates))]
    changes = {"keep": "{}", "drop": "", "change": "changed {}", "add": "{}\n"}
    text, new = "".join(old), "".join(changes[fate].format(line) for fate, line in zip(fates, old, strict=True))
    for edit in parse_patch("".join(difflib.unified_diff(old, new.splitlines(keepends=True), "a/f", "b/f"))):
        for replacement in edit.replacements:
            text = text.replace(replacement.old, replacement.new, 1)
    assert text == new
