"""What a tool call did, from its name, arguments and result. Agents agree closely enough to share one mapping."""

import re
import shlex
from functools import cache, lru_cache
from typing import Any

from studio.model.session import Action, Command, FileEdit, FileRead, Replacement, Unseen
from studio.trace.readers import endings
from studio.trace.readers.endings import Ending, Wording
from studio.trace.readers.patches import parse_patch
from studio.trace.readers.registry import ToolKind, agents
from studio.trace.readers.values import Json, first_string, mapping, mappings, string, strings

SUBAGENT_WORK = "a subagent's work"


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Names that say what they do, whoever uses them. The others are in the agents' folders.
_EVERYDAY: dict[ToolKind, str] = {
    "shell": "bash sh zsh shell run_shell run_bash run_command run exec execute terminal"
    " run_terminal_cmd run_terminal_command run_in_terminal",
    "powershell": "powershell pwsh",
    "edit": "edit edit_file replace str_replace search_replace replace_text update write write_file create create_file"
    " save_file",
    "patch": "apply_patch patch",
    "read": "read read_file view view_file open_file cat",
    "subagent": "task agent subagent delegate",
    "plan": "plan todo todos",
    "harmless": "wait sleep finish",
}
_LOOKING = _names(
    "get list ls search websearch grep rg glob find read fetch webfetch view show lookup query ask question think"
    " thinking plan todo todos todoread diagnostics lsp docs help time codesearch sequentialthinking describe"
    " resolve status screenshot snapshot"
)
# What lies outside the student's files, whatever a tool does to it.
_ELSEWHERE = _names(
    "browser playwright puppeteer chrome devtools issue issues comment ticket message slack notion linear jira figma"
    " calendar mail email memory memories entities observations relations notification"
)
_RUNNING = _names("run exec execute eval shell command terminal process test tests build install git script")
_ACTING = _names("run exec execute eval write edit replace create delete remove move apply patch set shell command")
_RUN_ARGUMENTS = _names("command cmd commands code script")
_ACTING_ARGUMENTS = _RUN_ARGUMENTS | _names("patch diff new_string newString new_str file_text")
_PATH_KEY = re.compile(r"(?i)(?:(?<!name_)path|file|filename|source|destination)$")
_FILE_NAME = re.compile(r"\w\.\w{1,12}$")

_PATH = ("file_path", "filePath", "path", "absolute_path", "target_file", "file", "filename", "notebook_path")
_OLD = ("old_string", "oldString", "old_str", "old_text", "oldText", "old", "search", "find")
_NEW = ("new_string", "newString", "new_str", "new_text", "newText", "new", "replace", "replacement")
_CONTENT = ("content", "file_text", "contents", "text")
_PARTIAL = ("offset", "limit", "view_range", "start_line", "end_line", "startLine", "endLine")

_EDIT_FAILED = (
    r"(?i)\W{0,3}(?:tool_use_error|error\b|failed|cannot|could ?n[o']t|no (?:match|replacement|changes|such)"
    r"|.{0,80}(?:verification failed|edit failed|not found|not unique|did not match|does not exist|already exists))"
)
_EDIT_WORKED = (
    r"(?i)\b(?:success|updated|edited|applied|replaced|wrote|written|created|modified|patched|saved|ok\b|done\b)"
)
_SHELL_PROGRAM = re.compile(r"(?i)(?:.*[/\\])?(?:(?:ba|z|da)?sh|(pwsh|powershell|cmd))(?:\.exe)?")
_LINE_NUMBER = re.compile(r" {0,8}(\d{1,9})(?:\t|→|: ?|\| ?|\. ?|$)")


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    return re.sub("[^a-z]", "", name.rpartition("__")[2].removeprefix("functions.").lower())


@cache
def _kinds() -> dict[str, ToolKind]:
    """One table for all, since some forms carry any agent's calls."""
    tables = [_EVERYDAY, *(agent.tools for agent in agents())]
    return {plain_name(name): kind for table in tables for kind, names in table.items() for name in names.split()}


