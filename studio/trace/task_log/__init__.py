"""What a capture shows of the task: the failing run, the repair and the passing run."""

from studio.trace.task_log.model import Answer, CheckRun, TaskLog
from studio.trace.task_log.selection import all_task_logs, main_task_log
from studio.trace.task_log.telling import read_task_log

__all__ = ["Answer", "CheckRun", "TaskLog", "all_task_logs", "main_task_log", "read_task_log"]
