"""Claude Code."""

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    return [Location("Claude Code", home_folder("CLAUDE_CONFIG_DIR", ".claude") / "projects", ("*/*.jsonl",))]


AGENT = Agent(
    logs=["log"],
    screens={"screen": ["⎿", "Claude Code v", "ctrl+o"]},
    locations=_locations,
    wording="wording",
    tools={
        "edit": "MultiEdit NotebookEdit",
        "poll": "BashOutput TaskOutput",
        "plan": "TodoWrite TaskCreate TaskUpdate ExitPlanMode",
        "harmless": "TaskStop KillShell KillBash Skill SlashCommand SendMessage StructuredOutput EnterPlanMode "
        "ScheduleWakeup PushNotification ReportFindings mark_chapter",
    },
)