def kind_of(name: str) -> ToolKind | None:
    return _kinds().get(plain_name(name))


@cache
def _usual_names() -> dict[str, str]:
    return {own: usual for agent in agents() for own, usual in agent.arguments.items()}


def in_usual_names(arguments: Any) -> Any:
    if not isinstance(arguments, dict) or _usual_names().keys().isdisjoint(arguments):
        return arguments
    return {_usual_names().get(key, key): value for key, value in arguments.items()}


def actions_for(
    name: str,
    arguments: Any,
    result: str | None = None,
    failed: bool | None = None,
    wording: Wording = endings.any_agent,
) -> list[Action]:
    """`result` is `None` for a call with no result. `failed` is the record's error flag, where it has one."""
    arguments = in_usual_names(arguments)
    kind, given = kind_of(name), mapping(arguments)
    if kind in ("shell", "powershell") and (command := command_for(arguments, powershell=kind == "powershell")):
        if result is not None:
            end_command(command, wording(result, failed))
        return shell_actions(command)
    path = first_string(given, *_PATH)
    if path and (kind == "read" or (kind == "editor" and given.get("command") == "view")):
        return [FileRead(path, _numbered_file(result) if result and shows_whole_file(given, result, failed) else None)]
    if kind == "patch":
        patch = string(arguments) or first_string(given, "input", "patch", "patchText", "diff") or ""
        if edits := parse_patch(patch, was_applied(result, failed)):
            return [*edits]
    if kind in ("edit", "editor", "patch"):
        applied = was_applied(result, failed)
        if path:
            return [_edit(path, given, applied)]
        return [] if applied is False else [Unseen(f"a `{name}` call that names no file", may_run=False)]
    return _other_tool(name, given, result, failed)


def _other_tool(name: str, given: Json, result: str | None, failed: bool | None) -> list[Action]:
    kind = kind_of(name)
    if result is not None and failed is not False and endings.was_denied(result):
        return []
    if kind in ("shell", "powershell") and failed and not given:
        return []  # without a command, nothing can have run
    if kind == "subagent":
        return [Unseen(SUBAGENT_WORK)]
    if kind == "poll" and (first_string(given, "chars", "input") or "").strip("\x03\x04\r\n "):
        return [Unseen("text typed into a running command")]
    return [] if kind in ("poll", "plan", "harmless", "read") else _unknown_tool(name, given)


def _unknown_tool(name: str, given: Json) -> list[Action]:
    """Judged by the words of its name and by what it was given, as with any MCP server's tool."""
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    given_work = not _ACTING_ARGUMENTS.isdisjoint(given)
    if words & _LOOKING and not words & _ACTING and not given_work:
        return []
    paths = tuple(value for key, value in given.items() if isinstance(value, str) and _PATH_KEY.search(key))
    what = f"a `{name[:60]}` call whose effect is not known"
    if words & _ELSEWHERE and "command" not in given:
        return [Unseen(what, may_run=False, paths=paths)] if paths else []
    if paths and words & _ACTING and not words & (_RUNNING | {"rename"}) and _RUN_ARGUMENTS.isdisjoint(given):
        return [Unseen(what, may_run=False, paths=paths if all(map(_FILE_NAME.search, paths)) else None)]
    return [Unseen(what, in_view=bool(given))]


def command_for(arguments: Any, *, powershell: bool = False) -> Command | None:
    """The command in a shell tool's arguments, or in a bare string or argument vector."""
    given = mapping(arguments)
    line = next((given[key] for key in ("command", "cmd", "keystrokes", "script") if key in given), arguments)
    if isinstance(line, list) and line:
        line, powershell = unwrap_shell(strings(line))
    if not isinstance(line, str) or (line is arguments and line.startswith('{"')):
        return None
    powershell = powershell or _is_powershell(string(given.get("shell")))
    cwd = first_string(given, "workdir", "cwd", "dir_path", "directory", "working_directory")
    return Command(line, cwd=cwd or None, dialect="powershell" if powershell else "posix")


def _is_powershell(program: str) -> bool:
    found = _SHELL_PROGRAM.fullmatch(program[-300:])
    return bool(found and found[1])


