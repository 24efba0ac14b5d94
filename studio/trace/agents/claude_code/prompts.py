"""Tells what the person said to Claude Code from what the program put in their mouth."""

import re

from studio.trace.readers.endings import between
from studio.trace.readers.source import JsonRow
from studio.trace.readers.values import Json, mapping, mappings, text_of

NOT_TYPED = re.compile(
    r"\s*(?:<(?:command-|local-command-|system-reminder|task-notification|ide_|user-prompt-submit-hook|bash-)"
    r"|\[Request interrupted)"
)
_SETTINGS = ("compact", "rename", "export", "model", "add-dir", "resume", "clear", "exit", "config", "mcp", "plugin")
_FEWEST_WORDS_IN_A_TASK = 3


def blocks_of(row: Json) -> list[Json]:
    content = mapping(row, "message").get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else mappings(content)


def only_queued(rows: list[JsonRow]) -> set[str]:
    """What the person typed while the agent worked, if no other row holds it."""
    queued: set[str] = set()
    shown: set[str] = set()
    for _, row in rows:
        if row.get("type") == "queue-operation":
            text = text_of(row.get("content")).strip()
            if row.get("operation") == "enqueue" and not text.startswith(("<", "/", "!")):
                queued.add(text)
            elif row.get("operation") == "popAll":  # taken back into the input box
                shown.update(text.split("\n"))
        elif row.get("type") in ("user", "attachment"):
            shown.update((text_of(blocks_of(row)) or text_of(mapping(row, "attachment").get("prompt"))).split("\n"))
    shown = {line.strip() for line in shown}
    return {text for text in queued if text.partition("\n")[0].strip() not in shown}


def asks_something(command: str, arguments: str) -> bool:
    """Other slash commands only change a setting."""
    return command.lstrip("/") not in _SETTINGS and len(arguments.split()) >= _FEWEST_WORDS_IN_A_TASK


def slash_prompt(text: str) -> str | None:
    """A slash command that is a prompt, as it was typed. The row of one that runs a skill starts with its message."""
    name, arguments = between(text, "command-name"), between(text, "command-args") or ""
    if name and text.startswith("<command-message>" if not asks_something(name, arguments) else "<command-"):
        return f"{name} {arguments}".strip()
    return None
