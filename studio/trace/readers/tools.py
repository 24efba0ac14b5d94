"""What a tool call did, from its name, arguments and result. Agents agree closely enough to share one mapping."""

import re
import shlex
from functools import lru_cache
from typing import Any

from studio.model.session import Action, Command, FileEdit, FileRead, Replacement, Unseen
from studio.trace.readers import endings
from studio.trace.readers.endings import Ending, Wording
from studio.trace.readers.patches import parse_patch
from studio.trace.readers.values import Json, first_string, mapping, mappings, string, strings

SUBAGENT_WORK = "a subagent's work"


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Names are compared in lower case, without separators.
_POWERSHELLS = _names("powershell pwsh")
_SHELLS = _POWERSHELLS | _names(
    "bash sh zsh shell localshell shellcommand execcommand containerexec runshellcommand runshell runcommand run exec"
    " execute executebash executecommand terminal runterminalcmd runterminalcommand runinterminal bashcommand runbash"
)
_EDITS = _names(
    "edit multiedit replace editfile strreplace searchreplace replaceinfile replacestringinfile replacetext update"
    " write writefile create createfile writetofile savefile notebookedit"
)
_EDITORS = _names("strreplaceeditor strreplacebasededittool texteditor fileeditor")
_PATCHES = _names("applypatch patch applydiff")
_READS = _names("read readfile view viewfile openfile cat")
_SUBAGENTS = _names(
    "task agent subagent subagentfork workflow spawnagent delegate delegatetoagent invokeagent"
    " codebaseinvestigator generalist"
)
_POLLS = _names("bashoutput taskoutput joboutput readbash readpowershell readbackgroundoutput writestdin writebash")
_HARMLESS = _POLLS | _names(
    "todowrite writetodos updatetodo updateplan taskcreate taskupdate taskstop creategoal updategoal savememory"
    " storememory killshell killbash jobkill stopbash stoppowershell skill activateskill workingdirectory wait"
    " waitagent closeagent interruptagent sendmessage sendinput reportintent taskcomplete marktaskcomplete finish"
    " attemptcompletion updatetopic requestuserinput followuptask terminalopen terminalclose terminalsignal"
    " sleep structuredoutput invalid sql report"
)
_LOOKING = _names(
    "get list ls search websearch grep rg glob find read fetch webfetch view show lookup query ask question think"
    " thinking plan todo todos todoread diagnostics lsp docs help time codesearch"
)
_ACTING = _names("run exec execute eval write edit replace create delete remove move apply patch set shell command")
_ACTING_ARGUMENTS = _names("command cmd commands code script patch diff new_string newString new_str file_text")

_PATH = ("file_path", "filePath", "path", "absolute_path", "target_file", "file", "filename", "notebook_path")
_OLD = ("old_string", "oldString", "old_str", "old_text", "oldText", "old", "search", "find")
_NEW = ("new_string", "newString", "new_str", "new_text", "newText", "new", "replace", "replacement")
_CONTENT = ("content", "file_text", "contents", "text")
_PARTIAL = ("offset", "limit", "view_range", "start_line", "end_line", "startLine", "endLine")

_EDIT_FAILED = re.compile(
    r"(?i)\W{0,3}(?:tool_use_error|error\b|failed|cannot|could ?n[o']t|no (?:match|replacement|changes|such)"
    r"|.{0,80}(?:verification failed|edit failed|not found|not unique|did not match|does not exist|already exists))"
)
_EDIT_WORKED = re.compile(
    r"(?i)\b(?:success|updated|edited|applied|replaced|wrote|written|created|modified|patched|saved|ok\b|done\b)"
)
_SHELL_PROGRAM = re.compile(r"(?i)(?:.*[/\\])?(?:(?:ba|z|da)?sh|(pwsh|powershell|cmd))(?:\.exe)?")
_LINE_NUMBER = re.compile(r" {0,8}(\d{1,9})(?:\t|→|: ?|\| ?|\. ?|$)")


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    return re.sub("[^a-z]", "", name.rpartition("__")[2].removeprefix("functions.").lower())


def is_poll(name: str) -> bool:
    """Whether the tool fetches the output of a command that was left running."""
    return plain_name(name) in _POLLS


def actions_for(
    name: str,
    arguments: Any,
    result: str | None = None,
    failed: bool | None = None,
    wording: Wording = endings.any_agent,
) -> list[Action]:
    """`result` is `None` for a call with no result. `failed` is the record's error flag, where it has one."""
    tool, given = plain_name(name), mapping(arguments)
    if tool in _SHELLS and (command := command_for(arguments, powershell=tool in _POWERSHELLS)):
        if result is not None:
            end_command(command, wording(result, failed))
        return shell_actions(command)
    path = first_string(given, *_PATH)
    if path and (tool in _READS or (tool in _EDITORS and given.get("command") == "view")):
        return [FileRead(path, _numbered_file(result) if result and shows_whole_file(given, result, failed) else None)]
    if tool in _PATCHES:
        patch = string(arguments) or first_string(given, "input", "patch", "patchText", "diff") or ""
        if edits := parse_patch(patch, was_applied(result, failed)):
            return [*edits]
    if tool in _EDITS or tool in _EDITORS or tool in _PATCHES:
        applied = was_applied(result, failed)
        if path:
            return [_edit(path, given, applied)]
        return [] if applied is False else [Unseen(f"a `{name}` call that names no file", may_run=False)]
    return _other_tool(name, given, result, failed)


def _other_tool(name: str, given: Json, result: str | None, failed: bool | None) -> list[Action]:
    tool = plain_name(name)
    if result is not None and failed is not False and endings.was_denied(result):
        return []
    if tool in _SHELLS and failed:
        return []  # without a command, nothing can have run
    if tool in _SUBAGENTS:
        return [Unseen(SUBAGENT_WORK)]
    if tool in _POLLS and (first_string(given, "chars", "input") or "").strip("\x03\x04\r\n "):
        return [Unseen("text typed into a running command")]
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    only_looks = words & _LOOKING and not words & _ACTING and _ACTING_ARGUMENTS.isdisjoint(given)
    if tool in _HARMLESS or tool in _READS or only_looks:
        return []
    return [Unseen(f"a `{name[:60]}` call whose effect is not known")]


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
    if ending.outcome == "not-run" or ending.exit_code or _EDIT_FAILED.match(ending.output[:300]):
        return False
    return True if ending.exit_code == 0 or _EDIT_WORKED.search(ending.output[:600]) else None


def _edit(path: str, given: Json, applied: bool | None) -> FileEdit:
    edit = FileEdit(path, applied)
    for change in mappings(given.get("edits")) or [given]:
        old, new = first_string(change, *_OLD), first_string(change, *_NEW)
        if old is None:
            edit.after = None if "insert_line" in change or change.get("append") else first_string(change, *_CONTENT)
        elif old == "":
            edit.after = new if change is given else None
            edit.replacements = []
            break
        else:
            many = any(change.get(key) is True for key in ("replace_all", "replaceAll", "allow_multiple"))
            everywhere = many or change.get("expected_replacements") not in (None, 1)
            edit.replacements.append(Replacement(old, new or "", everywhere))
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
        elif line and not line.startswith("(End of file"):
            return None
    return "\n".join(lines).removesuffix("\n") + "\n" if lines else None