def unwrap_shell(argv: list[str]) -> tuple[str, bool]:
    """The script in `bash -lc SCRIPT` or `pwsh -Command SCRIPT`, and whether it is for a Windows shell."""
    flag = argv[-2].lower() if len(argv) > 2 else ""
    if flag in ("-c", "-lc", "-ic", "-command", "/c") and _SHELL_PROGRAM.fullmatch(argv[0][-300:]):
        return argv[-1], _is_powershell(argv[0])
    return shlex.join(argv), False


def end_command(command: Command, ending: Ending) -> None:
    command.output = ending.output.replace("\r\n", "\n")
    command.exit_code, command.outcome = ending.exit_code, ending.outcome
    command.truncated = endings.was_cut(ending.output)


def shell_actions(command: Command) -> list[Action]:
    """The command, or its edits if it is only `apply_patch`, which Codex answers itself without a shell."""
    text = command.text.strip()
    if not text.startswith(("apply_patch", "applypatch")) or "*** Begin Patch" not in text:
        return [command]
    if len(text.rpartition("*** End Patch")[2].split()) > 1:
        return [command]
    if text.partition(" ")[2].startswith("'"):
        text = text.replace("'\"'\"'", "'")
    applied = {
        "not-run": False,
        "unknown": None,
        "finished": was_applied(command.output, bool(command.exit_code) or None),
    }
    edits = parse_patch(text, applied[command.outcome])
    for edit in edits:
        edit.path = within(command.cwd, edit.path)
    return [*edits] or [command]


def within(folder: str | None, path: str) -> str:
    """`path` as seen from `folder`, on any system."""
    return path if not folder or re.match(r"[/\\~]|[A-Za-z]:", path) else f"{folder.rstrip('/')}/{path}"


def was_applied(result: str | None, failed: bool | None) -> bool | None:
    """Whether an edit took effect, by the error flag or else by the result's first words."""
    if result is None or (endings.was_interrupted(result) and not endings.was_denied(result)):
        return None
    if failed is not None:
        return not failed
    ending = endings.any_agent(result, None)
    if ending.outcome == "not-run" or ending.exit_code or re.match(_EDIT_FAILED, ending.output[:300]):
        return False
    return True if ending.exit_code == 0 or re.search(_EDIT_WORKED, ending.output[:600]) else None


def _edit(path: str, given: Json, applied: bool | None) -> FileEdit:
    edit = FileEdit(path, applied)
    for change in [*map(in_usual_names, mappings(given.get("edits")))] or [given]:
        old, new = first_string(change, *_OLD), first_string(change, *_NEW)
        if old is None:
            edit.after = None if "insert_line" in change or change.get("append") else first_string(change, *_CONTENT)
        elif old == "":
            edit.after = new if change is given else None
            edit.replacements = []
            break
        else:
            if new is None:  # under a name that we do not know
                return FileEdit(path, applied)
            many = any(change.get(key) is True for key in ("replace_all", "replaceAll", "allow_multiple"))
            everywhere = many or change.get("expected_replacements") not in (None, 1)
            edit.replacements.append(Replacement(old, new, everywhere))
    return edit


def shows_whole_file(arguments: Json, result: str, failed: bool | None) -> bool:
    cut = endings.was_cut(result) or "has been truncated" in result
    return not failed and not cut and all(arguments.get(key) is None for key in _PARTIAL)


def _numbered_file(result: str) -> str | None:
    """A file's text from a listing whose lines are numbered from 1. Any other listing may be cut or decorated."""
    lines: list[str] = []
    listing = endings.between(result, "content") or endings.between(result, "file") or result
    for line in listing.partition("<system-reminder>")[0].split("\n"):
        found = _LINE_NUMBER.match(line)
        if found and int(found[1]) == len(lines) + 1:
            lines.append(line[found.end() :])
        elif line and not line.startswith("(End of file") and (lines or not line.startswith("Read file ")):
            return None
    return "\n".join(lines).removesuffix("\n") + "\n" if lines else None
