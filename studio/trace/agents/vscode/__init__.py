"""GitHub Copilot Chat in VS Code."""

import sys
from pathlib import Path

from studio.trace.readers.locations import home_folder, is_same_place
from studio.trace.readers.registry import Agent, Location
from studio.trace.readers.values import mapping, parsed, string, uri_path

_LOGS = ("*/workspaceStorage/*/chatSessions/*.json*",)


def _locations() -> list[Location]:
    settings = {
        "win32": home_folder("APPDATA", "AppData/Roaming"),
        "darwin": Path.home() / "Library" / "Application Support",
    }.get(sys.platform, home_folder("XDG_CONFIG_HOME", ".config"))
    editions = [settings / "Code", settings / "Code - Insiders", Path.home() / ".vscode-server" / "data"]
    return [
        Location("VS Code", folder, _LOGS, _is_workspace, _has_newer_form)
        for folder in editions
        if folder is editions[0] or folder.is_dir()
    ]


def _is_workspace(path: Path, directory: Path) -> bool:
    try:
        workspace = mapping(parsed((path.parents[1] / "workspace.json").read_text("utf-8-sig", "replace")))
    except OSError:
        return False
    return is_same_place(uri_path(string(workspace.get("folder"))), directory)


def _has_newer_form(path: Path) -> bool:
    return path.suffix == ".json" and path.with_suffix(".jsonl").is_file()


AGENT = Agent(
    logs=["chat"],
    screens={"copied_text": ["Copilot:", "Ran terminal command: ", " []("]},
    locations=_locations,
    tools={
        "edit": "replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file "
        "copilot_replaceString copilot_multiReplaceString copilot_insertEdit copilot_createFile copilot_editNotebook",
        "patch": "copilot_applyPatch",
        "read": "copilot_readFile",
        "subagent": "runSubagent execution_subagent",
        "poll": "get_terminal_output await_terminal send_to_terminal",
        "plan": "manage_todo_list",
        "harmless": "create_directory copilot_createDirectory open_simple_browser copilot_openSimpleBrowser "
        "copilot_githubRepo github_repo kill_terminal terminal_last_command terminal_selection test_failure "
        "configure_python_environment vscode_askQuestions memory copilot_memory",
    },
)
