from studio.trace.task_log import (
    Answer,
    CheckRun,
)
from studio.trace.task_log import TaskLog as Story
from studio.trace.task_log import all_task_logs as all_stories
from studio.trace.task_log import main_task_log as best_story
from studio.trace.task_log import read_task_log as tell

__all__ = ["Answer", "CheckRun", "Story", "all_stories", "best_story", "tell"]
