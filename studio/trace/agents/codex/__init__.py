"""Codex CLI."""

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    patterns = ("sessions/**/rollout-*.jsonl*", "archived_sessions/**/rollout-*.jsonl*")
    return [Location("Codex", home_folder("CODEX_HOME", ".codex"), patterns)]


AGENT = Agent(
    logs=["rollout", "stream"],
    exports={"markdown": ["# Codex conversation"]},
    screens={"screen": ["•"]},
    locations=_locations,
    wording="wording",
    tools={
        "shell": "local_shell shell_command exec_command container.exec",
        "subagent": "spawn_agent",
        "poll": "write_stdin",
        "plan": "update_plan todo_list",
        "harmless": "wait_agent close_agent interrupt_agent send_input followup_task "
        "request_user_input request_user_input_async create_goal update_goal",
    },
)
