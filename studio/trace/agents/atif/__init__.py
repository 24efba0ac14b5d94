"""ATIF, which holds the work of many agents."""

from studio.trace.readers.registry import Agent

AGENT = Agent(
    logs=["trajectory"],
    tools={
        "shell": "execute_bash execute_command bash_command",
        "edit": "replace_in_file write_to_file",
        "editor": "str_replace_editor str_replace_based_edit_tool text_editor file_editor",
        "patch": "apply_diff",
        "harmless": "mark_task_complete attempt_completion",
    },
)
